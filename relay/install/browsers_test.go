package install

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpextension/mcp-extension/internal/clients"
	"github.com/mcpextension/mcp-extension/relay/files"
)

func TestBrowsersOnEachSystem(t *testing.T) {
	const chromesKey, edgesKey = ` Software\Google\Chrome\NativeMessagingHosts`, ` Software\Microsoft\Edge\NativeMessagingHosts`
	for system, some := range map[string]map[string]string{
		"linux": {
			"Chrome": "google-chrome", "Chrome Dev": "google-chrome-unstable", "Edge": "microsoft-edge", "Chromium": "chromium",
			"Brave": "BraveSoftware/Brave-Browser", "Vivaldi": "vivaldi", "Arc": "", "Edge Canary": "",
		},
		"darwin": {
			"Chrome": "Google/Chrome", "Chrome Canary": "Google/Chrome Canary", "Edge Beta": "Microsoft Edge Beta",
			"Brave": "BraveSoftware/Brave-Browser", "Arc": "Arc/User Data",
		},
		"windows": {
			"Chrome": "Google/Chrome/User Data" + chromesKey, "Chrome Canary": "Google/Chrome SxS/User Data" + chromesKey,
			"Edge": "Microsoft/Edge/User Data" + edgesKey, "Edge Dev": "Microsoft/Edge Dev/User Data" + edgesKey,
			"Brave":    `BraveSoftware/Brave-Browser/User Data Software\BraveSoftware\Brave-Browser\NativeMessagingHosts`,
			"Chromium": `Chromium/User Data Software\Chromium\NativeMessagingHosts`,
		},
	} {
		got := map[string]string{}
		for _, b := range browsersOn(system, "") {
			got[b.Name] = strings.TrimSpace(filepath.ToSlash(b.DataDir) + " " + b.RegistryKey)
		}
		for name, want := range some {
			if got[name] != want {
				t.Errorf("%s on %s: got %q, want %q", name, system, got[name], want)
			}
		}
	}
}

func TestOnlyBrowsersThatAreThereAreRegistered(t *testing.T) {
	for _, c := range []struct{ system, paths, found, registered string }{
		{"linux", "", "", ""},
		{"linux", "bin/vivaldi-stable", "Vivaldi", "Vivaldi"},
		{"linux", "bin/chromium,google-chrome-beta/Local State", "Chrome Beta", "Chrome Beta"},
		{"darwin", "Microsoft Edge/Local State", "Edge", "Edge"},
		{"darwin", "BraveSoftware/Brave-Browser/Local State,Google/Chrome/NativeMessagingHosts/x", "Brave", "Brave,Chrome"},
		{"darwin", "Arc/User Data/Local State,Google/Chrome/Local State", "Chrome,Arc", "Chrome,Arc"},
		{"windows", "Microsoft/Edge/Application/msedge.exe", "Edge", "Edge"},
		{"windows", "Vivaldi/User Data/Local State", "Vivaldi", "Vivaldi,Chrome"},
	} {
		base := t.TempDir()
		t.Setenv("PATH", filepath.Join(base, "bin"))
		t.Setenv("ProgramFiles(x86)", base)
		for path := range strings.FieldsFuncSeq(c.paths, func(r rune) bool { return r == ',' }) {
			if err := files.Replace(filepath.Join(base, path), strings.NewReader(""), 0o700); err != nil {
				t.Fatal(err)
			}
		}
		names := func(browsers []Browser) string {
			var all []string
			for _, b := range browsers {
				all = append(all, b.Name)
			}
			return strings.Join(all, ",")
		}
		known := browsersOn(c.system, base)
		found := present(c.system, known)
		if registered := withChrome(c.system, found, known); names(found) != c.found || names(registered) != c.registered {
			t.Errorf("%+v: found %q, and registered %q", c, names(found), names(registered))
		}
	}
}

func TestClientConfigsAreValidJSON(t *testing.T) {
	const program, home = `C:\Program Files\"é" & co\mcp-extension.exe`, `D:\my state`
	for name, key := range map[string]string{
		"": "mcpServers", "Claude Desktop": "mcpServers", "VS Code": "servers",
		"cursor": "mcpServers", "windsurf": "mcpServers", "gemini-cli": "mcpServers",
	} {
		type server struct {
			Command string
			Args    []string
			Env     map[string]string
		}
		var got map[string]map[string]server
		text, err := ClientConfig(name, program, home)
		if _, config, _ := strings.Cut(text, "\n\n"); err == nil {
			err = json.Unmarshal([]byte(config), &got)
		}
		workspace := filepath.Join(clients.Current().Home, "mcp-extension-files")
		want := server{program,
			[]string{"--extension", "--snapshot-mode=brief", "--workspace", workspace}, map[string]string{"MCP_EXTENSION_HOME": home}}
		if diff := cmp.Diff(want, got[key]["browser"]); err != nil || diff != "" {
			t.Errorf("%q: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestEveryListedClientIsKnown(t *testing.T) {
	for _, name := range Clients {
		if text, err := ClientConfig(name, "program", ""); err != nil || strings.Contains(text, "MCP_EXTENSION_HOME") {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
	if _, err := ClientConfig("notepad", "", ""); err == nil || !strings.Contains(err.Error(), "claude-code") {
		t.Errorf("an unknown client: %v", err)
	}
}
