package action

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
)

// These are the looks by which front ends describe the page around a step.

// Enter only passes the gate, for a front end whose every step will need a grant to act.
var Enter = acting(Spec{Name: "enter", Aside: true}, done(func(context.Context, *engine.Actor, None) error { return nil }))

// About gives the outline of the main document. It fails with an fault.WithheldError if the site may not be seen.
var About = reading(Spec{Name: "about", Aside: true}, func(ctx context.Context, r *engine.Reader, _ None) (engine.About, error) {
	return r.About(ctx)
})

// Modals gives the open dialog and file chooser.
var Modals = reading(Spec{Name: "modals", Need: Glancing, Aside: true},
	func(_ context.Context, r *engine.Reader, _ None) (engine.Modals, error) {
		return r.Modals(), nil
	})

// FocusSummary describes the element that has the focus, or gives nothing if that cannot be told.
var FocusSummary = reading(Spec{Name: "find focus", Aside: true}, func(ctx context.Context, r *engine.Reader, _ None) (string, error) {
	focus, _ := r.Focused(ctx)
	return focus.Summary, nil
})

// Position is where a tab is, and a count for WaitForNavigation to start from.
type Position struct {
	URL   string
	Moves int
}

// Where gives the tab's position. The URL is empty if the page cannot tell it.
var Where = reading(Spec{Name: "where", Aside: true}, func(ctx context.Context, r *engine.Reader, _ None) (Position, error) {
	about, _ := whereabouts(ctx, r)
	return Position{about.URL, r.Moves()}, nil
})

// Moves gives the count of Position alone, which takes no answer from the page.
var Moves = reading(Spec{Name: "moves", Need: Glancing, Aside: true}, func(_ context.Context, r *engine.Reader, _ None) (int, error) {
	return r.Moves(), nil
})

// whereabouts is About, with only the site for a page that may not be seen.
func whereabouts(ctx context.Context, r *engine.Reader) (engine.About, error) {
	about, err := r.About(ctx)
	if withheld, is := errors.AsType[*fault.WithheldError](err); is {
		return engine.About{URL: withheld.Site}, nil
	}
	return about, err
}
