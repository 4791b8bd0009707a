package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
)

var inputTools = []*Tool{
	{
		Name:        "browser_click",
		Description: "Click an element once it is visible, still, enabled and uncovered. Returns what changed.",
		handler:     handle(click),
	},
	{
		Name:        "browser_hover",
		Description: "Move the pointer over an element.",
		handler: handle(func(ctx context.Context, c *call, args element) error {
			return c.point(ctx, action.Hover, args.Target, action.ClickOptions{})
		}),
	},
	{
		Name:        "browser_drag",
		Description: "Drag one element onto another.",
		handler:     handle(drag),
	},
	{
		Name:        "browser_drop",
		Description: "Drop workspace files or data on an element, as if from outside the browser.",
		handler:     handle(drop),
	},
	{
		Name:        "browser_press_key",
		Description: "Press a key or a chord on the focused element.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			Key   string `json:"key" doc:"Such as a, Enter, ArrowLeft or ControlOrMeta+a"`
			Times int    `json:"times,omitzero"`
		}) error {
			return c.press(ctx, args.Key, args.Times)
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
	options := action.ClickOptions{Button: args.Button, Modifiers: args.Modifiers}
	if args.DoubleClick {
		options.Count = 2
	}
	return c.point(ctx, action.Click, args.Target, options)
}

// point runs an action of the pointer on a target.
func (c *call) point(ctx context.Context, a *action.Action[action.Pointing, action.None], text string, options action.ClickOptions) error {
	target, err := c.target(text)
	if err != nil {
		return err
	}
	return run(ctx, c, a, action.Pointing{Target: target, ClickOptions: options})
}

type dragArguments struct {
	StartElement  string    `json:"startElement,omitzero"`
	StartTarget   string    `json:"startTarget" doc:"Ref, selector or locator to drag"`
	EndElement    string    `json:"endElement,omitzero"`
	EndTarget     string    `json:"endTarget" doc:"Ref, selector or locator to drop on"`
	StartPosition *position `json:"startPosition,omitzero" doc:"From the element's top left"`
	EndPosition   *position `json:"endPosition,omitzero"`
}

func drag(ctx context.Context, c *call, args dragArguments) error {
	from, fromErr := c.target(args.StartTarget)
	to, toErr := c.target(args.EndTarget)
	if err := errors.Join(fromErr, toErr); err != nil {
		return err
	}
	stroke := action.DragArgs{From: action.Pointing{Target: from}, To: action.Pointing{Target: to}}
	stroke.From.Position, stroke.To.Position = (*engine.Point)(args.StartPosition), (*engine.Point)(args.EndPosition)
	return run(ctx, c, action.Drag, stroke)
}

func drop(ctx context.Context, c *call, args struct {
	element
	Paths []string          `json:"paths,omitzero"`
	Data  map[string]string `json:"data,omitzero" doc:"Text by MIME type"`
}) error {
	if len(args.Paths)+len(args.Data) == 0 {
		return errors.New("one of paths and data is needed")
	}
	files, err := c.filesFor(args.Target, args.Paths)
	if err != nil {
		return err
	}
	return run(ctx, c, action.Drop, action.DropArgs{UploadArgs: files, Data: args.Data})
}

func (c *call) filesFor(targetText string, names []string) (args action.UploadArgs, err error) {
	if args.Paths, err = c.readable(names); err == nil {
		args.Target, err = c.target(targetText)
	}
	return args, err
}

func (c *call) press(ctx context.Context, name string, times int) error {
	const maxTimes = 1000
	if times < 0 || times > maxTimes {
		return fmt.Errorf("a key can be pressed 1 to %d times in one step", maxTimes)
	}
	chord, err := action.ParseKeys(name)
	if chord.Times = times; err != nil {
		return err
	}
	return run(ctx, c, action.Press, chord)
}
