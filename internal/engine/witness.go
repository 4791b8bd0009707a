package engine

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/locator"
)

// Subject is what a step is done to.
type Subject struct {
	Summary string          // its role and name
	Target  *locator.Target // that named it, if one did
	Element *Element        // if it is known
	Point   *Point          // in the tab's viewport, for a step that names a point
}

// Witness is a Gate that wants to know what each step is done to. It is told before any input is sent, and again on each retry.
type Witness interface {
	Found(ctx context.Context, subject Subject)
}

func (r *Reader) tellWitness(ctx context.Context, subject Subject) {
	if witness, is := r.gate.(Witness); is {
		witness.Found(ctx, subject)
	}
}
