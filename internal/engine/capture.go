package engine

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

const (
	maxCaptureSide   = 16_000 // the largest texture that browsers reliably draw
	maxCapturePixels = 32_000_000
	defaultQuality   = 85
)

// ScreenshotOptions choose what is captured. With no Target, Region or FullPage it is the viewport.
type ScreenshotOptions struct {
	Format       string // png, jpeg or webp
	Target       *locator.Target
	Region       *Box // in the viewport
	Padding      float64
	FullPage     bool
	DevicePixels bool
	Quality      *int64 // of a JPEG or WebP, from 0 to 100
}

// Screenshot returns an image with one pixel for each CSS pixel, unless that would be too large to draw.
func (r *Reader) Screenshot(ctx context.Context, options ScreenshotOptions) (image []byte, err error) {
	p := r.page
	drawnBy := time.Now().Add(r.timeout)
	capture := func() error {
		if err := r.awaitPDFs(ctx, drawnBy); err != nil {
			return err
		}
		shot, err := r.frameShot(ctx, options)
		if err != nil {
			return err
		}
		return r.masked(ctx, func() error {
			return p.waitUnless(ctx, 4*p.answerLimit(), p.blocked, func(ctx context.Context) (err error) {
				image, err = p.tab.Screenshot(ctx, shot)
				return err
			})
		})
	}
	if options.Target == nil {
		err = r.Retry(ctx, r.timeout, capture)
	} else {
		err = r.WithElement(ctx, "capture", options.Target, func(e Element) (err error) {
			if options.Region, err = r.bringIntoView(ctx, e); err != nil {
				return err
			}
			return capture()
		})
	}
	if err != nil {
		return nil, err
	}
	r.notePDFs()
	return image, nil
}

func (r *Reader) bringIntoView(ctx context.Context, e Element) (*Box, error) {
	if err := cmp.Or(r.RequireContent(ctx, e), e.Read(ctx, "scrollTo", nil), e.in.nextFrames(ctx, 1)); err != nil {
		return nil, err
	}
	state, err := r.StateOf(ctx, e)
	if err == nil && !state.Visible {
		err = NotYet("it is not visible")
	}
	return &state.Box, err
}

// frameShot works out the area and the scale.
func (r *Reader) frameShot(ctx context.Context, options ScreenshotOptions) (shot driver.Shot, err error) {
	about, err := r.About(ctx)
	if err != nil {
		return shot, err
	}
	var layout driver.Layout
	err = r.page.wait(ctx, func(ctx context.Context) (err error) {
		layout, err = r.page.tab.Layout(ctx)
		return err
	})
	if err != nil {
		return shot, err
	}
	view := Box{X: layout.Scroll.X, Y: layout.Scroll.Y, Width: float64(about.Width), Height: float64(about.Height)}
	area, whole := view, Box{Width: max(layout.Width, view.Width), Height: max(layout.Height, view.Height)}
	if options.FullPage {
		area = whole
	} else if region, pad := options.Region, options.Padding; region != nil {
		left, top := max(0, math.Floor(view.X+region.X-pad)), max(0, math.Floor(view.Y+region.Y-pad))
		right := min(whole.Width, math.Ceil(view.X+region.X+region.Width+pad))
		bottom := min(whole.Height, math.Ceil(view.Y+region.Y+region.Height+pad))
		if area = (Box{X: left, Y: top, Width: right - left, Height: bottom - top}); area.Width < 1 || area.Height < 1 {
			return shot, fmt.Errorf("the region lies outside the page; the viewport is %d×%d", about.Width, about.Height)
		}
	}
	scale := 1.0
	if options.DevicePixels {
		scale = about.Ratio
	}
	scale = min(scale, maxCaptureSide/max(area.Width, area.Height), math.Sqrt(maxCapturePixels/(area.Width*area.Height)))
	beyond := area.X < view.X || area.Y < view.Y || area.X+area.Width > view.X+view.Width+1 || area.Y+area.Height > view.Y+view.Height+1
	return driver.Shot{
		Format: options.Format, Quality: *cmp.Or(options.Quality, new(int64(defaultQuality))),
		Area: area, Scale: scale / about.Ratio, Zoom: layout.Zoom, BeyondViewport: beyond,
	}, nil
}

// PDF prints the page. That fires events in it, so it takes an Actor.
func (a *Actor) PDF(ctx context.Context) (pdf []byte, err error) {
	printer, err := driver.As[driver.Printer](a.page.tab, "print to PDF")
	if err != nil {
		return nil, err
	}
	return a.print(ctx, printer.PDF)
}

// PrintLayout is how a page is put on paper.
type PrintLayout = driver.PrintLayout

// PDFWith is PDF with a layout.
func (a *Actor) PDFWith(ctx context.Context, layout PrintLayout) (pdf []byte, err error) {
	printer, err := driver.As[driver.LayoutPrinter](a.page.tab, "print to PDF with a layout")
	if err != nil {
		return nil, err
	}
	return a.print(ctx, func(ctx context.Context) ([]byte, error) { return printer.PDFWith(ctx, layout) })
}

func (a *Actor) print(ctx context.Context, order func(context.Context) ([]byte, error)) (pdf []byte, err error) {
	p := a.page
	err = a.Retry(ctx, a.timeout, func() error {
		return a.masked(ctx, func() error {
			return p.waitUnless(ctx, p.options.NavigationTimeout, p.blocked, func(ctx context.Context) (err error) {
				pdf, err = order(ctx)
				return err
			})
		})
	})
	if err != nil {
		return nil, err
	}
	return pdf, nil
}
