package site

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestOf(t *testing.T) {
	for address, want := range map[string]string{
		"HTTPS://Example.COM:443/a?b#c":   "https://example.com",
		"http://example.com:8080":         "http://example.com:8080",
		"https://a.test@b.test/":          "https://b.test",
		`https://a.test\@b.test/`:         "https://a.test",
		"https://a.test#@b.test/":         "https://a.test",
		"https://a.\ntest/":               "https://a.test",
		"http://0x7f.1/":                  "http://127.0.0.1",
		"http://[0:0::1]:81/":             "http://[::1]:81",
		"https://bücher.example/":         "https://xn--bcher-kva.example",
		"blob:https://a.test/0b7a":        "https://a.test",
		"file:///tmp/a.html":              FileName,
		"blob:null/0b7a":                  "",
		"about:blank":                     "",
		"data:text/html,https://a.test/x": "",
		"":                                "",
	} {
		if got := Of(address).String(); got != want {
			t.Errorf("%q: got %q, want %q", address, got, want)
		}
	}
}

func TestParseAddress(t *testing.T) {
	for text, want := range map[string]string{
		" example.com ":         "https://example.com/",
		"example.com:8443/a b":  "https://example.com:8443/a%20b",
		"example.com?q=a@b":     "https://example.com/?q=a@b",
		"intranet:8080/x":       "https://intranet:8080/x",
		"localhost":             "http://localhost/",
		"LocalHost":             "http://localhost/",
		"app.localhost:3000":    "http://app.localhost:3000/",
		"127.0.0.1:3000":        "http://127.0.0.1:3000/",
		"[::1]:3000":            "http://[::1]:3000/",
		"localhost.example.com": "https://localhost.example.com/",
		"http://example.com#a":  "http://example.com/#a",
		"about:blank":           "about:blank",
		"data:text/html,<b>a.b": "data:text/html,<b>a.b",
		"file:///tmp/a.html":    "file:///tmp/a.html",
	} {
		if got, err := ParseAddress(text); got != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	for want, texts := range map[string][]string{
		"is not a URL": {"", "cats", "best pizza. nearby", "/path", "https://", "example.com:99999"},
		"are refused": {
			"javascript:alert(1)", " JavaScript:a.b", "chrome://settings", "view-source:https://a.test", "about:version", "mailto:a@b.test",
		},
	} {
		for _, text := range texts {
			if got, err := ParseAddress(text); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
			}
		}
	}
}

func TestParseURL(t *testing.T) {
	for _, c := range []struct {
		text, base string
		want       URL
	}{
		{"HTTPS://A.test:8443/x/../y z?q=1#h", "",
			URL{"https://a.test:8443/y%20z?q=1#h", "https:", "a.test:8443", "a.test", "/y%20z", "?q=1", "#h", "https://a.test:8443", nil}},
		{"../c", "http://a.test/a/b/", URL{"http://a.test/a/c", "http:", "a.test", "a.test", "/a/c", "", "", "http://a.test", nil}},
		{"file:///d/my%20file.txt", "",
			URL{"file:///d/my%20file.txt", "file:", "", "", "/d/my%20file.txt", "", "", "file://", new("my file.txt")}},
		{"blob:https://a.test/1", "", URL{"blob:https://a.test/1", "blob:", "", "", "https://a.test/1", "", "", "https://a.test", nil}},
		{"mailto:a@b.test", "", URL{"mailto:a@b.test", "mailto:", "", "", "a@b.test", "", "", "null", nil}},
		{"example.com", "", URL{}},
	} {
		got, err := ParseURL(c.text, c.base)
		if diff := cmp.Diff(c.want, got); diff != "" || (err != nil) != (c.want == URL{}) {
			t.Errorf("%q: %v (-want +got):\n%s", c.text, err, diff)
		}
	}
}

func TestNoAddressGivesTheBlankSite(t *testing.T) {
	for _, address := range []string{"", "about:blank", "data:,a", "blob:null/1", "not a URL"} {
		if s := Of(address); s.Known() || s == Blank {
			t.Errorf("%q gives %#v, which a gate might let through", address, s)
		}
	}
}
