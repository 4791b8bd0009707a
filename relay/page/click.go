package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
)

type aimOptions struct {
	Enabled  bool   `json:"enabled"`
	Force    bool   `json:"force"`
	Position *Point `json:"position,omitzero"`
	Scroll   int    `json:"scroll"`
	Again    bool   `json:"again"`
}

// spot is where the pointer reaches an element.
type spot struct {
	Point           // in the tab's viewport
	local     Point // in the element's own frame
	overFrame bool  // input there goes to a frame inside the element
}

// aim scrolls an element into view if need be, and finds a point where nothing covers it, in any frame above.
func (v *View) aim(ctx context.Context, e Element, options *aimOptions) (spot, error) {
	var found struct {
		X         float64 `json:"x"`
		Y         float64 `json:"y"`
		Scrolled  bool    `json:"scrolled"`
		OverFrame bool    `json:"overFrame"`
	}
	if _, err := v.topForInput(ctx); err != nil {
		return spot{}, err
	}
	err := e.do(ctx, "aim", &found, options)
	if options.Again = true; err != nil {
		return spot{}, err
	}
	s := spot{Point: Point{found.X, found.Y}, local: Point{found.X, found.Y}, overFrame: found.OverFrame}
	for f := e.frame; f.parent != nil; f = f.parent {
		owner, err := v.owner(ctx, f)
		if err == nil && found.Scrolled { // The scroll reaches other processes a moment later.
			err = cmp.Or(owner.call(ctx, "nextFrame", nil), owner.call(ctx, "nextFrame", nil))
		}
		if err == nil {
			err = owner.do(ctx, "aimThrough", &s.Point, s.Point)
		}
		if err != nil {
			options.Scroll++
			return s, err
		}
	}
	if s.overFrame {
		_, err := v.documentAt(ctx, s.Point)
		return s, err
	}
	return s, nil
}

// approach moves the pointer to a spot and checks that it arrives in the element's frame. The browser routes
// input between processes by what it last drew, so just after a scroll a press could land in another site's frame.
func (v *View) approach(ctx context.Context, e Element, at spot, options *aimOptions) error {
	if len(v.sessions()) == 1 || at.overFrame {
		return nil
	}
	arrived, err := v.pointAt(ctx, e, at.Point)
	for tries := 0; err == nil && !arrived && tries < routingFrames; tries++ {
		if err = e.call(ctx, "nextFrame", nil); err == nil {
			arrived, err = v.pointAt(ctx, e, at.Point)
		}
	}
	if err == nil && !arrived {
		options.Scroll++
		return notYet("the pointer does not reach its frame")
	}
	return notSent(err)
}

// routingFrames is how many frames the browser gets to catch up with a scroll.
const routingFrames = 8

func (v *View) pointAt(ctx context.Context, e Element, at Point) (arrived bool, err error) {
	if err = e.call(ctx, "expectPointer", nil); err == nil {
		err = inputs{v.sendMove(at, 0)}.wait(ctx)
	}
	if err == nil {
		err = e.call(ctx, "sawPointer", &arrived)
	}
	return arrived, err
}

// aimAt runs use once the pointer can reach a target's element. If that is refused, the scrolling on the way is undone.
func (v *View) aimAt(ctx context.Context, verb string, target *Target, aiming *aimOptions, use func(Element, spot) error) error {
	var aimedIn *document
	var refused bool
	err := v.withElement(ctx, verb, target, func(e Element) error {
		at, err := v.aim(ctx, e, aiming)
		if aimedIn, refused = e.document, err != nil; refused {
			return err
		}
		err = use(e, at)
		o := (*obstacle)(nil)
		refused = errors.As(err, &o) && o.retry
		return err
	})
	var stillScrolled bool
	if err != nil && refused && aimedIn.call(ctx, "scrollBack", &stillScrolled) == nil && stillScrolled {
		return fmt.Errorf("%w. The page was scrolled to reach it", err)
	}
	return err
}

// actOn sends pointer input to a target's element, once the pointer can reach it.
func (v *View) actOn(ctx context.Context, verb string, target *Target, aiming aimOptions, input func(Element, spot) error) error {
	return v.aimAt(ctx, verb, target, &aiming, func(e Element, at spot) error {
		return v.act(ctx, e.document, func() error {
			if err := v.approach(ctx, e, at, &aiming); err != nil {
				return err
			}
			return input(e, at)
		})
	})
}

