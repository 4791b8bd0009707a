package scripting

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// errBlocked means that a dialog kept a step from changing anything, so it can be sent again.
var errBlocked = errors.New(fault.ErrDialog.Error())

// address is a locator, and where it starts: at an element of a document, in a frame, or at the page.
type address struct {
	Frame             tabstate.FrameID
	Document, Element int
	Locator           string
}

// step is one request of a script. Its fields are Playwright's options, all in one.
type step struct {
	runner        *Runner
	call          *session.Call // a branch, on the step's tab
	page          *page
	target, other *locator.Target
	aside         bool

	Tab       string
	At        *address
	Other     *address
	Timeout   *float64
	MayDiffer bool    // a field need not end up with the text that it is given
	Limit     float64 // of the whole step, in milliseconds
	Again     bool    // it is a look that a wait repeats, and is journalled once
	Hears     hearing

	Name, Text string
	Secret     string // its name, in place of Text
	Data       bool   // Text is not to be taken for a secret's name
	Flag       bool
	Number     int
	Value      *string
	Options    []any
	Path       string
	Files      []givenFile

	engine.Point
	Position, SourcePosition, TargetPosition *engine.Point
	Button, Scroll                           string
	ClickCount, Steps                        int
	Modifiers                                []string
	Delay                                    float64
	Force, Trial                             bool

	Type, Scale   string
	Quality       *int64
	Clip          *engine.Box
	Depth         int
	Boxes         bool
	Width, Height int
	Layout        engine.PrintLayout

	Code    pageCode
	Request action.Outgoing
	Cookies []engine.Cookie
	Media   map[string]*string
	Types   map[string]string
}

// kind is what a step does.
type kind struct {
	run func(context.Context, *step) (any, error)
	// input steps keep out of each other's way, and are finished even if the script does not await them.
	input bool
	// aimed steps need a target.
	aimed bool
}

func milliseconds(ms float64) time.Duration { return time.Duration(ms * float64(time.Millisecond)) }

// perform parses a step and runs it, and tells the script what has happened by its end.
func (r *Runner) perform(ctx context.Context, request message) (result any, err error) {
	s, k := &step{runner: r}, steps[request.Name]
	if err := cmp.Or(context.Cause(ctx), s.parse(request, k)); err != nil {
		return nil, err
	}
	defer r.tellTabs(ctx)
	if s.page, err = r.follow(ctx, s); err != nil {
		return nil, err
	}
	defer s.page.tellNews(context.WithoutCancel(ctx), s)
	if whole := request.Name + string(request.Value); s.Again && !k.input {
		s.aside, r.looked[whole] = r.looked[whole], true
	} else if request.Name != "poll" {
		clear(r.looked)
	}
	if s.Limit > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, milliseconds(s.Limit), fmt.Errorf("it %w after %.0f ms", fault.ErrTimedOut, s.Limit))
		defer cancel()
	}
	modals, _ := session.Do(ctx, s.call, action.Modals, action.None{})
	result, err = k.run(ctx, s)
	if errors.Is(err, fault.ErrDialog) && (modals.Dialog != nil || !k.input && request.Name != "evaluate") {
		return nil, errBlocked
	}
	return result, err
}

func (s *step) parse(request message, k kind) (err error) {
	if err := json.Unmarshal(request.Value, s); err != nil {
		return fmt.Errorf("an argument has the wrong type: %w", err)
	}
	switch s.call = s.runner.call.Branch(s.Tab); {
	case k.run == nil || s.Tab == "" || k.aimed && s.At == nil:
		return fmt.Errorf("the step %q is not supported", request.Name)
	case s.ClickCount > 10 || s.Delay > 10_000 || s.Steps > 1000:
		return errors.New("clickCount may be at most 10, delay 10000 and steps 1000")
	case s.Secret != "" && !s.call.HasSecret(s.Secret):
		return fmt.Errorf("the file of --secrets has no %.100s", s.Secret)
	}
	if s.target, err = s.resolve(s.At); err == nil {
		s.other, err = s.resolve(s.Other)
	}
	return err
}

func (s *step) resolve(at *address) (target *locator.Target, err error) {
	if at == nil {
		return nil, nil
	}
	if target = (&locator.Target{Text: "the element"}); at.Locator != "" || at.Element == 0 {
		if target, err = s.call.Target(at.Locator); err != nil {
			return nil, err
		}
	}
	start := locator.Step{Kind: "inFrame", Value: string(at.Frame)}
	if at.Element != 0 {
		start = locator.Step{Kind: "handle", Value: strconv.Itoa(at.Document), Index: at.Element}
	} else if at.Frame == "" {
		return target, nil
	}
	// Such a start means nothing on another visit, so the locator is written when the element is found.
	target.Steps, target.Code = slices.Insert(target.Steps, 0, start), ""
	return target, nil
}

// do runs an action with the step's timeout, in which 0 stands for none.
func do[A, R any](ctx context.Context, s *step, a *action.Action[A, R], args A) (R, error) {
	if s.Timeout != nil {
		a = a.Within(cmp.Or(milliseconds(*s.Timeout), totalLimit))
	}
	if s.aside {
		a = a.AsAside()
	}
	return session.Do(ctx, s.call, a, args)
}

// running is a step that is one action, with arguments made from the step's fields.
func running[A, R any](a *action.Action[A, R], args func(*step) A) kind {
	return kind{input: a.Changes && a.Need != action.Reading, run: func(ctx context.Context, s *step) (any, error) {
		return do(ctx, s, a, args(s))
	}}
}

// ofSession is a step that works on the session, once the tab's site allows acting.
func ofSession(name string, work func(context.Context, *step) (any, error)) kind {
	return kind{run: func(ctx context.Context, s *step) (result any, err error) {
		spec := action.Spec{Name: name, Need: action.Acting, DuringDialog: true}
		_, err = do(ctx, s, action.OfSession(spec, func(ctx context.Context) (err error) {
			result, err = work(ctx, s)
			return err
		}), action.None{})
		return result, err
	}}
}

func aimed(k kind) kind {
	k.aimed = true
	return k
}

func (s *step) element() *locator.Target { return s.target }
func (s *step) point() engine.Point      { return s.Point }
func (s *step) text() string             { return s.Text }
func (s *step) number() int              { return s.Number }
func (*step) none() action.None          { return action.None{} }

func (s *step) pointing() action.Pointing {
	return action.Pointing{Target: s.target, ClickOptions: action.ClickOptions{
		Button: s.Button, Count: s.ClickCount, Modifiers: s.Modifiers, Delay: milliseconds(s.Delay),
		Position: s.Position, Force: s.Force, Trial: s.Trial, NoScroll: s.Scroll == "none", Steps: s.Steps,
	}}
}

func (s *step) button() action.ButtonArgs {
	return action.ButtonArgs{Button: s.Button, Count: s.ClickCount}
}

// typed is the step's text, or the secret that stands for it.
func (s *step) typed() action.Text {
	if s.Secret == "" {
		return action.Text{Value: s.Text}
	}
	value, _ := s.call.Secret(s.Secret)
	return action.Text{Value: value, Secret: s.Secret}
}
