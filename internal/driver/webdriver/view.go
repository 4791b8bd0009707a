package webdriver

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"time"

	"golang.org/x/image/draw"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

const (
	// resizeLimit is how long a page may take to learn of its window's new size.
	resizeLimit = 4 * time.Second
	// drawLimit bounds a capture, which never ends in a window that is not being drawn.
	drawLimit     = 15 * time.Second
	maxWindowSide = 16_000
)

var (
	errWindowSize error = &driver.Unsupported{What: "make a window of that size on this display"}
	errNotDrawn         = errors.New("the browser drew no picture; see that its window is not minimised, and try again")
)

type size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

type measures struct {
	Scroll   driver.Point `json:"scroll"`
	Page     size         `json:"page"`
	Viewport size         `json:"viewport"`
}

func (t *Tab) measure(ctx context.Context) (m measures, err error) {
	err = t.askFor(ctx, t.main, call{method: "measure"}, &m)
	return m, err
}

// Layout implements driver.Tab.
func (t *Tab) Layout(ctx context.Context) (driver.Layout, error) {
	m, err := enqueue(t, t.measure)(ctx)
	return driver.Layout{Scroll: m.Scroll, Width: float64(m.Page.Width), Height: float64(m.Page.Height), Zoom: 1}, err
}

// ApplyEmulation implements driver.Emulator, for the viewport alone.
func (t *Tab) ApplyEmulation(ctx context.Context) error {
	return t.start(func(ctx context.Context) error {
		wanted := t.followedBy().Emulation()
		for _, value := range wanted.Media {
			if value != "" {
				return &driver.Unsupported{What: "emulate media"}
			}
		}
		return t.resize(ctx, wanted.Viewport)
	})(ctx)
}

// resize gives the window the size at which its viewport is as wanted. Zero leaves it alone.
func (t *Tab) resize(ctx context.Context, viewport driver.Size) error {
	wanted := size(viewport)
	var seen size
	for deadline := time.Now().Add(resizeLimit); wanted.Width > 0; time.Sleep(pause) {
		m, err := t.measure(ctx)
		switch {
		case err != nil || m.Viewport == wanted:
			return err
		case time.Now().After(deadline):
			return errWindowSize
		case m.Viewport == seen: // The last change has yet to arrive.
			continue
		}
		var window size
		if err := t.sendWhenFree(ctx, nil, command{path: "/window/rect", result: &window}); err != nil {
			return err
		}
		seen = m.Viewport
		window = size{window.Width + wanted.Width - seen.Width, window.Height + wanted.Height - seen.Height}
		if err := t.sendWhenFree(ctx, nil, command{path: "/window/rect", body: window}); err != nil {
			return err
		}
	}
	return nil
}

// Screenshot implements driver.Tab.
func (t *Tab) Screenshot(ctx context.Context, shot driver.Shot) ([]byte, error) {
	if shot.Format == "webp" {
		return nil, &driver.Unsupported{What: "write WebP"}
	}
	return enqueue(t, func(ctx context.Context) (_ []byte, err error) {
		m, err := t.measure(ctx)
		if err != nil {
			return nil, err
		}
		if shot.BeyondViewport { // Only the viewport can be captured, so for a moment that holds all up to the area's far corner.
			was, area := m, shot.Area
			defer func() { err = cmp.Or(err, t.showPart(ctx, was.Viewport, was.Scroll)) }()
			m.Scroll = driver.Point{}
			m.Viewport = size{max(m.Viewport.Width, int(area.X+area.Width)), max(m.Viewport.Height, int(area.Y+area.Height))}
			if max(m.Viewport.Width, m.Viewport.Height) > maxWindowSide {
				return nil, &driver.Unsupported{What: "capture beyond the first 16,000 pixels of a page"}
			}
			if err := t.showPart(ctx, m.Viewport, m.Scroll); err != nil {
				return nil, err
			}
		}
		var whole []byte
		drawing, cancel := context.WithTimeoutCause(ctx, drawLimit, errNotDrawn)
		defer cancel()
		if err := t.sendWhenFree(drawing, t.main, command{path: "/screenshot", result: &whole}); err != nil {
			return nil, err
		}
		return cut(whole, m, shot)
	})(ctx)
}

func (t *Tab) showPart(ctx context.Context, viewport size, scroll driver.Point) error {
	resizeErr := t.resize(ctx, driver.Size(viewport))
	_, err := t.ask(ctx, t.main, call{method: "scrollTo", args: []any{scroll}})
	return errors.Join(resizeErr, err)
}

// cut makes a shot from a PNG of the viewport.
func cut(whole []byte, m measures, shot driver.Shot) ([]byte, error) {
	picture, err := png.Decode(bytes.NewReader(whole))
	if err != nil {
		return nil, err
	}
	ratio := float64(picture.Bounds().Dx()) / float64(max(m.Viewport.Width, 1))
	pixels := func(css float64) int { return int(math.Round(css * ratio)) }
	left, top := shot.Area.X-m.Scroll.X, shot.Area.Y-m.Scroll.Y
	from := image.Rect(pixels(left), pixels(top), pixels(left+shot.Area.Width), pixels(top+shot.Area.Height))
	result := image.NewRGBA(image.Rect(0, 0, max(1, pixels(shot.Area.Width*shot.Scale)), max(1, pixels(shot.Area.Height*shot.Scale))))
	switch {
	case shot.Format == "png" && from == picture.Bounds() && from == result.Bounds():
		return whole, nil
	case from.Size() == result.Bounds().Size():
		draw.Draw(result, result.Bounds(), picture, from.Min, draw.Src)
	default:
		draw.BiLinear.Scale(result, result.Bounds(), picture, from, draw.Src, nil)
	}
	var data bytes.Buffer
	if shot.Format == "png" {
		err = png.Encode(&data, result)
	} else {
		err = jpeg.Encode(&data, result, &jpeg.Options{Quality: int(shot.Quality)})
	}
	return data.Bytes(), err
}
