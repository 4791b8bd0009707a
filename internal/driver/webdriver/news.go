package webdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const (
	// pollLimit bounds the wait for a poll. What it finds later is reported all the same.
	pollLimit = 2 * time.Second
	// framesPerPoll bounds the child frames that one poll enters.
	framesPerPoll = 8
	// maxFrames bounds the children of one document that are followed.
	maxFrames = 200
	// popupLimit is how long a window that a link asked for may take to open.
	popupLimit = 700 * time.Millisecond
	pause      = 20 * time.Millisecond
)

// news is a document's present state, and what has happened in it since it was last asked.
type news struct {
	Token         string `json:"token"`
	URL           string `json:"url"`
	Title         string `json:"title"`
	State         string `json:"state"`
	HistoryLength int    `json:"historyLength"`
	Frames        []struct {
		Number int    `json:"number"`
		Name   string `json:"name"`
		Loads  int    `json:"loads"`
	} `json:"frames"`
	Requests []struct {
		ID     int    `json:"id"`
		Method string `json:"method"`
		URL    string `json:"url"`
		Ended  bool   `json:"ended"`
	} `json:"requests"`
	Chooser   tabstate.Node `json:"chooser"`
	Heading   string        `json:"heading"`   // where a link or a form that is about to be followed leads
	Unloading bool          `json:"unloading"` // the browser has begun to
	Traversed bool          `json:"traversed"`
	Popup     bool          `json:"popup"`
	Dragged   bool          `json:"dragged"`
}

type frame struct {
	id       tabstate.FrameID
	parent   *frame
	number   int // as its parent's watcher knows it
	name     string
	loads    int
	document *document // nil until the frame has been entered
	stale    bool      // it may hold another document by now
}

type document struct {
	token    string
	url      string
	state    string
	gone     bool
	calls    int
	children map[int]*frame
	requests map[tabstate.RequestID]bool // under way
}

func (f *frame) info() tabstate.FrameInfo {
	info := tabstate.FrameInfo{ID: f.id, Name: f.name}
	if f.parent != nil {
		info.Parent = f.parent.id
	}
	if f.document != nil {
		info.URL = f.document.url
	}
	return info
}

// tree returns the frame and all inside it, parents first.
func (f *frame) tree() []*frame {
	frames := []*frame{f}
	if d := f.document; d != nil {
		for _, number := range slices.Sorted(maps.Keys(d.children)) {
			frames = append(frames, d.children[number].tree()...)
		}
	}
	return frames
}

func (t *Tab) frameNamed(id tabstate.FrameID) (*frame, error) {
	for _, f := range t.main.tree() {
		if f.id == id {
			return f, nil
		}
	}
	return nil, driver.ErrGone
}

// drop ends a frame's document, and those inside it.
func (t *Tab) drop(f *frame) {
	for _, inner := range f.tree() {
		if d := inner.document; d != nil {
			d.gone = true
			for id := range d.requests {
				t.report(tabstate.RequestEnded{ID: id})
			}
		}
	}
}

// absorb reports how a frame differs from what was known of it.
func (t *Tab) absorb(f *frame, n news) {
	d := f.document
	replaced := d == nil || d.token != n.Token
	moved := !replaced && d.url != n.URL
	if f == t.main {
		t.locked(func() {
			if t.title = n.Title; replaced || moved {
				t.history.arrive(n.URL, n.HistoryLength, n.Traversed)
			}
		})
	}
	switch {
	case replaced:
		t.commit(f, n)
	case moved:
		if d.url = n.URL; f == t.main && t.departure.fetching && !n.Unloading { // This is where the order led.
			t.report(tabstate.Navigated{Stage: tabstate.Stopped})
		}
		t.report(tabstate.Navigated{Frame: f.id, Stage: tabstate.MovedWithin})
	}
	if f == t.main && (replaced || moved && !n.Unloading) {
		t.departure, t.heading = departure{}, ""
		t.arrivals.Add(1)
	}
	d, f.stale = f.document, false
	t.absorbFrames(f, n)
	t.absorbRequests(f, n)
	if d.state != n.State && n.State != "loading" {
		t.report(tabstate.Navigated{Frame: f.id, Stage: tabstate.Parsed})
	}
	if d.state != n.State && n.State == "complete" {
		t.report(tabstate.Navigated{Frame: f.id, Stage: tabstate.Stopped})
	}
	d.state, t.dragged, t.popupDue = n.State, t.dragged || n.Dragged, t.popupDue || n.Popup
	if n.Chooser != "" && t.catching.Load() {
		t.report(tabstate.ChooserOpened{Frame: f.id, Input: n.Chooser})
	}
	leaving := n.Heading != "" && !moved
	if f != t.main {
		f.stale = n.Unloading || leaving
	} else if !t.departure.fetching && (n.Unloading || leaving) {
		t.report(tabstate.Navigated{Stage: tabstate.Requested})
		if t.heading = cmp.Or(n.Heading, t.heading); n.Unloading {
			t.departure, t.heading = departure{since: time.Now(), elsewhere: t.leadsElsewhere(t.heading)}, ""
		}
	}
}

