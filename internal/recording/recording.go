// Package recording follows what the user does in a session's tabs, and gives it as entries for the journal.
// It runs beside the session's calls, and puts its script only into documents that may be acted on.
package recording

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/site"
)

const (
	// MaxSteps ends a recording.
	MaxSteps = 1000
	// lookEvery is how soon a new document is noticed. A look sends nothing to the browser.
	lookEvery = 10 * time.Millisecond
)

// Tab is one of the session's tabs. Its actor's gate is used by one goroutine at a time.
type Tab struct {
	Name, Opener string
	Opened       time.Time
	Actor        *engine.Actor
}

// Recording is under way until Stop, or until its context ends.
type Recording struct {
	tabs  func() []Tab
	news  chan news
	stop  context.CancelFunc
	done  chan struct{}
	ready chan struct{} // closed once the documents that were there at the start are listened to

	// Only run uses these, until done is closed.
	followed map[string]*followed
	starting map[engine.Seat]bool
	steps    lesson
	notes    []string
}

// followed is what is known of a tab.
type followed struct {
	Tab
	listeners map[engine.Seat]context.CancelFunc
	address   string // of the first document, which a flow starts from
	leaving   bool   // the page itself has begun a navigation
	dialog    int    // the number of the last that the user answered
}

// Start begins to record, and returns once the user's next step will be seen.
func Start(ctx, life context.Context, tabs func() []Tab) *Recording {
	life, stop := context.WithCancel(life)
	r := &Recording{
		tabs: tabs, news: make(chan news), stop: stop, done: make(chan struct{}), ready: make(chan struct{}),
		followed: map[string]*followed{}, starting: map[engine.Seat]bool{},
	}
	go safely.Do(func() { r.run(life) })
	select {
	case <-r.ready:
	case <-time.After(patience): // A frame that is stuck is taken up when it answers.
	case <-ctx.Done():
	}
	return r
}

// Stop ends the recording, and returns its steps and what it has missed.
func (r *Recording) Stop() (steps journal.Steps, notes []string) {
	r.stop()
	<-r.done
	return journal.Steps(r.steps), r.notes
}

func (r *Recording) run(ctx context.Context) {
	defer close(r.done)
	var listeners sync.WaitGroup
	ready := sync.OnceFunc(func() { close(r.ready) })
	ticker := time.NewTicker(lookEvery)
	defer ticker.Stop()
	for r.look(ctx, &listeners); ctx.Err() == nil; {
		if len(r.starting) == 0 {
			ready()
		}
		select {
		case <-ticker.C:
			r.look(ctx, &listeners)
		case n := <-r.news:
			r.take(n)
		case <-ctx.Done():
		}
	}
	go func() { listeners.Wait(); close(r.news) }()
	for n := range r.news {
		r.take(n)
	}
	for _, tab := range r.followed {
		r.noteDialog(tab)
	}
}

// look starts to listen in new documents, and stops in those that are gone or no longer approved.
func (r *Recording) look(ctx context.Context, listeners *sync.WaitGroup) {
	for _, open := range r.tabs() {
		tab := r.followed[open.Name]
		if tab == nil {
			tab = &followed{Tab: open, listeners: map[engine.Seat]context.CancelFunc{}, dialog: open.Actor.UsersAnswer().Number}
			r.followed[open.Name] = tab
		}
		r.noteDialog(tab)
		seats := tab.Actor.Seats()
		for seat, stop := range tab.listeners {
			if !slices.Contains(seats, seat) {
				stop()
				delete(tab.listeners, seat)
			}
		}
		for _, seat := range seats {
			if tab.listeners[seat] == nil {
				listening, stop := context.WithCancel(ctx)
				tab.listeners[seat], r.starting[seat] = stop, true
				listeners.Go(func() { safely.Do(func() { listen(listening, tab, seat, r.news) }) })
			}
		}
		if where := tab.Actor.Site(); where.OnWeb() && !tab.Actor.MayAct(where) {
			r.note(fmt.Sprintf("The user's steps on %s were not recorded, since the agent may not act there.", where))
		}
	}
}

func (r *Recording) note(text string) {
	const most = 10
	if len(r.notes) < most && !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *Recording) take(n news) {
	tab := n.tab
	if delete(r.starting, n.seat); !tab.Actor.MayAct(n.seat.Site) {
		return
	}
	if a := n.arrival; a != nil && n.seat.Main {
		if tab.address == "" {
			tab.address = a.URL
		} else if !tab.leaving && a.ByUser && !n.agents {
			r.add(tab, n.seat.Site, locator.Call{Method: "goto", Args: []any{a.URL}})
		}
		tab.leaving = false
	}
	for _, s := range n.steps {
		switch {
		case s.Method == "leave":
			tab.leaving = tab.leaving || n.seat.Main
		case !n.agents && (s.Method != "goto" || n.seat.Main):
			r.noteDialog(tab)
			r.add(tab, n.seat.Site, s.call(n.frames))
		}
	}
}

func (r *Recording) noteDialog(tab *followed) {
	answer := tab.Actor.UsersAnswer()
	if answer.Number <= tab.dialog {
		return
	}
	call := locator.Call{On: journal.OnDialog, Method: "dismiss"}
	if tab.dialog = answer.Number; answer.Accepted {
		call.Method = "accept"
	}
	if answer.Accepted && answer.Type == "prompt" {
		call.Args = []any{answer.Text}
	}
	r.add(tab, answer.Site, call)
}

func (r *Recording) add(tab *followed, where site.Site, call locator.Call) {
	if len(r.steps) == MaxSteps {
		r.note(fmt.Sprintf("The recording ended by itself after %d steps.", MaxSteps))
		r.stop()
		return
	}
	replay := journal.Replay{From: tab.address, Opener: tab.Opener, Opened: tab.Opened}
	r.steps = r.steps.with(journal.Entry{Tab: tab.Name, Site: where, Replay: replay}, call)
}
