package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// Tap touches an element once a person could.
var Tap = acting(Spec{Name: "tap", Changes: true}, done(func(ctx context.Context, a *engine.Actor, args Pointing) error {
	clicks, err := args.clicks(ctx, a)
	if err != nil {
		return err
	}
	return args.act(ctx, a, "tap", true, func(in engine.Input, _ engine.Element, spot Spot) error {
		return in.Tap(ctx, spot.Point, clicks)
	})
})).shownAs(func(args Pointing, _ None) []locator.Call { return args.call("tap") })

// TapAt touches a point of the viewport.
var TapAt = acting(Spec{Name: "tap at", Changes: true}, done(func(ctx context.Context, a *engine.Actor, at engine.Point) error {
	return a.ActAt(ctx, at, func(in engine.Input) error { return in.Tap(ctx, at, engine.Clicks{}) })
})).shownAs(func(at engine.Point, _ None) []locator.Call { return on("touchscreen", "tap", at.X, at.Y) })
