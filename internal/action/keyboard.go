package action

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// Keys is a chord, with the name that it was given by.
type Keys struct {
	Name  string
	Chord keys.Chord
	Hold  time.Duration // between press and release
	Times int           // of Press, if more than once
}

// ParseKeys reads a key or a chord, such as Control+a.
func ParseKeys(name string) (Keys, error) {
	chord, err := keys.ParseChord(name)
	return Keys{Name: name, Chord: chord}, err
}

// Press presses and releases a chord on whatever has the focus.
var Press = acting(Spec{Name: "press", Changes: true}, done(press)).
	shownAs(func(k Keys, _ None) []locator.Call {
		return slices.Repeat(on("keyboard", "press", k.Name), max(k.Times, 1))
	})

func press(ctx context.Context, a *engine.Actor, k Keys) error {
	return sendKeys(ctx, a, k.Chord, func(in engine.Input, _ engine.Focused) error {
		err := in.Press(ctx, k.Chord, k.Hold)
		for sent := 1; sent < k.Times; sent++ {
			if err == nil { // A key may move the focus into another site's frame, or leave the page.
				_, err = a.Focused(ctx)
			}
			if err != nil {
				return fmt.Errorf("the key was pressed %d of %d times: %w", sent, k.Times, fault.Sealed(err))
			}
			err = in.Press(ctx, k.Chord, k.Hold)
		}
		return err
	})
}

// KeyDown presses a chord's last key and leaves it down.
var KeyDown = acting(Spec{Name: "key down", Changes: true}, done(func(ctx context.Context, a *engine.Actor, k Keys) error {
	return sendKeys(ctx, a, k.Chord, func(in engine.Input, _ engine.Focused) error { return in.Hold(ctx, k.last(), true) })
})).shownAs(func(k Keys, _ None) []locator.Call { return on("keyboard", "down", k.Name) })

// KeyUp releases it.
var KeyUp = acting(Spec{Name: "key up", Changes: true}, done(func(ctx context.Context, a *engine.Actor, k Keys) error {
	return a.ActOnFocus(ctx, func(in engine.Input, _ engine.Focused) error { return in.Hold(ctx, k.last(), false) })
})).shownAs(func(k Keys, _ None) []locator.Call { return on("keyboard", "up", k.Name) })

func (k Keys) last() keys.Key { return k.Chord[len(k.Chord)-1] }

func sendKeys(ctx context.Context, a *engine.Actor, chord keys.Chord, send func(engine.Input, engine.Focused) error) error {
	reads, writes := keys.ClipboardUse(chord, a.HeldKeys())
	return UnderClipboardRules(ctx, a.Clipboard(), reads, writes, a.Copying, func() error { return a.ActOnFocus(ctx, send) })
}

// Text is what is to be typed.
type Text struct {
	Value  string
	Secret string // the name under which --secrets holds it, if it does
}

// shown is the text as code may hold it.
func (t Text) shown(password bool) any {
	switch {
	case t.Secret != "":
		return locator.Env(t.Secret)
	case password:
		return locator.Env("PASSWORD")
	default:
		return t.Value
	}
}

// TypeArgs are the arguments of Type.
type TypeArgs struct {
	Text
	Delay time.Duration // between keys
}

// Type presses a key for each character on whatever has the focus, and says what that was.
var Type = acting(Spec{Name: "type", Changes: true}, func(ctx context.Context, a *engine.Actor, args TypeArgs) (engine.Focused, error) {
	return enterText(ctx, a, args.Value, func(in engine.Input) error { return typeKeys(ctx, a, in, args.Value, args.Delay) })
}).shownAs(func(args TypeArgs, into engine.Focused) []locator.Call {
	return on("keyboard", "type", args.shown(into.Secret))
})

// Insert puts text in at the caret, as an input method would, and says what had the focus.
var Insert = acting(Spec{Name: "insert", Changes: true}, func(ctx context.Context, a *engine.Actor, text Text) (engine.Focused, error) {
	return enterText(ctx, a, text.Value, func(in engine.Input) error { return in.Insert(ctx, text.Value) })
}).shownAs(func(text Text, into engine.Focused) []locator.Call {
	return on("keyboard", "insertText", text.shown(into.Secret))
})

func enterText(ctx context.Context, a *engine.Actor, text string, send func(engine.Input) error) (into engine.Focused, err error) {
	err = a.ActOnFocus(ctx, func(in engine.Input, focus engine.Focused) error {
		if into = focus; focus.Secret {
			a.Conceal(text)
		}
		return send(in)
	})
	return into, err
}

// maxKeystrokes bounds text that is typed a key at a time.
const maxKeystrokes = 10_000

// typeKeys presses a key for each character. It looks at the focus before each, since a key may move it into another site's frame.
func typeKeys(ctx context.Context, a *engine.Actor, in engine.Input, text string, delay time.Duration) error {
	characters := []rune(strings.ReplaceAll(text, "\r\n", "\n"))
	if len(characters) > maxKeystrokes {
		return fmt.Errorf("%d characters are over the limit of %d for typing key by key; fill or paste them", len(characters), maxKeystrokes)
	}
	if a.HeldKeys()&^keys.Shift != 0 {
		return errors.New("text cannot be typed while Control, Alt or Meta is held; press the keys one by one")
	}
	for i, character := range characters {
		var err error
		if i > 0 {
			if err = engine.Sleep(ctx, delay); err == nil {
				err = a.CheckFocusAfterKey(ctx)
			}
		}
		if err != nil {
			return fmt.Errorf("typing stopped after %d of %d characters: %w", i, len(characters), fault.Sealed(err))
		}
		if err := in.Press(ctx, keys.Chord{keys.For(character)}, 0); err != nil && (i == len(characters)-1 || !fault.TookOver(err)) {
			return err
		}
	}
	return nil
}
