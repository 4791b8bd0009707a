package session

import (
	"crypto/rand"
	"log/slog"
	"strings"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/review"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/store"
)

const (
	// writeDelay lets a call that follows at once read its grants before the write locks the file.
	writeDelay      = 5 * time.Millisecond
	longestUnlogged = time.Second
)

// recorder writes the activity log behind the calls' backs, so that none waits for the disk.
type recorder struct {
	running sync.Mutex // held by the goroutine that is writing

	mu      sync.Mutex // guards the fields below
	session string     // tells its lines from those of other sessions
	store   *store.Store
	entries []store.Activity
}

func (r *recorder) log(to *store.Store, entry store.Activity) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.session == "" {
		r.session = strings.ToLower(rand.Text()[:6])
	}
	entry.Session = r.session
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

// logStep makes a step's line of the activity log. A long call's lines are written as it goes.
func (c *Call) logStep(step journal.Entry, picture string) {
	c.logged = step.Outcome
	c.unlogged = append(c.unlogged, store.Activity{
		Time: step.End, Site: step.Site.String(), Step: review.Line(step), Outcome: string(step.Outcome), Grant: step.Grant, Picture: picture,
	})
	if time.Since(c.unlogged[0].Time) > longestUnlogged {
		c.writeLog()
	}
}

// record ends the call's part of the activity log. The call gets a line of its own if no step tells how it ended.
func (c *Call) record(err error) {
	first, grant := append(c.Steps(), c.step).Place()
	slog.Debug("call", "tool", c.request.Tool, "site", first.String(), "outcome", outcome(err))
	if c.logged == "" || err != nil && c.logged == journal.OK {
		c.unlogged = append(c.unlogged, store.Activity{Time: time.Now(), Site: first.String(), Outcome: string(outcome(err)), Grant: grant})
	}
	c.writeLog()
}

func (c *Call) writeLog() {
	var backend *Backend
	var client string
	c.s.update(func() { backend, client = c.s.backend, c.s.who.Client })
	for _, entry := range c.unlogged {
		if entry.Client, entry.Tool = client, c.request.Tool; backend != nil && backend.Store != nil {
			c.s.recorder.log(backend.Store, entry)
		}
	}
	c.unlogged = nil
}
