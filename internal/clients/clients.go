// Package clients knows where MCP clients keep their servers, and adds the relay there or takes it out again.
// Every other byte of a config stays as it is.
package clients

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Client is an MCP client whose config can be edited.
type Client struct {
	Name  string // for --client
	Title string
	Key   string // under which its servers are
	typed bool   // a server says that it is of the type stdio
}

// All returns the known clients.
func All() []Client {
	return []Client{
		{Name: "claude-code", Title: "Claude Code", Key: "mcpServers", typed: true},
		{Name: "claude-desktop", Title: "Claude Desktop", Key: "mcpServers"},
		{Name: "vscode", Title: "VS Code", Key: "servers", typed: true},
		{Name: "cursor", Title: "Cursor", Key: "mcpServers"},
		{Name: "windsurf", Title: "Windsurf", Key: "mcpServers"},
		{Name: "codex", Title: "Codex", Key: "mcp_servers"},
		{Name: "gemini", Title: "Gemini CLI", Key: "mcpServers"},
	}
}

// Names returns the names of the known clients.
func Names() (names []string) {
	for _, c := range All() {
		names = append(names, c.Name)
	}
	return names
}

// Named finds a client by its name or title, however that is spaced and capitalised.
func Named(name string) (Client, error) {
	bare := func(text string) string {
		return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(text))
	}
	for _, c := range All() {
		if bare(name) == bare(c.Name) || bare(name) == bare(c.Title) {
			return c, nil
		}
	}
	return Client{}, fmt.Errorf("the client %q is not known; use one of %s", name, strings.Join(Names(), ", "))
}

// Account is a user on some system.
type Account struct {
	System string // as in runtime.GOOS
	Home   string
	Getenv func(string) string
}

// Current returns the account that runs this program.
func Current() Account {
	home, _ := os.UserHomeDir()
	return Account{System: runtime.GOOS, Home: cmp.Or(home, "~"), Getenv: os.Getenv}
}

func (a Account) inHome(names ...string) string {
	return filepath.Join(a.Home, filepath.Join(names...))
}

// settings is where the system's applications keep theirs.
func (a Account) settings() string {
	switch a.System {
	case "windows":
		return cmp.Or(a.Getenv("APPDATA"), a.inHome("AppData", "Roaming"))
	case "darwin":
		return a.inHome("Library", "Application Support")
	default:
		return cmp.Or(a.Getenv("XDG_CONFIG_HOME"), a.inHome(".config"))
	}
}

// candidates lists the files in which some release of a client keeps the user's own servers.
func (a Account) candidates(c Client) []string {
	switch c.Name {
	case "claude-code":
		return []string{filepath.Join(cmp.Or(a.Getenv("CLAUDE_CONFIG_DIR"), a.Home), ".claude.json")}
	case "claude-desktop":
		return []string{filepath.Join(cmp.Or(a.packagedClaude(), a.settings()), "Claude", "claude_desktop_config.json")}
	case "vscode":
		return []string{filepath.Join(a.settings(), "Code", "User", "mcp.json")}
	case "cursor":
		return []string{a.inHome(".cursor", "mcp.json")}
	case "windsurf": // It moved its config when it became Devin Desktop, and does not follow macOS's custom.
		settings := a.settings()
		if a.System == "darwin" {
			settings = a.inHome(".config")
		}
		return []string{filepath.Join(settings, "devin", "mcp_config.json"), a.inHome(".codeium", "windsurf", "mcp_config.json")}
	case "codex":
		return []string{filepath.Join(cmp.Or(a.Getenv("CODEX_HOME"), a.inHome(".codex")), "config.toml")}
	default:
		return []string{filepath.Join(cmp.Or(a.Getenv("GEMINI_CLI_HOME"), a.Home), ".gemini", "settings.json")}
	}
}

// packagedClaude returns the private AppData of Claude Desktop's MSIX package, which hides the user's own from it.
func (a Account) packagedClaude() string {
	if a.System != "windows" {
		return ""
	}
	packages := filepath.Join(cmp.Or(a.Getenv("LOCALAPPDATA"), a.inHome("AppData", "Local")), "Packages")
	entries, _ := os.ReadDir(packages)
	for _, entry := range entries {
		private := filepath.Join(packages, entry.Name(), "LocalCache", "Roaming")
		if strings.HasPrefix(entry.Name(), "Claude_") && exists(filepath.Join(private, "Claude")) {
			return private
		}
	}
	return ""
}

// inUse keeps the candidates whose client has left a trace.
func (a Account) inUse(c Client) []string {
	return slices.DeleteFunc(a.candidates(c), func(file string) bool {
		if filepath.Dir(file) == filepath.Clean(a.Home) {
			return !exists(file)
		}
		return !exists(filepath.Dir(file))
	})
}

// Files returns a client's config files. Before its first run, that is every one that it might read.
func (a Account) Files(c Client) []string {
	if files := a.inUse(c); len(files) > 0 {
		return files
	}
	return a.candidates(c)
}

// Found returns the clients that have run.
func (a Account) Found() []Client {
	return slices.DeleteFunc(All(), func(c Client) bool { return len(a.inUse(c)) == 0 })
}

func exists(path string) bool { _, err := os.Stat(path); return err == nil }
