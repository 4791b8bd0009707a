package config

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/relay/session"
)

const (
	configFile = `{
  "sessionName": "Büro",
  "browser": {"contextOptions": {"viewport": {"width": 800, "height": 600}}},
  "snapshot": {"mode": "full"}
}
`
	secretsFile = "# Logins\nPLAIN=pä$$word#1\nexport QUOTED=\"two $WORDS\" # a comment\nSPACED = 'a\\b'\n"
	stateFile   = `{
  "cookies": [{"name": "id", "value": "ü", "domain": "a.test", "sameSite": "Lax"}],
  "origins": [{"origin": "https://a.test", "localStorage": [{"name": "k", "value": "v"}]}]
}
`
	withFiles = "launch --config config.json --secrets secrets.env --storage-state state.json"
)

var samples = map[string]string{"config.json": configFile, "secrets.env": secretsFile, "state.json": stateFile}

func encode(e encoding.Encoding) func(string) string {
	return func(text string) string {
		encoded, _ := e.NewEncoder().String(text)
		return encoded
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	sandbox(t, nil)
	want := []any{
		"Büro", 800, "full", map[string]string{"PLAIN": "pä$$word#1", "QUOTED": "two $WORDS", "SPACED": `a\b`}, []string(nil),
		&session.StorageState{
			Cookies: []page.Cookie{{Name: "id", Value: "ü", Domain: "a.test", SameSite: "Lax"}},
			Origins: []session.OriginState{{Origin: "https://a.test", LocalStorage: []session.Item{{Name: "k", Value: "v"}}}},
		},
	}
	crlf := strings.NewReplacer("\n", "\r\n").Replace
	for variant, change := range map[string]func(string) string{
		"plain":          strings.Clone,
		"BOM":            encode(unicode.UTF8BOM),
		"CRLF":           crlf,
		"CR":             strings.NewReplacer("\n", "\r").Replace,
		"UTF-16LE, CRLF": func(s string) string { return encode(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM))(crlf(s)) },
		"UTF-16BE":       encode(unicode.UTF16(unicode.BigEndian, unicode.UseBOM)),
		"blank lines":    func(s string) string { return "\n" + strings.ReplaceAll(s, "\n", " \n\t\n") },
		"untidy values": strings.NewReplacer("800", "800.0", `"full"`, `" full "`,
			"{\n  \"sess", `{"timeouts": {"action": 7e3}, "sess`).Replace,
		"no final newline": strings.TrimSpace,
		"letter case": strings.NewReplacer("sessionName", "SessionName", "viewport", "VIEWPORT", "width", "Width", "full", "Full",
			"cookies", "Cookies", "Lax", "lax", "https://a.test", "HTTPS://A.test/").Replace,
	} {
		t.Run(variant, func(t *testing.T) {
			for name, content := range samples {
				write(t, name, change(content))
			}
			c := mustLoad(t, withFiles)
			got := []any{c.Session.Label, c.Session.Page.Viewport.Width, c.Tools.SnapshotMode, c.Session.Secrets, c.Warnings, c.Session.StorageState}
			if diff := cmp.Diff(want, got, cmpopts.IgnoreUnexported(page.Cookie{})); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestABadFileGetsItsLineAndCause(t *testing.T) {
	sandbox(t, nil)
	for _, c := range []struct{ name, content, want string }{
		{"config.json", "", "line 1: parsing value: unexpected EOF"},
		{"config.json", "{\n\"codegen\": \"none\",\n]", "line 3: invalid character ']'"},
		{"config.json", "{\r\n\"token\": hunter2}", "line 2: a value is malformed"},
		{"config.json", "{\"action\": 1, \"timeouts\": {\n\"action\": \"soon\"}}", `line 2: "timeouts.action" must be a whole number`},
		{"config.json", "{\n\"saveSession\": 1}", `line 2: "saveSession" must be true or false`},
		{"config.json", "{\n\"capabilities\": [1]}", `line 2: "capabilities" must be a list of strings`},
		{"config.json", "{\n\"snapshot\": {\"mode\": \"short\"}}", `line 2: "snapshot.mode" must be one of diff, brief, full, none`},
		{"config.json", "{\"Codegen\": \"none\",\n\"codegen\": \"none\"}", `line 2: "Codegen" and "codegen" differ only in letter case`},
		{"config.json", encode(charmap.Windows1252)(configFile), "line 2: the text is not UTF-8"},
		{"config.json", `{"browser": {"contextOptions": {"viewport": {"width": "800"}}}}`, "must be two numbers"},
		{"secrets.env", encode(charmap.Windows1252)(secretsFile), "line 2: the text is not UTF-8"},
		{"secrets.env", "A=b\n\nC=\"hunter2\n", "line 3: expected NAME=value"},
		{"secrets.env", "A=b\nhunter2\n", "line 2: expected NAME=value"},
		{"secrets.env", "A=b\nhunter2", "line 2: expected NAME=value"},
		{"state.json", "{\n\"cookies\": {}}", `line 2: "cookies" cannot be a JSON object`},
		{"state.json", configFile, "neither cookies nor origins"},
		{"state.json", `{"cookies": [{"name": "id"}]}`, `"id" needs a domain`},
		{"state.json", `{"origins": [{"origin": "a.test"}]}`, "not an origin"},
	} {
		for name, content := range samples {
			write(t, name, content)
		}
		write(t, c.name, c.content)
		_, err := load(t, withFiles)
		if err == nil || !strings.Contains(err.Error(), c.name) || !strings.Contains(err.Error(), c.want) ||
			strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want %q", c.content, err, c.want)
		}
	}
}

func TestAnUnknownKeyIsAWarning(t *testing.T) {
	sandbox(t, map[string]string{"c.json": "{\"$schema\": \"s\", \"outputDir\": null, \"timeouts\": {\n\"acton\": 1,\n\"settle\": 0}}"})
	c := mustLoad(t, "--config c.json")
	if len(c.Warnings) != 1 || !strings.Contains(c.Warnings[0], `c.json, line 2: the key "timeouts.acton"`) ||
		c.Session.Page.SettleTimeout != 0 {
		t.Errorf("warnings: %q; settle: %v", c.Warnings, c.Session.Page.SettleTimeout)
	}
}
