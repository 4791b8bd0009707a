package session

import (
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

// record writes the call's line of the activity log, from its steps in the journal.
func (c *Call) record(err error) {
	first, grant := append(c.Steps(), c.step).Place()
	entry := store.Activity{Time: time.Now(), Site: first.String(), Tool: c.request.Tool, Outcome: string(outcome(err)), Grant: grant}
	var backend *Backend
	c.s.update(func() { backend, entry.Client = c.s.backend, c.s.who.Client })
	slog.Debug("call", "tool", entry.Tool, "site", entry.Site, "outcome", entry.Outcome)
	if backend != nil && backend.Store != nil {
		c.s.recorder.log(backend.Store, entry)
	}
}
