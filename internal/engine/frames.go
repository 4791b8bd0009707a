package engine

import (
	"context"
	"errors"
	"maps"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// child returns the frame that an element holds.
func (e Element) child(ctx context.Context) (*tabstate.Frame, error) {
	d, p := e.in, e.in.page
	find := func() *tabstate.Frame { return p.state.Frames.Get(d.children[e.handle]) }
	if f := locked(p, find); f != nil {
		return f, nil
	}
	var id tabstate.FrameID
	err := d.wait(ctx, func(ctx context.Context) (err error) {
		id, err = d.realm.FrameIn(ctx, e.handle)
		return err
	})
	if err != nil {
		return nil, err
	}
	if id == "" {
		return nil, fault.Refuse("it is not a frame")
	}
	if d.children[e.handle] = id; locked(p, find) == nil {
		_ = p.listFrames(ctx, d.process) // If that fails, it has not loaded.
	}
	if f := locked(p, find); f != nil {
		return f, nil
	}
	return nil, fault.NotYet("its frame has not loaded")
}

// listFrames asks for the frames that no event has told of, as happens in a page that Back restores.
func (p *Page) listFrames(ctx context.Context, process tabstate.ProcessID) error {
	return p.wait(ctx, func(ctx context.Context) error { return p.tab.ListFrames(ctx, process) })
}

// Content returns the document in an element that is a frame, asking the user about its site if need be.
func (r *Reader) Content(ctx context.Context, owner Element) (*Document, error) {
	f, err := owner.child(ctx)
	if err != nil {
		return nil, err
	}
	return r.requireDocument(ctx, f)
}

// RequireContent asks about the site inside an element, if that is a frame.
func (r *Reader) RequireContent(ctx context.Context, e Element) error {
	var state State
	if err := e.Read(ctx, "inspect", &state); err != nil || !state.Frame {
		return err
	}
	_, _, err := r.descend(ctx, e)
	return err
}

// descend is Content, except that it stays outside a PDF's viewer.
func (r *Reader) descend(ctx context.Context, owner Element) (d *Document, entered bool, err error) {
	if d, err = r.Content(ctx, owner); errors.Is(err, ErrPDFViewer) {
		return owner.in, false, nil
	}
	return d, true, err
}

// owner returns the element that holds a child frame, in the parent's document.
func (r *Reader) owner(ctx context.Context, f *tabstate.Frame) (Element, error) {
	parent, err := r.visibleDocument(ctx, r.page.parentOf(f))
	if err != nil {
		return Element{}, err
	}
	for handle, id := range parent.children {
		if id == f.ID {
			return Element{parent, handle}, nil
		}
	}
	var node tabstate.Node
	err = r.page.wait(ctx, func(ctx context.Context) (err error) {
		node, err = parent.realm.OwnerOf(ctx, f.ID)
		return err
	})
	if err != nil {
		return Element{}, fault.ErrNavigated
	}
	owner := Element{in: parent}
	if err := parent.callWithNode(ctx, Read, "adoptFrame", &owner.handle, node); err != nil {
		return Element{}, err
	}
	parent.children[owner.handle] = f.ID
	return owner, nil
}

// outwards visits the element that holds a frame, then the one that holds its frame, and so on up to the page.
func (r *Reader) outwards(ctx context.Context, f *tabstate.Frame, visit func(owner Element) error) error {
	for ; r.page.parentOf(f) != nil; f = r.page.parentOf(f) {
		owner, err := r.owner(ctx, f)
		if err == nil {
			err = visit(owner)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Outwards is outwards from a document.
func (r *Reader) Outwards(ctx context.Context, d *Document, visit func(owner Element) error) error {
	return r.outwards(ctx, d.frame, visit)
}

// SpansProcesses reports whether some frame is drawn by another process than the page.
func (r *Reader) SpansProcesses() bool { return len(r.page.processes()) > 1 }

// toViewport maps points from a frame's viewport to the tab's.
func (r *Reader) toViewport(ctx context.Context, f *tabstate.Frame, points []Point) ([]Point, error) {
	err := r.outwards(ctx, f, func(owner Element) error { return owner.Read(ctx, "toViewport", &points, points) })
	return points, err
}

// childFrames returns the frames that have found their place in the page.
func (p *Page) childFrames() []*tabstate.Frame {
	return slices.DeleteFunc(p.frames(), func(f *tabstate.Frame) bool { return p.parentOf(f) == nil })
}

// InFrames visits the main document and then the visible frames that may be seen, until visit is done.
func (r *Reader) InFrames(ctx context.Context, visit func(*Document) (done bool, err error)) (done bool, err error) {
	top, err := r.Top(ctx)
	if err != nil {
		return false, err
	}
	if done, err := visit(top); done || err != nil {
		return done, err
	}
	for _, f := range r.page.childFrames() {
		var state State
		if owner, err := r.owner(ctx, f); err != nil || owner.Read(ctx, "inspect", &state) != nil || !state.Visible {
			continue
		}
		if d, err := r.visibleDocument(ctx, f); err == nil {
			if done, _ := visit(d); done {
				return true, nil
			}
		}
	}
	return false, nil
}

// OpenDocuments returns the documents that the helper is in, of the sites that may be acted on.
func (a *Actor) OpenDocuments() []*Document {
	return slices.DeleteFunc(a.page.openDocuments(), func(d *Document) bool { return !a.MayAct(d.site) })
}

// withheldFrames returns the outermost frames that may not be seen.
func (r *Reader) withheldFrames(ctx context.Context) (map[*tabstate.Frame]bool, error) {
	p := r.page
	if locked(p, func() bool { return p.state.Frames.Unlisted }) {
		if err := p.listFrames(ctx, tabstate.MainProcess); err != nil {
			return nil, err
		}
		p.update(func() { p.state.Frames.Unlisted = false })
	}
	withheld := map[*tabstate.Frame]bool{}
	for _, f := range p.frames()[1:] {
		switch parent := p.parentOf(f); {
		case r.showsFrame(f):
		case parent == nil:
			return nil, fault.NotYet("a frame with no grant has not found its place in the page")
		case locked(p, parent.InViewer) && r.showsFrame(parent):
			return nil, fault.NotYet("the PDF is still loading")
		case r.showsFrame(parent):
			withheld[f] = true
		}
	}
	return withheld, nil
}

// WithholdsFrames reports whether the page has, or may have, a frame that may not be seen.
func (r *Reader) WithholdsFrames(ctx context.Context) bool {
	withheld, err := r.withheldFrames(ctx)
	return err != nil || len(withheld) > 0
}

// TopForInput is Top, with the helper told which elements lead to withheld frames.
// By itself it cannot see one in an object, an embed or a closed shadow root.
func (r *Reader) TopForInput(ctx context.Context) (*Document, error) {
	for range maxResumes {
		main := r.page.mainFrame()
		if top, err := r.adoptWithheld(ctx); err != nil || main == r.page.mainFrame() { // Attaching again renews the frames.
			return top, err
		}
	}
	return nil, fault.ErrDropped
}

func (r *Reader) adoptWithheld(ctx context.Context) (*Document, error) {
	top, err := r.Top(ctx)
	if err != nil {
		return nil, err
	}
	withheld, err := r.withheldFrames(ctx)
	for f := range withheld {
		// A frame that is gone takes no input.
		if err := r.outwards(ctx, f, func(Element) error { return nil }); err != nil && !errors.Is(err, fault.ErrNavigated) {
			return nil, err
		}
	}
	return top, err
}

// masked runs a capture with the frames that may not be seen blanked out. It is thrown away
// if the page lifted a mask meanwhile, or if anything with no grant came into the tab.
func (r *Reader) masked(ctx context.Context, capture func() error) error {
	top, err := r.Top(ctx)
	if err != nil {
		return err
	}
	withheld, err := r.withheldFrames(ctx)
	holders := map[*Document]bool{}
	for f := range withheld {
		var owner Element
		if owner, err = r.owner(ctx, f); err != nil {
			break
		}
		holders[owner.in] = true
		if err = owner.Read(ctx, "mask", nil); err != nil {
			break
		}
	}
	for d := range holders {
		if err == nil {
			err = d.NextFrames(ctx, 2)
		}
	}
	if err == nil {
		err = capture()
	}
	now, unsure := r.withheldFrames(ctx)
	intact := top.Interruption() == nil && unsure == nil && maps.Equal(withheld, now)
	for d := range holders {
		var held bool
		intact = d.Read(context.WithoutCancel(ctx), "unmask", &held) == nil && held && intact
	}
	if err == nil && !intact {
		return fault.NotYet("the page kept changing its frames, so those with no grant could not be masked")
	}
	return err
}
