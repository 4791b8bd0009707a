package page

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
)

// Resize sets the size of the viewport, leaving the user's window alone, and returns the size that the page got.
func (v *View) Resize(ctx context.Context, size Size) (Size, error) {
	const largest = 8192
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > largest {
		return Size{}, fmt.Errorf("width and height must be between 1 and %d", largest)
	}
	v.update(func() { v.viewport = size })
	if err := v.emulate(ctx); err != nil {
		return Size{}, err
	}
	about, err := v.About(ctx)
	return Size{about.Width, about.Height}, err
}

var mediaFeatures = map[string]string{
	"colorScheme": "prefers-color-scheme", "reducedMotion": "prefers-reduced-motion", "forcedColors": "forced-colors",
	"contrast": "prefers-contrast", "media": "media",
}

// EmulateMedia overrides CSS media features, by Playwright's names for them. A nil value ends an override.
func (v *View) EmulateMedia(ctx context.Context, options map[string]*string) error {
	v.update(func() {
		for option, feature := range mediaFeatures {
			if value, given := options[option]; given {
				v.media[feature] = *cmp.Or(value, new(""))
			}
		}
	})
	return v.emulate(ctx)
}

func (v *View) emulate(ctx context.Context) error {
	return v.act(ctx, nil, func() error {
		for _, session := range v.sessions() {
			for _, sent := range v.sendEmulation(session) {
				if _, err := sent.wait(ctx); err != nil && session == "" {
					return err
				}
			}
		}
		return nil
	})
}

func (p *Page) sendEmulation(session string) (sent []reply[cdp.Empty]) {
	p.mu.Lock()
	size, media := p.viewport, maps.Clone(p.media)
	p.mu.Unlock()
	if size.Width > 0 && session == "" {
		sent = append(sent, send(p, session, emulation.SetDeviceMetricsOverride,
			emulation.SetDeviceMetricsOverrideParams{Width: int64(size.Width), Height: int64(size.Height)}))
	}
	if len(media) > 0 {
		params := emulation.SetEmulatedMediaParams{Media: media["media"]}
		delete(media, "media")
		for name, value := range media {
			params.Features = append(params.Features, &emulation.MediaFeature{Name: name, Value: value})
		}
		sent = append(sent, send(p, session, emulation.SetEmulatedMedia, params))
	}
	return sent
}
