// Package script runs Playwright-style scripts. The JavaScript runs in goja in a child process, which can
// be killed whatever it does, and which can do nothing but ask this process for steps.
package script

import (
	"context"
	"encoding/json"
	"io"

	"github.com/mcpextension/mcp-extension/internal/scripting"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// Subcommand is the argument that makes the binary run Child.
const Subcommand = scripting.Subcommand

// Outcome is what a script returned and logged.
type Outcome struct {
	Value   json.RawMessage // nil for undefined
	Console []string
}

// Run runs code, a function of page, within a call.
func Run(ctx context.Context, code string, call *session.Call, workspace files.Workspace) (Outcome, error) {
	outcome, err := scripting.Run(ctx, scripting.Program{Code: code, Workspace: workspace}, call)
	return Outcome{outcome.Value, outcome.Console}, err
}

// Child is the script's process. It ends when the script does, when in closes, or when a limit is passed.
func Child(in io.Reader, out io.Writer) error { return scripting.Child(in, out) }
