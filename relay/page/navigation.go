package page

import (
	"time"

	"github.com/chromedp/cdproto/cdp"
)

// navigation is a frame's way from one document to the next. It is driven by events alone.
type navigation struct {
	pending pending
	loading loading
	loader  cdp.LoaderID // of the pending navigation
	since   time.Time    // when the latest one was asked for
	moves   int          // counts commits and moves within a document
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

type navigationEvent struct {
	FrameID     cdp.FrameID  `json:"frameId"`
	LoaderID    cdp.LoaderID `json:"loaderId"`
	Disposition string       `json:"disposition"`
	Type        string       `json:"navigationType"`
}

func (n *navigation) request(e navigationEvent) {
	if e.Disposition == "currentTab" && n.pending != started {
		n.pending, n.loader, n.since = requested, "", time.Now()
	}
}

func (n *navigation) start(e navigationEvent) {
	n.pending, n.loader, n.since = started, e.LoaderID, time.Now()
	if e.Type == "sameDocument" || e.Type == "historySameDocument" {
		n.pending = requested
	}
}

func (n *navigation) withdraw(navigationEvent) {
	if n.pending == requested {
		n.pending = none
	}
}

func (n *navigation) moveWithinDocument(e navigationEvent) {
	n.withdraw(e)
	n.moves++
}

// commit takes a new document. One restored by Back is whole already, and fires no load events.
func (n *navigation) commit(restored bool) {
	n.pending, n.loading = none, committed
	if restored {
		n.loading = loaded
	}
	n.moves++
}

func (n *navigation) parse() {
	if n.loading == committed {
		n.loading = parsed
	}
}

// fail ends a navigation that brought no document: a 204, a download, or one that was cancelled.
func (n *navigation) fail(loader cdp.LoaderID) {
	if n.loader == loader {
		n.pending = none
	}
}

// stop does not end a navigation outright, because a page that Back restores commits after it.
func (n *navigation) stop(navigationEvent) {
	if n.loading = loaded; n.pending == started {
		n.pending = requested
	}
}

// readable reports whether there is a parsed document and no other on its way.
func (n *navigation) readable() bool { return n.pending == none && n.loading != committed }

func (n *navigation) idle() bool { return n.pending == none && n.loading == loaded }
