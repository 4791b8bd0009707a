package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
)

const (
	maxCaptureSide   = 16_000 // the largest texture that browsers reliably draw
	maxCapturePixels = 32_000_000
)

// ScreenshotOptions choose what is captured. With no Target, Region or FullPage it is the viewport.
type ScreenshotOptions struct {
	Format       string // png, jpeg or webp
	Target       *Target
	Region       *Box // in the viewport
	Padding      float64
	FullPage     bool
	DevicePixels bool
	Quality      *int64 // of a JPEG or WebP, from 0 to 100
}

// Screenshot returns an image with one pixel for each CSS pixel, unless that would be too large to draw.
func (v *View) Screenshot(ctx context.Context, options ScreenshotOptions) (image []byte, err error) {
	if options.Target == nil {
		err = v.retry(ctx, v.timeout, func() (err error) {
			image, err = v.screenshot(ctx, options)
			return err
		})
		return image, err
	}
	err = v.withElement(ctx, "capture", options.Target, func(e Element) error {
		if err := errors.Join(v.enterFrameOf(ctx, e), e.do(ctx, "scrollTo", nil), e.call(ctx, "nextFrame", nil)); err != nil {
			return err
		}
		state, err := v.stateOf(ctx, e)
		if err != nil {
			return err
		}
		if !state.Visible {
			return notYet("it is not visible")
		}
		options.Region = &state.Box
		image, err = v.screenshot(ctx, options)
		return err
	})
	return image, err
}

func (v *View) screenshot(ctx context.Context, options ScreenshotOptions) (image []byte, err error) {
	params, err := v.frameShot(ctx, options)
	if err != nil {
		return nil, err
	}
	err = v.masked(ctx, func() error {
		result, err := send(v.Page, "", cdppage.CaptureScreenshot, params).waitUnless(ctx, 4*v.answerLimit(), v.blocked)
		image = result.Data
		return err
	})
	return image, err
}

// frameShot works out the clip. CDP wants it in zoomed pixels, and multiplies the result by the screen's own ratio.
func (v *View) frameShot(ctx context.Context, options ScreenshotOptions) (params cdppage.CaptureScreenshotParams, err error) {
	about, err := v.About(ctx)
	if err != nil {
		return params, err
	}
	metrics, err := send(v.Page, "", cdppage.GetLayoutMetrics, cdp.Empty{}).wait(ctx)
	if err != nil {
		return params, err
	}
	view, content := metrics.CSSVisualViewport, metrics.CSSContentSize
	width, height := float64(about.Width), float64(about.Height)
	box := Box{view.PageX, view.PageY, width, height}
	pageWidth, pageHeight := max(content.Width, width), max(content.Height, height)
	if options.FullPage {
		box = Box{0, 0, pageWidth, pageHeight}
	} else if r, pad := options.Region, options.Padding; r != nil {
		left, top := max(0, math.Floor(view.PageX+r.X-pad)), max(0, math.Floor(view.PageY+r.Y-pad))
		right, bottom := min(pageWidth, math.Ceil(view.PageX+r.X+r.Width+pad)), min(pageHeight, math.Ceil(view.PageY+r.Y+r.Height+pad))
		if box = (Box{left, top, right - left, bottom - top}); box.Width < 1 || box.Height < 1 {
			return params, fmt.Errorf("the region lies outside the page; the viewport is %d×%d", about.Width, about.Height)
		}
	}
	scale := 1.0
	if options.DevicePixels {
		scale = about.Ratio
	}
	scale = min(scale, maxCaptureSide/max(box.Width, box.Height), math.Sqrt(maxCapturePixels/(box.Width*box.Height)))
	zoom := view.Zoom
	beyond := box.X < view.PageX || box.Y < view.PageY || box.X+box.Width > view.PageX+width+1 || box.Y+box.Height > view.PageY+height+1
	params = cdppage.CaptureScreenshotParams{
		Format: cdppage.CaptureScreenshotFormat(options.Format), CaptureBeyondViewport: &beyond,
		Clip: &cdppage.Viewport{X: box.X * zoom, Y: box.Y * zoom, Width: box.Width * zoom, Height: box.Height * zoom, Scale: scale / about.Ratio},
	}
	if options.Format != "png" {
		params.Quality = cmp.Or(options.Quality, new(int64(85)))
	}
	return params, nil
}

// PDF prints the page.
func (v *View) PDF(ctx context.Context) (pdf []byte, err error) {
	err = v.retry(ctx, v.timeout, func() error {
		return v.masked(ctx, func() error {
			result, err := send(v.Page, "", cdppage.PrintToPDF, cdppage.PrintToPDFParams{PrintBackground: new(true)}).
				waitUnless(ctx, v.options.NavigationTimeout, v.blocked)
			pdf = result.Data
			return err
		})
	})
	return pdf, err
}
