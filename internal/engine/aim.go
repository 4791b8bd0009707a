package engine

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpextension/mcp-extension/internal/locator"
)

// routingFrames is how many frames the browser gets to catch up with a scroll.
const routingFrames = 8

// Aim says what it takes for the pointer to reach an element.
type Aim struct {
	Enabled  bool   `json:"enabled"`           // it must be enabled
	Force    bool   `json:"force"`             // it may be covered or moving
	NoScroll bool   `json:"noScroll"`          // it must be in view already
	Position *Point `json:"position,omitzero"` // within it; by default wherever it is on top
}

// aiming is an Aim over the attempts of one action.
type aiming struct {
	Aim
	Scroll int  `json:"scroll"` // counts the attempts that an enclosing frame turned down
	Again  bool `json:"again"`
}

// Spot is where the pointer reaches an element.
type Spot struct {
	Point           // in the tab's viewport
	Local     Point // in the element's own frame
	OverFrame bool  // input there goes to a frame inside the element
}

// aim scrolls an element into view if need be, and finds a point where nothing covers it, in any frame above.
func (a *Actor) aim(ctx context.Context, e Element, options *aiming) (Spot, error) {
	var found struct {
		Point
		Scrolled  bool `json:"scrolled"`
		OverFrame bool `json:"overFrame"`
	}
	if _, err := a.topForInput(ctx); err != nil {
		return Spot{}, err
	}
	err := a.Tell(ctx, e, "aim", &found, options)
	if options.Again = true; err != nil {
		return Spot{}, err
	}
	spot := Spot{found.Point, found.Point, found.OverFrame}
	err = a.outwards(ctx, e.in.frame, func(owner Element) error {
		if found.Scrolled { // The scroll reaches other processes a moment later.
			if err := owner.in.nextFrames(ctx, 2); err != nil {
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

// AimAt runs use once the pointer can reach a target's element. If that is refused, the scrolling on the way is undone.
func (a *Actor) AimAt(ctx context.Context, verb string, target *locator.Target, aim Aim, use func(Element, Spot) error) error {
	return a.aimAt(ctx, verb, target, &aiming{Aim: aim}, use)
}

func (a *Actor) aimAt(ctx context.Context, verb string, target *locator.Target, options *aiming, use func(Element, Spot) error) error {
	var refusedIn *Document
	err := a.WithElement(ctx, verb, target, func(e Element) error {
		refusedIn = e.in
		spot, err := a.aim(ctx, e, options)
		if err != nil {
			return err
		}
		err = use(e, spot)
		if obstacle, is := errors.AsType[*Obstacle](err); !is || !obstacle.Passing {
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

// Reachable asks the gate about wherever the pointer would meet an element, and leaves the page as it is.
func (a *Actor) Reachable(ctx context.Context, e Element, aim Aim) error {
	defer func() { _ = a.Tell(ctx, e.in, "scrollBack", nil) }()
	_, err := a.aim(ctx, e, &aiming{Aim: aim})
	return err
}

// ActOn sends pointer input to a target's element, once the pointer can reach it.
func (a *Actor) ActOn(ctx context.Context, verb string, target *locator.Target, aim Aim, send func(Input, Element, Spot) error) error {
	options := &aiming{Aim: aim}
	return a.aimAt(ctx, verb, target, options, func(e Element, spot Spot) error {
		return a.Act(ctx, e.in, func(in Input) error {
			if arrived, err := in.approach(ctx, e.in, spot); err != nil {
				return BeforeInput(err)
			} else if !arrived {
				options.Scroll++
				return NotYet("the pointer does not reach its frame")
			}
			return send(in, e, spot)
		})
	})
}

// approach moves the pointer to a spot and checks that it arrives in a document. The browser routes input
// between processes by what it last drew, so just after a scroll a press could land in another site's frame.
func (in Input) approach(ctx context.Context, d *Document, spot Spot) (arrived bool, err error) {
	a := in.actor
	if len(a.page.processes()) == 1 || spot.OverFrame {
		return true, nil
	}
	for tries := 0; err == nil && !arrived && tries <= routingFrames; tries++ {
		if err = d.nextFrames(ctx, min(tries, 1)); err == nil {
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
