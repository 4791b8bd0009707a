package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

var relay = Relay{Program: `C:\it's "é" & co\mcp-extension.exe`, Workspace: "/w", Home: "/state"}

// configFile returns a file with the text, for Codex if it is named so and otherwise for Cursor.
func configFile(t *testing.T, name, text string) (Client, string) {
	file := filepath.Join(t.TempDir(), name)
	must(0, os.WriteFile(file, []byte(text), 0o640))
	return must(Named(map[string]string{"a.toml": "codex", "a.json": "cursor"}[name])), file
}

func content(file string) string { return string(must(os.ReadFile(file))) }

// addAndUndo checks an addition, and returns the text with it and the text after undoing it.
func addAndUndo(t *testing.T, name, text string) (added, undone string) {
	t.Helper()
	client, file := configFile(t, name, text)
	outcome, err := Add(client, file, relay)
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	added = content(file)
	if diff := cmp.Diff(relay.Entry(client), must(open(file, client.Key)).servers[outcome.Name]); diff != "" {
		t.Errorf("%q (-want +got):\n%s", text, diff)
	}
	if again := must(Add(client, file, relay)); again.Changed || content(file) != added || content(outcome.Backup) != text {
		t.Errorf("%q: a second run changed the file, or the backup is not the original", text)
	}
	if removed, err := outcome.Added.Undo(); !removed || err != nil {
		t.Fatalf("%q was not undone: %v", added, err)
	}
	return added, content(file)
}

func TestUndoingGivesEveryByteBack(t *testing.T) {
	for name, texts := range map[string][]string{
		"a.json": {
			`{}`, `{"mcpServers":{}}`, `{"big":12345678901234567890123,"mcpServers":{"a":{"command":"x"}},"z":"\u00e9"}`,
			"// top\n{\n\t\"mcpServers\": {\n\t\t/* mine */ \"a\": {}, // about a\n\t},\n}\n// end",
			"{\n    \"mcpServers\": {\n        \"browser\": {\"command\": \"npx\"} // another's\n    }\n}\n",
			"{\n  \"mcpServers\": {\n    // none yet\n  }\n}\n", `{"mcpServers": {"own": {"command": "mcp-extension", "args": ["launch"]}}}`,
		},
		"a.toml": {
			"", "# only a comment\n", "model = 'o'  # why\n\n[mcp_servers.a]\ncommand = \"x\"\nargs = [\n  \"1\", # one\n]\n\n[z]\nk = 1\n",
			"[mcp_servers]\n", "mcp_servers.a.command = 'x'\n", "[mcp_servers.\"browser\"]\nurl = 'x'\n",
			"text = '''\n[mcp_servers.browser]\n'''\n",
		},
	} {
		for _, text := range texts {
			for _, saved := range []string{text, byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n")} {
				added, undone := addAndUndo(t, name, saved)
				if undone != saved {
					t.Errorf("%q came back as %q", saved, undone)
				}
				if strings.Contains(saved, "\r\n") && strings.Count(added, "\n") != strings.Count(added, "\r\n") {
					t.Errorf("the line ends are mixed in %q", added)
				}
			}
		}
	}
}

func TestCommentsSurviveWhereverTheyStand(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		shape := rapid.SampledFrom([]string{
			"", "{ }", `{ "mcpServers" : { } }`, `{ "a" : 1 , "mcpServers" : { "b" : { } , } , }`, `{ "mcpServers" : { "b" : { } } , "a" : [ ] }`,
		}).Draw(r, "shape")
		var tokens []string
		for token := range strings.SplitSeq(shape+" ", " ") {
			tokens = append(tokens, rapid.SampledFrom([]string{"", " ", "\n\t", "// note\n", "/* note */"}).Draw(r, "gap"), token)
		}
		text := strings.Join(tokens, "")
		added, undone := addAndUndo(t, "a.json", text)
		if want := strings.Count(text, "note"); strings.Count(added, "note") != want || strings.Count(undone, "note") != want {
			r.Fatalf("%q became %q and then %q", text, added, undone)
		}
	})
}

func TestAnAdditionFollowsTheFilesLayout(t *testing.T) {
	client, file := configFile(t, "a.json", "{\n\t\"theme\": 1 // dark\n}\n")
	must(Add(client, file, Relay{Program: "p", Workspace: "/w"}))
	want := "{\n\t\"theme\": 1, // dark\n\t\"mcpServers\": {\n\t\t\"browser\": {\n\t\t\t\"args\": [\n\t\t\t\t\"--extension\",\n"
	if got := content(file); !strings.HasPrefix(got, want) || !strings.HasSuffix(got, "\"p\"\n\t\t}\n\t}\n}\n") {
		t.Errorf("got\n%s", got)
	}
}

