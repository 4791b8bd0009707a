package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

const (
	dragSteps = 8
	// dragRest is a person's pause before letting go. Some libraries look at the pointer only on a timer.
	dragRest = 120 * time.Millisecond
	// dragThreshold is how far the pointer must go for a drag to begin.
	dragThreshold = 6
)

// DragArgs are the arguments of Drag. Of To, only the target and the position count.
type DragArgs struct{ From, To Pointing }

// Drag drags one element onto another, as an HTML drag or with plain pointer events, whichever the page uses.
var Drag = acting(Spec{Name: "drag", Changes: true}, done(drag)).
	shownAs(func(args DragArgs, _ None) []locator.Call {
		to := locator.Code(args.To.Target.Code)
		if args.From.Position == nil && args.To.Position == nil {
			return args.From.Target.Call("dragTo", to)
		}
		return args.From.Target.Call("dragTo", to, struct {
			Source *engine.Point `json:"sourcePosition,omitzero"`
			Target *engine.Point `json:"targetPosition,omitzero"`
		}{args.From.Position, args.To.Position})
	})

func drag(ctx context.Context, a *engine.Actor, args DragArgs) error {
	// What is being dragged often covers the destination.
	landing := Aim{Force: true, NoScroll: args.From.NoScroll, Position: args.To.Position}
	// The user is asked about the destination before the button goes down.
	err := a.WithElement(ctx, "drop on", args.To.Target, func(e engine.Element) error {
		if err := a.RequireContent(ctx, e); err != nil || !a.WithholdsFrames(ctx) {
			return err
		}
		err := reachable(ctx, a, e, landing)
		if _, hidden := errors.AsType[*fault.Obstacle](err); hidden { // It may show only during a drag.
			return nil
		}
		return err
	})
	if err != nil {
		return err
	}
	return args.From.act(ctx, a, "drag", false, func(in engine.Input, _ engine.Element, start Spot) error {
		return dragFrom(ctx, a, in, start.Point, cmp.Or(args.From.Steps, dragSteps), func() (at engine.Point, err error) {
			// Beside an edge this may fail, and the moves that follow begin the drag.
			_ = glide(ctx, a, in, engine.Point{X: start.X + dragThreshold, Y: start.Y + dragThreshold}, 2)
			err = aimAt(ctx, a.Unasking(), "drop on", args.To.Target, landing, func(_ engine.Element, spot Spot) error {
				at = spot.Point
				return nil
			})
			return at, err
		})
	})
}

// DragByArgs are the arguments of DragBy.
type DragByArgs struct {
	Target *locator.Target
	By     engine.Point
}

// DragBy drags an element by a distance.
var DragBy = acting(Spec{Name: "drag by", Changes: true}, done(func(ctx context.Context, a *engine.Actor, args DragByArgs) error {
	var stroke Stroke
	err := aimAt(ctx, a, "drag", args.Target, Aim{}, func(_ engine.Element, spot Spot) error {
		stroke = Stroke{spot.Point, engine.Point{X: spot.X + args.By.X, Y: spot.Y + args.By.Y}}
		return nil
	})
	if err != nil {
		return err
	}
	return dragBetween(ctx, a, stroke)
}))

// Stroke is two points of the viewport.
type Stroke struct{ From, To engine.Point }

// DragBetween presses at one point, moves in steps, and releases at another.
var DragBetween = acting(Spec{Name: "drag between", Changes: true}, done(dragBetween)).shownAs(func(s Stroke, _ None) []locator.Call {
	return slices.Concat(on("mouse", "move", s.From.X, s.From.Y), on("mouse", "down"),
		on("mouse", "move", s.To.X, s.To.Y, locator.Options{"steps", dragSteps}), on("mouse", "up"))
})

func dragBetween(ctx context.Context, a *engine.Actor, s Stroke) error {
	if _, err := a.DocumentAt(ctx, s.To); err != nil {
		return err
	}
	return a.ActAt(ctx, s.From, func(in engine.Input) error {
		return dragFrom(ctx, a, in, s.From, dragSteps, func() (engine.Point, error) { return s.To, nil })
	})
}

// dragFrom finds the destination only once the drag has begun, because finding it may scroll.
func dragFrom(
	ctx context.Context, a *engine.Actor, in engine.Input, from engine.Point, steps int, destination func() (engine.Point, error),
) error {
	a = a.Unasking()
	pressed, err := a.DocumentAt(ctx, from)
	if err == nil {
		err = in.Move(ctx, from, 0)
	}
	if err != nil {
		return fault.BeforeInput(err)
	}
	if err := in.Down(ctx, "left"); err != nil {
		return err
	}
	to, err := destination()
	if err == nil {
		err = cmp.Or(glide(ctx, a, in, to, steps), engine.Sleep(ctx, dragRest))
	}
	if err == nil { // The drag itself may have moved a frame there.
		_, err = a.DocumentAt(ctx, to)
	}
	if err == nil {
		return in.Up(ctx, "left")
	}
	abandonDrag(context.WithoutCancel(ctx), a, in, pressed, from)
	return fmt.Errorf("the drag began but was called off, with nothing dropped: %w", fault.Sealed(err))
}

// abandonDrag lets go where the drag began, with no click, or else outside the viewport, where no frame is.
func abandonDrag(ctx context.Context, a *engine.Actor, in engine.Input, pressed *engine.Document, from engine.Point) {
	_ = in.CancelDrag(ctx)
	if now, err := a.DocumentAt(ctx, from); err != nil || now != pressed {
		from = engine.Point{X: -1, Y: -1}
	}
	_ = a.Tell(ctx, pressed, "swallowClick", nil)
	_ = in.Move(ctx, from, 0)
	_ = in.Up(ctx, "left")
	_ = a.Tell(ctx, pressed, "verdict", nil)
}
