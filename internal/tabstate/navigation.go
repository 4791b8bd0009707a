package tabstate

import "time"

// Navigation is a frame's way from one document to the next.
type Navigation struct {
	Since time.Time // when the latest one was asked for
	Moves int       // counts commits and moves within a document

	pending pending
	loading loading
	loader  RequestID // of the pending navigation
}

// pending is the state of the document to come.
type pending int

const (
	none      pending = iota
	requested         // one may come, but the browser is not fetching it
	started           // the browser is fetching it
)

// loading is the state of the document that is there.
type loading int

const (
	loaded loading = iota
	committed
	parsed
)

// Stage is a step of a navigation other than its commit, which is FrameCommitted.
type Stage int

// The stages.
const (
	Requested     Stage = iota // the page has asked for one in this frame
	Withdrawn                  // and has thought better of it
	Started                    // the browser is fetching a document
	StartedWithin              // the browser is about to move within the document
	MovedWithin
	Parsed
	Stopped // the frame has stopped loading
)

// Navigated is a step of a frame's navigation.
type Navigated struct {
	Frame  FrameID // empty for the main frame
	Stage  Stage
	Loader RequestID // the request for the document
	URL    string    // after a move within it
}

func (e Navigated) apply(t *Tab, now time.Time) {
	f := t.Frames.Main
	if e.Frame != "" {
		f = t.Frames.Get(e.Frame)
	}
	if f != nil {
		if f.Navigation.reach(e.Stage, e.Loader, now); e.Stage == MovedWithin {
			f.URL = e.URL
		}
	}
}

func (n *Navigation) reach(stage Stage, loader RequestID, now time.Time) {
	switch stage {
	case Requested:
		if n.pending != started {
			n.pending, n.loader, n.Since = requested, "", now
		}
	case Withdrawn:
		n.Withdraw()
	case Started:
		n.pending, n.loader, n.Since = started, loader, now
	case StartedWithin:
		n.pending, n.loader, n.Since = requested, loader, now
	case MovedWithin:
		n.Withdraw()
		n.Moves++
	case Parsed:
		if n.loading == committed {
			n.loading = parsed
		}
	case Stopped: // It does not end a navigation outright, because a page that Back restores commits after it.
		if n.loading = loaded; n.pending == started {
			n.pending = requested
		}
	}
}

// commit takes a new document. One restored by Back is whole already, and fires no load events.
func (n *Navigation) commit(restored bool) {
	n.pending, n.loading = none, committed
	if restored {
		n.loading = loaded
	}
	n.Moves++
}

// fail ends a navigation that brought no document: a 204, a download, or one that was cancelled.
func (n *Navigation) fail(loader RequestID) {
	if n.loader == loader {
		n.Abandon()
	}
}

// Withdraw forgets a navigation that was asked for and never started.
func (n *Navigation) Withdraw() {
	if n.pending == requested {
		n.Abandon()
	}
}

// Abandon forgets the navigation that is on its way.
func (n *Navigation) Abandon() { n.pending = none }

// Pending reports whether another document may be on its way.
func (n *Navigation) Pending() bool { return n.pending != none }

// Requested reports whether one has been asked for that the browser is not fetching.
func (n *Navigation) Requested() bool { return n.pending == requested }

// Fetching reports whether the browser is fetching the next document. It holds commands back meanwhile.
func (n *Navigation) Fetching() bool { return n.pending == started }

// Readable reports whether there is a parsed document and no other on its way.
func (n *Navigation) Readable() bool { return n.pending == none && n.loading != committed }

// Parsed reports whether the present document has been parsed.
func (n *Navigation) Parsed() bool { return n.loading != committed }

// Loaded reports whether the present document has had its load event.
func (n *Navigation) Loaded() bool { return n.loading == loaded }

// Idle reports whether the document is loaded and no other is on its way.
func (n *Navigation) Idle() bool { return !n.Pending() && n.Loaded() }
