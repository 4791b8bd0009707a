// Package journal is the record of a session's steps, whichever front end they came by.
// The activity log and the code lines in replies are views of it.
package journal

import (
	"cmp"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// Kept is how many entries a journal holds. Older ones are dropped.
const Kept = 2000

// Outcome is how a step or a call ended. It never quotes an error, which may hold text from the page or the agent.
type Outcome string

// The outcomes.
const (
	OK       Outcome = "ok"
	Denied   Outcome = "denied"
	ReadOnly Outcome = "read-only"
	Waiting  Outcome = "waiting"
	Failed   Outcome = "failed"
)

// Entry is one step.
type Entry struct {
	Call       int // the tool call that it is part of; both count from 1 in each session
	Seq        int
	Start, End time.Time
	Tab        string    // empty for a step that got none
	Site       site.Site // the first that the step asked the gate about, if any
	Grant      string    // the stored grant that let it in, if any
	Action     string
	Subject    string // what it was done to, such as `button "Pay"`, with nothing in it that was typed
	Outcome    Outcome
	Replay     Replay
	// Code is the Playwright calls that do the same, for a step that worked. Passwords and secrets are in it only by name.
	Code []locator.Call
}

// Journal is safe for concurrent use. The zero value is empty.
type Journal struct {
	mu      sync.Mutex // guards the fields below
	entries []Entry
	lastSeq int
}

// Add numbers an entry and keeps it.
func (j *Journal) Add(entry Entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.lastSeq++
	entry.Seq = j.lastSeq
	j.entries = append(j.entries[max(0, len(j.entries)+1-Kept):], entry)
}

// Of returns the steps of one call, oldest first.
func (j *Journal) Of(call int) (steps Steps) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, entry := range j.entries {
		if entry.Call == call {
			steps = append(steps, entry)
		}
	}
	return steps
}

// Steps is some entries, in order.
type Steps []Entry

// Calls returns the calls that repeat the steps.
func (steps Steps) Calls() (calls []locator.Call) {
	for _, entry := range steps {
		calls = append(calls, entry.Code...)
	}
	return calls
}

// JavaScript returns them as statements.
func (steps Steps) JavaScript() (lines []string) {
	for _, call := range steps.Calls() {
		lines = append(lines, call.JavaScript())
	}
	return lines
}

// Place returns the first site that the steps asked for, and the first stored grant that they used.
func (steps Steps) Place() (first site.Site, grant string) {
	for _, entry := range steps {
		if grant = cmp.Or(grant, entry.Grant); !first.Owned() {
			first = entry.Site
		}
	}
	return first, grant
}