func (t *Tab) commit(f *frame, n news) {
	first := f.document == nil
	t.drop(f)
	f.document = &document{token: n.Token, url: n.URL, children: map[int]*frame{}, requests: map[tabstate.RequestID]bool{}}
	if first && n.State == "complete" {
		t.report(tabstate.FrameListed{FrameInfo: f.info()})
	} else {
		t.report(tabstate.FrameCommitted{FrameInfo: f.info()})
	}
}

func (t *Tab) absorbFrames(f *frame, n news) {
	children, present := f.document.children, map[int]bool{}
	for _, told := range n.Frames[:min(len(n.Frames), maxFrames)] {
		child := children[told.Number]
		if child == nil {
			t.lastFrame++
			child = &frame{id: tabstate.FrameID(strconv.Itoa(t.lastFrame)), parent: f, number: told.Number, stale: true}
			children[told.Number] = child
			t.report(tabstate.FrameAdded{ID: child.id, Parent: f.id})
		}
		child.name, child.loads, child.stale, present[told.Number] = told.Name, told.Loads, child.stale || child.loads != told.Loads, true
	}
	for number, child := range children {
		if !present[number] {
			t.drop(child)
			delete(children, number)
			t.report(tabstate.FrameRemoved{ID: child.id})
		}
	}
}

// absorbRequests tells only as much as settling needs: no headers, status or body.
func (t *Tab) absorbRequests(f *frame, n news) {
	for _, r := range n.Requests {
		id := tabstate.RequestID(fmt.Sprint(n.Token, r.ID))
		if r.Ended {
			delete(f.document.requests, id)
			t.report(tabstate.RequestEnded{ID: id})
		} else {
			f.document.requests[id] = true
			t.report(tabstate.RequestSent{Frame: f.id, ID: id, Method: r.Method, URL: r.URL, Type: "Fetch"})
		}
	}
}

// Poll implements driver.Poller. A page that does not answer has one poll waiting for it, however often it is polled.
func (t *Tab) Poll(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, pollLimit)
	defer cancel()
	if t.openDialog() != nil && t.findDialog(ctx) { // The user may have answered it.
		return
	}
	ctx, stop := t.untilDialog(ctx)
	defer stop()
	if t.polling.CompareAndSwap(false, true) {
		poll := t.start(func(ctx context.Context) error {
			t.polling.Store(false)
			return t.refresh(ctx)
		})
		t.lastPoll.Store(&poll)
	}
	if poll := t.lastPoll.Load(); poll != nil {
		_ = (*poll)(ctx) // What stands in its way fails the next step, with the reason.
	}
}

// refresh is the job of looking at the page, at its frames that may have changed, and at the list of windows.
func (t *Tab) refresh(ctx context.Context) error {
	err := t.look(ctx)
	if err == nil {
		err = t.lookInFrames(ctx)
	}
	opened, listErr := t.browser.listWindows(ctx, t)
	for deadline := time.Now().Add(popupLimit); t.popupDue && !opened && listErr == nil && time.Now().Before(deadline); {
		time.Sleep(pause)
		opened, listErr = t.browser.listWindows(ctx, t)
	}
	t.popupDue = false
	return errors.Join(err, listErr)
}

func (t *Tab) look(ctx context.Context) error {
	_, err := t.ask(ctx, t.main, call{method: "look"})
	if errors.Is(err, driver.ErrGone) { // The next document has come.
		_, err = t.ask(ctx, t.main, call{method: "look"})
	}
	if err != nil || t.departure.since.IsZero() {
		return err
	}
	return t.followDeparture(ctx)
}

func (t *Tab) lookInFrames(ctx context.Context) error {
	seen := map[*frame]bool{t.main: true}
	for range framesPerPoll {
		frames := t.main.tree()
		next := slices.IndexFunc(frames, func(f *frame) bool {
			return !seen[f] && (f.stale || f.document.state != "complete" || len(f.document.requests) > 0)
		})
		if next < 0 {
			break
		}
		seen[frames[next]] = true
		if _, err := t.ask(ctx, frames[next], call{method: "look"}); err != nil && !errors.Is(err, driver.ErrGone) {
			return err
		}
	}
	return nil
}
