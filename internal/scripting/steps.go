package scripting

import (
	"context"
	"errors"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// steps is everything that a script can ask for.
var steps = map[string]kind{
	"poll":     {run: func(context.Context, *step) (any, error) { return nil, nil }},
	"about":    running(action.About.AtAGlance(), (*step).none),
	"goto":     {run: navigate, input: true},
	"traverse": running(action.Traverse, (*step).number),
	"reload":   running(action.Reload, (*step).none),
	"idle":     running(action.WaitForNetworkIdle, (*step).none),

	"click":  aimed(running(action.Click, (*step).pointing)),
	"hover":  aimed(running(action.Hover, (*step).pointing)),
	"tap":    aimed(running(action.Tap, (*step).pointing)),
	"focus":  aimed(running(action.Focus, (*step).element)),
	"scroll": aimed(running(action.ScrollTo, (*step).element)),
	"check": aimed(running(action.Check, func(s *step) action.CheckArgs {
		return action.CheckArgs{Pointing: s.pointing(), Checked: s.Flag}
	})),
	"select": aimed(running(action.Select, func(s *step) action.SelectArgs {
		return action.SelectArgs{Target: s.target, Options: s.Options, Force: s.Force}
	})),
	"dragBy":  aimed(running(action.DragBy, func(s *step) action.DragByArgs { return action.DragByArgs{Target: s.target, By: s.Point} })),
	"drag":    {run: drag, input: true, aimed: true},
	"fill":    {run: fill, input: true, aimed: true},
	"upload":  {run: upload, input: true, aimed: true},
	"choose":  {run: upload, input: true},
	"chooser": running(action.DescribeChooser, (*step).none),
	"drop":    {run: drop, input: true, aimed: true},
	"selectWords": running(action.SelectWords, func(s *step) action.Words {
		return action.Words{Within: s.target, Words: s.Text, Nth: s.Number, Caret: s.Type}
	}),

	"inspect":  aimed(running(action.Inspect, (*step).element)),
	"checked":  aimed(running(action.IsChecked, (*step).element)),
	"value":    aimed(running(action.Value, (*step).element)),
	"count":    aimed(running(action.Count, (*step).element)),
	"locator":  aimed(running(action.WriteLocator, (*step).element)),
	"property": aimed(running(action.Property, (*step).property)),
	"highlight": aimed(running(action.Highlight, func(s *step) action.HighlightArgs {
		return action.HighlightArgs{Target: s.target, Style: s.Text}
	})),
	"unhighlight": running(action.Unhighlight, (*step).element),
	"snapshot":    {run: snapshot},
	"screenshot":  {run: screenshot},
	"pdf":         {run: pdf, input: true},

	"evaluate": {run: evaluate},
	"gesture":  {run: evaluate, input: true},
	"handles":  {run: useHandles},
	"adopt":    {run: adopt},
	"frameIn":  aimed(running(action.FrameIn, (*step).element)),
	"owner":    running(action.OwnerOf, func(s *step) tabstate.FrameID { return s.Code.Frame }),
	"preload":  {run: addPreload},

	"key": {run: key, input: true},
	"type": running(action.Type, func(s *step) action.TypeArgs {
		return action.TypeArgs{Text: s.typed(), Delay: milliseconds(s.Delay)}
	}),
	"insertText": running(action.Insert, (*step).typed),
	"paste":      running(action.Paste, (*step).text),
	"mouseMove":  running(action.MoveMouse, func(s *step) action.MoveArgs { return action.MoveArgs{To: s.Point, Steps: s.Steps} }),
	"mouseClick": running(action.ClickAt, func(s *step) action.ClickAtArgs {
		return action.ClickAtArgs{At: s.Point, ClickOptions: s.pointing().ClickOptions}
	}),
	"mouseDown": running(action.MouseDown, (*step).button),
	"mouseUp":   running(action.MouseUp, (*step).button),
	"wheel":     running(action.Wheel, (*step).point),
	"tapAt":     running(action.TapAt, (*step).point),

	"dialog": running(action.AnswerDialog, (*step).dialogAnswer),
	"resize": running(action.Resize, func(s *step) engine.Size { return engine.Size{Width: s.Width, Height: s.Height} }),
	"media":  running(action.EmulateMedia, func(s *step) map[string]*string { return s.Media }),

	"newTab":   ofSession("open a tab", openTab),
	"closeTab": ofSession("close a tab", func(ctx context.Context, s *step) (any, error) { return nil, s.call.CloseTab(ctx, s.page.tab) }),
	"showTab":  ofSession("show a tab", func(ctx context.Context, s *step) (any, error) { return nil, s.call.Show(ctx, s.page.tab) }),
	"read":     ofSession("read a file", readFile),
	"download": {run: download},

	"offline":      ofSession("set offline", func(ctx context.Context, s *step) (any, error) { return nil, s.call.SetOffline(ctx, s.Flag) }),
	"route":        ofSession("add route", func(ctx context.Context, s *step) (any, error) { return nil, s.runner.intercept(ctx) }),
	"fetch":        {run: fetch},
	"requests":     {run: listRequests},
	"messages":     {run: listMessages},
	"requestBody":  running(action.RequestBody, (*step).number),
	"responseBody": running(action.ResponseBody, (*step).number),

	"cookies":    running(action.Cookies, (*step).none),
	"addCookies": running(action.SetCookies, func(s *step) []engine.Cookie { return s.Cookies }),
	"clearCookies": running(action.DeleteCookies, func(s *step) func(engine.Cookie) bool {
		return func(c engine.Cookie) bool {
			return slices.ContainsFunc(s.Cookies, func(o engine.Cookie) bool { return o.Name == c.Name && o.Domain == c.Domain && o.Path == c.Path })
		}
	}),
}

func (s *step) property() action.PropertyArgs {
	if s.Flag {
		return action.PropertyArgs{Elements: func() *locator.Target { return s.target }, Name: s.Name, Of: s.Text}
	}
	return action.PropertyArgs{Target: s.target, Name: s.Name, Of: s.Text}
}

func (s *step) dialogAnswer() action.DialogAnswer {
	if s.Secret != "" {
		s.Value = new(s.typed().Value)
	}
	return action.DialogAnswer{Accept: s.Flag, Text: s.Value}
}

func navigate(ctx context.Context, s *step) (any, error) {
	if err := s.page.preloadFor(ctx, s, s.Text); err != nil {
		return nil, err
	}
	return do(ctx, s, action.Navigate, s.Text)
}

func fill(ctx context.Context, s *step) (any, error) {
	if s.Secret == "" && !s.Data {
		if _, named := s.call.Secret(s.Text); named {
			s.Secret = s.Text
		}
	}
	options := action.FillOptions{Slowly: s.Flag, Delay: milliseconds(s.Delay), Force: s.Force}
	filled, err := do(ctx, s, action.Fill, action.FillArgs{Target: s.target, Text: s.typed(), FillOptions: options})
	if err == nil && filled.Differs && !filled.Reformatted && !s.MayDiffer { // The script's next step may well submit it.
		err = errors.New("the field holds something other than the text; the reply's events say what. If that is meant, pass { mayDiffer: true }")
	}
	return nil, err
}

func drag(ctx context.Context, s *step) (any, error) {
	if s.other == nil {
		return nil, errors.New("the target must be a locator")
	}
	args := action.DragArgs{From: s.pointing(), To: action.Pointing{Target: s.other}}
	args.From.Position, args.To.Position = s.SourcePosition, s.TargetPosition
	return do(ctx, s, action.Drag, args)
}

func key(ctx context.Context, s *step) (any, error) {
	chord, err := action.ParseKeys(s.Text)
	if err == nil && s.target != nil {
		_, err = do(ctx, s, action.Focus, s.target)
	}
	if err != nil {
		return nil, err
	}
	chord.Hold = milliseconds(s.Delay)
	switch s.Type {
	case "down":
		return do(ctx, s, action.KeyDown, chord)
	case "up":
		return do(ctx, s, action.KeyUp, chord)
	default:
		return do(ctx, s, action.Press, chord)
	}
}

func snapshot(ctx context.Context, s *step) (any, error) {
	seen, err := do(ctx, s, action.Snapshot, action.SnapshotOptions{Mode: engine.Peek, Target: s.target, Depth: s.Depth, Boxes: s.Boxes})
	return seen.Text, err
}

func openTab(ctx context.Context, s *step) (any, error) {
	tab, err := s.call.AddTab(ctx)
	if err != nil {
		return nil, err
	}
	return tab.Name, nil
}