// Click clicks an element once a person could.
func (v *View) Click(ctx context.Context, target *Target, options ClickOptions) error {
	aiming := aimOptions{Enabled: true, Force: options.Force, Position: options.Position}
	if options.Trial {
		return v.aimAt(ctx, "click", target, &aiming, func(Element, spot) error { return nil })
	}
	return v.actOn(ctx, "click", target, aiming, func(e Element, at spot) error {
		if options.Force || at.overFrame {
			return v.clickAt(ctx, at.Point, options)
		}
		return v.guardedClick(ctx, e, at.Point, options)
	})
}

func (v *View) guardedClick(ctx context.Context, e Element, at Point, options ClickOptions) error {
	if err := e.do(ctx, "guard", nil); err != nil {
		return notSent(err)
	}
	if err := v.clickAt(ctx, at, options); err != nil {
		return err
	}
	var verdict struct {
		Arrived bool   `json:"arrived"`
		Cover   string `json:"cover"`
	}
	switch err := e.call(ctx, "verdict", &verdict); {
	case err != nil:
		return afterInput(err)
	case verdict.Cover != "":
		return notYet("it is covered by %s as soon as the pointer gets there", verdict.Cover) // The guard swallowed the click.
	case !verdict.Arrived:
		return &obstacle{reason: "the click was sent, but the page never received it. Take a snapshot, and try again if nothing happened"}
	}
	return nil
}

// notSent keeps act from taking a failure before any input for a sign that the input worked.
func notSent(err error) error {
	if errors.Is(err, errNavigated) {
		return notYet("the page was replaced before the input")
	}
	if errors.Is(err, ErrDialog) || errors.Is(err, ErrClosed) || errors.Is(err, errStuck) {
		return errors.New(err.Error())
	}
	return err
}

// afterInput drops an error from checking on input that the browser has acknowledged,
// unless the page is stuck: the input may well be why the element or its document is gone.
func afterInput(err error) error {
	if errors.Is(err, errStuck) || errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

// Hover moves the pointer over an element.
func (v *View) Hover(ctx context.Context, target *Target) error {
	return v.HoverWith(ctx, target, ClickOptions{})
}

// HoverWith is Hover with those options of a click that are about the pointer's way there.
func (v *View) HoverWith(ctx context.Context, target *Target, options ClickOptions) error {
	aiming := aimOptions{Force: options.Force, Position: options.Position}
	modifiers, err := modifierBits(options.Modifiers)
	if err != nil {
		return err
	}
	if options.Trial {
		return v.aimAt(ctx, "hover over", target, &aiming, func(Element, spot) error { return nil })
	}
	return v.actOn(ctx, "hover over", target, aiming, func(_ Element, at spot) error {
		return inputs{v.sendMove(at.Point, modifiers)}.wait(ctx)
	})
}

// SetChecked clicks a checkbox, radio button or switch if it is not as wanted, and checks the result.
func (v *View) SetChecked(ctx context.Context, target *Target, checked bool) error {
	return v.SetCheckedWith(ctx, target, checked, ClickOptions{})
}

// SetCheckedWith is SetChecked with options for the click.
func (v *View) SetCheckedWith(ctx context.Context, target *Target, checked bool, options ClickOptions) error {
	if now, err := v.Checked(ctx, target); err != nil || now == checked {
		return err
	}
	if err := v.Click(ctx, target, options); err != nil || options.Trial {
		return err
	}
	// The click may have removed the element, which is no failure.
	if now, err := v.Within(0).Checked(ctx, target); err == nil && now != checked {
		return fmt.Errorf("%s was clicked, but its state did not change; a radio button is cleared by choosing another", target.Text)
	}
	return nil
}

// Scrolled says what a scroll moved, and how far it could go.
type Scrolled struct {
	Area   string `json:"area"`
	Before Point  `json:"before"`
	After  Point  `json:"after"`
	Limit  Point  `json:"limit"`
}

// Scroll scrolls the page, or the area in it that a wheel would. It sends no input, so it suits Read only.
func (v *View) Scroll(ctx context.Context, by Point) (scrolled Scrolled, err error) {
	err = v.retry(ctx, v.timeout, func() error {
		d, err := v.top(ctx)
		if err != nil {
			return err
		}
		return v.act(ctx, d, func() error { return notSent(d.call(ctx, "scrollPage", &scrolled, by)) })
	})
	return scrolled, err
}
