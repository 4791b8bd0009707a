package tools

import (
	"context"
	"errors"
	"time"

	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/store"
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
		Name: "browser_mouse_move_xy", Description: "Move the pointer to viewport coordinates.", Capability: "vision", access: acts,
		handler: handle(func(ctx context.Context, c *call, args position) error {
			return c.ran(c.view.MoveMouse(ctx, page.Point(args), 1), "mouse.move(%v, %v)", args.X, args.Y)
		}),
	},
	{
		Name: "browser_mouse_click_xy", Description: "Click at viewport coordinates.", Capability: "vision", access: acts,
		handler: handle(clickAt),
	},
	{
		Name: "browser_mouse_drag_xy", Description: "Drag between viewport coordinates.", Capability: "vision", access: acts,
		handler: handle(func(ctx context.Context, c *call, args struct {
			StartX float64 `json:"startX"`
			StartY float64 `json:"startY"`
			EndX   float64 `json:"endX"`
			EndY   float64 `json:"endY"`
		}) error {
			err := c.view.DragBetween(ctx, page.Point{X: args.StartX, Y: args.StartY}, page.Point{X: args.EndX, Y: args.EndY})
			return c.ran(err, "mouse.move(%v, %v);\nawait page.mouse.down();\nawait page.mouse.move(%v, %v, { steps: 8 });\nawait page.mouse.up()",
				args.StartX, args.StartY, args.EndX, args.EndY)
		}),
	},
	{
		Name: "browser_mouse_down", Description: "Press a mouse button where the pointer is.", Capability: "vision", access: acts,
		handler: handle(func(ctx context.Context, c *call, args mouseButton) error {
			if err := c.UseButton(ctx, args.Button); err != nil {
				return err
			}
			return c.ran(c.view.MouseDown(ctx, args.Button), "mouse.down(%s)", js(args))
		}),
	},
	{
		Name: "browser_mouse_up", Description: "Release a mouse button where the pointer is.", Capability: "vision", access: acts,
		handler: handle(func(ctx context.Context, c *call, args mouseButton) error {
			if err := c.UseButton(ctx, args.Button); err != nil {
				return err
			}
			return c.ran(c.view.MouseUp(ctx, args.Button), "mouse.up(%s)", js(args))
		}),
	},
	{
		Name: "browser_mouse_wheel", Description: "Turn the mouse wheel where the pointer is.", Capability: "vision", access: reads,
		handler: handle(wheel),
	},
}

// ran notes the Playwright call for something that worked.
func (c *call) ran(err error, code string, args ...any) error {
	if err == nil {
		c.reply.code("await page."+code+";", args...)
	}
	return err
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
	if err := c.UseButton(ctx, args.Button); err != nil {
		return err
	}
	options := page.ClickOptions{Button: args.Button, Count: args.ClickCount, Delay: time.Duration(args.Delay) * time.Millisecond}
	shown := struct {
		mouseButton
		ClickCount int `json:"clickCount,omitzero"`
	}{args.mouseButton, args.ClickCount}
	return c.ran(c.view.ClickAt(ctx, page.Point(args.position), options), "mouse.click(%v, %v, %s)", args.X, args.Y, js(shown))
}

// wheel scrolls under Read only too, but then with no input event, since a page may take one as a command.
func wheel(ctx context.Context, c *call, args struct {
	DeltaX float64 `json:"deltaX,omitzero"`
	DeltaY float64 `json:"deltaY,omitzero"`
}) (err error) {
	by := page.Point{X: args.DeltaX, Y: args.DeltaY}
	if c.reply.changed = true; c.RefuseReadOnly() != nil {
		_, err = c.view.Scroll(ctx, by)
	} else if err = c.enter(ctx, store.Act, false); err == nil {
		err = c.view.Wheel(ctx, by)
	}
	return c.ran(err, "mouse.wheel(%v, %v)", by.X, by.Y)
}
