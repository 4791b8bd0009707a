package script

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// step is one request of a script. Its fields are Playwright's options, all in one.
type step struct {
	*runner
	target *locator.Target

	Locator        string
	Other          string // a second locator
	Text           string
	Timeout        *float64
	Limit          float64 // of a navigation, in milliseconds
	Flag           bool
	Number         int
	Arg            json.RawMessage
	Options        []any
	Paths          []string
	Path           string
	Type           string
	Quality        *int64
	Scale          string
	Clip           *engine.Box
	Position       *engine.Point
	SourcePosition *engine.Point
	TargetPosition *engine.Point
	X, Y           float64
	Width, Height  int
	Button         string
	ClickCount     int
	Modifiers      []string
	Delay          float64
	Force          bool
	Trial          bool
	Value          *string
	Cookies        []engine.Cookie
	Media          map[string]*string
}

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

func (s step) element() *locator.Target { return s.target }
func (s step) point() engine.Point      { return engine.Point{X: s.X, Y: s.Y} }
func (step) none() action.None          { return action.None{} }

func (s step) pointing() action.Pointing {
	return action.Pointing{Target: s.target, ClickOptions: action.ClickOptions{
		Button: s.Button, Count: s.ClickCount, Modifiers: s.Modifiers, Delay: milliseconds(s.Delay),
		Position: s.Position, Force: s.Force, Trial: s.Trial,
	}}
}

// perform parses a step and runs it.
func (r *runner) perform(ctx context.Context, request message) (result any, err error) {
	s := step{runner: r}
	if err := json.Unmarshal(request.Value, &s); err != nil {
		return nil, fmt.Errorf("an argument has the wrong type: %w", err)
	}
	run := steps[request.Name]
	switch {
	case run == nil:
		return nil, fmt.Errorf("the step %q is not supported", request.Name)
	case s.ClickCount > 10 || s.Delay > 10_000 || request.Name == "mouseMove" && s.Number > 1000:
		return nil, errors.New("clickCount may be at most 10, delay 10000 and steps 1000")
	case s.Locator != "" || slices.Contains(needLocator, request.Name):
		if s.target, err = r.call.Target(s.Locator); err != nil {
			return nil, err
		}
	}
	if s.Limit > 0 {
		var cancel context.CancelFunc
		late := fmt.Errorf("the navigation %w after %.0f ms", engine.ErrTimedOut, s.Limit)
		ctx, cancel = context.WithTimeoutCause(ctx, milliseconds(s.Limit), late)
		defer cancel()
	}
	return run(ctx, s)
}

// do runs an action with the step's timeout, in which 0 stands for none.
func do[A, R any](ctx context.Context, s step, a *action.Action[A, R], args A) (R, error) {
	if s.Timeout != nil {
		a = a.Within(cmp.Or(milliseconds(*s.Timeout), totalLimit))
	}
	return session.Do(ctx, s.call, a, args)
}

type handler func(context.Context, step) (any, error)

// running is a step that is one action, with arguments made from the step's fields.
func running[A, R any](a *action.Action[A, R], args func(step) A) handler {
	return func(ctx context.Context, s step) (any, error) { return do(ctx, s, a, args(s)) }
}

// ofSession is a step that works on the session, once the tab's site allows acting.
func ofSession(name string, work func(context.Context, step) error) handler {
	return func(ctx context.Context, s step) (any, error) {
		spec := action.Spec{Name: name, Need: action.Acting, DuringDialog: true}
		return do(ctx, s, action.OfSession(spec, func(ctx context.Context) error { return work(ctx, s) }), action.None{})
	}
}

var needLocator = []string{
	"click", "hover", "check", "checked", "fill", "focus", "select", "drag", "upload", "scroll", "inspect", "count", "value",
}

