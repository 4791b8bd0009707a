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
	Submit bool // press Enter afterwards
}

// Filled says how a field took its text.
type Filled struct {
	Secret bool // it is a password field
}

type typing struct {
	Method string `json:"method"`
	Before string `json:"before"`
	Secret bool   `json:"secret"`
}

// Fill puts text into a field with real input, and reads it back.
func (v *View) Fill(ctx context.Context, target *Target, text string, options FillOptions) (filled Filled, err error) {
	act := v.edit
	if options.Submit || options.Slowly {
		act = v.act
	}
	err = v.withElement(ctx, "type into", target, func(e Element) error {
		return act(ctx, e.document, func() error {
			var field typing
			if err := e.do(ctx, "beginTyping", &field, text, !options.Slowly); err != nil {
				return notSent(err)
			}
			if filled.Secret = field.Secret; field.Secret {
				v.host.Conceal(text)
			}
			if err := v.awaitFocusIn(ctx, e.document); err != nil {
				return notSent(err)
			}
			if err := v.enter(ctx, e, field, text, options); err != nil && (!options.Submit || !v.tookOver(err)) {
				return err
			}
			if err := v.readBack(ctx, e, target, field, text, options); err != nil || !options.Submit {
				return err
			}
			if _, err := v.Focused(ctx); err != nil || locked(v.Page, e.interruption) != nil {
				return fmt.Errorf("the text went in, but Enter was not pressed: %s", cmp.Or(err, errNavigated).Error())
			}
			return v.sendChord(Chord{keys["enter"]}).wait(ctx)
		})
	})
	return filled, err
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

func (v *View) enter(ctx context.Context, e Element, field typing, text string, options FillOptions) error {
	switch {
	case field.Method == "set":
		return nil
	case options.Slowly:
		return v.typeKeys(ctx, text, options.Delay)
	case field.Method == "editor":
		// An editor may draw only part of its text, so only its own select-all key selects all of it.
		if err := v.sendChord(Chord{keys["controlormeta"], keys["a"]}).wait(ctx); err != nil {
			return err
		}
		if err := e.call(ctx, "nextFrame", nil); err != nil {
			return notSent(err)
		}
	}
	if text == "" {
		return v.sendChord(Chord{keys["delete"]}).wait(ctx)
	}
	return v.sendText(text).wait(ctx)
}

// readBack fails if the field ignored the text, and leaves a note if it holds something else.
func (v *View) readBack(ctx context.Context, e Element, target *Target, field typing, text string, options FillOptions) error {
	plain := func(s string) string { return strings.Join(strings.Fields(strings.Trim(s, "\ufeff\u200b")), " ") }
	var value string
	for attempt := range 2 {
		if attempt > 0 { // Frameworks and editors may draw the value a frame later.
			_ = e.call(ctx, "nextFrame", nil)
		}
		if err := e.do(ctx, "valueIn", &value); err != nil {
			return afterInput(err)
		}
		if plain(value) == plain(text) || field.Method == "set" || options.Slowly && value != field.Before && strings.Contains(plain(value), plain(text)) {
			return nil
		}
	}
	holds := fmt.Sprintf("%.200q", value)
	if field.Secret {
		holds = "something else"
	}
	if value == field.Before && field.Method == "insert" && !strings.Contains(text, "\n") && !sameLetters(value, text) {
		return &obstacle{reason: "the page did not keep the text; the field still holds " + holds + ". If the page moved it elsewhere, a snapshot will show"}
	}
	v.note(fmt.Sprintf("%s holds %s, which differs from what was typed.", target.Text, holds))
	return nil
}

// sameLetters reports whether a field's formatting is all that sets two values apart.
func sameLetters(a, b string) bool {
	bare := func(s string) string {
		return strings.Map(func(r rune) rune {
			if strings.ContainsRune(" -()/.,+", r) {
				return -1
			}
			return r
		}, s)
	}
	return strings.EqualFold(bare(a), bare(b))
}

// Selected says what a selection came to.
type Selected struct {
	Values  []string `json:"values"`
	Changed bool     `json:"changed"`
	Native  bool     `json:"-"`
}

// Select picks options of a list by value or label (strings) or by index (numbers).
// A list that the page draws itself is opened, and its option clicked.
func (v *View) Select(ctx context.Context, target *Target, options []any) (Selected, error) {
	var selected *Selected
	err := v.withElement(ctx, "select in", target, func(e Element) error {
		return v.actForResult(ctx, e.document, func() error { return e.do(ctx, "selectOptions", &selected, options) })
	})
	labels := make([]string, len(options))
	for i, option := range options {
		labels[i] = fmt.Sprint(option)
	}
	if errors.Is(err, ErrNoResult) { // The change opened a dialog or another page, which only a native list can do so soon.
		return Selected{Values: labels, Changed: true, Native: true}, nil
	}
	if err != nil {
		return Selected{}, err
	}
	if selected != nil {
		selected.Native = true
		return *selected, nil
	}
	for _, label := range labels {
		if err := v.selectDrawn(ctx, target, label); err != nil {
			return Selected{}, err
		}
	}
	return Selected{Values: labels, Changed: true}, nil
}

func (v *View) selectDrawn(ctx context.Context, list *Target, label string) error {
	var in *document
	var state State
	err := v.withElement(ctx, "select in", list, func(e Element) error {
		in = e.document
		return e.do(ctx, "inspect", &state)
	})
	if err != nil {
		return err
	}
	if !state.Open {
		if err := v.Click(ctx, list, ClickOptions{}); err != nil {
			return err
		}
	}
	option, err := v.drawnOption(ctx, in, label, 0)
	if err != nil && state.Editable { // A searchable list may show the option only once it is typed.
		if _, err := v.Fill(ctx, list, label, FillOptions{}); err != nil {
			return err
		}
	}
	if err != nil {
		if option, err = v.drawnOption(ctx, in, label, v.timeout); err != nil {
			return fmt.Errorf("cannot select in %s: %w", list.Text, err)
		}
	}
	return v.Click(ctx, option, ClickOptions{})
}

// drawnOption looks for an option anywhere in the list's document, since menus are often drawn in a portal.
func (v *View) drawnOption(ctx context.Context, in *document, label string, limit time.Duration) (option *Target, err error) {
	drawn := []Step{{Kind: "css", Value: "[role=option], [role^=menuitem], [role=treeitem]"}, {Kind: "visible"}}
	exact := &Match{Text: label, Exact: true}
	filters := []Step{
		{Kind: "hasText", Match: exact},
		{Kind: "and", Inner: []Step{{Kind: "attribute", Value: "data-value", Match: exact}}},
		{Kind: "hasText", Match: &Match{Text: label}},
	}
	err = v.retry(ctx, limit, func() error {
		for i, filter := range filters {
			found, err := in.locate(ctx, append(drawn, filter), oneHandle)
			if err != nil {
				return err
			}
			if found.Count == 1 || found.Count > 1 && i == 0 {
				option = &Target{Text: "the option " + Literal(label), Code: "getByRole('option')", element: &Element{in, found.Handles[0]}}
				return nil
			}
		}
		return notYet("no single option %q showed up; take a snapshot to see the options", label)
	})
	return option, err
}
