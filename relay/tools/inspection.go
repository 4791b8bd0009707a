package tools

import (
	"context"
	"encoding/json"

	"github.com/mcpextension/mcp-extension/relay/page"
)

var inspectionTools = append(inFamily("devtools", []*Tool{
	{
		Name: "browser_highlight", Description: "Outline an element for the user until it is hidden again.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args struct {
			element
			Style string `json:"style,omitzero" doc:"Extra CSS for the outline"`
		}) error {
			return c.onTarget(args.Target, func(t *page.Target) error { return c.view.Highlight(ctx, t, args.Style) }, "highlight()")
		}),
	},
	{
		Name: "browser_hide_highlight", Description: "Remove an element's outline, or all.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args optionalElement) error {
			target, err := c.optionalTarget(args.Target)
			if err != nil {
				return err
			}
			return c.view.Unhighlight(ctx, target)
		}),
	},
}), &Tool{
	Name: "browser_get_config", Description: "Show the settings in force, without secrets.", Capability: "config", ReadOnly: true, exclusive: true,
	handler: handle(func(_ context.Context, c *call, _ none) error {
		text, err := json.MarshalIndent(c.options.Resolved, "", "  ")
		c.reply.result("%s", text)
		return err
	}),
})
