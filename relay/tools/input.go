package tools

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/relay/page"
)

var inputTools = []*Tool{
	{
		Name:        "browser_click",
		Description: "Click an element once it is visible, still, enabled and uncovered. Returns what changed.",
		access:      acts,
		handler:     handle(click),
	},
	{
		Name:        "browser_hover",
		Description: "Move the pointer over an element.",
		access:      acts,
		handler: handle(func(ctx context.Context, c *call, args element) error {
			return c.onTarget(args.Target, func(t *page.Target) error { return c.view.Hover(ctx, t) }, "hover()")
		}),
	},
	{
		Name:        "browser_drag",
		Description: "Drag one element onto another.",
		access:      acts,
		handler:     handle(drag),
	},
	{
		Name:        "browser_drop",
		Description: "Drop workspace files or data on an element, as if from outside the browser.",
		access:      acts,
		handler:     handle(drop),
	},
	{
		Name:        "browser_press_key",
		Description: "Press a key or a chord on the focused element.",
		access:      acts,
		handler: handle(func(ctx context.Context, c *call, args struct {
			Key string `json:"key" doc:"Such as a, Enter, ArrowLeft or ControlOrMeta+a"`
		}) error {
			return c.press(ctx, args.Key)
		}),
	},
}

type clickArguments struct {
	element
	DoubleClick bool     `json:"doubleClick,omitzero"`
	Button      string   `json:"button,omitzero" enum:"left right middle"`
	Modifiers   []string `json:"modifiers,omitzero" enum:"Alt Control ControlOrMeta Meta Shift"`
}

func click(ctx context.Context, c *call, args clickArguments) error {
	if err := c.UseButton(ctx, args.Button); err != nil {
		return err
	}
	method, options := "click", page.ClickOptions{Button: args.Button, Modifiers: args.Modifiers}
	if args.DoubleClick {
		method, options.Count = "dblclick", 2
	}
	shown := ""
	if args.Button != "" || len(args.Modifiers) > 0 {
		shown = js(struct {
			Button    string   `json:"button,omitempty"`
			Modifiers []string `json:"modifiers,omitempty"`
		}{args.Button, args.Modifiers})
	}
	return c.onTarget(args.Target, func(t *page.Target) error { return c.view.Click(ctx, t, options) }, "%s(%s)", method, shown)
}

func drag(ctx context.Context, c *call, args struct {
	StartElement string `json:"startElement,omitzero"`
	StartTarget  string `json:"startTarget" doc:"Ref, selector or locator to drag"`
	EndElement   string `json:"endElement,omitzero"`
	EndTarget    string `json:"endTarget" doc:"Ref, selector or locator to drop on"`
}) error {
	from, fromErr := c.target(args.StartTarget)
	to, toErr := c.target(args.EndTarget)
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	if err := c.view.Drag(ctx, from, to); err != nil {
		return err
	}
	c.reply.code("await page.%s.dragTo(page.%s);", from.Code, to.Code)
	return nil
}

func drop(ctx context.Context, c *call, args struct {
	element
	Paths []string          `json:"paths,omitzero"`
	Data  map[string]string `json:"data,omitzero" doc:"Text by MIME type"`
}) error {
	if len(args.Paths)+len(args.Data) == 0 {
		return errors.New("one of paths and data is needed")
	}
	paths, err := c.readable(args.Paths)
	if err != nil {
		return err
	}
	payload := struct {
		Files []string          `json:"files,omitempty"`
		Data  map[string]string `json:"data,omitempty"`
	}{paths, args.Data}
	return c.onTarget(args.Target, func(t *page.Target) error { return c.view.Drop(ctx, t, paths, args.Data) }, "drop(%s)", js(payload))
}

func (c *call) press(ctx context.Context, key string) error {
	chord, err := page.ParseChord(key)
	if err != nil {
		return err
	}
	if err := c.UseKeys(ctx, c.view, chord, func() error { return c.view.Press(ctx, chord) }); err != nil {
		return err
	}
	c.reply.code("await page.keyboard.press(%s);", js(key))
	return nil
}
