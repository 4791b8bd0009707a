package install

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestBrowsersOnEachSystem(t *testing.T) {
	for system, want := range map[string][]string{
		"linux":  {"base/google-chrome", "base/microsoft-edge", "base/BraveSoftware/Brave-Browser", "base/chromium"},
		"darwin": {"base/Google/Chrome", "base/Microsoft Edge", "base/BraveSoftware/Brave-Browser", "base/Chromium"},
		"windows": {
			"base/Google/Chrome/User Data", `Software\Google\Chrome\NativeMessagingHosts`,
			"base/Microsoft/Edge/User Data", `Software\Microsoft\Edge\NativeMessagingHosts`,
			"base/BraveSoftware/Brave-Browser/User Data", `Software\BraveSoftware\Brave-Browser\NativeMessagingHosts`,
			"base/Chromium/User Data", `Software\Chromium\NativeMessagingHosts`,
		},
	} {
		var got []string
		for _, b := range browsersOn(system, "base") {
			if got = append(got, strings.ReplaceAll(b.DataDir, `\`, "/")); b.RegistryKey != "" {
				got = append(got, b.RegistryKey)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", system, diff)
		}
	}
}

func TestTargetsAreTheBrowsersThatHaveRunOrElseAll(t *testing.T) {
	ran := Browser{Name: "Edge", DataDir: t.TempDir()}
	absent := Browser{Name: "Brave", DataDir: filepath.Join(ran.DataDir, "missing")}
	if diff := cmp.Diff([][]Browser{{ran}, {absent}}, [][]Browser{targets([]Browser{absent, ran}), targets([]Browser{absent})}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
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
		want := server{program,
			[]string{"--extension", "--snapshot-mode=brief", "--workspace", suggestedWorkspace()}, map[string]string{"MCP_EXTENSION_HOME": home}}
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
