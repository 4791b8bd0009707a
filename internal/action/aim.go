package action

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// routingFrames is how many frames the browser gets to catch up with a scroll.
const routingFrames = 8

// Aim says what it takes for the pointer to reach an element.
type Aim struct {
	Enabled  bool          `json:"enabled"`           // it must be enabled
	Force    bool          `json:"force"`             // it may be covered or moving
	NoScroll bool          `json:"noScroll"`          // it must be in view already
	Position *engine.Point `json:"position,omitzero"` // within it; by default wherever it is on top
}

// aiming is an Aim over the attempts of one action.
type aiming struct {
	Aim
	Scroll int  `json:"scroll"` // counts the attempts that an enclosing frame turned down
	Again  bool `json:"again"`
}

// Spot is where the pointer reaches an element.
type Spot struct {
	engine.Point              // in the tab's viewport
	Local        engine.Point // in the element's own frame
	OverFrame    bool         // input there goes to a frame inside the element
}

// findSpot scrolls an element into view if need be, and finds a point where nothing covers it, in any frame above.
func findSpot(ctx context.Context, a *engine.Actor, e engine.Element, options *aiming) (Spot, error) {
	var found struct {
		engine.Point
		Scrolled  bool `json:"scrolled"`
		OverFrame bool `json:"overFrame"`
	}
	if _, err := a.TopForInput(ctx); err != nil {
		return Spot{}, err
	}
	err := a.Tell(ctx, e, "aim", &found, options)
	if options.Again = true; err != nil {
		return Spot{}, err
	}
	spot := Spot{found.Point, found.Point, found.OverFrame}
	err = a.Outwards(ctx, e.Document(), func(owner engine.Element) error {
		if found.Scrolled { // The scroll reaches other processes a moment later.
			if err := owner.Document().NextFrames(ctx, 2); err != nil {
				return err
			}
		}
		return owner.Read(ctx, "aimThrough", &spot.Point, spot.Point)
	})
	if err != nil {
		options.Scroll++
	} else if spot.OverFrame {
		_, err = a.DocumentAt(ctx, spot.Point)
	}
	return spot, err
}

// aimAt runs use once the pointer can reach a target's element. If that is refused, the scrolling on the way is undone.
func aimAt(ctx context.Context, a *engine.Actor, verb string, target *locator.Target, aim Aim, use func(engine.Element, Spot) error) error {
	return keepAiming(ctx, a, verb, target, &aiming{Aim: aim}, use)
}

func keepAiming(
	ctx context.Context, a *engine.Actor, verb string, target *locator.Target, options *aiming, use func(engine.Element, Spot) error,
) error {
	var refusedIn *engine.Document
	err := a.WithElement(ctx, verb, target, func(e engine.Element) error {
		refusedIn = e.Document()
		spot, err := findSpot(ctx, a, e, options)
		if err != nil {
			return err
		}
		err = use(e, spot)
		if obstacle, is := errors.AsType[*fault.Obstacle](err); !is || !obstacle.Passing {
			refusedIn = nil
		}
		return err
	})
	var stillScrolled bool
	if refusedIn != nil && a.Tell(ctx, refusedIn, "scrollBack", &stillScrolled) == nil && stillScrolled {
		return fmt.Errorf("%w. The page was scrolled to reach it", err)
	}
	return err
}

// reachable asks the gate about wherever the pointer would meet an element, and leaves the page as it is.
func reachable(ctx context.Context, a *engine.Actor, e engine.Element, aim Aim) error {
	defer func() { _ = a.Tell(ctx, e.Document(), "scrollBack", nil) }()
	_, err := findSpot(ctx, a, e, &aiming{Aim: aim})
	return err
}

// actOn sends pointer input to a target's element, once the pointer can reach it.
func actOn(ctx context.Context, a *engine.Actor, verb string, target *locator.Target, aim Aim, send pointerInput) error {
	options := &aiming{Aim: aim}
	return keepAiming(ctx, a, verb, target, options, func(e engine.Element, spot Spot) error {
		return a.Act(ctx, e.Document(), func(in engine.Input) error {
			if arrived, err := approach(ctx, a, in, e.Document(), spot); err != nil {
				return fault.BeforeInput(err)
			} else if !arrived {
				options.Scroll++
				return fault.NotYet("the pointer does not reach its frame")
			}
			return send(in, e, spot)
		})
	})
}

// approach moves the pointer to a spot and checks that it arrives in a document. The browser routes input
// between processes by what it last drew, so just after a scroll a press could land in another site's frame.
func approach(ctx context.Context, a *engine.Actor, in engine.Input, d *engine.Document, spot Spot) (arrived bool, err error) {
	if !a.SpansProcesses() || spot.OverFrame {
		return true, nil
	}
	for tries := 0; err == nil && !arrived && tries <= routingFrames; tries++ {
		if err = d.NextFrames(ctx, min(tries, 1)); err == nil {
			err = a.Tell(ctx, d, "expectPointer", nil)
		}
		if err == nil {
			err = in.Move(ctx, spot.Point, 0)
		}
		if err == nil {
			err = a.Tell(ctx, d, "sawPointer", &arrived)
		}
	}
	return arrived, err
}
