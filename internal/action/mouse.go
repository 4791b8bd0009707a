package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// ClickAtArgs are the arguments of ClickAt.
type ClickAtArgs struct {
	At engine.Point
	ClickOptions
}

// ClickAt clicks at a point of the viewport.
var ClickAt = acting(Spec{Name: "click at", Changes: true}, done(clickAt)).shownAs(func(args ClickAtArgs, _ None) []locator.Call {
	return on("mouse", "click", append([]any{args.At.X, args.At.Y}, buttonOptions(args.ClickOptions)...)...)
})

func clickAt(ctx context.Context, a *engine.Actor, args ClickAtArgs) error {
	clicks, err := args.clicks(ctx, a)
	if err != nil {
		return err
	}
	return a.ActAt(ctx, args.At, func(in engine.Input) error { return in.Click(ctx, args.At, clicks) })
}

// buttonOptions returns the last argument of a call on the mouse, if it needs one.
func buttonOptions(o ClickOptions) []any {
	return locator.Given("button", o.Button, "clickCount", o.Count, "delay", o.Delay.Milliseconds()).AsArgs()
}

// MoveArgs are the arguments of MoveMouse.
type MoveArgs struct {
	To    engine.Point
	Steps int
}

// MoveMouse moves the pointer, in steps if there are more than one.
var MoveMouse = acting(Spec{Name: "move mouse", Changes: true}, done(func(ctx context.Context, a *engine.Actor, args MoveArgs) error {
	return a.ActAt(ctx, args.To, func(in engine.Input) error { return glide(ctx, a, in, args.To, args.Steps) })
})).shownAs(func(args MoveArgs, _ None) []locator.Call { return on("mouse", "move", args.To.X, args.To.Y) })

// ButtonArgs name a button, and which of several clicks in a row it makes.
type ButtonArgs struct {
	Button string
	Count  int
}

// MouseDown presses a button where the pointer is, and MouseUp releases one.
var (
	MouseDown = buttonAction("down")
	MouseUp   = buttonAction("up")
)

func buttonAction(name string) *Action[ButtonArgs, None] {
	return acting(Spec{Name: "mouse " + name, Changes: true}, done(func(ctx context.Context, a *engine.Actor, args ButtonArgs) error {
		if err := ClearButton(ctx, a.Clipboard(), args.Button); err != nil {
			return err
		}
		return a.ActAt(ctx, a.Pointer(), func(in engine.Input) error { return in.Button(ctx, args.Button, name == "down", max(args.Count, 1)) })
	})).shownAs(func(args ButtonArgs, _ None) []locator.Call {
		return on("mouse", name, buttonOptions(ClickOptions{Button: args.Button, Count: args.Count})...)
	})
}

// Wheel turns the mouse wheel where the pointer is.
var Wheel = acting(Spec{Name: "wheel", Changes: true}, done(func(ctx context.Context, a *engine.Actor, by engine.Point) error {
	return a.ActAt(ctx, a.Pointer(), func(in engine.Input) error { return in.Wheel(ctx, by) })
})).shownAs(func(by engine.Point, _ None) []locator.Call { return on("mouse", "wheel", by.X, by.Y) })

// glide moves a step at a time, so that a drag can start on the way. Steps over frames with no grant are left out, but for the last.
func glide(ctx context.Context, a *engine.Actor, in engine.Input, to engine.Point, steps int) error {
	from := a.Pointer()
	steps = max(steps, 1)
	for step := 1; step <= steps; step++ {
		part := float64(step) / float64(steps)
		at := engine.Point{X: from.X + (to.X-from.X)*part, Y: from.Y + (to.Y-from.Y)*part}
		_, err := a.Unasking().DocumentAt(ctx, at)
		if err == nil {
			err = in.Move(ctx, at, 0)
		} else if step < steps {
			continue
		}
		if err != nil {
			return err
		}
	}
	return nil
}
