package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// FillOptions vary how text goes into a field.
type FillOptions struct {
	Slowly bool // a key at a time, after what is there, instead of replacing it
	Delay  time.Duration
	Force  bool // it need not be visible or enabled
	Submit bool // press Enter afterwards, if the field holds just what was asked for
}

// FillArgs are the arguments of Fill.
type FillArgs struct {
	Target *locator.Target
	Text
	FillOptions
}

// Filled says how a field took its text.
type Filled struct {
	Secret      bool // it is a password field
	Differs     bool // it holds something else, which a note tells
	Reformatted bool // only its separators or letter case differ
}

// Fill puts text into a field with real input, and reads it back.
var Fill = acting(Spec{Name: "fill", Changes: true}, fill).shownAs(func(args FillArgs, filled Filled) []locator.Call {
	method := "fill"
	if args.Slowly {
		method = "pressSequentially"
	}
	calls := args.Target.Call(method, args.shown(filled.Secret))
	if args.Submit {
		calls = append(calls, args.Target.Call("press", "Enter")...)
	}
	return calls
})

// typingStep is the next input that the helper's typing.js asks for, or else its verdict.
type typingStep struct {
	Send      string `json:"send"`
	Times     int    `json:"times"` // if more than once
	Secret    bool   `json:"secret"`
	Outcome   string `json:"outcome"`
	Holds     string `json:"holds"`
	FocusKept bool   `json:"focusKept"`
	MayChange bool   `json:"mayChange"` // the page has timers running that the text set off
}

func fill(ctx context.Context, a *engine.Actor, args FillArgs) (filled Filled, err error) {
	act := a.Edit
	if args.Submit || args.Slowly {
		act = a.Act
	}
	err = a.WithElement(ctx, "type into", args.Target, func(e engine.Element) error {
		var last typingStep
		err := act(ctx, e.Document(), func(in engine.Input) (err error) {
			t := typist{a, in, e, args}
			if last, err = t.enter(ctx); !args.Submit || err != nil && !fault.TookOver(err) {
				return err
			}
			return t.submit(ctx, last)
		})
		if err == nil && last.MayChange && !args.Submit {
			_ = a.Tell(ctx, e.Document(), "continueTyping", &last) // If the page is gone, the verdict before stands.
		}
		if filled.Secret = last.Secret; err != nil {
			return err
		}
		switch last.Outcome {
		case "rejected", "spilled":
			return fault.Refuse("%s", last.difference("it"))
		case "differs", "reformatted":
			filled.Differs, filled.Reformatted = true, last.Outcome == "reformatted"
			a.Note(last.difference(args.Target.Text) + ".")
		case "passedOn":
			a.Note("The text went in at the caret of " + args.Target.Text + ", which hands it on to the page, so it could not be read back.")
		}
		return nil
	})
	return filled, err
}

// difference says how a field's content differs from what was asked for, if it does.
func (s typingStep) difference(field string) string {
	holds := fmt.Sprintf("%q", tabstate.Clip(s.Holds, 300))
	if s.Secret {
		holds = "something else"
	}
	switch s.Outcome {
	case "rejected":
		return "the page did not keep the text; the field still holds " + holds + ". If the page moved it elsewhere, a snapshot will show"
	case "spilled":
		return "the editor changed text outside the target too, and now holds " + holds + "; press ControlOrMeta+z to undo that"
	case "differs", "reformatted":
		return field + " holds " + holds + ", which differs from what was typed"
	default:
		return ""
	}
}

// typist is one attempt to fill a field.
type typist struct {
	actor *engine.Actor
	input engine.Input
	field engine.Element
	FillArgs
}

// enter sends the input that the field needs, step by step, and returns the verdict.
func (t typist) enter(ctx context.Context) (step typingStep, err error) {
	if err := t.actor.Tell(ctx, t.field, "beginTyping", &step, t.Value, t.Slowly, t.Force); err != nil {
		return step, fault.BeforeInput(err)
	}
	if step.Secret {
		t.actor.Conceal(t.Value)
	}
	if err := t.actor.AwaitFocusIn(ctx, t.field.Document()); err != nil && step.Send != "" {
		return step, fault.BeforeInput(err)
	}
	for step.Send != "" {
		for range max(step.Times, 1) {
			if err := t.send(ctx, step.Send); err != nil {
				return step, err
			}
		}
		step = typingStep{Secret: step.Secret}
		if err := t.actor.Tell(ctx, t.field.Document(), "continueTyping", &step); err != nil {
			return step, afterInput(err)
		}
	}
	return step, nil
}

var editingKeys = map[string]keys.Chord{
	"selectAll": keys.SelectAll, "caretLeft": keys.ArrowLeft, "caretRight": keys.ArrowRight, "delete": keys.Delete,
}

func (t typist) send(ctx context.Context, kind string) error {
	switch kind {
	case "insert":
		return t.input.Insert(ctx, t.Value)
	case "insertLines":
		return t.insertLines(ctx)
	case "keys":
		return typeKeys(ctx, t.actor, t.input, t.Value, t.Delay)
	default:
		return t.input.Press(ctx, editingKeys[kind], 0)
	}
}

// insertLines is for a terminal, which takes a line break only as a key.
func (t typist) insertLines(ctx context.Context) (err error) {
	for line := range strings.Lines(t.Value) {
		if bare := strings.TrimRight(line, "\r\n"); bare != "" {
			err = t.input.Insert(ctx, bare)
		}
		if err != nil || !strings.HasSuffix(line, "\n") {
			return err
		}
		if err := t.input.Press(ctx, keys.Enter, 0); err != nil {
			return err
		}
		if _, err := t.actor.Focused(ctx); err != nil {
			return fmt.Errorf("typing stopped after a line: %w", fault.Sealed(err))
		}
	}
	return nil
}

// submit presses Enter, but only in a field that holds what was asked for.
func (t typist) submit(ctx context.Context, last typingStep) error {
	if difference := last.difference("it"); difference != "" {
		return fault.Refuse("%s. Enter was not pressed", difference)
	}
	err := cmp.Or(t.actor.CheckFocus(ctx), t.field.Document().Interruption())
	if err == nil && !last.FocusKept {
		err = errors.New("the page moved the focus to something else")
	}
	if err != nil {
		return fmt.Errorf("the text went in, but Enter was not pressed: %w", fault.Sealed(err))
	}
	return t.input.Press(ctx, keys.Enter, 0)
}
