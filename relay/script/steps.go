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

	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/relay/session"
	"github.com/mcpextension/mcp-extension/store"
)

// step is one request of a script. Its fields are Playwright's options, all in one.
type step struct {
	*runner
	view   *page.View
	target *page.Target

	Locator                        string
	Other                          string // a second locator
	Text                           string
	Timeout                        *float64
	Flag                           bool
	Number                         int
	Arg                            json.RawMessage
	Options                        []any
	Paths                          []string
	Path                           string
	Type                           string
	Clip                           *page.Box
	Position                       *page.Point
	X, Y                           float64
	Width                          int
	Height                         int
	Button                         string
	ClickCount                     int
	Modifiers                      []string
	Delay                          float64
	Force                          bool
	Trial                          bool
	SourcePosition, TargetPosition *page.Point
	Quality                        *int64
	Scale                          string
	Limit                          float64 // of a navigation, in milliseconds
	Value                          *string
	Cookies                        []page.Cookie
	Media                          map[string]*string
}

func (s step) delay() time.Duration {
	return time.Duration(s.Delay * float64(time.Millisecond))
}

func (s step) clickOptions() page.ClickOptions {
	return page.ClickOptions{Button: s.Button, Count: s.ClickCount, Modifiers: s.Modifiers, Delay: s.delay(), Position: s.Position, Force: s.Force, Trial: s.Trial}
}

// perform takes each step through the gate afresh.
func (r *runner) perform(ctx context.Context, request message) (result any, err error) {
	s := step{runner: r}
	if err := json.Unmarshal(request.Value, &s); err != nil {
		return nil, fmt.Errorf("an argument has the wrong type: %w", err)
	}
	if s.ClickCount > 10 || s.Delay > 10_000 || request.Name == "mouseMove" && s.Number > 1000 {
		return nil, errors.New("clickCount may be at most 10, delay 10000 and steps 1000")
	}
	if s.Limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, time.Duration(s.Limit*float64(time.Millisecond)),
			fmt.Errorf("the navigation has not ended (waited %.0f ms)", s.Limit))
		defer cancel()
	}
	switch request.Name {
	case "goto":
		_, err = r.call.Navigate(ctx, s.Text)
		return nil, err
	case "traverse":
		return nil, r.call.Traverse(ctx, s.Number)
	case "poll":
		return s.poll(ctx), nil
	}
	run := steps[request.Name]
	if run == nil {
		return nil, fmt.Errorf("the step %q is not supported", request.Name)
	}
	if s.view, err = r.call.Page(ctx, store.Act); err != nil {
		return nil, err
	}
	if s.Timeout != nil {
		s.view = s.view.Within(cmp.Or(time.Duration(*s.Timeout*float64(time.Millisecond)), totalLimit))
	}
	if s.Locator != "" {
		if s.target, err = s.view.Target(s.Locator); err != nil {
			return nil, err
		}
	} else if slices.Contains(needLocator, request.Name) {
		return nil, fmt.Errorf("%s needs a locator", request.Name)
	}
	if err := r.call.UseButton(ctx, s.Button); err != nil {
		return nil, err
	}
	return run(ctx, s)
}

var needLocator = []string{"click", "hover", "check", "checked", "fill", "focus", "select", "drag", "upload", "scroll", "inspect", "count", "value"}

