package engine

import (
	"context"
	"runtime"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/keys"
)

// Focused is the element that keys go to.
type Focused struct {
	Summary string `json:"summary"`
	Secret  bool   `json:"secret"` // it is a password field
	Frame   int    `json:"frame"`
	in      *Document
}

// Document returns the document that holds the element.
func (f Focused) Document() *Document { return f.in }

// focused follows the focus down through frames, each of which the gate must allow.
// Between two keys, the page gets a moment to pass the focus on.
func (r *Reader) focused(ctx context.Context, betweenKeys bool) (Focused, error) {
	d, err := r.TopForInput(ctx)
	for err == nil {
		focus := Focused{in: d}
		if err = d.Read(ctx, "focused", &focus, betweenKeys); err != nil || focus.Frame == 0 {
			return focus, err
		}
		var entered bool
		if d, entered, err = r.descend(ctx, Element{d, focus.Frame}); !entered {
			return focus, nil
		}
	}
	return Focused{}, err
}

// Focused describes the element that has the focus, or fails if that is in a frame with no grant. It never asks.
func (r *Reader) Focused(ctx context.Context) (Focused, error) {
	return r.Unasking().focused(ctx, false)
}

// CheckFocusAfterKey is CheckFocus for a page that may be about to pass the focus on.
func (r *Reader) CheckFocusAfterKey(ctx context.Context) error {
	_, err := r.Unasking().focused(ctx, true)
	return err
}

// CheckFocus fails if the focus is in a frame with no grant.
func (r *Reader) CheckFocus(ctx context.Context) (err error) {
	if len(r.page.frames()) > 1 {
		_, err = r.Focused(ctx)
	} else {
		_, err = r.Unasking().Top(ctx)
	}
	return err
}

// AwaitFocusIn checks that keys will reach a document: focus crosses between processes with a delay.
func (a *Actor) AwaitFocusIn(ctx context.Context, d *Document) error {
	if len(a.page.frames()) == 1 {
		return nil
	}
	for range 5 {
		if err := d.NextFrames(ctx, 1); err != nil {
			return err
		}
		if focus, err := a.Focused(ctx); err == nil && focus.in == d {
			return nil
		}
	}
	return fault.NotYet("the focus stays in another frame")
}

func (a *Actor) withFocus(ctx context.Context, use func(Focused) error) error {
	return a.Retry(ctx, a.timeout, func() error {
		focus, err := a.focused(ctx, false)
		if err != nil {
			return err
		}
		return use(focus)
	})
}

// ActOnFocus sends keyboard input to whatever has the focus.
func (a *Actor) ActOnFocus(ctx context.Context, send func(Input, Focused) error) error {
	return a.withFocus(ctx, func(focus Focused) error {
		a.tellWitness(ctx, Subject{Summary: focus.Summary})
		return a.Act(ctx, focus.in, func(in Input) error { return send(in, focus) })
	})
}

// Copying runs press, and returns the text that it made the focused document copy or cut, if any.
func (a *Actor) Copying(ctx context.Context, press func() error) (text string, err error) {
	var d *Document
	err = a.withFocus(ctx, func(focus Focused) error {
		d = focus.in
		return a.Tell(ctx, d, "watchCopy", nil)
	})
	if err != nil {
		return "", err
	}
	err = press()
	_ = a.Tell(ctx, d, "takeCopied", &text) // A document that is gone cannot vouch for the clipboard.
	return text, err
}

// system is the browser's, as its pages tell it. Where they are told to pretend, the relay's own is the best guess.
func (p *Page) system() keys.System {
	if p.options.Persona.UserAgent != "" {
		return runtime.GOOS == "darwin"
	}
	return locked(p, func() keys.System { return p.platform })
}

func (s *sent) key(k keys.Key, down bool) *sent {
	var held keys.Modifiers
	var repeat bool
	system := s.page.system()
	k = k.On(system)
	s.page.update(func() {
		repeat, s.page.lastKey = down && k.Code != "" && s.page.lastKey == k.Code, ""
		if s.page.held &^= k.Modifier; down {
			s.page.held, s.page.lastKey = s.page.held|k.Modifier, k.Code
		}
		held = s.page.held
	})
	return s.add(driver.Key{Key: k.Under(held), Down: down, Repeat: repeat, Held: held, System: system})
}

// Press presses a chord, and releases it after hold.
func (in Input) Press(ctx context.Context, chord keys.Chord, hold time.Duration) error {
	s := in.begin()
	for _, k := range chord {
		s.key(k, true)
	}
	if hold > 0 {
		_ = Sleep(ctx, hold) // The keys are released even if the call is cancelled.
	}
	for _, k := range slices.Backward(chord) {
		s.key(k, false)
	}
	return s.wait(ctx)
}

// Hold presses a key and leaves it down, or releases it.
func (in Input) Hold(ctx context.Context, k keys.Key, down bool) error {
	return in.begin().key(k, down).wait(ctx)
}

// Insert puts text in at the caret, as an input method would.
func (in Input) Insert(ctx context.Context, text string) error {
	return in.begin().add(driver.Text(text)).wait(ctx)
}
