package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// HighlightArgs are the arguments of Highlight.
type HighlightArgs struct {
	Target *locator.Target
	Style  string // extra CSS
}

// Highlight outlines an element for the user.
var Highlight = acting(Spec{Name: "highlight"}, done(func(ctx context.Context, a *engine.Actor, args HighlightArgs) error {
	return a.WithElement(ctx, "highlight", args.Target, func(e engine.Element) error { return a.Tell(ctx, e, "highlight", nil, args.Style) })
})).shownAs(func(args HighlightArgs, _ None) []locator.Call { return args.Target.Call("highlight") })

// Unhighlight removes an element's outline, or every outline for a nil target.
var Unhighlight = acting(Spec{Name: "unhighlight"}, done(func(ctx context.Context, a *engine.Actor, target *locator.Target) error {
	if target != nil {
		return a.WithElement(ctx, "find", target, func(e engine.Element) error { return a.Tell(ctx, e, "unhighlight", nil) })
	}
	for _, d := range a.OpenDocuments() {
		if err := a.Tell(ctx, d, "unhighlight", nil, 0); err != nil {
			return err
		}
	}
	return nil
}))