func TestAnEntryThatIsThereKeepsItsArguments(t *testing.T) {
	for name, text := range map[string]string{
		"a.json": `{"mcpServers": {"web": {"command": "/old/mcp-extension", /* note */ "args": ["--caps=pdf"], "env": {"A": "b"}}}}`,
		"a.toml": "[mcp_servers.web]\ncommand = '/old/mcp-extension'\nargs = [ # note\n'--caps=pdf']\nenv = { A = 'b' }\n\n[z]\nk = 1\n",
	} {
		client, file := configFile(t, name, text)
		outcome := must(Add(client, file, relay))
		want := object{"web": object{"command": relay.Program, "args": []any{"--caps=pdf"}, "env": object{"A": "b", homeVariable: "/state"}}}
		if diff := cmp.Diff(want, must(open(file, client.Key)).servers); diff != "" || outcome.Added != nil ||
			!strings.Contains(content(file), "note") {
			t.Errorf("%s: %+v (-want +got):\n%s\n%s", name, outcome, diff, content(file))
		}
	}
}

func TestAFileThatCannotBeEditedIsLeftAlone(t *testing.T) {
	for _, c := range []struct{ name, text, cause string }{
		{"a.json", "{\n\"a\": oops}", "line 2"},
		{"a.json", "[]", "object"},
		{"a.json", `{"mcpServers": []}`, "servers by name"},
		{"a.json", `{"mcpServers": {}, "mcpServers": {"a": {}}}`, "safely"},
		{"a.json", `{"mcpServers": {"browser": {}, "mcp-extension": {}}}`, "other servers"},
		{"a.json", "\xff\xfe{\x00}\x00", "UTF-8"},
		{"a.toml", "a = 1\nb = \n", "line 2"},
		{"a.toml", "mcp_servers = { a = { command = 'x' } }\n", "safely"},
	} {
		client, file := configFile(t, c.name, c.text)
		_, err := Add(client, file, relay)
		if err == nil || !strings.Contains(err.Error(), c.cause) || content(file) != c.text || len(must(os.ReadDir(filepath.Dir(file)))) != 1 {
			t.Errorf("%q: %v, leaving %q", c.text, err, content(file))
		}
	}
}

func TestLinksAndPermissionsAreKept(t *testing.T) {
	client, file := configFile(t, "a.json", "{}")
	link := filepath.Join(t.TempDir(), "link.json")
	must(0, os.Symlink(file, link))
	added := must(Add(client, link, relay)).Added
	if must(os.Readlink(link)) != file || must(os.Stat(file)).Mode() != 0o640 || !strings.Contains(content(file), "browser") {
		t.Error("the link or the mode was lost")
	}
	must(0, os.Chmod(file, 0o400))
	if _, err := added.Undo(); err == nil || !strings.Contains(err.Error(), "read-only") {
		t.Errorf("a read-only file: %v", err)
	}
}

func TestUndoAllTakesOutOnlyWhatWasAdded(t *testing.T) {
	a, home := account(t, "linux", nil), t.TempDir()
	for _, client := range All() {
		must(0, Remember(home, *must(Add(client, a.Files(client)[0], relay)).Added))
	}
	codex, cursor := a.inHome(".codex/config.toml"), a.inHome(".cursor/mcp.json")
	const later, replaced = "# later\n[mcp_servers.b]\ncommand = 'b'\n", `{"mcpServers": {"browser": {"command": "npx"}}}`
	must(0, os.WriteFile(codex, []byte(content(codex)+"\n"+later), 0o600))
	must(0, os.WriteFile(cursor, []byte(replaced), 0o600))
	undone := must(UndoAll(home))
	if len(undone) != len(All())-1 || content(codex) != later || content(cursor) != replaced || exists(a.inHome(".claude.json")) {
		t.Errorf("undid %+v, leaving %q and %q", undone, content(codex), content(cursor))
	}
}

func TestAnEntryThatIsSwitchedOffIsLeftAsItIs(t *testing.T) {
	client, file := configFile(t, "a.json", `{"mcpServers": {"web": {"command": "/old/mcp-extension", "disabled": true}}}`)
	if outcome := must(Add(client, file, relay)); outcome.Name != "browser" || !strings.Contains(content(file), "/old/") {
		t.Errorf("%+v in %s", outcome, content(file))
	}
}
