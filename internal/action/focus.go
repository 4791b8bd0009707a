package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// Focus gives an element the keyboard focus.
var Focus = acting(Spec{Name: "focus", Changes: true}, done(focus)).
	shownAs(func(target *locator.Target, _ None) []locator.Call { return target.Call("focus") })

func focus(ctx context.Context, a *engine.Actor, target *locator.Target) error {
	return a.WithElement(ctx, "focus", target, func(e engine.Element) error { return a.Tell(ctx, e, "focus", nil) })
}
