package clients

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func account(t *testing.T, system string, variables map[string]string, folders ...string) Account {
	a := Account{System: system, Home: t.TempDir()}
	a.Getenv = func(name string) string { return strings.ReplaceAll(variables[name], "~", a.Home) }
	for _, folder := range folders {
		must(0, os.MkdirAll(a.inHome(folder), 0o700))
	}
	return a
}

func TestWhereEachClientKeepsItsServers(t *testing.T) {
	const packaged = "AppData/Local/Packages/Claude_abc/LocalCache/Roaming/Claude"
	moved := map[string]string{"XDG_CONFIG_HOME": "~/x", "CODEX_HOME": "~/c", "CLAUDE_CONFIG_DIR": "~/a", "GEMINI_CLI_HOME": "~/g"}
	for _, c := range []struct {
		account Account
		want    map[string]string
	}{
		{account(t, "linux", nil), map[string]string{
			"claude-code": ".claude.json", "claude-desktop": ".config/Claude/claude_desktop_config.json", "vscode": ".config/Code/User/mcp.json",
			"cursor": ".cursor/mcp.json", "codex": ".codex/config.toml", "gemini": ".gemini/settings.json",
			"windsurf": ".config/devin/mcp_config.json .codeium/windsurf/mcp_config.json",
		}},
		{account(t, "linux", moved, ".codeium/windsurf"), map[string]string{
			"claude-code": "a/.claude.json", "vscode": "x/Code/User/mcp.json", "codex": "c/config.toml", "gemini": "g/.gemini/settings.json",
			"windsurf": ".codeium/windsurf/mcp_config.json",
		}},
		{account(t, "darwin", nil, ".config/devin"), map[string]string{
			"claude-desktop": "Library/Application Support/Claude/claude_desktop_config.json",
			"vscode":         "Library/Application Support/Code/User/mcp.json", "windsurf": ".config/devin/mcp_config.json",
		}},
		{account(t, "windows", map[string]string{"APPDATA": "~/R"}, "R/devin"), map[string]string{
			"claude-desktop": "R/Claude/claude_desktop_config.json", "vscode": "R/Code/User/mcp.json", "windsurf": "R/devin/mcp_config.json",
		}},
		{account(t, "windows", nil, packaged), map[string]string{"claude-desktop": packaged + "/claude_desktop_config.json"}},
	} {
		for name, want := range c.want {
			got := strings.Join(c.account.Files(must(Named(name))), " ")
			if got = filepath.ToSlash(strings.ReplaceAll(got, c.account.Home+string(filepath.Separator), "")); got != want {
				t.Errorf("%s on %s: got %s, want %s", name, c.account.System, got, want)
			}
		}
	}
}

func TestOnlyClientsThatHaveRunAreFound(t *testing.T) {
	var got []string
	for _, c := range account(t, "darwin", nil, ".codex", "Library/Application Support/Code/User", ".config/Claude").Found() {
		got = append(got, c.Name)
	}
	if diff := cmp.Diff([]string{"vscode", "codex"}, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestTheStateFolderIsNamedIfAVariableChoseIt(t *testing.T) {
	a := account(t, "linux", map[string]string{"XDG_CONFIG_HOME": "~/x"})
	if usual, moved := a.Relay("p", a.inHome(".config/mcp-extension")), a.Relay("p", a.inHome("x/mcp-extension")); usual.Home != "" ||
		moved.Home != a.inHome("x/mcp-extension") {
		t.Errorf("got %+v and %+v", usual, moved)
	}
}
