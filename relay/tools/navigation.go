package tools

import (
	"context"
	"errors"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
)

const longestWait = 30 * time.Second

var navigationTools = []*Tool{
	{
		Name:        "browser_navigate",
		Description: "Go to a URL and return the page's snapshot. A site that the user has not approved asks them first.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			URL string `json:"url"`
		}) error {
			return run(ctx, c, action.Navigate, args.URL)
		}),
	},
	{
		Name:        "browser_navigate_back",
		Description: "Go back to the previous page.",
		handler: handle(func(ctx context.Context, c *call, _ none) error {
			return run(ctx, c, action.Traverse, -1)
		}),
	},
	{
		Name:        "browser_wait_for",
		Description: "Wait for text to appear or go, or for a time. Actions already wait for what they set off.",
		ReadOnly:    true,
		handler:     handle(waitFor),
	},
}

func waitFor(ctx context.Context, c *call, args struct {
	Time     *float64 `json:"time,omitzero" doc:"Seconds, at most 30"`
	Text     string   `json:"text,omitzero" doc:"Text that must appear"`
	TextGone string   `json:"textGone,omitzero" doc:"Text that must go"`
}) error {
	if args.Time == nil && args.Text == "" && args.TextGone == "" {
		return errors.New("one of time, text and textGone is needed")
	}
	if args.Time != nil {
		if *args.Time < 0 {
			return errors.New("time must be 0 to 30 seconds")
		}
		pause := time.Duration(min(*args.Time, longestWait.Seconds()) * float64(time.Second))
		if err := run(ctx, c, action.Pause, pause); err != nil {
			return err
		}
		c.reply.result("Waited %v.", pause)
	}
	if args.TextGone != "" {
		if err := c.awaitText(ctx, action.WaitForText, action.TextState{Text: args.TextGone}); err != nil {
			return err
		}
	}
	if args.Text != "" {
		return c.awaitText(ctx, action.WaitForText, action.TextState{Text: args.Text, Shown: true})
	}
	return nil
}

func (c *call) awaitText(ctx context.Context, wait *action.Action[action.TextState, string], want action.TextState) error {
	err := run(ctx, c, wait, want)
	if err == nil {
		c.reply.result("The text %q is %s.", want.Text, want.State())
	}
	return err
}
