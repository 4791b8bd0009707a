package bidi

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

// gatherFor is how long events wait for more, if nobody waits for them.
const gatherFor = 20 * time.Millisecond

// inputQueue gathers events into runs, and performs one run at a time. Firefox keeps no order between two commands,
// and counts clicks as a double click only within one.
type inputQueue struct {
	mu        sync.Mutex // guards the two below
	gathering *run
	last      <-chan struct{} // closed when the latest run is over

	devices devices // only the run whose turn it is uses them
}

type run struct {
	events []driver.Input
	start  func()
	done   chan struct{}
	err    error
}

// Input implements driver.Tab.
func (t *Tab) Input(event driver.Input) driver.Pending {
	q := &t.input
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.gathering == nil {
		r, before := &run{done: make(chan struct{})}, q.last
		r.start = sync.OnceFunc(func() { go t.perform(r, before) })
		q.gathering, q.last = r, r.done
		time.AfterFunc(gatherFor, r.start)
	}
	r := q.gathering
	r.events = append(r.events, event)
	return func(ctx context.Context) error {
		r.start()
		select {
		case <-r.done:
			return r.err
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
}

// perform has no deadline: a dialog may hold a key down for as long as it is open, and the key must still come up.
// Every command ends with its document or its socket.
func (t *Tab) perform(r *run, before <-chan struct{}) {
	defer close(r.done)
	t.input.mu.Lock()
	t.input.gathering = nil
	t.input.mu.Unlock()
	if before != nil {
		<-before
	}
	var showing driver.Pending
	if t.locked(func() { showing, t.showing = t.showing, nil }); showing != nil {
		ctx, cancel := t.patient()
		_ = showing(ctx) // Input reaches a hidden tab too.
		cancel()
	}
	r.err = safely.Call(func() error { return t.input.devices.perform(context.Background(), t, r.events) })
	if errors.Is(r.err, outOfBounds) {
		r.err = errors.New("the pointer cannot leave the viewport in Firefox; scroll first")
	}
}

// place is a point in a frame's own viewport.
type place struct {
	frame tabstate.FrameID
	at    driver.Point
}

// descend follows a method of the adapter down through frames. Firefox gives input only to the frame that is named.
func (t *Tab) descend(ctx context.Context, method string, at driver.Point) (place, error) {
	for p := (place{t.top, at}); ; {
		var r *realm
		t.locked(func() {
			for _, child := range t.frames {
				if parent := t.frames[p.frame]; child.parent == p.frame && parent != nil {
					r = parent.realm
				}
			}
		})
		if r == nil { // It has no frames, or the engine has not been in it and so sends nothing further in.
			return p, nil
		}
		found, err := r.invoke(method, []any{p.at})(ctx)
		inner := found.items()
		if len(inner) < 2 || frameOf(inner[0]) == "" {
			return p, err
		}
		p.frame = frameOf(inner[0])
		if err := wire.Decode(wire.Encode(inner[1].plain()), &p.at); err != nil {
			return p, err
		}
	}
}

// inFrame calls a method of the adapter in a frame's present document.
func (t *Tab) inFrame(ctx context.Context, id tabstate.FrameID, method string, result any, args ...any) error {
	var r *realm
	if t.withFrame(id, func(f *frame) { r = f.realm }); r == nil {
		return driver.ErrGone
	}
	return r.invoke(method, args).into(ctx, result)
}
