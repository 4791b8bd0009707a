package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// Hover moves the pointer over an element.
var Hover = acting(Spec{Name: "hover", Changes: true}, done(hover)).
	shownAs(func(args Pointing, _ None) []locator.Call { return args.Target.Call("hover") })

func hover(ctx context.Context, a *engine.Actor, args Pointing) error {
	modifiers, err := keys.ParseModifiers(args.Modifiers)
	if err != nil {
		return err
	}
	return args.act(ctx, a, "hover over", false, func(in engine.Input, _ engine.Element, spot Spot) error {
		return in.Move(ctx, spot.Point, modifiers)
	})
}
