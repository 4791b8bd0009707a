package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

// webStorageTools makes the same five tools for local and for session storage.
func webStorageTools() (tools []*Tool) {
	type key struct {
		Key string `json:"key"`
	}
	type entry struct {
		key
		Value string `json:"value"`
	}
	for _, area := range []string{"localStorage", "sessionStorage"} {
		prefix := "browser_" + strings.ToLower(area)
		// show shows what the script returns, or otherwise if it returns nothing.
		show := func(ctx context.Context, c *call, script string, arg any, otherwise string) error {
			source := fmt.Sprintf("arg => (storage => %s)(%s)", script, area)
			result, err := do(ctx, c, action.UseStorage, engine.Script{Source: source, Arg: wire.Encode([]any{arg}), Quiet: true})
			var text string
			if _ = json.Unmarshal(result, &text); err == nil {
				c.reply.result("%s", cmp.Or(text, otherwise))
			}
			return err
		}
		tools = append(tools,
			&Tool{
				Name: prefix + "_list", Description: "List the page's " + area + ".", ReadOnly: true,
				handler: handle(func(ctx context.Context, c *call, _ none) error {
					c.standsFor(area, "items")
					return show(ctx, c, "Object.keys(storage).sort().map(key => key + '=' + storage.getItem(key)).join('\\n')", nil, area+" is empty.")
				}),
			},
			&Tool{
				Name: prefix + "_get", Description: "Read a key of " + area + ".", ReadOnly: true,
				handler: handle(func(ctx context.Context, c *call, args key) error {
					c.standsFor(area, "getItem", args.Key)
					return show(ctx, c, "storage.getItem(...arg) === null ? '' : arg + '=' + storage.getItem(...arg)", args.Key, area+" has no such key.")
				}),
			},
			&Tool{
				Name: prefix + "_set", Description: "Set a key of " + area + ".",
				handler: handle(func(ctx context.Context, c *call, args entry) error {
					c.standsFor(area, "setItem", args.Key, args.Value)
					return show(ctx, c, "storage.setItem(...arg[0])", []string{args.Key, args.Value}, "Set.")
				}),
			},
			&Tool{
				Name: prefix + "_delete", Description: "Delete a key of " + area + ".",
				handler: handle(func(ctx context.Context, c *call, args key) error {
					c.standsFor(area, "removeItem", args.Key)
					return show(ctx, c, "storage.removeItem(...arg)", args.Key, "The key is gone.")
				}),
			},
			&Tool{
				Name: prefix + "_clear", Description: "Clear the page's " + area + ".",
				handler: handle(func(ctx context.Context, c *call, _ none) error {
					c.standsFor(area, "clear")
					return show(ctx, c, "storage.clear()", nil, "Cleared.")
				}),
			},
		)
	}
	return inFamily("storage", tools)
}
