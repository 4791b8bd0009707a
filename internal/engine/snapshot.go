package engine

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/locator"
)

// frameLimit keeps one stuck advert from holding up the snapshot of the page around it.
const frameLimit = 2 * time.Second

// briefBytes leaves room for the rest of a reply within 8 KB. A frame in a brief gets at least frameBriefBytes.
const briefBytes, frameBriefBytes = 6500, 400

// SnapshotMode says what a snapshot holds, and whether the next diff starts from it.
type SnapshotMode string

// The modes.
const (
	Full SnapshotMode = "full"
	Diff SnapshotMode = "diff" // what changed since the last Full or Diff; all of a new document
	Peek SnapshotMode = "peek" // like Full, but not taken as seen
)

// SnapshotOptions narrow or extend a snapshot.
type SnapshotOptions struct {
	Mode         SnapshotMode
	Target       *locator.Target
	Depth        int
	Boxes        bool
	Scope        string // viewport or dialog; empty for all
	ControlsOnly bool
	Brief        bool // a new page is folded to under briefBytes
}

// Snapshot is a page's accessibility tree as YAML.
type Snapshot struct {
	Text  string
	Diff  bool  // Text holds changes only
	About About // of the document that it starts in
}

type snapshotRequest struct {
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

type frameSnapshot struct {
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

// Snapshot reads the page and the frames in it that may be seen.
func (r *Reader) Snapshot(ctx context.Context, options SnapshotOptions) (snapshot Snapshot, err error) {
	request := snapshotRequest{Mode: options.Mode, Depth: options.Depth, Scope: options.Scope, ControlsOnly: options.ControlsOnly}
	if options.Target != nil || options.Depth > 0 || options.Scope != "" || options.ControlsOnly {
		request.Mode = Peek
	}
	if options.Brief {
		request.Budget = briefBytes
	}
	if options.Boxes {
		request.Origin = &Point{}
	}
	if options.Target == nil {
		err = r.Retry(ctx, r.timeout, func() error {
			d, err := r.visibleDocument(ctx, r.page.mainFrame())
			if err == nil {
				snapshot, err = r.snapshotOf(ctx, d, request)
			}
			return err
		})
		if err == nil && !snapshot.Diff {
			r.notePDFs()
		}
		return snapshot, err
	}
	if d, ref := r.foldNamed(ctx, options.Target); d != nil {
		request.Fold = ref
		return r.snapshotOf(ctx, d, request)
	}
	err = r.WithElement(ctx, "read", options.Target, func(e Element) error {
		if err := r.RequireContent(ctx, e); err != nil {
			return err
		}
		if request.Root = e.handle; options.Boxes {
			corner, err := r.toViewport(ctx, e.in.frame, []Point{{}})
			if err != nil {
				return err
			}
			request.Origin = &corner[0]
		}
		snapshot, err = r.snapshotOf(ctx, e.in, request)
		return err
	})
	return snapshot, err
}

// foldNamed returns the document that has a fold with the target's ref, if one that may be seen does.
func (r *Reader) foldNamed(ctx context.Context, target *locator.Target) (*Document, int) {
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

func (r *Reader) snapshotOf(ctx context.Context, d *Document, request snapshotRequest) (Snapshot, error) {
	if request.Mode == Diff && !d.seen {
		request.Mode = Full
	}
	own, err := d.snapshot(ctx, request)
	if own.NewHosts {
		if err = cmp.Or(d.findClosedRoots(ctx, request.Mode != Diff), d.findListeners(ctx)); err == nil {
			request.HostsKnown = true
			own, err = d.snapshot(ctx, request)
		}
	}
	if err != nil {
		d.seen = false
		return Snapshot{}, err
	}
	d.seen, d.briefed = d.seen || request.Mode != Peek, d.briefed || request.Budget > 0
	r.page.conceal(own.Passwords)
	if len(own.Frames) == 0 {
		return Snapshot{own.Text, own.Diff, own.About}, nil
	}

	lines := strings.Split(own.Text, "\n")
	for _, child := range own.Frames {
		line := lines[child.Line]
		indent, _, _ := strings.Cut(line, "-")
		inner := snapshotRequest{Mode: request.Mode, Depth: request.Depth, Origin: child.Origin, ControlsOnly: request.ControlsOnly}
		if request.Scope == "viewport" {
			inner.Scope = request.Scope
		}
		if request.Budget > 0 {
			inner.Budget = max(frameBriefBytes, (request.Budget-len(own.Text))/len(own.Frames))
		}
		if request.Mode == Diff && !child.Unchanged {
			inner.Mode = Full
		}
		text, err := r.frameContent(ctx, Element{d, child.Handle}, inner)
		var withheld *WithheldError
		switch {
		case child.Unchanged && (err != nil || text == ""):
			line = ""
		case errors.As(err, &withheld):
			line += ": (" + withheld.Site + " is not approved; target this frame to ask the user)"
		case errors.Is(err, errPDFViewer):
			line += ": (a PDF; take a screenshot to see it)"
		case err != nil:
			line += ": (not loaded, or not responding)"
		case text != "":
			line += ":\n" + indent + "  " + strings.ReplaceAll(text, "\n", "\n  "+indent)
		}
		lines[child.Line] = line
	}
	kept := lines[:0]
	for _, line := range lines {
		if line != "" {
			kept = append(kept, line)
		}
	}
	return Snapshot{strings.Join(kept, "\n"), own.Diff, own.About}, nil
}

func (d *Document) snapshot(ctx context.Context, request snapshotRequest) (own frameSnapshot, err error) {
	first, usedUpTo := d.page.host.Refs().Reserve()
	request.NextRef = first
	err = d.Read(ctx, "snapshot", &own, request)
	// If the answer was lost, the page keeps its place in the numbering and the refs never reached the agent.
	usedUpTo(own.NextRef)
	return own, err
}

func (r *Reader) frameContent(ctx context.Context, owner Element, request snapshotRequest) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	f, err := owner.child(ctx)
	if err != nil {
		return "", err
	}
	d, err := r.visibleDocument(ctx, f)
	if err != nil {
		return "", err
	}
	snapshot, err := r.snapshotOf(ctx, d, request)
	return snapshot.Text, err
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
		d, err := r.visibleDocument(ctx, r.page.mainFrame())
		if err != nil {
			return err
		}
		return d.Read(ctx, "about", &about)
	})
	return about, err
}
