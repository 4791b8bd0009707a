package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

const (
	dragSteps = 8
	// dragRest is a person's pause before letting go. Some libraries look at the pointer only on a timer.
	dragRest = 120 * time.Millisecond
	// dragThreshold is how far the pointer must go for a drag to begin.
	dragThreshold = 6
)

// DragOptions vary a drag between elements.
type DragOptions struct {
	From, To *Point // within each element
	Force    bool
	Trial    bool
}

// Drag drags one element onto another, as an HTML5 drag or with plain pointer events, whichever the page uses.
func (v *View) Drag(ctx context.Context, from, to *Target) error {
	return v.DragWith(ctx, from, to, DragOptions{})
}

// DragWith is Drag with options.
func (v *View) DragWith(ctx context.Context, from, to *Target, options DragOptions) error {
	// The user is asked about the destination before the button goes down. One that shows only during a drag cannot be aimed at yet.
	err := v.withElement(ctx, "drop on", to, func(e Element) error {
		if err := v.enterFrameOf(ctx, e); err != nil {
			return err
		}
		if withheld, err := v.withheldFrames(ctx); err != nil || len(withheld) == 0 {
			return err
		}
		_, err := v.aim(ctx, e, &aimOptions{Force: true, Position: options.To})
		_ = e.call(ctx, "scrollBack", nil)
		if o := (*obstacle)(nil); errors.As(err, &o) {
			return nil
		}
		return err
	})
	aiming := aimOptions{Force: options.Force, Position: options.From}
	switch {
	case err != nil:
		return err
	case options.Trial:
		return v.aimAt(ctx, "drag", from, &aiming, func(Element, spot) error { return nil })
	}
	return v.actOn(ctx, "drag", from, aiming, func(_ Element, start spot) error {
		return v.dragFrom(ctx, start.Point, func() (Point, error) { return v.unasking().dropPoint(ctx, start.Point, to, options.To) })
	})
}

func (v *View) dropPoint(ctx context.Context, start Point, target *Target, position *Point) (at Point, err error) {
	_ = v.glide(ctx, Point{start.X + dragThreshold, start.Y + dragThreshold}, 2) // Beside an edge, the moves that follow begin the drag.
	aiming := &aimOptions{Force: true, Position: position}                       // What is being dragged often covers the destination.
	err = v.aimAt(ctx, "drop on", target, aiming, func(_ Element, found spot) error {
		at = found.Point
		return nil
	})
	return at, err
}

// DragBetween presses at one point, moves in steps, and releases at another.
func (v *View) DragBetween(ctx context.Context, from, to Point) error {
	if _, err := v.documentAt(ctx, to); err != nil {
		return err
	}
	return v.actAt(ctx, from, func() error { return v.dragFrom(ctx, from, func() (Point, error) { return to, nil }) })
}

// dragFrom finds the destination only once the drag has begun, because finding it may scroll.
func (v *View) dragFrom(ctx context.Context, from Point, destination func() (Point, error)) error {
	pressed, err := v.unasking().documentAt(ctx, from)
	if err != nil {
		return notSent(err)
	}
	v.sendMove(from, 0)
	if err := v.press(ctx, "left"); err != nil {
		return err
	}
	to, err := destination()
	if err == nil {
		err = cmp.Or(v.glide(ctx, to, dragSteps), Sleep(ctx, dragRest))
	}
	if err == nil { // The drag itself may have moved a frame there.
		_, err = v.unasking().documentAt(ctx, to)
	}
	if err == nil {
		return v.release(ctx, "left")
	}
	v.abandonDrag(context.WithoutCancel(ctx), pressed, from)
	return fmt.Errorf("the drag began but was called off, with nothing dropped: %s", err.Error()) // Not wrapped: it must not be tried again.
}

// abandonDrag lets go where the drag began, with no click, or else outside the viewport, where no frame is.
func (v *View) abandonDrag(ctx context.Context, pressed *document, from Point) {
	if locked(v.Page, func() bool { return v.drag != nil }) {
		_ = v.endDrag(ctx, "dragCancel")
	}
	if now, err := v.unasking().documentAt(ctx, from); err != nil || now != pressed {
		from = Point{-1, -1}
	}
	_ = pressed.call(ctx, "swallowClick", nil)
	v.sendMove(from, 0)
	_ = v.release(ctx, "left")
	_ = pressed.call(ctx, "verdict", nil)
}
