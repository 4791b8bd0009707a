package tools

import (
	"context"
	"encoding/json"

	"github.com/mcpextension/mcp-extension/internal/action"
)

var inspectionTools = append(inFamily("devtools", []*Tool{
	{
		Name: "browser_highlight", Description: "Outline an element for the user until it is hidden again.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args struct {
			element
			Style string `json:"style,omitzero" doc:"Extra CSS for the outline"`
		}) error {
			target, err := c.target(args.Target)
			if err != nil {
				return err
			}
			return run(ctx, c, action.Highlight, action.HighlightArgs{Target: target, Style: args.Style})
		}),
	},
	{
		Name: "browser_hide_highlight", Description: "Remove an element's outline, or all.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args optionalElement) error {
			target, err := c.optionalTarget(args.Target)
			if err != nil {
				return err
			}
			return run(ctx, c, action.Unhighlight, target)
		}),
	},
}), &Tool{
	Name: "browser_get_config", Description: "Show the settings in force, without secrets.",
	Capability: "config", ReadOnly: true, exclusive: true,
	handler: handle(func(_ context.Context, c *call, _ none) error {
		text, err := json.MarshalIndent(c.options.Resolved, "", "  ")
		c.reply.result("%s", text)
		return err
	}),
})
