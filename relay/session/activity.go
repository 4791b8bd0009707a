package session

import (
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/store"
)

// writeDelay lets a call that follows at once read its grants before the write locks the file.
const writeDelay = 5 * time.Millisecond

// recorder writes the activity log behind the calls' backs, so that none waits for the disk.
type recorder struct {
	running sync.Mutex // held by the goroutine that is writing

	mu      sync.Mutex // guards the fields below
	store   *store.Store
	entries []store.Activity
}

func (r *recorder) log(to *store.Store, entry store.Activity) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.store, r.entries = to, append(r.entries, entry); len(r.entries) == 1 {
		time.AfterFunc(writeDelay, func() { safely.Do(r.flush) })
	}
}

// flush returns once everything that was logged before it has been written.
func (r *recorder) flush() {
	r.running.Lock()
	defer r.running.Unlock()
	r.mu.Lock()
	to, entries := r.store, r.entries
	r.entries = nil
	r.mu.Unlock()
	if len(entries) == 0 {
		return
	}
	if err := to.Record(entries); err != nil {
		slog.Warn("activity not logged", "cause", err)
	}
}

func (c *Call) record(err error) {
	entry := store.Activity{Time: time.Now(), Site: c.site, Tool: c.request.Tool, Outcome: outcome(err), Grant: c.used.ID}
	var venue *Venue
	c.s.update(func() { venue, entry.Client = c.s.venue, c.s.who.Client })
	slog.Debug("call", "tool", entry.Tool, "site", entry.Site, "outcome", entry.Outcome)
	if venue != nil && venue.Store != nil {
		c.s.recorder.log(venue.Store, entry)
	}
}

// outcome never quotes the error, which may hold text from the page or the agent.
func outcome(err error) string {
	switch {
	case err == nil:
		return "ok"
	case errors.Is(err, ErrDenied):
		return "denied"
	case errors.Is(err, ErrReadOnly):
		return "read-only"
	case errors.Is(err, ErrWaiting):
		return "waiting"
	default:
		return "failed"
	}
}
