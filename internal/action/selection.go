package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// Words names some text of a page, and what to do with it.
type Words struct {
	Within *locator.Target `json:"-"` // by default the field that has the focus, or else the page
	Words  string          `json:"words"`
	Nth    int             `json:"nth"`   // from 1, where they are there more than once
	Caret  string          `json:"caret"` // before or after; empty to select them
}

// SelectWords selects text by its words, or puts the caret beside them.
var SelectWords = acting(Spec{Name: "select words", Changes: true}, done(selectWords))

func selectWords(ctx context.Context, a *engine.Actor, args Words) error {
	var drawn struct { // by an editor that follows only the pointer
		Box    int            `json:"box"`
		Points []engine.Point `json:"points"`
	}
	var in *engine.Document
	var err error
	if args.Within != nil {
		err = a.WithElement(ctx, "select words in", args.Within, func(e engine.Element) error {
			in = e.Document()
			return a.Act(ctx, in, func(engine.Input) error { return a.Tell(ctx, e, "selectWords", &drawn, args) })
		})
	} else {
		err = a.ActOnFocus(ctx, func(_ engine.Input, focus engine.Focused) error {
			in = focus.Document()
			return a.Tell(ctx, in, "selectWords", &drawn, 0, args)
		})
	}
	for i := 0; i < len(drawn.Points) && err == nil; i++ {
		options := ClickOptions{Position: &drawn.Points[i], Modifiers: []string{"Shift"}[:i]}
		err = click(ctx, a, Pointing{in.Element(drawn.Box).Target("the editor"), options})
	}
	return err
}
