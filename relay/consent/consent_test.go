package consent

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/store"
)

// grants reads a list such as "https://a.test *=read"; the level is act unless it says otherwise.
func grants(list string) (all []store.Grant) {
	for entry := range strings.FieldsSeq(list) {
		parts := strings.Split(entry+"=act", "=")
		all = append(all, store.Grant{Site: parts[0], Level: store.Level(parts[1])})
	}
	return all
}

func limits(t *testing.T, allowed, blocked string) Limits {
	t.Helper()
	l, err := NewLimits(strings.Fields(allowed), strings.Fields(blocked))
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func TestAllows(t *testing.T) {
	const site = "https://app.a.test"
	for _, c := range []struct{ once, stored, site, want string }{
		{"", "", site, ""},
		{"", "", "", "read act"},
		{"", site, site, "read act"},
		{"", site + "=read", site, "read"},
		{"", site, "http://app.a.test", ""},
		{"", site, site + ":8443", ""},
		{"", site, "https://x.app.a.test", ""},
		{"", site, site + ".other.test", ""},
		{"", "https://*.a.test", "https://a.test", "read act"},
		{"", "https://*.a.test", "https://x.app.a.test", "read act"},
		{"", "https://*.a.test", "https://nota.test", ""},
		{"", "https://*.a.test", site + ":8443", ""},
		{"", "http://[::1]:80", "http://[::1]:81", ""},
		{"", site, Clipboard, ""},
		{"", Clipboard, "http://clipboard", ""},
		{"", "*", Clipboard, "read act"},
		{"", "* https://*.a.test=read", site, "read"},
		{"", "*=read " + site, site, "read act"},
		{"", site + " " + site + "=read", site, "read"},
		{"*=read", site, site, "read"},
		{"*", site + "=read", site, "read"},
		{site, site + "=read", site, "read act"},
		{site + "=read " + site, "", site, "read act"},
		{site + " " + site + "=read", "", site, "read"},
		{"", "* " + site + "=ask", site, "read"},
		{"*", site + "=ask", site, "read"},
		{site, site + "=ask", site, "read"},
		{site, "https://*.a.test=ask", site, "read"},
		{"", "*=ask " + site, site, "read act"},
	} {
		g := Grants{Once: grants(c.once), Stored: grants(c.stored)}
		for range 2 { // The order of stored grants is that of their ids, so it must not matter.
			levels := slices.DeleteFunc([]string{"read", "act"}, func(l string) bool { return !g.Allows(c.site, store.Level(l)) })
			if got := strings.Join(levels, " "); got != c.want {
				t.Errorf("%+v: got %q", c, got)
			}
			slices.Reverse(g.Stored)
		}
	}
}

func TestASharedTabCountsOnlyWhereNothingElseDoes(t *testing.T) {
	g := Grants{Stored: grants("https://*.a.test=read"), Shared: grants("https://a.test https://b.test")}
	if g.Allows("https://a.test", store.Act) || !g.Allows("https://b.test", store.Act) {
		t.Error("sharing outvoted Read only, or granted nothing")
	}
}

func TestApplicable(t *testing.T) {
	stored := []store.Grant{{Client: "b", Profile: "home"}, {Client: "a", Profile: "work"}, {Client: "a", Profile: "home"}, {Client: "a"}}
	if diff := cmp.Diff(slices.Clone(stored[2:]), Applicable(stored, "a", "home")); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestAllowsCookie(t *testing.T) {
	for _, c := range []struct {
		stored, blocked, domain string
		want                    bool
	}{
		{"https://app.a.test", "", "App.A.test", true},
		{"http://localhost:3000", "", "localhost", true},
		{"http://[::1]:3000", "", "[::1]", true},
		{"https://app.a.test=read", "", "app.a.test", false},
		{"https://app.a.test", "", ".a.test", false},
		{"https://a.test", "", ".a.test", false},
		{"https://*.a.test", "", ".a.test", true},
		{"https://*.app.a.test", "", ".a.test", false},
		{"https://*.a.test https://bank.a.test=read", "", ".a.test", false},
		{"https://*.a.test", "", "b.test/.a.test", false},
		{Clipboard, "", "clipboard", false},
		{"*", "", ".b.test", true},
		{"*", "b.test", "b.test", false},
	} {
		if got := (Grants{Stored: grants(c.stored), Limits: limits(t, "", c.blocked)}).AllowsCookie(c.domain, false); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	g := Grants{Stored: grants("https://a.test http://b.test http://localhost")}
	for domain, want := range map[string]bool{"a.test": true, "b.test": false, "localhost": true} {
		if got := g.AllowsCookie(domain, true); got != want {
			t.Errorf("a secure cookie of %s: got %v", domain, got)
		}
	}
}

func TestLimitsNarrowGrants(t *testing.T) {
	for _, c := range []struct {
		allowed, blocked, site string
		want                   bool
	}{
		{"a.test", "", "http://a.test:8080", true},
		{"a.test", "", "https://www.a.test", false},
		{"A.test/path", "", "https://a.test", true},
		{"https://a.test", "", "http://a.test", false},
		{"https://a.test:443", "", "https://a.test", true},
		{"https://a.test", "", "https://a.test:8443", false},
		{"http://localhost:*", "", "http://localhost:5173", true},
		{"localhost:3000", "", "http://localhost:5173", false},
		{"*.a.test", "admin.a.test", "https://www.a.test", true},
		{"*.a.test", "admin.a.test", "https://admin.a.test", false},
		{"", "b.test", "https://b.test.", false},
		{"", "b.test", "https://a.test", true},
		{"a.test", "*", "https://a.test", false},
		{"a.test", "", Clipboard, true},
	} {
		l := limits(t, c.allowed, c.blocked)
		if got := (Grants{Stored: grants("*"), Limits: l}).Allows(c.site, store.Act); got != c.want {
			t.Errorf("%+v: got %v", c, got)
		}
		if (Grants{Limits: l}).Allows(c.site, store.Read) {
			t.Errorf("%+v: a limit stood in for a grant", c)
		}
	}
	if _, err := NewLimits(nil, []string{"two words"}); err == nil || !strings.Contains(err.Error(), "two words") {
		t.Errorf("a bad entry: %v", err)
	}
}

func TestWiden(t *testing.T) {
	for site, want := range map[string]string{
		"https://mail.example.com":       "https://*.example.com",
		"https://a.b.example.co.uk:8443": "https://*.example.co.uk:8443",
		"https://alice.github.io":        "https://*.alice.github.io",
		"https://github.io":              "https://github.io",
		"http://localhost:3000":          "http://*.localhost:3000",
		"http://127.0.0.1:3000":          "http://127.0.0.1:3000",
		"http://[::1]":                   "http://[::1]",
		"file://":                        "file://",
		Clipboard:                        Clipboard,
	} {
		got := []string{Widen(site, protocol.ScopeOrigin), Widen(site, protocol.ScopeSubdomains), Widen(site, protocol.ScopeAll)}
		if diff := cmp.Diff([]string{site, want, AllSites}, got); diff != "" || !covers(want, site) {
			t.Errorf("%s (-want +got):\n%s", site, diff)
		}
	}
}

func TestParsePattern(t *testing.T) {
	for text, want := range map[string]string{
		" Example.COM/inbox ":        "https://example.com",
		"localhost:3000":             "http://localhost:3000",
		"*.example.com":              "https://*.example.com",
		"http://*.example.com:8080/": "http://*.example.com:8080",
		"bücher.example":             "https://xn--bcher-kva.example",
		"*":                          AllSites,
		"Clipboard":                  Clipboard,
		"":                           "",
		"about:blank":                "",
		"chrome://settings":          "",
		"example.*":                  "",
		"*.*.example.com":            "",
		"app-*.example.com":          "",
		"https://a.*.example.com":    "",
		"https://example.com/*.html": "https://example.com",
	} {
		if got, err := ParsePattern(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}
