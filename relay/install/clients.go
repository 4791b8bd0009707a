package install

import (
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// Clients are the names that ClientConfig knows.
var Clients = []string{"claude-code", "claude-desktop", "vscode", "cursor", "windsurf", "codex", "gemini"}

// ClientConfig says how to add the relay at program to an MCP client; the empty name gets the common JSON form.
// A state folder is given only if it is not the default one.
func ClientConfig(name, program, home string) (string, error) {
	workspace := suggestedWorkspace()
	server := map[string]any{"command": program, "args": []string{"--extension", "--snapshot-mode=brief", "--workspace", workspace}}
	command, env := ShellWord(program)+" --extension --snapshot-mode=brief --workspace "+ShellWord(workspace), ""
	if home != "" {
		server["env"] = map[string]string{"MCP_EXTENSION_HOME": home}
		env = " --env " + ShellWord("MCP_EXTENSION_HOME="+home)
	}
	inFile := func(file, key string) (string, error) {
		text, err := json.MarshalIndent(map[string]any{key: map[string]any{"browser": server}}, "", "  ")
		return fmt.Sprintf("Add this to %s:\n\n%s", file, text), err
	}
	switch strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(name)) {
	case "":
		return inFile("your MCP client's config", "mcpServers")
	case "claudecode":
		return fmt.Sprintf("Run:\n\nclaude mcp add --scope user browser%s -- %s", env, command), nil
	case "codex":
		return fmt.Sprintf("Run:\n\ncodex mcp add browser%s -- %s", env, command), nil
	case "claudedesktop":
		return inFile("claude_desktop_config.json (Settings, Developer, Edit Config)", "mcpServers")
	case "vscode":
		server["type"] = "stdio"
		return inFile(`.vscode/mcp.json, or the file that "MCP: Open User Configuration" opens`, "servers")
	case "cursor":
		return inFile("~/.cursor/mcp.json", "mcpServers")
	case "windsurf":
		return inFile("~/.codeium/windsurf/mcp_config.json", "mcpServers")
	case "gemini", "geminicli":
		return inFile("~/.gemini/settings.json", "mcpServers")
	default:
		return "", fmt.Errorf("the client %q is not known; use one of %s", name, strings.Join(Clients, ", "))
	}
}

// suggestedWorkspace is a folder for the purpose. Without one, a client that starts the relay in / or at home opens all of that.
func suggestedWorkspace() string {
	home, _ := os.UserHomeDir()
	return filepath.Join(cmp.Or(home, "~"), "mcp-extension-files")
}

// ShellWord quotes text for the shell, if it needs that.
func ShellWord(text string) string {
	switch {
	case runtime.GOOS == "windows":
		return `"` + text + `"`
	case strings.ContainsAny(text, " \t\n\"'`$\\&|;<>()*?[]{}!#~"):
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	default:
		return text
	}
}
