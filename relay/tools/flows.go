package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/flow"
	"github.com/mcpextension/mcp-extension/internal/journal"
)

var flowTools = []*Tool{
	{
		Name: "browser_save_flow", Description: "Save the steps so far as a script to run again.", exclusive: true,
		handler: handle(saveFlow),
	},
}

type flowArguments struct {
	Filename   string            `json:"filename"`
	Steps      int               `json:"steps,omitzero" doc:"Only the last N"`
	Parameters map[string]string `json:"parameters,omitzero" doc:"{NAME: a value typed or chosen}, to be args.NAME"`
}

func saveFlow(_ context.Context, c *call, args flowArguments) error {
	steps, whole := c.Journal()
	saved, err := c.writeFlow(steps, flow.Options{Last: args.Steps, Partial: !whole, Parameters: args.Parameters})
	if err != nil {
		return err
	}
	path, err := c.workspace.Write(args.Filename, strings.NewReader(saved.Source))
	if err != nil {
		return err
	}
	c.reply.result("Saved %d steps to %s. browser_run_code_unsafe runs it with filename and args; with no model, "+
		"`mcp-extension run FILE --arg NAME=VALUE` does, or `--each rows.csv` for each row.", saved.Steps, c.shownPath(path))
	c.showFlow(saved)
	return nil
}

func saveFlowVerb(ctx context.Context, c *call, cmd cmd) error {
	parameters := map[string]string{}
	for pair := range slices.Chunk(cmd.Words, 2) {
		parameters[pair[0]] = pair[1]
	}
	return saveFlow(ctx, c, flowArguments{Filename: cmd.Text, Steps: cmd.Count, Parameters: parameters})
}

func (c *call) writeFlow(steps journal.Steps, options flow.Options) (flow.Flow, error) {
	options.Redact, options.HasSecret, options.Workspace = c.Redact, c.HasSecret, c.workspace.Roots[0]
	return flow.Write(steps, options)
}

func (c *call) showFlow(f flow.Flow) {
	for _, note := range f.Notes {
		c.reply.result("%s", note)
	}
	if missing := slices.DeleteFunc(f.Secrets, c.HasSecret); len(missing) > 0 {
		c.reply.result("It holds no password: the file of --secrets must have %s.", strings.Join(missing, ", "))
	}
	c.reply.result("%s", f.Source)
}

// checkArguments keeps a flow from getting halfway before it finds that one is missing.
func checkArguments(source string, args map[string]any) error {
	_, required := flow.Needs(source)
	if missing := slices.DeleteFunc(required, func(name string) bool { _, given := args[name]; return given }); len(missing) > 0 {
		return fmt.Errorf("the script needs %s in args; nothing was run", strings.Join(missing, ", "))
	}
	return nil
}
