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

// maxScrollSpans is how many action timeouts may go into scrolling through a long list.
const maxScrollSpans = 4

// SelectArgs are the arguments of Select.
type SelectArgs struct {
	Target *locator.Target
	// Options are each a value or label, an index, or a map of some of value, label and index.
	Options []any
	Force   bool // a native list need not be visible
}

// Selected says what a selection came to.
type Selected struct {
	Values  []string `json:"values"`
	Changed bool     `json:"changed"`
	Native  bool     `json:"-"`
}

// Select picks options of a list. A list that the page draws itself is opened, and its option clicked.
var Select = acting(Spec{Name: "select", Changes: true}, selectIn).shownAs(func(args SelectArgs, s Selected) (calls []locator.Call) {
	if s.Native {
		return args.Target.Call("selectOption", s.Values)
	}
	for _, label := range s.Values {
		calls = slices.Concat(calls, args.Target.Call("click"), on("getByRole('option', { name: "+locator.Literal(label)+" })", "click"))
	}
	return calls
})

func selectIn(ctx context.Context, a *engine.Actor, args SelectArgs) (Selected, error) {
	var native *Selected
	var control engine.Element
	err := a.WithElement(ctx, "select in", args.Target, func(e engine.Element) error {
		control = e
		return a.ActForResult(ctx, e.Document(), func() error { return a.Tell(ctx, e, "selectOptions", &native, args.Options, args.Force) })
	})
	drawn := Selected{Values: labelsOf(args.Options)}
	switch {
	case errors.Is(err, fault.ErrNoResult): // The change opened a dialog or another page, which only a native list can do so soon.
		return Selected{Values: drawn.Values, Changed: true, Native: true}, nil
	case err != nil:
		return Selected{}, err
	case native != nil:
		native.Native = true
		return *native, nil
	case len(args.Options) == 0:
		return Selected{}, fmt.Errorf("cannot select in %s: a list that the page draws cannot be cleared so; name an option", args.Target.Text)
	}
	for i, label := range drawn.Values {
		changed, err := selectDrawn(ctx, a, control, args.Target.Text, label)
		if err != nil && i > 0 {
			return Selected{}, fmt.Errorf("%q was picked, but %w", drawn.Values[:i], err)
		} else if err != nil {
			return Selected{}, err
		}
		drawn.Changed = drawn.Changed || changed
	}
	return drawn, nil
}

func labelsOf(options []any) (labels []string) {
	for _, option := range options {
		if fields, ok := option.(map[string]any); ok {
			option = cmp.Or(fields["label"], fields["value"], fields["index"])
		}
		labels = append(labels, fmt.Sprint(option))
	}
	return labels
}

// optionSearch is what the helper's lists.js found of an option.
type optionSearch struct {
	Option     int    `json:"option"`
	Chosen     bool   `json:"chosen"`
	Search     int    `json:"search"` // the field that narrows the list
	SearchText string `json:"searchText"`
	Seen       string `json:"seen"`
}

// openList clicks a control unless its list is known to be open, and reports whether the click closed it instead.
func openList(ctx context.Context, a *engine.Actor, control *locator.Target) (closed bool, err error) {
	var list struct {
		Open bool `json:"open"`
	}
	var d *engine.Document
	err = a.WithElement(ctx, "select in", control, func(e engine.Element) error {
		d = e.Document()
		return a.Tell(ctx, e, "beginChoice", &list)
	})
	if err != nil || list.Open {
		return false, err
	}
	if err := click(ctx, a, Pointing{Target: control}); err != nil {
		return false, err
	}
	err = a.Tell(ctx, d, "closedInstead", &closed)
	return closed, err
}

func selectDrawn(ctx context.Context, a *engine.Actor, control engine.Element, name, label string) (changed bool, err error) {
	closed, err := openList(ctx, a, control.Target(name))
	if closed {
		_, err = openList(ctx, a, control.Target(name))
	}
	if err != nil {
		return false, err
	}
	d := control.Document()
	found, err := searchList(ctx, a, d, label)
	if err != nil {
		return false, fmt.Errorf("cannot select in %s: %w", name, err)
	}
	if found.Chosen {
		return false, nil
	}
	option := "the option " + locator.Literal(label)
	err = click(ctx, a, Pointing{Target: d.Element(found.Option).Target(option)})
	var undone, taken bool
	if err == nil && a.Tell(ctx, d, "choiceUndone", &undone) == nil && undone {
		return false, click(ctx, a, Pointing{Target: d.Element(found.Option).Target(option)})
	}
	if err == nil && a.Tell(ctx, d, "choiceShows", &taken, label) == nil && !taken {
		a.Note("After the click on " + option + ", " + name + " does not show it. Check that the page took it.")
	}
	return true, err
}

// searchList finds an option in the open list: among those drawn, by typing into its search box, or by scrolling it.
func searchList(ctx context.Context, a *engine.Actor, d *engine.Document, label string) (found optionSearch, err error) {
	look := func() error {
		found = optionSearch{}
		return a.Tell(ctx, d, "findOption", &found, label)
	}
	if err := look(); err != nil || found.Option != 0 {
		return found, err
	}
	if box, before := d.Element(found.Search).Target("its search box"), found.SearchText; found.Search != 0 {
		if _, err := fill(ctx, a, FillArgs{Target: box, Text: Text{Value: label}}); err != nil {
			return found, err
		}
		defer func() {
			if err != nil { // Left there, the text might be taken for a choice.
				_, _ = fill(ctx, a.Within(0), FillArgs{Target: box, Text: Text{Value: before}})
			}
		}()
	}
	deadline := time.Now().Add(maxScrollSpans * a.Timeout())
	err = a.Retry(ctx, a.Timeout(), func() error {
		for more := true; more; more = more && time.Now().Before(deadline) {
			if err := look(); err != nil || found.Option != 0 {
				return err
			}
			if err := a.Tell(ctx, d, "scrollList", &more); err != nil {
				return err
			}
		}
		return fault.NotYet("its list has no option %q; it showed %s. Nothing was picked, and the list may still be open",
			label, cmp.Or(found.Seen, "none. If it takes free text, type into it as into a textbox"))
	})
	return found, err
}
