package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

const defaultQuality = 85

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
	r.NotePDFs()
	return image, nil
}

func (r *Reader) bringIntoView(ctx context.Context, e Element) (*Box, error) {
	if err := cmp.Or(r.RequireContent(ctx, e), e.Read(ctx, "scrollTo", nil), e.in.NextFrames(ctx, 1)); err != nil {
		return nil, err
	}
	state, err := r.StateOf(ctx, e)
	if err == nil && !state.Visible {
		err = fault.NotYet("it is not visible")
	}
	return &state.Box, err
}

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
	framing := driver.Framing{
		Viewport: Size{Width: about.Width, Height: about.Height}, Ratio: about.Ratio,
		Region: options.Region, Padding: options.Padding, FullPage: options.FullPage, DevicePixels: options.DevicePixels,
	}
	shot, err = framing.Shot(layout)
	shot.Format, shot.Quality = options.Format, *cmp.Or(options.Quality, new(int64(defaultQuality)))
	return shot, err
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
