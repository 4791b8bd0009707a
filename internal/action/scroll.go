package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// Scrolled says what a scroll moved, and how far it could go.
type Scrolled struct {
	Area   string       `json:"area"`
	Before engine.Point `json:"before"`
	After  engine.Point `json:"after"`
	Limit  engine.Point `json:"limit"`
}

// Scroll scrolls the page, or the area in it that a wheel would. It sends no input, so it suits Read only.
var Scroll = reading(Spec{Name: "scroll", Changes: true}, scroll).
	shownAs(func(by engine.Point, _ Scrolled) []locator.Call { return on("mouse", "wheel", by.X, by.Y) })

func scroll(ctx context.Context, r *engine.Reader, by engine.Point) (scrolled Scrolled, err error) {
	err = r.Retry(ctx, r.Timeout(), func() error {
		d, err := r.Top(ctx)
		if err != nil {
			return err
		}
		return r.Settling(ctx, d, func() error { return engine.BeforeInput(d.Read(ctx, "scrollPage", &scrolled, by)) })
	})
	return scrolled, err
}

// ScrollTo brings an element into view.
var ScrollTo = reading(Spec{Name: "scroll to", Changes: true}, done(func(ctx context.Context, r *engine.Reader, t *locator.Target) error {
	return r.WithElement(ctx, "scroll to", t, func(e engine.Element) error { return e.Read(ctx, "scrollTo", nil) })
})).shownAs(func(t *locator.Target, _ None) []locator.Call { return t.Call("scrollIntoViewIfNeeded") })
