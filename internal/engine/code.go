package engine

import "context"

// CodeIn turns a locator within a document into one from the page.
func (r *Reader) CodeIn(ctx context.Context, d *Document, code string) (string, error) {
	return r.throughFrames(ctx, d.frame, code)
}
