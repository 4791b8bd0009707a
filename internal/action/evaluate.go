package action

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/engine"
)

// Evaluate runs a script in the page, and gives its result as JSON, or nil for undefined.
var Evaluate = acting(Spec{Name: "evaluate", Changes: true}, evaluate)

// UseStorage is Evaluate for the product's own scripts on local and session storage, which change nothing that a snapshot shows.
var UseStorage = acting(Spec{Name: "use storage"}, evaluate)

func evaluate(ctx context.Context, a *engine.Actor, script engine.Script) (result json.RawMessage, err error) {
	err = PageCall{Script: script}.within(ctx, a, func(d *engine.Document, elements ...engine.Element) (err error) {
		result, err = a.Evaluate(ctx, d, script, a.PlaceOf(d, elements...).Elements)
		return err
	})
	return result, err
}

// ToolCall is a call of a tool that a site offers through WebMCP.
type ToolCall struct {
	Site, Name string
	Input      json.RawMessage
}

// RunTool runs a page's tool, in whichever frame of the site offers it now, and gives its output as JSON.
var RunTool = acting(Spec{Name: "run page tool", Changes: true}, runTool)

func runTool(ctx context.Context, a *engine.Actor, call ToolCall) (json.RawMessage, error) {
	for _, tool := range a.Tools() {
		if tool.Name == call.Name && tool.Site.String() == call.Site {
			return a.RunTool(ctx, tool, call.Input)
		}
	}
	return nil, errors.New("the current tab no longer offers this tool; list the tools again")
}
