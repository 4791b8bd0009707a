package engine

// This file has what only scripts need: frames and documents by name, and calls that may take long.

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// FrameState is a frame as events have told of it. The main frame's ID is empty.
type FrameState struct {
	ID, Parent              tabstate.FrameID
	Name, URL               string
	Documents, Moves        int // that it has had
	Pending, Parsed, Loaded bool
}

// FrameStates returns the frames that may be seen, oldest first. A main frame that may not has only its site for a URL.
func (r *Reader) FrameStates(ctx context.Context) (states []FrameState) {
	p := r.page
	if p.Attach(ctx) == nil && !r.Fetching() && r.shows(p.Site()) {
		p.poll(ctx)
		_, _ = r.withheldFrames(ctx) // It lists the frames of a page that Back restored.
	}
	children := slices.DeleteFunc(p.childFrames(), func(f *tabstate.Frame) bool { return !r.showsFrame(f) || locked(p, f.InViewer) })
	slices.SortFunc(children, func(a, b *tabstate.Frame) int { return cmp.Compare(a.Serial, b.Serial) })
	for _, f := range append([]*tabstate.Frame{p.mainFrame()}, children...) {
		now := locked(p, func() tabstate.Frame { return *f })
		n := now.Navigation
		state := FrameState{r.FrameName(now.ID), "", now.Name, now.URL, now.Generation, n.Moves, n.Pending(), n.Parsed(), n.Loaded()}
		if now.Parent != nil {
			state.Parent = r.FrameName(now.Parent.ID)
		}
		if !r.shows(now.Site) {
			state.Name, state.URL = "", now.Site.String()
		} else if state.URL == "" && now.Parent == nil && r.Answers() { // The driver did not say.
			about, _ := r.Within(0).About(ctx)
			state.URL = about.URL
		}
		states = append(states, state)
	}
	return states
}

// FrameName returns a frame's ID as in FrameState.
func (r *Reader) FrameName(id tabstate.FrameID) tabstate.FrameID {
	if id == r.page.mainFrame().ID {
		return ""
	}
	return id
}

// Fetching reports whether the tab is waiting for its next page. The browser holds back commands meanwhile.
func (r *Reader) Fetching() bool {
	return locked(r.page, func() bool { return r.page.navigation().Fetching() })
}

// Answers reports whether the page can be expected to answer at once.
func (r *Reader) Answers() bool { return !r.Fetching() && locked(r.page, r.page.blocked) == nil }

// Downloads returns the tab's latest downloads from sites that may be seen.
func (r *Reader) Downloads() []tabstate.Download {
	return slices.DeleteFunc(r.page.Downloads(), func(d tabstate.Download) bool { return !r.shows(d.Site) })
}

func (r *Reader) frameNamed(id tabstate.FrameID) (*tabstate.Frame, error) {
	if id == "" {
		return r.page.mainFrame(), nil
	}
	f := locked(r.page, func() *tabstate.Frame { return r.page.state.Frames.Get(id) })
	if f == nil || !r.showsFrame(f) {
		return nil, &fault.Obstacle{Reason: "the frame was detached, or has gone to a site that is not approved", Kind: fault.ErrGone}
	}
	return f, nil
}

// DocumentIn returns the present document of a frame.
func (r *Reader) DocumentIn(ctx context.Context, id tabstate.FrameID) (*Document, error) {
	f, err := r.frameNamed(id)
	if err != nil {
		return nil, err
	}
	return r.requireDocument(ctx, f)
}

// DocumentNumbered returns the document that a Place names.
func (r *Reader) DocumentNumbered(ctx context.Context, number int) (*Document, error) {
	return r.documentNamed(ctx, strconv.Itoa(number))
}

// OwnerOf returns the element that holds a child frame.
func (r *Reader) OwnerOf(ctx context.Context, id tabstate.FrameID) (Element, error) {
	f, err := r.frameNamed(id)
	if err != nil {
		return Element{}, err
	}
	if r.page.parentOf(f) == nil {
		return Element{}, fault.Refuse("the main frame is in no element")
	}
	return r.owner(ctx, f)
}

// Place is a document and some of its elements, as data by which a later step finds them again.
type Place struct {
	Frame    tabstate.FrameID `json:"frame"`
	Document int              `json:"document"`
	Elements []int            `json:"elements"`
}

// PlaceOf names a document and elements of it.
func (r *Reader) PlaceOf(d *Document, elements ...Element) Place {
	place := Place{r.FrameName(d.frame.ID), d.id, []int{}}
	for _, e := range elements {
		place.Elements = append(place.Elements, e.handle)
	}
	return place
}

// Document returns the document in which the locator ended.
func (m Matches) Document() *Document { return m.in }

// EvaluateIn calls a function among the page's own scripts, with the elements behind some handles as its arguments.
// With gesture it is input: the page takes it for the user's doing, and what it sets off is waited for.
func (a *Actor) EvaluateIn(
	ctx context.Context, d *Document, source string, handles []int, gesture bool,
) (result json.RawMessage, err error) {
	if err := a.require(ctx, d.site); err != nil {
		return nil, err
	}
	var failure error
	run := func(Input) error {
		if activator, able := d.realm.(driver.Activator); able && gesture {
			activator.Activate()
		}
		result, failure = d.evaluate(ctx, Script{Source: source}, handles)
		return failure
	}
	if gesture {
		err = a.Act(ctx, d, run)
	} else {
		err = run(Input{a})
	}
	if errors.Is(failure, fault.ErrNavigated) { // It may have run, so it must not be tried again.
		return nil, errors.Join(fault.ErrNoResult, fault.Sealed(failure))
	}
	return result, cmp.Or(err, failure)
}

// Preload runs a script at the start of each new document of the tab, on whichever site, until stop is called.
func (a *Actor) Preload(source string) (stop func(), err error) {
	preloader, err := driver.As[driver.Preloader](a.page.tab, "run a script before a page's own")
	if err != nil {
		return nil, err
	}
	return preloader.Preload(source), nil
}

// Tap touches a point that the gate has been asked about.
func (in Input) Tap(ctx context.Context, at Point, clicks Clicks) error {
	p := in.actor.page
	toucher, err := driver.As[driver.Toucher](p.tab, "tap")
	if err != nil {
		return err
	}
	s := in.begin()
	s.pending = append(s.pending, toucher.Tap(at, clicks.Modifiers.On(p.system())|p.HeldKeys()))
	return s.wait(ctx)
}

// WhileOpen returns a context that ends when the tab closes or is given back.
func (p *Page) WhileOpen(ctx context.Context) (_ context.Context, stop func()) {
	return p.watch(ctx, func() error {
		if p.closed {
			return fault.ErrClosed
		}
		return nil
	})
}
