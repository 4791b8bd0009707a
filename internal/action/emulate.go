package action

import (
	"cmp"
	"context"
	"fmt"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

const largestViewport = 8192

// Resize sets the size of the viewport, leaving the user's window alone, and gives the size that the page got.
var Resize = acting(Spec{Name: "resize", Changes: true}, resize).shownAs(func(size, _ engine.Size) []locator.Call {
	return onPage("setViewportSize", locator.Options{"width", size.Width, "height", size.Height})
})

func resize(ctx context.Context, a *engine.Actor, size engine.Size) (engine.Size, error) {
	if min(size.Width, size.Height) < 1 || max(size.Width, size.Height) > largestViewport {
		return engine.Size{}, fmt.Errorf("width and height must be between 1 and %d", largestViewport)
	}
	if err := a.Emulate(ctx, size, nil); err != nil {
		return engine.Size{}, err
	}
	about, err := a.About(ctx)
	return engine.Size{Width: about.Width, Height: about.Height}, err
}

var mediaFeatures = map[string]string{
	"colorScheme": "prefers-color-scheme", "reducedMotion": "prefers-reduced-motion", "forcedColors": "forced-colors",
	"contrast": "prefers-contrast", "media": "media",
}

// EmulateMedia overrides CSS media features, by Playwright's names for them. A nil value ends an override.
var EmulateMedia = acting(Spec{Name: "emulate media", Changes: true}, done(emulateMedia)).
	shownAs(func(options map[string]*string, _ None) []locator.Call { return onPage("emulateMedia", options) })

func emulateMedia(ctx context.Context, a *engine.Actor, options map[string]*string) error {
	media := map[string]string{}
	for option, feature := range mediaFeatures {
		if value, given := options[option]; given {
			media[feature] = *cmp.Or(value, new(""))
		}
	}
	return a.Emulate(ctx, engine.Size{}, media)
}
