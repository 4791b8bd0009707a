package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"
)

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
	var control Element
	err := v.withElement(ctx, "select in", target, func(e Element) error {
		control = e
		return v.actForResult(ctx, e.document, func() error { return e.do(ctx, "selectOptions", &selected, options) })
	})
	labels := make([]string, len(options))
	for i, option := range options {
		if fields, ok := option.(map[string]any); ok {
			option = cmp.Or(fields["label"], fields["value"], fields["index"])
		}
		labels[i] = fmt.Sprint(option)
	}
	switch {
	case errors.Is(err, ErrNoResult): // The change opened a dialog or another page, which only a native list can do so soon.
		return Selected{Values: labels, Changed: true, Native: true}, nil
	case err != nil:
		return Selected{}, err
	case selected != nil:
		selected.Native = true
		return *selected, nil
	case len(labels) == 0:
		return Selected{}, fmt.Errorf("cannot select in %s: a list that the page draws cannot be cleared this way; name an option", target.Text)
	}
	drawn := Selected{Values: labels}
	for i, label := range labels {
		changed, err := v.selectDrawn(ctx, control, target.Text, label)
		if err != nil && i > 0 {
			return Selected{}, fmt.Errorf("%q was picked, but %w", labels[:i], err)
		} else if err != nil {
			return Selected{}, err
		}
		drawn.Changed = drawn.Changed || changed
	}
	return drawn, nil
}

// optionSearch is what injected/lists.js found of an option.
type optionSearch struct {
	Option     int    `json:"option"`
	Chosen     bool   `json:"chosen"`
	Search     int    `json:"search"` // the field that narrows the list
	SearchText string `json:"searchText"`
	Seen       string `json:"seen"`
}

func (e Element) target(text string) *Target { return &Target{Text: text, Code: text, element: &e} }

func (v *View) selectDrawn(ctx context.Context, control Element, name, label string) (changed bool, err error) {
	var list struct {
		Open bool `json:"open"`
	}
	err = v.withElement(ctx, "select in", control.target(name), func(e Element) error { return e.do(ctx, "beginChoice", &list) })
	if err == nil && !list.Open {
		err = v.Click(ctx, control.target(name), ClickOptions{})
	}
	if err != nil {
		return false, err
	}
	found, err := v.searchList(ctx, control.document, label)
	if err != nil {
		return false, fmt.Errorf("cannot select in %s: %w", name, err)
	}
	if found.Chosen {
		return false, nil
	}
	return true, v.Click(ctx, Element{control.document, found.Option}.target("the option "+Literal(label)), ClickOptions{})
}

// searchList finds an option in the open list: among those drawn, by typing into its search box, or by scrolling it.
func (v *View) searchList(ctx context.Context, in *document, label string) (found optionSearch, err error) {
	look := func() error {
		found = optionSearch{}
		return in.call(ctx, "findOption", &found, label)
	}
	if err := look(); err != nil || found.Option != 0 {
		return found, err
	}
	if box, before := (Element{in, found.Search}).target("its search box"), found.SearchText; found.Search != 0 {
		if _, err := v.Fill(ctx, box, label, FillOptions{}); err != nil {
			return found, err
		}
		defer func() {
			if err != nil { // Left there, the text might be taken for a choice.
				_, _ = v.Within(0).Fill(ctx, box, before, FillOptions{})
			}
		}()
	}
	deadline := time.Now().Add(maxScrollSpans * v.timeout)
	err = v.retry(ctx, v.timeout, func() error {
		for more := true; more && time.Now().Before(deadline); {
			if err := look(); err != nil || found.Option != 0 {
				return err
			}
			if err := in.call(ctx, "scrollList", &more); err != nil {
				return err
			}
		}
		return notYet("its list has no option %q; it showed %s. Nothing was picked, and the list may still be open", label, cmp.Or(found.Seen, "none"))
	})
	return found, err
}

// maxScrollSpans is how many action timeouts may go into scrolling through a long list.
const maxScrollSpans = 4
