package cdp

import (
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

// film is a screencast whose pictures are wanted. A tab has one screencast, so this takes the place of KeepDrawing's.
type film struct {
	every time.Duration
	take  func(jpeg []byte)
}

// Film implements driver.Filmer.
func (t *Tab) Film(within driver.Size, every time.Duration, take func(jpeg []byte)) (stop func()) {
	own := &film{every, take}
	t.Rest()
	t.locked(func() { t.film = own })
	send(t, root, page.StopScreencast, cdp.Empty{})
	send(t, root, page.StartScreencast, page.StartScreencastParams{
		Format: "jpeg", Quality: new(int64(85)), MaxWidth: int64(within.Width), MaxHeight: int64(within.Height),
		MaxFramesInFlight: 2, SendLastFrame: new(true),
	})
	return func() {
		var running bool
		t.locked(func() {
			if running = t.film == own; running {
				t.film = nil
			}
		})
		if running {
			send(t, root, page.StopScreencast, cdp.Empty{})
		}
	}
}

// filmed sets the pace by acknowledging late, which spares the browser the pictures that would be thrown away.
func (t *Tab) filmed(_ process, frame *page.EventScreencastFrame) {
	var running *film
	if t.locked(func() { running = t.film }); running == nil {
		return
	}
	running.take(frame.Data)
	acknowledgement := page.ScreencastFrameAckParams{SessionID: frame.SessionID}
	time.AfterFunc(running.every, func() { send(t, root, page.ScreencastFrameAck, acknowledgement) })
}
