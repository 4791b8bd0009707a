package action

import (
	"context"
	"errors"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// briefBytes leaves room for the rest of a reply within 8 KB. A frame in a brief gets at least frameBriefBytes.
const briefBytes, frameBriefBytes = 6500, 400

// SnapshotOptions narrow or extend a snapshot.
type SnapshotOptions struct {
	Mode         engine.SnapshotMode
	Target       *locator.Target
	Depth        int
	Boxes        bool
	Scope        string // viewport or dialog; empty for all
	ControlsOnly bool
	Brief        bool // a new page is folded to under briefBytes
}

// Snapshotted is a page's accessibility tree as YAML.
type Snapshotted struct {
	Text  string
	Diff  bool         // Text holds changes only
	About engine.About // of the document that it starts in
}

// Snapshot reads the page and the frames in it that may be seen.
var Snapshot = reading(Spec{Name: "snapshot"}, takeSnapshot)

func takeSnapshot(ctx context.Context, r *engine.Reader, options SnapshotOptions) (snapshot Snapshotted, err error) {
	request := engine.OutlineRequest{Mode: options.Mode, Depth: options.Depth, Scope: options.Scope, ControlsOnly: options.ControlsOnly}
	if options.Target != nil || options.Depth > 0 || options.Scope != "" || options.ControlsOnly {
		request.Mode = engine.Peek
	}
	if options.Brief {
		request.Budget = briefBytes
	}
	if options.Boxes {
		request.Origin = &engine.Point{}
	}
	if options.Target == nil {
		err = r.Retry(ctx, r.Timeout(), func() error {
			d, err := r.VisibleTop(ctx)
			if err == nil {
				snapshot, err = snapshotOf(ctx, r, d, request)
			}
			return err
		})
		if err == nil && !snapshot.Diff {
			r.NotePDFs()
		}
		return snapshot, err
	}
	if d, ref := r.FoldNamed(ctx, options.Target); d != nil {
		request.Fold = ref
		return snapshotOf(ctx, r, d, request)
	}
	err = r.WithElement(ctx, "read", options.Target, func(e engine.Element) error {
		if err := r.RequireContent(ctx, e); err != nil {
			return err
		}
		if request.Root = r.PlaceOf(e.Document(), e).Elements[0]; options.Boxes {
			corner, err := r.InViewport(ctx, e.Document(), []engine.Point{{}})
			if err != nil {
				return err
			}
			request.Origin = &corner[0]
		}
		snapshot, err = snapshotOf(ctx, r, e.Document(), request)
		return err
	})
	return snapshot, err
}

// snapshotOf puts the content of each frame under that frame's line.
func snapshotOf(ctx context.Context, r *engine.Reader, d *engine.Document, request engine.OutlineRequest) (Snapshotted, error) {
	own, err := d.Outline(ctx, &request)
	if err != nil {
		return Snapshotted{}, err
	}
	if len(own.Frames) == 0 {
		return Snapshotted{own.Text, own.Diff, own.About}, nil
	}

	lines := strings.Split(own.Text, "\n")
	for _, child := range own.Frames {
		line := lines[child.Line]
		indent, _, _ := strings.Cut(line, "-")
		inner := engine.OutlineRequest{Mode: request.Mode, Depth: request.Depth, Origin: child.Origin, ControlsOnly: request.ControlsOnly}
		if request.Scope == "viewport" {
			inner.Scope = request.Scope
		}
		if request.Budget > 0 {
			inner.Budget = max(frameBriefBytes, (request.Budget-len(own.Text))/len(own.Frames))
		}
		if request.Mode == engine.Diff && !child.Unchanged {
			inner.Mode = engine.Full
		}
		var text string
		err := r.WithinFrame(ctx, d.Element(child.Handle), func(ctx context.Context, in *engine.Document) error {
			snapshot, err := snapshotOf(ctx, r, in, inner)
			text = snapshot.Text
			return err
		})
		var withheld *fault.WithheldError
		switch {
		case child.Unchanged && (err != nil || text == ""):
			line = ""
		case errors.As(err, &withheld):
			line += ": (" + withheld.Site + " is not approved; target this frame to ask the user)"
		case errors.Is(err, engine.ErrPDFViewer):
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
	return Snapshotted{strings.Join(kept, "\n"), own.Diff, own.About}, nil
}
