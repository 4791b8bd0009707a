package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// ScrollArgs are the arguments of Scroll.
type ScrollArgs struct {
	By engine.Point
	// Target is the area, or something in or around it. By default it is what is under the pointer, the focus or the centre.
	Target *locator.Target
}

// Scrolled says what a scroll moved, and how far it could go.
type Scrolled struct {
	Area   string       `json:"area"`
	Before engine.Point `json:"before"`
	After  engine.Point `json:"after"`
	Limit  engine.Point `json:"limit"`
	// NeedsWheel is set for an area that the browser does not scroll. The page may, for a Wheel over it.
	NeedsWheel *locator.Target `json:"-"`
}

// Scroll scrolls the page, or the area in it that a wheel would. It sends no input, so it suits Read only.
var Scroll = reading(Spec{Name: "scroll", Changes: true}, scroll).
	shownAs(func(args ScrollArgs, _ Scrolled) []locator.Call { return on("mouse", "wheel", args.By.X, args.By.Y) })

func scroll(ctx context.Context, r *engine.Reader, args ScrollArgs) (scrolled Scrolled, err error) {
	if args.Target != nil {
		err = r.WithElement(ctx, "scroll", args.Target, func(e engine.Element) (err error) {
			scrolled, err = scrollIn(ctx, r, e, args.By, true)
			return err
		})
		return scrolled, err
	}
	err = r.Retry(ctx, r.Timeout(), func() error {
		d, err := r.Top(ctx)
		if err == nil {
			scrolled, err = scrollIn(ctx, r.Unasking(), d.Whole(), args.By, true)
		}
		return err
	})
	return scrolled, err
}

// scrollIn follows the helper's choice into frames. Where one does not move, the page around it does, as for a wheel.
func scrollIn(ctx context.Context, r *engine.Reader, e engine.Element, by engine.Point, intoFrames bool) (Scrolled, error) {
	var found struct {
		Scrolled
		Frame     int `json:"frame"`
		WheelOver int `json:"wheelOver"`
	}
	d := e.Document()
	err := r.Settling(ctx, d, func() error { return fault.BeforeInput(e.Read(ctx, "scrollArea", &found, by, intoFrames)) })
	if found.WheelOver != 0 {
		found.NeedsWheel = d.Element(found.WheelOver).Target(found.Area)
	}
	if err != nil || found.Frame == 0 {
		return found.Scrolled, err
	}
	var inner Scrolled
	content, err := r.Content(ctx, d.Element(found.Frame))
	if err == nil {
		inner, err = scrollIn(ctx, r, content.Whole(), by, true)
		inner.Area += " in a frame"
	}
	if e != d.Whole() || err == nil && inner.Before != inner.After {
		return inner, err
	}
	outer, outerErr := scrollIn(ctx, r, e, by, false)
	if err == nil && outerErr == nil && outer.Before == outer.After {
		return inner, nil
	}
	return outer, outerErr
}

// WheelOver turns the mouse wheel over an element.
var WheelOver = acting(Spec{Name: "wheel over", Changes: true}, done(func(ctx context.Context, a *engine.Actor, args ScrollArgs) error {
	return actOn(ctx, a, "scroll", args.Target, Aim{}, func(in engine.Input, _ engine.Element, spot Spot) error {
		if err := in.Move(ctx, spot.Point, 0); err != nil {
			return err
		}
		return in.Wheel(ctx, args.By)
	})
}))

// ScrollTo brings an element into view.
var ScrollTo = reading(Spec{Name: "scroll to", Changes: true}, done(func(ctx context.Context, r *engine.Reader, t *locator.Target) error {
	return r.WithElement(ctx, "scroll to", t, func(e engine.Element) error { return e.Read(ctx, "scrollTo", nil) })
})).shownAs(func(t *locator.Target, _ None) []locator.Call { return t.Call("scrollIntoViewIfNeeded") })
