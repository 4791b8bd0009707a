package engine

import (
	"context"
	"errors"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// ErrPDFViewer keeps the helper out of the browser's own viewer. Input that goes there counts as input to the PDF's document.
var ErrPDFViewer = fault.Refuse("it is a PDF, which has no elements to target; read it, or take a screenshot and turn its pages with keys")

// visiblePDFs returns the frames that hold a PDF which may be seen.
func (r *Reader) visiblePDFs() (pdfs []*tabstate.Frame) {
	for _, f := range r.page.frames() {
		if locked(r.page, func() bool { return f.PDF }) && r.showsFrame(f) {
			pdfs = append(pdfs, f)
		}
	}
	return pdfs
}

// NotePDFs tells the agent that there is more to see than a snapshot has.
func (r *Reader) NotePDFs() {
	switch pdfs := r.visiblePDFs(); {
	case len(pdfs) == 0:
	case pdfs[0] == r.page.mainFrame():
		r.Note("This page is a PDF; browser_read gives its text. Screenshots show it; click it and press PageDown for more.")
	default:
		r.Note("This page has a PDF embedded in it, which screenshots show.")
	}
}

// awaitPDFs gives the viewers time to draw, which they do well after the page has loaded.
func (r *Reader) awaitPDFs(ctx context.Context, deadline time.Time) error {
	p := r.page
	viewer, able := p.tab.(driver.PDFViewer)
	for _, pdf := range r.visiblePDFs() {
		for drawn := !able; !drawn; {
			if time.Now().After(deadline) {
				r.Note("The PDF may not have been drawn yet. If it is blank, take another screenshot.")
				return nil
			}
			err := p.wait(ctx, func(ctx context.Context) (err error) {
				if process := locked(p, func() tabstate.ProcessID { return p.state.Frames.ViewerOf(pdf) }); process != tabstate.MainProcess {
					drawn, err = viewer.PDFDrawn(ctx, process)
				}
				if drawn || err != nil {
					return err
				}
				return Sleep(ctx, pollInterval)
			})
			if errors.Is(err, driver.Detached) { // A viewer that starts takes the tab away.
				return fault.NotYet("the PDF is still loading")
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}
