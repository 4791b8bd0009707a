package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
)

// maxKeystrokes bounds text that is typed a key at a time.
const maxKeystrokes = 10_000

// Focused is the element that keys go to.
type Focused struct {
	Summary string `json:"summary"`
	Secret  bool   `json:"secret"` // it is a password field
	Frame   int    `json:"frame"`
	in      *document
}

// focused follows the focus down through frames, each of which the gate must allow.
func (v *View) focused(ctx context.Context, betweenKeys bool) (Focused, error) {
	d, err := v.topForInput(ctx)
	for err == nil {
		focus := Focused{in: d}
		if err = d.call(ctx, "focused", &focus, betweenKeys); err != nil || focus.Frame == 0 {
			return focus, err
		}
		d, err = v.useChild(ctx, Element{d, focus.Frame})
	}
	return Focused{}, err
}

// Focused describes the element that has the focus, or fails if that is in a frame with no grant. It never asks.
func (v *View) Focused(ctx context.Context) (Focused, error) {
	return v.unasking().focused(ctx, false)
}

func (v *View) sendKey(down bool, k key) reply[cdp.Empty] {
	event := input.DispatchKeyEventParams{Type: "keyUp", Key: k.name, Code: k.code, WindowsVirtualKeyCode: k.keyCode}
	v.update(func() {
		if v.modifiers &^= k.modifier; down {
			v.modifiers |= k.modifier
		}
		event.Modifiers = v.modifiers
	})
	text := k.text
	if event.Modifiers&shift != 0 && k.shifted != "" {
		event.Key, text = k.shifted, k.shifted
	}
	if down {
		event.Type = "rawKeyDown"
		if command := k.command(event.Modifiers); command != "" {
			event.Commands = []string{command}
		}
		if text != "" && event.Modifiers&^shift == 0 {
			event.Type, event.Text, event.UnmodifiedText = "keyDown", text, text
		}
	}
	return send(v.Page, "", input.DispatchKeyEvent, event)
}

func (v *View) sendChord(chord Chord) (sent inputs) {
	for _, k := range chord {
		sent = append(sent, v.sendKey(true, k))
	}
	for _, k := range slices.Backward(chord) {
		sent = append(sent, v.sendKey(false, k))
	}
	return sent
}

func (v *View) sendText(text string) inputs {
	return inputs{send(v.Page, "", input.InsertText, input.InsertTextParams{Text: text})}
}

// actOnFocus sends keyboard input to whatever has the focus.
func (v *View) actOnFocus(ctx context.Context, input func(Focused) error) error {
	return v.retry(ctx, v.timeout, func() error {
		focus, err := v.focused(ctx, false)
		if err != nil {
			return err
		}
		return v.act(ctx, focus.in, func() error { return input(focus) })
	})
}

// Press presses and releases a chord.
func (v *View) Press(ctx context.Context, chord Chord) error {
	return v.actOnFocus(ctx, func(Focused) error { return v.sendChord(chord).wait(ctx) })
}

// PressFor holds a chord down for a time.
func (v *View) PressFor(ctx context.Context, chord Chord, hold time.Duration) error {
	return v.actOnFocus(ctx, func(Focused) error {
		var sent inputs
		for _, k := range chord {
			sent = append(sent, v.sendKey(true, k))
		}
		_ = Sleep(ctx, hold) // The keys are released even if the call is cancelled.
		for _, k := range slices.Backward(chord) {
			sent = append(sent, v.sendKey(false, k))
		}
		return sent.wait(ctx)
	})
}

// Copying runs press, and returns the text that it made the focused document copy or cut, if any.
func (v *View) Copying(ctx context.Context, press func() error) (text string, err error) {
	var focus Focused
	err = v.retry(ctx, v.timeout, func() (err error) {
		if focus, err = v.focused(ctx, false); err != nil {
			return err
		}
		return focus.in.call(ctx, "watchCopy", nil)
	})
	if err != nil {
		return "", err
	}
	err = press()
	_ = focus.in.call(ctx, "takeCopied", &text) // A document that is gone cannot vouch for the clipboard.
	return text, err
}

// HoldKey presses a key and leaves it down, or releases it.
func (v *View) HoldKey(ctx context.Context, chord Chord, down bool) error {
	return v.actOnFocus(ctx, func(Focused) error { return inputs{v.sendKey(down, chord[len(chord)-1])}.wait(ctx) })
}

// InsertText puts text in at the caret, as an input method would.
func (v *View) InsertText(ctx context.Context, text string) error {
	return v.actOnFocus(ctx, func(focus Focused) error {
		if focus.Secret {
			v.host.Conceal(text)
		}
		return v.sendText(text).wait(ctx)
	})
}

// TypeKeys presses a key for each character.
func (v *View) TypeKeys(ctx context.Context, text string, delay time.Duration) error {
	return v.actOnFocus(ctx, func(focus Focused) error {
		if focus.Secret {
			v.host.Conceal(text)
		}
		return v.typeKeys(ctx, text, delay)
	})
}

// typeKeys looks at the focus before each key, since a key may move it into another site's frame.
func (v *View) typeKeys(ctx context.Context, text string, delay time.Duration) error {
	characters := []rune(strings.ReplaceAll(text, "\r\n", "\n"))
	if len(characters) > maxKeystrokes {
		return fmt.Errorf("%d characters are over the limit of %d for typing key by key; fill or paste them", len(characters), maxKeystrokes)
	}
	if locked(v.Page, func() bool { return v.modifiers&^shift != 0 }) {
		return errors.New("text cannot be typed while Control, Alt or Meta is held; press the keys one by one")
	}
	for i, character := range characters {
		var err error
		if i > 0 {
			if err = Sleep(ctx, delay); err == nil {
				_, err = v.unasking().focused(ctx, true)
			}
		}
		if err != nil {
			return fmt.Errorf("typing stopped after %d of %d characters: %s", i, len(characters), err.Error()) // Not wrapped: it must not be tried again.
		}
		k, _ := keyNamed(string(character))
		if err := v.sendChord(Chord{k}).wait(ctx); err != nil && (i == len(characters)-1 || !v.tookOver(err)) {
			return err
		}
	}
	return nil
}
