package page

import (
	"math"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
)

// drawingLinger is how long a hidden tab goes on being drawn after it was last used.
const drawingLinger = 15 * time.Second

// keepDrawing runs a tiny screencast that sends no pictures. Without one, a hidden tab falls to a frame a second
// once it has painted a few: pages lag, captures hang, and input is routed by where frames used to be.
func (p *Page) keepDrawing() {
	if locked(p, func() bool { return p.drawing != nil && p.drawing.Reset(drawingLinger) }) {
		return
	}
	send(p, "", cdppage.StartScreencast, cdppage.StartScreencastParams{Format: "jpeg", MaxWidth: 16, MaxHeight: 16, EveryNthFrame: math.MaxInt32})
	p.update(func() {
		p.forgetDrawing()
		p.drawing = time.AfterFunc(drawingLinger, func() { send(p, "", cdppage.StopScreencast, cdp.Empty{}) })
	})
}

// forgetDrawing is for when the screencast has ended with the debugger. It runs under the page's lock.
func (p *Page) forgetDrawing() {
	if p.drawing != nil {
		p.drawing.Stop()
		p.drawing = nil
	}
}
