package clients

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
)

const homeVariable = "MCP_EXTENSION_HOME"

// Relay is how a client is to start the relay.
type Relay struct {
	Program   string
	Workspace string
	Home      string // the state folder, unless the relay finds it with no help
}

// Relay describes the program for this account's clients. The state folder is named if a variable chose it, because clients do not
// pass variables on: Codex drops XDG_CONFIG_HOME, and one that is started from a dock never saw the shell's.
func (a Account) Relay(program, home string) Relay {
	bare := Account{System: a.System, Home: a.Home, Getenv: func(string) string { return "" }}
	if home == filepath.Join(bare.settings(), "mcp-extension") {
		home = ""
	}
	// Without a workspace, a client that starts the relay in / or at home opens all of that.
	return Relay{Program: program, Workspace: a.inHome("mcp-extension-files"), Home: home}
}

// Args returns the relay's arguments.
func (r Relay) Args() []string {
	return []string{"--extension", "--snapshot-mode=brief", "--workspace", r.Workspace}
}

// object is a JSON object or a TOML table.
type object = map[string]any

// Entry returns the relay as one of a client's servers.
func (r Relay) Entry(c Client) map[string]any {
	var args []any
	for _, arg := range r.Args() {
		args = append(args, arg)
	}
	entry := r.repoint(object{"args": args})
	if c.typed {
		entry["type"] = "stdio"
	}
	return entry
}

// repoint returns an entry with this program and state folder, and with whatever else the user gave it.
func (r Relay) repoint(entry object) object {
	entry = maps.Clone(entry)
	if entry["command"] = r.Program; r.Home != "" {
		old, _ := entry["env"].(object)
		env := object{}
		maps.Copy(env, old)
		env[homeVariable], entry["env"] = r.Home, env
	}
	return entry
}

// isRelay reports whether a server is the program, or another copy of it, at work in the user's own browser.
func isRelay(server any, program string) bool {
	entry, _ := server.(object)
	command, _ := entry["command"].(string)
	args, _ := entry["args"].([]any)
	name := strings.TrimSuffix(command[strings.LastIndexAny(command, `/\`)+1:], ".exe")
	return (command == program || name == "mcp-extension") && (len(args) == 0 || args[0] != "launch")
}

// isUsable reports whether the client would start a relay's entry, and could then talk to it.
func isUsable(entry object) bool {
	args, _ := entry["args"].([]any)
	servesHTTP := slices.ContainsFunc(args, func(arg any) bool { return strings.HasPrefix(fmt.Sprint(arg), "--port") })
	return !servesHTTP && entry["disabled"] != true && entry["enabled"] != false
}
