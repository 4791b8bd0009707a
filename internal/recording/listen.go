package recording

import (
	"context"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
)

const (
	// callsAhead is how many calls wait in a document. One press of a key can make a few steps and leave the page.
	callsAhead = 6
	// patience is how long a document gets to start, and to hand over its last steps.
	patience = 3 * time.Second
)

// news is what a document has to tell: first how it was reached, and then steps.
type news struct {
	tab     *followed
	seat    engine.Seat
	frames  string
	arrival *arrival
	steps   []step
	agents  bool // an action of the agent's was under way, which the journal has already
}

type arrival struct {
	URL    string `json:"url"`
	ByUser bool   `json:"byUser"` // nothing in it shows that a page led there
}

// listen passes on a document's steps until the document or the context ends.
func listen(ctx context.Context, tab *followed, seat engine.Seat, to chan<- news) {
	tell := func(n news) {
		n.tab, n.seat, n.agents = tab, seat, tab.Actor.Busy()
		to <- n
	}
	var reached arrival
	recorder, err := tab.Actor.Recorder(ctx, seat)
	if err != nil {
		tell(news{})
		return
	}
	defer recorder.Release()
	begun := recorder.Call("begin")
	var waiting []engine.Awaited
	for range callsAhead {
		waiting = append(waiting, recorder.Call("next"))
	}
	if err = begun(ctx, &reached); err != nil {
		tell(news{})
	} else {
		tell(news{arrival: &reached})
	}
	pass := func(ctx context.Context) error {
		var steps []step
		err := waiting[0](ctx, &steps)
		if err == nil {
			waiting = waiting[1:]
			tell(news{frames: recorder.Frames, steps: steps})
		}
		return err
	}
	for err == nil {
		if err = pass(ctx); err == nil {
			waiting = append(waiting, recorder.Call("next"))
		}
	}
	last, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
	defer cancel()
	for waiting, err = append(waiting, recorder.Call("stop")), nil; err == nil && len(waiting) > 0; {
		err = pass(last)
	}
}
