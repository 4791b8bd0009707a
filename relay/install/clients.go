package install

import (
	"encoding/json"
	"fmt"
	"runtime"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/clients"
)

// Clients are the names that ClientConfig knows.
var Clients = clients.Names()

// ClientConfig says how to add the relay at program to an MCP client by hand; the empty name gets the common JSON form.
// A state folder is given only if it is not the default one.
func ClientConfig(name, program, home string) (string, error) {
	account := clients.Current()
	relay := account.Relay(program, home)
	inFile := func(file, key string, client clients.Client) (string, error) {
		text, err := json.MarshalIndent(map[string]any{key: map[string]any{"browser": relay.Entry(client)}}, "", "  ")
		return fmt.Sprintf("Add this to %s:\n\n%s", file, text), err
	}
	if name == "" {
		return inFile("your MCP client's config", "mcpServers", clients.Client{})
	}
	client, err := clients.Named(name)
	switch {
	case err != nil:
		return "", err
	case client.Name == "claude-code":
		return "Run:\n\nclaude mcp add --scope user " + addArguments(relay), nil
	case client.Name == "codex":
		return "Run:\n\ncodex mcp add " + addArguments(relay), nil
	default:
		return inFile(strings.Join(account.Files(client), " or "), client.Key, client)
	}
}

// addArguments are for a client's own `mcp add`.
func addArguments(relay clients.Relay) string {
	words := []string{"browser"}
	if relay.Home != "" {
		words = append(words, "--env", ShellWord("MCP_EXTENSION_HOME="+relay.Home))
	}
	words = append(words, ShellWord("--"), ShellWord(relay.Program))
	for _, arg := range relay.Args() {
		words = append(words, ShellWord(arg))
	}
	return strings.Join(words, " ")
}

// ShellWord quotes text for the shell, if it needs that.
func ShellWord(text string) string {
	switch {
	case runtime.GOOS == "windows": // PowerShell would take a bare -- for its own.
		return `"` + text + `"`
	case strings.ContainsAny(text, " \t\n\"'`$\\&|;<>()*?[]{}!#~"):
		return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
	default:
		return text
	}
}
