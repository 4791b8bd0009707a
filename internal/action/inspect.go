package action

import (
	"context"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// Inspect waits for a target's element and gives its state.
var Inspect = reading(Spec{Name: "inspect"}, inspect)

func inspect(ctx context.Context, r *engine.Reader, target *locator.Target) (state engine.State, err error) {
	err = r.WithElement(ctx, "find", target, func(e engine.Element) (err error) {
		state, err = r.StateOf(ctx, e)
		return err
	})
	return state, err
}

// Value gives what a field holds. That may be a password, so Read only does not cover it.
var Value = acting(Spec{Name: "read value"}, func(ctx context.Context, a *engine.Actor, target *locator.Target) (string, error) {
	return valueOf(ctx, &a.Reader, target)
})

func valueOf(ctx context.Context, r *engine.Reader, target *locator.Target) (value string, err error) {
	err = r.WithElement(ctx, "read", target, func(e engine.Element) error { return e.Read(ctx, "valueIn", &value) })
	return value, err
}

// IsChecked says whether a checkbox, radio button or switch is on.
var IsChecked = reading(Spec{Name: "read checked"}, isChecked)

func isChecked(ctx context.Context, r *engine.Reader, target *locator.Target) (checked bool, err error) {
	err = r.WithElement(ctx, "read", target, func(e engine.Element) error { return e.Read(ctx, "isChecked", &checked) })
	return checked, err
}

// Counted is how many elements a target matches, and whether any of the first few is visible.
type Counted struct {
	Count   int  `json:"count"`
	Visible bool `json:"visible"`
}

// Count looks at a target's matches as they are now.
var Count = reading(Spec{Name: "count"}, count)

func count(ctx context.Context, r *engine.Reader, target *locator.Target) (counted Counted, err error) {
	const inspected = 20
	err = r.Retry(ctx, max(r.Timeout(), time.Second), func() error {
		found, err := r.Locate(ctx, target.Steps, engine.Wanted{Handles: inspected})
		counted = Counted{Count: found.Count}
		for _, e := range found.Elements() {
			var state engine.State
			if err = e.Read(ctx, "inspect", &state); err != nil || state.Visible {
				counted.Visible = state.Visible
				break
			}
		}
		return err
	})
	return counted, err
}

// WriteLocator gives the most readable Playwright locator for a target's element.
var WriteLocator = acting(Spec{Name: "write locator"},
	func(ctx context.Context, a *engine.Actor, t *locator.Target) (code string, err error) {
		err = a.WithElement(ctx, "find", t, func(e engine.Element) (err error) {
			code, err = a.CodeFor(ctx, e)
			return err
		})
		return code, err
	})

// ShowsText says whether text is on show in any frame that may be seen.
var ShowsText = reading(Spec{Name: "look for text"}, showsText)

func showsText(ctx context.Context, r *engine.Reader, text string) (bool, error) {
	return r.InFrames(ctx, hasText(ctx, text))
}

// sight is a test of one document.
type sight = func(*engine.Document) (bool, error)

func hasText(ctx context.Context, text string) sight {
	return func(d *engine.Document) (shown bool, err error) {
		err = d.Read(ctx, "showsText", &shown, text)
		return shown, err
	}
}

// whereSeen returns a locator as it must be written for the first document that passes a test, or nothing if none does.
func whereSeen(ctx context.Context, r *engine.Reader, code string, test sight) (fromPage string, err error) {
	var last *engine.Document
	seen, err := r.InFrames(ctx, func(d *engine.Document) (bool, error) {
		last = d
		return test(d)
	})
	if err != nil || !seen {
		return "", err
	}
	return r.CodeIn(ctx, last, code)
}

func textCode(text string) string { return "getByText(" + locator.Literal(text) + ").first()" }

// ShowsElement says whether a locator matches a visible element in any frame that may be seen.
var ShowsElement = reading(Spec{Name: "look for element"}, showsElement)

func showsElement(ctx context.Context, r *engine.Reader, steps []locator.Step) (bool, error) {
	return r.InFrames(ctx, hasElement(ctx, steps))
}

func hasElement(ctx context.Context, steps []locator.Step) sight {
	return func(d *engine.Document) (bool, error) {
		found, err := d.Locate(ctx, append(slices.Clone(steps), locator.Step{Kind: "visible"}), engine.Wanted{})
		return found.Count > 0, err
	}
}
