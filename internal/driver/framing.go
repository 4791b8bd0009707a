package driver

import (
	"fmt"
	"math"
)

const (
	maxCaptureSide   = 16_000 // the largest texture that browsers reliably draw
	maxCapturePixels = 32_000_000
)

// Framing says what a picture is to show. With no Region or FullPage it is the viewport.
type Framing struct {
	Viewport     Size
	Ratio        float64 // of device pixels to CSS pixels
	Region       *Box    // in the viewport
	Padding      float64
	FullPage     bool
	DevicePixels bool
}

// Shot works out the area and the scale.
func (f Framing) Shot(layout Layout) (shot Shot, err error) {
	view := Box{X: layout.Scroll.X, Y: layout.Scroll.Y, Width: float64(f.Viewport.Width), Height: float64(f.Viewport.Height)}
	area, whole := view, Box{Width: max(layout.Width, view.Width), Height: max(layout.Height, view.Height)}
	if f.FullPage {
		area = whole
	} else if region, pad := f.Region, f.Padding; region != nil {
		left, top := max(0, math.Floor(view.X+region.X-pad)), max(0, math.Floor(view.Y+region.Y-pad))
		right := min(whole.Width, math.Ceil(view.X+region.X+region.Width+pad))
		bottom := min(whole.Height, math.Ceil(view.Y+region.Y+region.Height+pad))
		if area = (Box{X: left, Y: top, Width: right - left, Height: bottom - top}); area.Width < 1 || area.Height < 1 {
			return shot, fmt.Errorf("the region lies outside the page; the viewport is %d×%d", f.Viewport.Width, f.Viewport.Height)
		}
	}
	scale := 1.0
	if f.DevicePixels {
		scale = f.Ratio
	}
	scale = min(scale, maxCaptureSide/max(area.Width, area.Height), math.Sqrt(maxCapturePixels/(area.Width*area.Height)))
	beyond := area.X < view.X || area.Y < view.Y || area.X+area.Width > view.X+view.Width+1 || area.Y+area.Height > view.Y+view.Height+1
	return Shot{Area: area, Scale: scale / f.Ratio, Zoom: layout.Zoom, BeyondViewport: beyond}, nil
}
