package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/mcpextension/mcp-extension/internal/locator"
)

// frameLimit keeps one stuck advert from holding up the snapshot of the page around it.
const frameLimit = 2 * time.Second

// SnapshotMode says what a snapshot holds, and whether the next diff starts from it.
type SnapshotMode string

// The modes.
const (
	Full SnapshotMode = "full"
	Diff SnapshotMode = "diff" // what changed since the last Full or Diff; all of a new document
	Peek SnapshotMode = "peek" // like Full, but not taken as seen
)

// OutlineRequest is what the helper's snapshot.js is asked for.
type OutlineRequest struct {
	Mode         SnapshotMode `json:"mode"`
	NextRef      int          `json:"nextRef"`
	Root         int          `json:"root,omitzero"`
	Fold         int          `json:"fold,omitzero"`
	Scope        string       `json:"scope,omitzero"`
	ControlsOnly bool         `json:"controlsOnly,omitzero"`
	Budget       int          `json:"budget,omitzero"`
	Depth        int          `json:"depth,omitzero"`
	Origin       *Point       `json:"origin,omitzero"`
	HostsKnown   bool         `json:"hostsKnown,omitzero"`
}

// Outline is its answer.
type Outline struct {
	NewHosts  bool            `json:"newHosts"` // nothing was read: closed shadow roots and listeners have to be looked for first
	About     About           `json:"about"`
	Text      string          `json:"text"`
	Diff      bool            `json:"diff"`
	NextRef   int             `json:"nextRef"`
	Passwords []passwordField `json:"passwords"`
	Frames    []struct {
		Handle    int    `json:"handle"`
		Line      int    `json:"line"`
		Unchanged bool   `json:"unchanged"` // the line is there only to head changes inside
		Origin    *Point `json:"origin"`
	} `json:"frames"`
}

// FoldNamed returns the document that has a fold with the target's ref, if one that may be seen does.
func (r *Reader) FoldNamed(ctx context.Context, target *locator.Target) (*Document, int) {
	if len(target.Steps) != 1 || target.Steps[0].Kind != "ref" {
		return nil, 0
	}
	ref := target.Steps[0].Index
	for _, d := range r.page.openDocuments() {
		var folds bool
		if d.briefed && r.showsFrame(d.frame) && r.shows(d.site) && d.Read(ctx, "isFold", &folds, ref) == nil && folds {
			return d, ref
		}
	}
	return nil, 0
}

// Outline reads one document, without what is in its frames. A Diff of one that has not been seen becomes Full.
func (d *Document) Outline(ctx context.Context, request *OutlineRequest) (Outline, error) {
	if request.Mode == Diff && !d.seen {
		request.Mode = Full
	}
	own, err := d.snapshot(ctx, *request)
	if own.NewHosts {
		if err = cmp.Or(d.findClosedRoots(ctx, request.Mode != Diff), d.findListeners(ctx)); err == nil {
			request.HostsKnown = true
			own, err = d.snapshot(ctx, *request)
		}
	}
	if err != nil {
		d.seen = false
		return own, err
	}
	d.seen, d.briefed = d.seen || request.Mode != Peek, d.briefed || request.Budget > 0
	d.page.conceal(own.Passwords)
	return own, nil
}

func (d *Document) snapshot(ctx context.Context, request OutlineRequest) (own Outline, err error) {
	first, usedUpTo := d.page.host.Refs().Reserve()
	request.NextRef = first
	err = d.Read(ctx, "snapshot", &own, request)
	// If the answer was lost, the page keeps its place in the numbering and the refs never reached the agent.
	usedUpTo(own.NextRef)
	return own, err
}

// About is the outline of the main document.
type About struct {
	URL    string  `json:"url"`
	Title  string  `json:"title"`
	Width  int     `json:"width"`
	Height int     `json:"height"`
	Ratio  float64 `json:"ratio"`
	Status int     `json:"status"` // of the response that brought it, if the browser tells
}

// About fails with a WithheldError if the tab is on a site that may not be seen.
func (r *Reader) About(ctx context.Context) (about About, err error) {
	err = r.Retry(ctx, r.timeout, func() error {
		d, err := r.VisibleTop(ctx)
		if err != nil {
			return err
		}
		return d.Read(ctx, "about", &about)
	})
	return about, err
}
