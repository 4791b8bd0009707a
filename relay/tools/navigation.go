package tools

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcpextension/mcp-extension/relay/page"
)

const longestWait = 30 * time.Second

var navigationTools = []*Tool{
	{
		Name:        "browser_navigate",
		Description: "Go to a URL and return the page's snapshot. A site that the user has not approved asks them first.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			URL string `json:"url"`
		}) error {
			return c.navigate(ctx, args.URL)
		}),
	},
	{
		Name:        "browser_navigate_back",
		Description: "Go back to the previous page.",
		handler: handle(func(ctx context.Context, c *call, _ none) error {
			return c.traverse(ctx, -1, "goBack")
		}),
	},
	{
		Name:        "browser_wait_for",
		Description: "Wait for text to appear or go, or for a time. Actions already wait for what they set off.",
		access:      reads,
		handler:     handle(waitFor),
	},
}

func (c *call) navigate(ctx context.Context, address string) error {
	url, err := c.Navigate(ctx, address)
	if c.reply.changed = true; err == nil {
		c.reply.code("await page.goto(%s);", js(url))
	}
	return err
}

func (c *call) traverse(ctx context.Context, delta int, method string) error {
	err := c.Traverse(ctx, delta)
	if c.reply.changed = true; err == nil {
		c.reply.code("await page.%s();", method)
	}
	return err
}

func waitFor(ctx context.Context, c *call, args struct {
	Time     *float64 `json:"time,omitzero" doc:"Seconds, at most 30"`
	Text     string   `json:"text,omitzero" doc:"Text that must appear"`
	TextGone string   `json:"textGone,omitzero" doc:"Text that must go"`
}) error {
	if args.Time == nil && args.Text == "" && args.TextGone == "" {
		return errors.New("one of time, text and textGone is needed")
	}
	c.reply.changed = true
	if args.Time != nil {
		if *args.Time < 0 {
			return errors.New("time must be 0 to 30 seconds")
		}
		pause := time.Duration(min(*args.Time, longestWait.Seconds()) * float64(time.Second))
		if err := page.Sleep(ctx, pause); err != nil {
			return err
		}
		c.reply.result("Waited %v.", pause)
		c.reply.code("await page.waitForTimeout(%d);", pause.Milliseconds())
	}
	if args.TextGone != "" {
		if err := c.awaitText(ctx, args.TextGone, false, c.view.Timeout()); err != nil {
			return err
		}
	}
	if args.Text != "" {
		return c.awaitText(ctx, args.Text, true, c.view.Timeout())
	}
	return nil
}

func (c *call) awaitText(ctx context.Context, text string, shown bool, limit time.Duration) error {
	state := map[bool]string{true: "visible", false: "hidden"}[shown]
	err := c.view.WaitFor(ctx, fmt.Sprintf("the text %q to be %s; take a snapshot to see what is there", text, state), limit, func() (bool, error) {
		now, err := c.view.ShowsText(ctx, text)
		return now == shown, err
	})
	if err == nil {
		c.reply.result("The text %q is %s.", text, state)
		c.reply.code("await page.getByText(%s).first().waitFor({ state: '%s' });", js(text), state)
	}
	return err
}
