package engine

import (
	"context"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/engine/scripts"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// What this file has touches none of the page's documents, so it may be used while a call has the tab.

// Seat is one document of a frame.
type Seat struct {
	Site       site.Site
	Main       bool
	frame      *tabstate.Frame
	generation int
}

// Seats returns the documents that a Recorder may go into: those that may be acted on, as may all around them.
func (a *Actor) Seats() (seats []Seat) {
	p := a.page
	for _, f := range p.frames() {
		var sites []site.Site
		var seat Seat
		p.update(func() {
			if p.lost() == nil && !f.InViewer() && !f.PDF {
				sites, seat = f.Sites(), Seat{f.Site, f == p.state.Frames.Main, f, f.Generation}
			}
		})
		// A blank page may have been written by any site.
		if len(sites) > 0 && !slices.ContainsFunc(sites, func(s site.Site) bool { return s == site.Blank || !a.MayAct(s) }) {
			seats = append(seats, seat)
		}
	}
	return seats
}

// CanRecord fails for a browser that does one thing at a time.
func (a *Actor) CanRecord() error {
	if _, polled := a.page.tab.(driver.Poller); polled {
		return fault.Refuse("this browser cannot record the user's steps; use Chromium")
	}
	return nil
}

// Busy reports whether an action is under way in the tab.
func (a *Actor) Busy() bool { return locked(a.page, a.page.state.Acting) }

// UsersAnswer returns how the user last answered a dialog, if its site may be acted on.
func (a *Actor) UsersAnswer() tabstate.Answer {
	if answer := locked(a.page, func() tabstate.Answer { return a.page.state.Modals.UsersAnswer }); a.MayAct(answer.Site) {
		return answer
	}
	return tabstate.Answer{}
}

// Recorder is scripts/recorder in one document. It is for one goroutine.
type Recorder struct {
	Frames string // the locator of its frame, with a dot after it; empty for the main frame
	realm  driver.Realm
	testID string
}

// Awaited decodes the answer to a call. It may be tried again after its context has ended.
type Awaited func(ctx context.Context, result any) error

// Recorder starts one.
func (a *Actor) Recorder(ctx context.Context, seat Seat) (*Recorder, error) {
	p := a.page
	source, name := scripts.Recorder()
	enter := func(f *tabstate.Frame) (driver.Realm, error) {
		frame := locked(p, func() driver.Frame { return driver.Frame{ID: f.ID, Process: f.Process} })
		return p.tab.Realm(ctx, frame, driver.Helper{Source: source, Name: name})
	}
	r := &Recorder{testID: p.options.TestIDAttribute}
	for f := seat.frame; p.parentOf(f) != nil; f = p.parentOf(f) {
		outer, err := enter(p.parentOf(f))
		if err == nil {
			err = r.passOwner(ctx, outer, f.ID)
		}
		if err != nil {
			return nil, err
		}
	}
	var err error
	if r.realm, err = enter(seat.frame); err == nil && locked(p, func() bool { return seat.frame.Generation != seat.generation }) {
		return nil, fault.ErrNavigated // It may have started in the next document.
	}
	return r, err
}

func (r *Recorder) passOwner(ctx context.Context, outer driver.Realm, child tabstate.FrameID) error {
	defer outer.Release()
	owner, err := outer.OwnerOf(ctx, child)
	if err != nil {
		return err
	}
	answer, err := outer.CallWithNode(ctx, owner, "locatorFor", r.testID)
	var code string
	if err == nil {
		err = awaited(answer)(ctx, &code)
	}
	r.Frames = code + ".contentFrame()." + r.Frames
	return err
}

// Call starts a method of recorder.js.
func (r *Recorder) Call(method string) Awaited { return awaited(r.realm.Call(method, r.testID)) }

// Release lets go of the document.
func (r *Recorder) Release() { r.realm.Release() }

func awaited(sent driver.Answer) Awaited {
	return func(ctx context.Context, result any) error {
		answer, err := sent(ctx)
		if err != nil {
			return err
		}
		return unpack(answer, result)
	}
}