var steps = map[string]handler{
	"poll":     poll,
	"goto":     running(action.Navigate, func(s step) string { return s.Text }),
	"traverse": running(action.Traverse, func(s step) int { return s.Number }),
	"reload":   running(action.Reload, step.none),
	"load": func(ctx context.Context, s step) (any, error) {
		if s.Text == "networkidle" {
			return do(ctx, s, action.WaitForNetworkIdle, action.None{})
		}
		return do(ctx, s, action.WaitForLoad, action.None{})
	},

	"click":  running(action.Click, step.pointing),
	"hover":  running(action.Hover, step.pointing),
	"check":  running(action.Check, func(s step) action.CheckArgs { return action.CheckArgs{Pointing: s.pointing(), Checked: s.Flag} }),
	"focus":  running(action.Focus, step.element),
	"scroll": running(action.ScrollTo, step.element),
	"select": running(action.Select, func(s step) action.SelectArgs {
		return action.SelectArgs{Target: s.target, Options: s.Options, Force: s.Force}
	}),
	"fill":    fill,
	"drag":    drag,
	"upload":  upload,
	"checked": running(action.IsChecked, step.element),
	"inspect": running(action.Inspect, step.element),
	"value":   running(action.Value, step.element),
	"count":   running(action.Count, step.element),

	"evaluate": func(ctx context.Context, s step) (any, error) {
		result, err := do(ctx, s, action.Evaluate, engine.Script{Source: s.Text, Target: s.target, All: s.Flag, Arg: s.Arg, Quiet: true})
		if result == nil {
			return nil, err
		}
		return result, err
	},
	"snapshot": func(ctx context.Context, s step) (any, error) {
		snapshot, err := do(ctx, s, action.Snapshot, engine.SnapshotOptions{Mode: engine.Peek, Target: s.target})
		return snapshot.Text, err
	},
	"screenshot": screenshot,

	"key": key,
	"type": running(action.Type, func(s step) action.TypeArgs {
		return action.TypeArgs{Text: action.Text{Value: s.Text}, Delay: milliseconds(s.Delay)}
	}),
	"insertText": running(action.Insert, func(s step) action.Text { return action.Text{Value: s.Text} }),
	"mouseMove":  running(action.MoveMouse, func(s step) action.MoveArgs { return action.MoveArgs{To: s.point(), Steps: s.Number} }),
	"mouseClick": running(action.ClickAt, func(s step) action.ClickAtArgs {
		return action.ClickAtArgs{At: s.point(), ClickOptions: s.pointing().ClickOptions}
	}),
	"mouseDown": running(action.MouseDown, func(s step) string { return s.Button }),
	"mouseUp":   running(action.MouseUp, func(s step) string { return s.Button }),
	"wheel":     running(action.Wheel, step.point),

	"dialog":  running(action.AnswerDialog, func(s step) action.DialogAnswer { return action.DialogAnswer{Accept: s.Flag, Text: s.Value} }),
	"resize":  running(action.Resize, func(s step) engine.Size { return engine.Size{Width: s.Width, Height: s.Height} }),
	"media":   running(action.EmulateMedia, func(s step) map[string]*string { return s.Media }),
	"offline": ofSession("set offline", func(ctx context.Context, s step) error { return s.call.SetOffline(ctx, s.Flag) }),
	"route":   ofSession("add route", func(ctx context.Context, s step) error { return s.route(ctx) }),
	"glob": func(_ context.Context, s step) (any, error) {
		pattern, err := session.CompileGlob(s.Text)
		return fmt.Sprint(pattern), err
	},
	"body": func(ctx context.Context, s step) (any, error) {
		body, err := do(ctx, s, action.ResponseBody, s.Number)
		return string(body), err
	},
	"cookies":    running(action.Cookies, step.none),
	"addCookies": running(action.SetCookies, func(s step) []engine.Cookie { return s.Cookies }),
	"clearCookies": running(action.DeleteCookies, func(s step) func(engine.Cookie) bool {
		return func(c engine.Cookie) bool {
			return slices.ContainsFunc(s.Cookies, func(o engine.Cookie) bool { return o.Name == c.Name && o.Domain == c.Domain && o.Path == c.Path })
		}
	}),
}

// poll returns what the script's events are made from, which is nothing once it has no page.
func poll(ctx context.Context, s step) (any, error) {
	seen, _ := session.Do(ctx, s.call, action.Observe, action.Since{Request: s.Number, Console: s.Flag})
	for i := range seen.Requests {
		r := &seen.Requests[i]
		r.RequestHeaders, r.ResponseHeaders = withoutCredentials(r.RequestHeaders), withoutCredentials(r.ResponseHeaders)
	}
	return seen, nil
}

func fill(ctx context.Context, s step) (any, error) {
	options := action.FillOptions{Slowly: s.Flag, Delay: milliseconds(s.Delay), Force: s.Force}
	args := action.FillArgs{Target: s.target, FillOptions: options}
	value, named := s.call.Secret(s.Text)
	if args.Value = value; named {
		args.Secret = s.Text
	}
	filled, err := do(ctx, s, action.Fill, args)
	if err == nil && filled.Differs && !filled.Reformatted { // The script's next step may well submit it.
		err = errors.New("the field holds something other than the text; the reply's events say what")
	}
	return nil, err
}

func drag(ctx context.Context, s step) (_ any, err error) {
	args := action.DragArgs{From: s.pointing()}
	args.From.Position, args.To.Position = s.SourcePosition, s.TargetPosition
	if args.To.Target, err = s.call.Target(s.Other); err != nil {
		return nil, err
	}
	return do(ctx, s, action.Drag, args)
}

func upload(ctx context.Context, s step) (_ any, err error) {
	for i := range s.Paths {
		if s.Paths[i], err = s.workspace.Readable(s.Paths[i]); err != nil {
			return nil, err
		}
	}
	if s.Flag {
		return do(ctx, s, action.AnswerChooser, s.Paths)
	}
	return do(ctx, s, action.Upload, action.UploadArgs{Target: s.target, Paths: s.Paths})
}

func screenshot(ctx context.Context, s step) (any, error) {
	image, err := do(ctx, s, action.Screenshot, engine.ScreenshotOptions{
		Format: cmp.Or(s.Type, "png"), Target: s.target, Region: s.Clip, FullPage: s.Flag, Quality: s.Quality, DevicePixels: s.Scale == "device",
	})
	if err == nil && s.Path != "" {
		_, err = s.workspace.Write(s.Path, bytes.NewReader(image))
	}
	return image, err
}

func key(ctx context.Context, s step) (any, error) {
	chord, err := action.ParseKeys(s.Text)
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
