package tools

import (
	"context"
	"errors"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/relay/session"
)

type position struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

type mouseButton struct {
	Button string `json:"button,omitzero" enum:"left right middle"`
}

var mouseTools = []*Tool{
	{
		Name: "browser_mouse_move_xy", Description: "Move the pointer to viewport coordinates.", Capability: "vision",
		handler: handle(func(ctx context.Context, c *call, args position) error {
			return run(ctx, c, action.MoveMouse, action.MoveArgs{To: engine.Point(args)})
		}),
	},
	{
		Name: "browser_mouse_click_xy", Description: "Click at viewport coordinates.", Capability: "vision",
		handler: handle(clickAt),
	},
	{
		Name: "browser_mouse_drag_xy", Description: "Drag between viewport coordinates.", Capability: "vision",
		handler: handle(func(ctx context.Context, c *call, args struct {
			StartX float64 `json:"startX"`
			StartY float64 `json:"startY"`
			EndX   float64 `json:"endX"`
			EndY   float64 `json:"endY"`
		}) error {
			from, to := engine.Point{X: args.StartX, Y: args.StartY}, engine.Point{X: args.EndX, Y: args.EndY}
			return run(ctx, c, action.DragBetween, action.Stroke{From: from, To: to})
		}),
	},
	{
		Name: "browser_mouse_down", Description: "Press a mouse button where the pointer is.", Capability: "vision",
		handler: handle(func(ctx context.Context, c *call, args mouseButton) error {
			return run(ctx, c, action.MouseDown, action.ButtonArgs{Button: args.Button})
		}),
	},
	{
		Name: "browser_mouse_up", Description: "Release a mouse button where the pointer is.", Capability: "vision",
		handler: handle(func(ctx context.Context, c *call, args mouseButton) error {
			return run(ctx, c, action.MouseUp, action.ButtonArgs{Button: args.Button})
		}),
	},
	{
		Name: "browser_mouse_wheel", Description: "Turn the mouse wheel where the pointer is.", Capability: "vision", ReadOnly: true,
		handler: handle(wheel),
	},
}

func clickAt(ctx context.Context, c *call, args struct {
	position
	mouseButton
	ClickCount int `json:"clickCount,omitzero"`
	Delay      int `json:"delay,omitzero" doc:"Milliseconds between press and release"`
}) error {
	if args.ClickCount < 0 || args.ClickCount > 10 || args.Delay < 0 || args.Delay > 10_000 {
		return errors.New("clickCount must be 1 to 10, and delay 0 to 10000")
	}
	options := action.ClickOptions{Button: args.Button, Count: args.ClickCount, Delay: time.Duration(args.Delay) * time.Millisecond}
	return run(ctx, c, action.ClickAt, action.ClickAtArgs{At: engine.Point(args.position), ClickOptions: options})
}

// wheel scrolls under Read only too, but then with no input event, since a page may take one as a command.
func wheel(ctx context.Context, c *call, args struct {
	DeltaX float64 `json:"deltaX,omitzero"`
	DeltaY float64 `json:"deltaY,omitzero"`
}) error {
	by := engine.Point{X: args.DeltaX, Y: args.DeltaY}
	if err := run(ctx, c, action.Wheel, by); !errors.Is(err, session.ErrReadOnly) {
		return err
	}
	return run(ctx, c, action.Scroll, action.ScrollArgs{By: by})
}