var steps = map[string]func(context.Context, step) (any, error){
	"reload": func(ctx context.Context, s step) (any, error) { return nil, s.view.Reload(ctx) },
	"click": func(ctx context.Context, s step) (any, error) {
		return nil, s.view.Click(ctx, s.target, s.clickOptions())
	},
	"hover": func(ctx context.Context, s step) (any, error) {
		return nil, s.view.HoverWith(ctx, s.target, s.clickOptions())
	},
	"check": func(ctx context.Context, s step) (any, error) {
		return nil, s.view.SetCheckedWith(ctx, s.target, s.Flag, s.clickOptions())
	},
	"checked": func(ctx context.Context, s step) (any, error) { return s.view.Checked(ctx, s.target) },
	"focus":   func(ctx context.Context, s step) (any, error) { return nil, s.view.Focus(ctx, s.target) },
	"scroll":  func(ctx context.Context, s step) (any, error) { return nil, s.view.ScrollTo(ctx, s.target) },
	"inspect": func(ctx context.Context, s step) (any, error) { return s.view.Inspect(ctx, s.target) },
	"value":   func(ctx context.Context, s step) (any, error) { return s.view.Value(ctx, s.target) },
	"select":  func(ctx context.Context, s step) (any, error) { return s.view.Select(ctx, s.target, s.Options) },
	"about":   func(ctx context.Context, s step) (any, error) { return s.view.About(ctx) },
	"count": func(ctx context.Context, s step) (any, error) {
		count, visible, err := s.view.Count(ctx, s.target)
		return map[string]any{"count": count, "visible": visible}, err
	},
	"fill": func(ctx context.Context, s step) (any, error) {
		text, _ := s.call.Secret(s.Text)
		filled, err := s.view.Fill(ctx, s.target, text, page.FillOptions{Slowly: s.Flag, Delay: s.delay()})
		if filled.Differs && !filled.Reformatted && !s.Flag { // The script's next step may well submit it.
			err = errors.New("the field holds something other than the text; the reply's events say what")
		}
		return nil, err
	},
	"drag": func(ctx context.Context, s step) (any, error) {
		to, err := s.view.Target(s.Other)
		if err != nil {
			return nil, err
		}
		return nil, s.view.DragWith(ctx, s.target, to, page.DragOptions{From: s.SourcePosition, To: s.TargetPosition, Force: s.Force, Trial: s.Trial})
	},
	"upload": func(ctx context.Context, s step) (_ any, err error) {
		for i := range s.Paths {
			if s.Paths[i], err = s.workspace.Readable(s.Paths[i]); err != nil {
				return nil, err
			}
		}
		if s.Flag {
			return nil, s.view.AnswerChooser(ctx, s.Paths)
		}
		return nil, s.view.Upload(ctx, s.target, s.Paths)
	},
	"evaluate": func(ctx context.Context, s step) (any, error) {
		result, err := s.view.Evaluate(ctx, page.Script{Source: s.Text, Target: s.target, All: s.Flag, Arg: s.Arg, Quiet: true})
		if result == nil {
			return nil, err
		}
		return result, err
	},
	"snapshot": func(ctx context.Context, s step) (any, error) {
		snapshot, err := s.view.Snapshot(ctx, page.SnapshotOptions{Mode: page.Peek, Target: s.target})
		return snapshot.Text, err
	},
	"screenshot": func(ctx context.Context, s step) (any, error) {
		image, err := s.view.Screenshot(ctx, page.ScreenshotOptions{Format: cmp.Or(s.Type, "png"), Target: s.target, Region: s.Clip, FullPage: s.Flag, Quality: s.Quality, DevicePixels: s.Scale == "device"})
		if err == nil && s.Path != "" {
			_, err = s.workspace.Write(s.Path, bytes.NewReader(image))
		}
		return image, err
	},

	"key": func(ctx context.Context, s step) (any, error) {
		chord, err := page.ParseChord(s.Text)
		if err != nil {
			return nil, err
		}
		if s.Type == "up" {
			return nil, s.view.HoldKey(ctx, chord, false)
		}
		return nil, s.call.UseKeys(ctx, s.view, chord, func() error {
			if s.Type == "down" {
				return s.view.HoldKey(ctx, chord, true)
			}
			return s.view.PressFor(ctx, chord, s.delay())
		})
	},
	"type":       func(ctx context.Context, s step) (any, error) { return nil, s.view.TypeKeys(ctx, s.Text, s.delay()) },
	"insertText": func(ctx context.Context, s step) (any, error) { return nil, s.view.InsertText(ctx, s.Text) },
	"mouseMove": func(ctx context.Context, s step) (any, error) {
		return nil, s.view.MoveMouse(ctx, page.Point{X: s.X, Y: s.Y}, s.Number)
	},
	"mouseClick": func(ctx context.Context, s step) (any, error) {
		return nil, s.view.ClickAt(ctx, page.Point{X: s.X, Y: s.Y}, s.clickOptions())
	},
	"mouseDown": func(ctx context.Context, s step) (any, error) { return nil, s.view.MouseDown(ctx, s.Button) },
	"mouseUp":   func(ctx context.Context, s step) (any, error) { return nil, s.view.MouseUp(ctx, s.Button) },
	"wheel": func(ctx context.Context, s step) (any, error) {
		return nil, s.view.Wheel(ctx, page.Point{X: s.X, Y: s.Y})
	},

	"load": func(ctx context.Context, s step) (any, error) {
		if s.Text == "networkidle" {
			return nil, s.view.WaitForNetworkIdle(ctx, s.view.Timeout())
		}
		return nil, s.view.WaitForLoad(ctx, s.view.Timeout())
	},
	"dialog": func(ctx context.Context, s step) (any, error) { return nil, s.view.HandleDialog(ctx, s.Flag, s.Value) },
	"resize": func(ctx context.Context, s step) (any, error) {
		return s.view.Resize(ctx, page.Size{Width: s.Width, Height: s.Height})
	},
	"media":   func(ctx context.Context, s step) (any, error) { return nil, s.view.EmulateMedia(ctx, s.Media) },
	"offline": func(ctx context.Context, s step) (any, error) { return nil, s.call.SetOffline(ctx, s.Flag) },
	"route":   func(ctx context.Context, s step) (any, error) { return nil, s.route(ctx) },
	"glob": func(_ context.Context, s step) (any, error) {
		pattern, err := session.CompileGlob(s.Text)
		return fmt.Sprint(pattern), err
	},
	"body": func(ctx context.Context, s step) (any, error) {
		request, err := s.view.Request(s.Number)
		if err != nil {
			return nil, err
		}
		body, err := s.view.ResponseBody(ctx, request)
		return string(body), err
	},
	"cookies":    func(ctx context.Context, s step) (any, error) { return s.view.Cookies(ctx) },
	"addCookies": func(ctx context.Context, s step) (any, error) { return nil, s.view.SetCookies(ctx, s.Cookies) },
	"clearCookies": func(ctx context.Context, s step) (any, error) {
		return s.view.DeleteCookies(ctx, func(c page.Cookie) bool {
			return slices.ContainsFunc(s.Cookies, func(o page.Cookie) bool { return o.Name == c.Name && o.Domain == c.Domain && o.Path == c.Path })
		})
	},
}
