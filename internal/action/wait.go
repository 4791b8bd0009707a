package action

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// waiting defines an action that only waits. Its limit is the action timeout, or what Within gives it.
func waiting[A any](name string, wait func(context.Context, *engine.Reader, A) error) *Action[A, None] {
	return reading(Spec{Name: name, Changes: true}, done(wait))
}

// Pause waits for a time.
var Pause = waiting("pause", func(ctx context.Context, _ *engine.Reader, d time.Duration) error { return engine.Sleep(ctx, d) }).
	shownAs(func(d time.Duration, _ None) []locator.Call { return onPage("waitForTimeout", d.Milliseconds()) })

// TextState is a text, and whether it is to be on show.
type TextState struct {
	Text  string
	Shown bool
}

// State is Playwright's word for it.
func (t TextState) State() string { return map[bool]string{true: "visible", false: "hidden"}[t.Shown] }

// WaitForText waits for text to appear or to go. It gives the locator of text that appeared, frames included.
var WaitForText = reading(Spec{Name: "wait for text", Changes: true}, waitForText).
	shownAs(func(want TextState, code string) []locator.Call {
		return on(cmp.Or(code, textCode(want.Text)), "waitFor", locator.Options{"state", want.State()})
	})

func waitForText(ctx context.Context, r *engine.Reader, want TextState) (code string, err error) {
	what := fmt.Sprintf("the text %q to be %s; take a snapshot to see what is there", want.Text, want.State())
	err = r.WaitFor(ctx, what, func() (_ bool, err error) {
		code, err = whereSeen(ctx, r, textCode(want.Text), hasText(ctx, want.Text))
		return (code != "") == want.Shown, err
	})
	return code, err
}

// WaitForElement waits for a target to match something visible.
var WaitForElement = waiting("wait for element", func(ctx context.Context, r *engine.Reader, target *locator.Target) error {
	return r.WaitFor(ctx, fmt.Sprintf("the selector %q", target.Text), func() (bool, error) { return showsElement(ctx, r, target.Steps) })
})

// URLPart is a part of a URL to wait for.
type URLPart struct {
	Part string
	// Redact hides secrets in the URL first, or waiting would reveal one letter by letter.
	Redact func(string) string
}

// WaitForURL waits for the page's URL to hold a part.
var WaitForURL = waiting("wait for URL", func(ctx context.Context, r *engine.Reader, want URLPart) error {
	return r.WaitFor(ctx, fmt.Sprintf("the url %q", want.Part), func() (bool, error) {
		about, err := whereabouts(ctx, r) // A login flow may pass through a site that has no grant.
		return strings.Contains(want.Redact(about.URL), want.Part), err
	})
})

// WaitForNetworkIdle waits until no request has been under way for half a second.
var WaitForNetworkIdle = waiting("wait for network", func(ctx context.Context, r *engine.Reader, _ None) error {
	return r.WaitFor(ctx, "the network to be idle", func() (bool, error) { return r.NetworkIdle(), nil })
})

// WaitForLoad waits for the load event of the present document.
var WaitForLoad = waiting("wait for load", func(ctx context.Context, r *engine.Reader, _ None) error {
	return r.WaitFor(ctx, "the page to load", func() (bool, error) { return r.Loaded(), nil })
})

// WaitForNavigation waits until the main frame has moved on from a count of moves and can be read.
var WaitForNavigation = waiting("wait for navigation", func(ctx context.Context, r *engine.Reader, since int) error {
	return r.WaitForNavigation(ctx, since)
})
