// Package review is what the views of the journal have in common: the wording of a step, the moments at which
// a view may look at the page, and a picture of the page that holds nothing that may not be seen.
package review

import (
	"context"
	"io"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/journal"
)

// Watcher follows a session's steps as they happen. Nothing that goes wrong in it fails a step.
// It may be called for several tabs at once, but has each to itself.
type Watcher interface {
	// Found is called once a step has found its subject, before it sends any input.
	Found(ctx context.Context, scene *Scene, step Step, subject engine.Subject)
	// Ended is called after each step. The scene is nil if the call has no tab.
	Ended(ctx context.Context, scene *Scene, step Step)
	// Idle is called now and then for each attached tab that no call is using.
	Idle(ctx context.Context, scene *Scene)
	// Abandon is called if the session ends first. It keeps what there is.
	Abandon()
}

// Step is an entry of the journal, and what is known of it only while it runs.
type Step struct {
	journal.Entry
	Changes bool   // the page may look different afterwards
	Secret  bool   // it enters a named secret
	Failure string // masked
}

// Scene is a tab at one moment.
type Scene struct {
	Tab string
	// Reader and Actor never ask the user: they refuse whatever has no grant.
	Reader *engine.Reader
	Actor  *engine.Actor
	// Redact masks text. Secretive is false while there is nothing that it would mask.
	Redact    func(string) string
	Secretive bool
	Audience  Audience
	Last      bool // the watcher is about to be stopped

	still *Still
}

// Audience is the watchers of a session. There is at most one of each type.
type Audience []Watcher

// Find returns the watcher of a type, or nil.
func Find[W Watcher](audience Audience) (found W) {
	for _, w := range audience {
		if found, is := w.(W); is {
			return found
		}
	}
	return found
}

// Saver writes a finished recording, and returns its path.
type Saver func(content func() io.Reader) (path string, err error)

// Recording is a finished video or trace.
type Recording struct {
	Label   string
	Path    string
	Remarks []string // on what is missing from it
}
