package engine

import "context"

// ReadContent is Read for a method that returns what the page shows. The helper is given the closed shadow roots first,
// of the whole document if everywhere is set and else of what changed, and the page's passwords are kept out of replies.
func (e Element) ReadContent(ctx context.Context, everywhere bool, method string, result any, args ...any) error {
	if err := e.in.findClosedRoots(ctx, everywhere); err != nil {
		return err
	}
	if err := e.Read(ctx, method, result, args...); err != nil {
		return err
	}
	var passwords []passwordField
	err := e.in.Read(ctx, "takePasswords", &passwords)
	e.in.page.conceal(passwords)
	return err
}

// WithinFrame hands visit the document in a frame, for a short time. It never asks: the error may be a WithheldError.
func (r *Reader) WithinFrame(ctx context.Context, owner Element, visit func(context.Context, *Document) error) error {
	ctx, cancel := context.WithTimeout(ctx, frameLimit)
	defer cancel()
	f, err := owner.child(ctx)
	if err != nil {
		return err
	}
	d, err := r.visibleDocument(ctx, f)
	if err != nil {
		return err
	}
	return visit(ctx, d)
}

// ContentOf returns an element itself, or the root of its document if it is a frame. The user is asked about that site if need be.
func (r *Reader) ContentOf(ctx context.Context, e Element) (Element, error) {
	var isFrame bool
	if err := e.Read(ctx, "isFrame", &isFrame); err != nil || !isFrame {
		return e, err
	}
	d, err := r.Content(ctx, e)
	if err != nil {
		return e, err
	}
	return d.Root(ctx)
}

// Root returns the document's outermost element.
func (d *Document) Root(ctx context.Context) (Element, error) {
	found, err := d.Locate(ctx, nil, Wanted{Handles: 1})
	if err != nil {
		return Element{}, err
	}
	return found.only()
}
