package action

import (
	"context"
	"errors"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// ClickOptions vary a click. The zero value is one click of the left button.
type ClickOptions struct {
	Button    string
	Count     int
	Modifiers []string
	Delay     time.Duration // between press and release
	Position  *engine.Point // within the element
	Force     bool          // skip the checks that a person could click it
	Trial     bool          // make the checks, and send nothing
	NoScroll  bool          // the element must be in view already
	Steps     int           // in which the pointer gets there, if more than one
}

// Pointing is an element, and how to use the pointer on it.
type Pointing struct {
	Target *locator.Target
	ClickOptions
}

// Click clicks an element once a person could.
var Click = acting(Spec{Name: "click", Changes: true}, done(click)).shownAs(clickCode)

func click(ctx context.Context, a *engine.Actor, args Pointing) error {
	clicks, err := args.clicks(ctx, a)
	if err != nil {
		return err
	}
	return args.act(ctx, a, "click", true, func(in engine.Input, e engine.Element, spot Spot) error {
		if args.Steps > 1 {
			if err := glide(ctx, a, in, spot.Point, args.Steps); err != nil {
				return fault.BeforeInput(err)
			}
		}
		if args.Force || spot.OverFrame {
			return in.Click(ctx, spot.Point, clicks)
		}
		return guarded(ctx, a, e, func() error { return in.Click(ctx, spot.Point, clicks) })
	})
}

func (o ClickOptions) clicks(ctx context.Context, a *engine.Actor) (engine.Clicks, error) {
	modifiers, err := keys.ParseModifiers(o.Modifiers)
	if err == nil {
		err = ClearButton(ctx, a.Clipboard(), o.Button)
	}
	return engine.Clicks{Button: o.Button, Count: o.Count, Modifiers: modifiers, Delay: o.Delay}, err
}

// act aims at the element and sends input, or in a trial only aims.
func (p Pointing) act(ctx context.Context, a *engine.Actor, verb string, enabled bool, send pointerInput) error {
	aim := Aim{Enabled: enabled, Force: p.Force, NoScroll: p.NoScroll, Position: p.Position}
	if p.Trial {
		return aimAt(ctx, a, verb, p.Target, aim, func(engine.Element, Spot) error { return nil })
	}
	return actOn(ctx, a, verb, p.Target, aim, send)
}

type pointerInput = func(engine.Input, engine.Element, Spot) error

// guarded runs a click that the helper swallows if the page puts something else under it at the last moment.
func guarded(ctx context.Context, a *engine.Actor, e engine.Element, click func() error) error {
	if err := a.Tell(ctx, e, "guard", nil); err != nil {
		return fault.BeforeInput(err)
	}
	if err := click(); err != nil {
		return err
	}
	var verdict struct {
		Arrived bool   `json:"arrived"`
		Cover   string `json:"cover"`
	}
	switch err := a.Tell(ctx, e.Document(), "verdict", &verdict); {
	case err != nil:
		return afterInput(err)
	case verdict.Cover != "":
		return fault.NotYet("it is covered by %s as soon as the pointer gets there", verdict.Cover)
	case !verdict.Arrived:
		return fault.Refuse("the click was sent, but the page never received it. Take a snapshot, and try again if nothing happened")
	}
	return nil
}

// afterInput drops an error from checking on input that the browser has acknowledged,
// unless the page is stuck: the input may well be why the element or its document is gone.
func afterInput(err error) error {
	if errors.Is(err, fault.ErrStuck) || errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func clickCode(args Pointing, _ None) []locator.Call {
	method := "click"
	if args.Count == 2 {
		method = "dblclick"
	}
	switch {
	case args.Trial:
		return nil
	case args.Button == "" && len(args.Modifiers) == 0:
		return args.Target.Call(method)
	}
	return args.Target.Call(method, struct {
		Button    string   `json:"button,omitempty"`
		Modifiers []string `json:"modifiers,omitempty"`
	}{args.Button, args.Modifiers})
}
