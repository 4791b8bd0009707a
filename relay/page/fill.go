package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
)

// FillOptions vary how text goes into a field.
type FillOptions struct {
	Slowly bool // a key at a time, after what is there, instead of replacing it
	Delay  time.Duration
	Submit bool // press Enter afterwards, if the field holds just what was asked for
}

// Filled says how a field took its text.
type Filled struct {
	Secret      bool // it is a password field
	Differs     bool // it holds something else, which a note tells
	Reformatted bool // only its separators or letter case differ
}

// typingStep is the next input that injected/typing.js asks for, or else its verdict.
type typingStep struct {
	Send      string `json:"send"`
	Secret    bool   `json:"secret"`
	Outcome   string `json:"outcome"`
	Holds     string `json:"holds"`
	FocusKept bool   `json:"focusKept"`
	MayChange bool   `json:"mayChange"` // the page has timers running that the text set off
}

// Fill puts text into a field with real input, and reads it back.
func (v *View) Fill(ctx context.Context, target *Target, text string, options FillOptions) (filled Filled, err error) {
	act := v.edit
	if options.Submit || options.Slowly {
		act = v.act
	}
	err = v.withElement(ctx, "type into", target, func(e Element) error {
		var last typingStep
		err := act(ctx, e.document, func() (err error) {
			if last, err = v.typeInto(ctx, e, text, options); !options.Submit || err != nil && !v.tookOver(err) {
				return err
			}
			return v.submit(ctx, e, last)
		})
		if err == nil && last.MayChange && !options.Submit {
			_ = e.call(ctx, "continueTyping", &last) // If the page is gone, the verdict before stands.
		}
		if filled.Secret = last.Secret; err != nil {
			return err
		}
		switch last.Outcome {
		case "rejected", "spilled":
			return &obstacle{reason: last.difference()}
		case "differs", "reformatted":
			filled.Differs, filled.Reformatted = true, last.Outcome == "reformatted"
			v.note(target.Text + " " + strings.TrimPrefix(last.difference(), "it ") + ".")
		case "passedOn":
			v.note(target.Text + " passes text on to the page, so it was sent as it is and could not be read back.")
		}
		return nil
	})
	return filled, err
}

// difference says how a field's content differs from what was asked for, if it does.
func (s typingStep) difference() string {
	holds := fmt.Sprintf("%q", clip(s.Holds, 300))
	if s.Secret {
		holds = "something else"
	}
	switch s.Outcome {
	case "rejected":
		return "the page did not keep the text; the field still holds " + holds + ". If the page moved it elsewhere, a snapshot will show"
	case "spilled":
		return "the editor changed text outside the target too, and now holds " + holds + "; press ControlOrMeta+z to undo that"
	case "differs", "reformatted":
		return "it holds " + holds + ", which differs from what was typed"
	default:
		return ""
	}
}

// typeInto sends the input that the field needs, step by step, and returns the verdict.
func (v *View) typeInto(ctx context.Context, e Element, text string, options FillOptions) (step typingStep, err error) {
	if err := e.do(ctx, "beginTyping", &step, text, options.Slowly); err != nil {
		return step, notSent(err)
	}
	if step.Secret {
		v.host.Conceal(text)
	}
	if err := v.awaitFocusIn(ctx, e.document); err != nil && step.Send != "" {
		return step, notSent(err)
	}
	for step.Send != "" {
		if err := v.sendTyping(ctx, step.Send, text, options.Delay); err != nil {
			return step, err
		}
		step = typingStep{Secret: step.Secret}
		if err := e.call(ctx, "continueTyping", &step); err != nil {
			return step, afterInput(err)
		}
	}
	return step, nil
}

func (v *View) sendTyping(ctx context.Context, kind, text string, delay time.Duration) error {
	switch kind {
	case "insert":
		return v.sendText(text).wait(ctx)
	case "insertLines":
		return v.insertLines(ctx, text)
	case "keys":
		return v.typeKeys(ctx, text, delay)
	case "selectAll":
		return v.sendChord(Chord{keys["controlormeta"], keys["a"]}).wait(ctx)
	case "caretRight":
		return v.sendChord(Chord{keys["arrowright"]}).wait(ctx)
	default:
		return v.sendChord(Chord{keys["delete"]}).wait(ctx)
	}
}

// insertLines is for a terminal, which takes a line break only as a key.
func (v *View) insertLines(ctx context.Context, text string) error {
	for line := range strings.Lines(text) {
		var sent inputs
		if bare := strings.TrimRight(line, "\r\n"); bare != "" {
			sent = v.sendText(bare)
		}
		if !strings.HasSuffix(line, "\n") {
			return sent.wait(ctx)
		}
		if err := append(sent, v.sendChord(Chord{keys["enter"]})...).wait(ctx); err != nil {
			return err
		}
		if _, err := v.Focused(ctx); err != nil {
			return fmt.Errorf("typing stopped after a line: %s", err.Error()) // Not wrapped: it must not be tried again.
		}
	}
	return nil
}

// submit presses Enter, but only in a field that holds what was asked for.
func (v *View) submit(ctx context.Context, e Element, last typingStep) error {
	if difference := last.difference(); difference != "" {
		return &obstacle{reason: difference + ". Enter was not pressed"}
	}
	_, err := v.Focused(ctx)
	if err = cmp.Or(err, locked(v.Page, e.interruption)); err == nil && !last.FocusKept {
		err = errors.New("the page moved the focus to something else")
	}
	if err != nil {
		return fmt.Errorf("the text went in, but Enter was not pressed: %s", err.Error())
	}
	return v.sendChord(Chord{keys["enter"]}).wait(ctx)
}

// awaitFocusIn checks that keys will reach a document: focus crosses between processes with a delay.
func (v *View) awaitFocusIn(ctx context.Context, d *document) error {
	if len(v.allFrames()) == 1 {
		return nil
	}
	for range 5 {
		if err := d.call(ctx, "nextFrame", nil); err != nil {
			return err
		}
		if focus, err := v.Focused(ctx); err == nil && focus.in == d {
			return nil
		}
	}
	return notYet("the focus stays in another frame")
}
