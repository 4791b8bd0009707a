package action

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

func expect(on, matcher string, args ...any) []locator.Call {
	return []locator.Call{{On: on, Method: matcher, Args: args, Expect: true}}
}

// Named is a role and an accessible name.
type Named struct{ Role, Name string }

// VerifyElement fails unless an element with a role and a name is visible. It gives the locator, frames included.
var VerifyElement = acting(Spec{Name: "verify element"}, func(ctx context.Context, a *engine.Actor, want Named) (string, error) {
	code, err := whereSeen(ctx, &a.Reader, "getByRole("+locator.Literal(want.Role)+", { name: "+locator.Literal(want.Name)+" })",
		hasElement(ctx, []locator.Step{{Kind: "role", Value: want.Role, Match: &locator.Match{Text: want.Name}}}))
	if err == nil && code == "" {
		err = fmt.Errorf("no visible element has the role %q and the name %q", want.Role, want.Name)
	}
	return code, err
}).shownAs(func(_ Named, code string) []locator.Call { return expect(code, "toBeVisible") })

// VerifyText fails unless text is visible, and gives its locator likewise.
var VerifyText = acting(Spec{Name: "verify text"}, func(ctx context.Context, a *engine.Actor, text string) (string, error) {
	code, err := whereSeen(ctx, &a.Reader, textCode(text), hasText(ctx, text))
	if err == nil && (code == "" || text == "") {
		err = fmt.Errorf("the text %q is not visible", text)
	}
	return code, err
}).shownAs(func(_, code string) []locator.Call { return expect(code, "toBeVisible") })

// ListItems is a list, and texts that it should show.
type ListItems struct {
	List  *locator.Target
	Items []string
}

// VerifyList fails unless a list shows every item.
var VerifyList = acting(Spec{Name: "verify list"}, done(verifyList)).shownAs(func(want ListItems, _ None) (calls []locator.Call) {
	for _, item := range want.Items {
		calls = append(calls, expect(want.List.Code, "toContainText", item)...)
	}
	return calls
})

func verifyList(ctx context.Context, a *engine.Actor, want ListItems) error {
	if _, err := inspect(ctx, &a.Reader, want.List); err != nil {
		return err
	}
	for _, item := range want.Items {
		steps := append(slices.Clone(want.List.Steps), locator.Step{Kind: "text", Match: &locator.Match{Text: item}})
		if found, err := count(ctx, &a.Reader, &locator.Target{Steps: steps}); err != nil {
			return err
		} else if !found.Visible {
			return fmt.Errorf("the list does not show the item %q", item)
		}
	}
	return nil
}

// FieldValue is a field, and what it should hold.
type FieldValue struct {
	Target *locator.Target
	Text
}

// VerifyChecked fails unless a checkbox or radio button is as the value says: true or false.
var VerifyChecked = acting(Spec{Name: "verify checked"}, func(ctx context.Context, a *engine.Actor, want FieldValue) (bool, error) {
	checked, err := isChecked(ctx, &a.Reader, want.Target)
	if err == nil && strconv.FormatBool(checked) != want.Value {
		err = fmt.Errorf("the value is %t, not %s", checked, want.Value)
	}
	return checked, err
}).shownAs(func(want FieldValue, checked bool) []locator.Call {
	if checked {
		return expect(want.Target.Code, "toBeChecked")
	}
	return expect(want.Target.Code, "toBeChecked", locator.Options{"checked", false})
})

// VerifyValue fails unless a field holds a value, or shows it as its selected option. It gives the value if that may be shown.
var VerifyValue = acting(Spec{Name: "verify value"}, verifyValue).
	shownAs(func(want FieldValue, value string) []locator.Call {
		return expect(want.Target.Code, "toHaveValue", value)
	})

func verifyValue(ctx context.Context, a *engine.Actor, want FieldValue) (string, error) {
	state, err := inspect(ctx, &a.Reader, want.Target)
	if err != nil {
		return "", err
	}
	value, err := valueOf(ctx, &a.Reader, want.Target)
	matches := value == want.Value || !state.Editable && strings.TrimSpace(value) == want.Value || slices.Contains(state.Labels, want.Value)
	wanted := cmp.Or(want.Secret, want.Value)
	if state.Secret {
		value, wanted = "(hidden)", "(hidden)"
	}
	if err == nil && !matches {
		err = fmt.Errorf("the value is %.200q, not %q", value, wanted)
	}
	return value, err
}

// WaitForValue waits until VerifyValue would pass.
var WaitForValue = acting(Spec{Name: "wait for value", Changes: true},
	done(func(ctx context.Context, a *engine.Actor, want FieldValue) error {
		return a.WaitFor(ctx, fmt.Sprintf("the value %q", cmp.Or(want.Secret, want.Value)), func() (bool, error) {
			_, err := verifyValue(ctx, a, want)
			return err == nil, nil
		})
	}))
