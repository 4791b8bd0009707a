package tools

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// pointing is a verb that uses the pointer on its target.
func pointing(a *action.Action[action.Pointing, action.None], options action.ClickOptions) verb {
	return func(ctx context.Context, c *call, cmd cmd) error { return c.point(ctx, a, cmd.Target, options) }
}

func dragToVerb(ctx context.Context, c *call, cmd cmd) error {
	var from, to *position
	if n := cmd.Numbers; len(n) == 4 {
		from, to = &position{n[0], n[1]}, &position{n[2], n[3]}
	} else if len(n) == 2 {
		to = &position{n[0], n[1]}
	}
	return drag(ctx, c, dragArguments{StartTarget: cmd.Words[0], EndTarget: cmd.Target, StartPosition: from, EndPosition: to})
}

func dragByVerb(ctx context.Context, c *call, cmd cmd) error {
	target, err := c.target(cmd.Target)
	if err != nil {
		return err
	}
	return run(ctx, c, action.DragBy, action.DragByArgs{Target: target, By: pointAt(cmd, 0)})
}

func selectWordsVerb(ctx context.Context, c *call, cmd cmd) error {
	within, err := c.optionalTarget(cmd.Target)
	if err == nil {
		err = run(ctx, c, action.SelectWords, action.Words{Within: within, Words: cmd.Text, Nth: cmd.Count, Caret: cmd.Mode})
	}
	if err == nil && cmd.Mode != "" {
		c.reply.result("The caret is %s %.200q.", cmd.Mode, cmd.Text)
	} else if err == nil {
		c.reply.result("Selected %.200q.", cmd.Text)
	}
	return err
}

func scrollVerb(ctx context.Context, c *call, cmd cmd) error {
	target, err := c.optionalTarget(cmd.Target)
	if err != nil {
		return err
	}
	px := float64(cmd.Count)
	by := map[string]engine.Point{"up": {Y: -px}, "down": {Y: px}, "left": {X: -px}, "right": {X: px}}[cmd.Mode]
	s, err := do(ctx, c, action.Scroll, action.ScrollArgs{By: by, Target: target})
	if err != nil {
		return err
	}
	if s.NeedsWheel != nil {
		if err = run(ctx, c, action.WheelOver, action.ScrollArgs{By: by, Target: s.NeedsWheel}); err == nil {
			c.reply.result("The browser does not scroll %s, so the wheel was turned over it; the page decides what that does.", s.Area)
		}
		if errors.Is(err, session.ErrReadOnly) {
			c.reply.result("Nothing moved. Only a wheel could move %s, and Read only sends no input.", s.Area)
			return nil
		}
		return err
	}
	c.reply.result("Scroll position of %s: (%v, %v) → (%v, %v), of at most (%v, %v).",
		s.Area, s.Before.X, s.Before.Y, s.After.X, s.After.Y, s.Limit.X, s.Limit.Y)
	if s.Before == s.After {
		c.reply.result("It did not move: it is at the end already.")
	}
	return nil
}
