package journal

import (
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/locator"
)

// Replay is what it takes to do a step again.
type Replay struct {
	// Calls do it in a script. A look has none. Passwords and secrets are in them only by name.
	Calls []locator.Call
	// Refs are the step's targets that were refs. Their locators were written from the elements, so the names in them are whole.
	Refs []*locator.Target
	// From is where the tab was, for the first step that changed anything there.
	From string
	// Opener is the tab whose page opened the step's own, and Opened is when.
	Opener string
	Opened time.Time
	// Taught marks the user's own step, from a recording.
	Taught bool
}

// Source is an argument that is JavaScript, such as the function of an evaluate.
type Source string

// URLWith is an argument that matches any address that contains it.
type URLWith string

// These stand for the receiver of a call that is not made on the page.
const (
	// OnDialog and OnChooser answer what the step before opened.
	OnDialog  = "dialog"
	OnChooser = "filechooser"
	// ByHand is a step that no script can do. The method says what it was.
	ByHand = "by hand"
)

// Held returns every step that is still kept, oldest first, and whether those are all that there were.
func (j *Journal) Held() (steps Steps, whole bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	return slices.Clone(j.entries), len(j.entries) == j.lastSeq
}
