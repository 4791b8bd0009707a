package action

import (
	"context"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// Observation is all that a script's events are made from.
type Observation struct {
	Frames    []engine.FrameState
	Modals    engine.Modals
	Requests  []tabstate.Request
	Console   []tabstate.Message
	Downloads []tabstate.Download
	Answers   bool // the page can be asked for more
}

// Observe shows only what may be seen, and headers only of sites that may be acted on. With true it has the console too.
var Observe = reading(Spec{Name: "observe", Need: Glancing, Aside: true}, observe)

func observe(ctx context.Context, r *engine.Reader, console bool) (Observation, error) {
	seen := Observation{Frames: r.FrameStates(ctx), Answers: r.Answers(), Downloads: r.Downloads()}
	if console && !r.Fetching() {
		seen.Console, _ = r.Console(ctx, true)
	}
	seen.Requests, _ = r.Requests(true)
	for i, request := range slices.All(seen.Requests) {
		if seen.Requests[i].Frame = r.FrameName(request.Frame); !r.MayAct(request.Site) {
			seen.Requests[i].RequestHeaders, seen.Requests[i].ResponseHeaders = nil, nil
		}
	}
	seen.Modals = r.Modals()
	return seen, nil
}
