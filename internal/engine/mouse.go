package engine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/keys"
)

// DocumentAt returns the document that input at a point would reach, once the gate allows every frame on the way.
func (a *Actor) DocumentAt(ctx context.Context, at Point) (*Document, error) {
	d, _, err := a.hitAt(ctx, at)
	return d, err
}

// hitAt also returns the role and name of the element there.
func (a *Actor) hitAt(ctx context.Context, at Point) (d *Document, summary string, err error) {
	d, err = a.TopForInput(ctx)
	for entered := true; entered && err == nil; {
		var hit struct {
			Frame   int    `json:"frame"`
			Point   Point  `json:"point"`
			Summary string `json:"summary"`
		}
		if err = d.Read(ctx, "at", &hit, at); err != nil || hit.Frame == 0 {
			return d, hit.Summary, err
		}
		d, entered, err = a.descend(ctx, Element{d, hit.Frame})
		at = hit.Point
	}
	return d, "", err
}

// ActAt sends input at a point of the viewport.
func (a *Actor) ActAt(ctx context.Context, at Point, send func(Input) error) error {
	return a.Retry(ctx, a.timeout, func() error {
		d, summary, err := a.hitAt(ctx, at)
		if err != nil {
			return err
		}
		a.tellWitness(ctx, Subject{Summary: summary, Point: &at})
		return a.Act(ctx, d, send)
	})
}

// Pointer returns where the pointer is.
func (a *Actor) Pointer() Point { return locked(a.page, func() Point { return a.page.pointer }) }

func (s *sent) move(to Point, extra keys.Modifiers) *sent {
	s.page.update(func() { s.page.pointer = to })
	return s.pointer(driver.Pointer{Motion: driver.Move, Held: extra})
}

// pointer fills an event in with the state of the mouse and the keyboard, and keeps that up to date.
func (s *sent) pointer(event driver.Pointer) *sent {
	p := s.page
	event.Held = event.Held.On(p.system())
	p.update(func() {
		event.At, event.Held = p.pointer, event.Held|p.held
		if event.Motion == driver.Press || event.Motion == driver.Release {
			event.Button = cmp.Or(event.Button, "left")
			p.buttons = slices.DeleteFunc(p.buttons, func(down string) bool { return down == event.Button })
		} else if len(p.buttons) > 0 {
			event.Button = p.buttons[len(p.buttons)-1]
		}
		if event.Motion == driver.Press {
			p.buttons = append(p.buttons, event.Button)
		}
		event.Down = slices.Clone(p.buttons)
	})
	return s.add(event)
}

// Move puts the pointer at a point that the gate has been asked about.
func (in Input) Move(ctx context.Context, to Point, modifiers keys.Modifiers) error {
	return in.begin().move(to, modifiers).wait(ctx)
}

// Clicks says how to press. The zero value is one click of the left button.
type Clicks struct {
	Button    string
	Count     int
	Modifiers keys.Modifiers
	Delay     time.Duration // between press and release
}

// Click sends the move, presses and releases in one go where it can: waiting for each would cost a frame.
func (in Input) Click(ctx context.Context, at Point, clicks Clicks) error {
	careful := clicks.Delay > 0 || in.actor.WithholdsFrames(ctx) // The press may bring such a frame under the pointer.
	s := in.begin().move(at, clicks.Modifiers)
	for count := 1; count <= max(clicks.Count, 1); count++ {
		s.pointer(driver.Pointer{Motion: driver.Press, Button: clicks.Button, Count: count, Held: clicks.Modifiers})
		if careful {
			if err := cmp.Or(s.wait(ctx), in.holdDown(ctx, at, clicks.Delay)); err != nil {
				return err
			}
		}
		s.pointer(driver.Pointer{Motion: driver.Release, Button: clicks.Button, Count: count, Held: clicks.Modifiers})
	}
	return s.wait(ctx)
}

// holdDown waits between a press and its release, and checks that the gate allows what is under the pointer by then.
func (in Input) holdDown(ctx context.Context, at Point, delay time.Duration) error {
	_ = Sleep(ctx, delay) // The button is released even if the call is cancelled.
	_, err := in.actor.Unasking().DocumentAt(context.WithoutCancel(ctx), at)
	if err == nil {
		return nil
	}
	in.actor.page.update(func() { in.actor.page.buttons = nil })
	if fault.TookOver(err) {
		return err
	}
	return fmt.Errorf("the click stopped between press and release: %w", fault.Sealed(err))
}

// Down presses a button where the pointer is. Moves may follow, and begin a drag.
func (in Input) Down(ctx context.Context, button string) error {
	return in.Button(ctx, button, true, 1)
}

// Up releases a button where the pointer is, and drops what is being dragged.
func (in Input) Up(ctx context.Context, button string) error {
	return in.Button(ctx, button, false, 1)
}

// Button is Down or Up for one of several clicks in a row.
func (in Input) Button(ctx context.Context, button string, down bool, count int) error {
	motion := map[bool]driver.Motion{true: driver.Press, false: driver.Release}[down]
	return in.begin().pointer(driver.Pointer{Motion: motion, Button: button, Count: count, MayDrag: true}).wait(ctx)
}

// CancelDrag ends an HTML drag, if there is one, with no drop.
func (in Input) CancelDrag(ctx context.Context) error {
	return in.begin().pointer(driver.Pointer{Motion: driver.CancelDrag}).wait(ctx)
}

// Wheel turns the mouse wheel where the pointer is.
func (in Input) Wheel(ctx context.Context, by Point) error {
	return in.begin().add(driver.Wheel{At: in.actor.Pointer(), By: by, Held: in.actor.HeldKeys()}).wait(ctx)
}
