package bidi

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/picture"
)

// Layout implements driver.Tab.
func (t *Tab) Layout(ctx context.Context) (driver.Layout, error) {
	var page driver.Box
	err := t.look(t.top, "layout")(ctx, &page)
	return driver.Layout{Scroll: driver.Point{X: page.X, Y: page.Y}, Width: page.Width, Height: page.Height, Zoom: 1}, err
}

type captured struct {
	Data []byte `json:"data"`
}

// Screenshot implements driver.Tab. Firefox captures in the screen's own pixels only, so any scaling is done here.
func (t *Tab) Screenshot(ctx context.Context, shot driver.Shot) ([]byte, error) {
	scaled := shot.Scale != 1
	if scaled && shot.Format == "webp" {
		return nil, &driver.Unsupported{What: "scale a WebP screenshot (PNG and JPEG it can)"}
	}
	format := object{"type": "image/" + shot.Format}
	if shot.Format != "png" {
		format["quality"] = float64(shot.Quality) / 100
	}
	clip := object{"type": "box", "x": shot.Area.X, "y": shot.Area.Y, "width": shot.Area.Width, "height": shot.Area.Height}
	var image captured
	err := t.send("browsingContext.captureScreenshot", object{"origin": "document", "clip": clip, "format": format}).into(ctx, &image)
	if err != nil || !scaled {
		return image.Data, err
	}
	return picture.Scale(image.Data, shot.Scale)
}

// PDF implements driver.Printer.
func (t *Tab) PDF(ctx context.Context) ([]byte, error) {
	var pdf captured
	err := t.send("browsingContext.print", object{"background": true}).into(ctx, &pdf)
	return pdf.Data, err
}
