package engine

import (
	"context"
	"errors"
	"maps"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

// Emulate gives the tab another viewport, unless that is zero, and overrides CSS media features; an empty value ends an override.
// It lasts across reconnections.
func (a *Actor) Emulate(ctx context.Context, viewport Size, media map[string]string) error {
	p := a.page
	emulator, err := driver.As[driver.Emulator](p.tab, "emulate a viewport or media")
	if err != nil {
		return err
	}
	top, err := a.Top(ctx)
	if err != nil {
		return err
	}
	var before driver.Emulation
	p.update(func() {
		before, p.emulation.Media = p.emulation, maps.Clone(p.emulation.Media)
		if maps.Copy(p.emulation.Media, media); viewport.Width > 0 {
			p.emulation.Viewport = viewport
		}
	})
	err = a.Settling(ctx, top, func() error { return p.wait(ctx, emulator.ApplyEmulation) })
	if _, refused := errors.AsType[*driver.Unsupported](err); refused { // Kept, it would be refused again with every later change.
		p.update(func() { p.emulation = before })
	}
	return err
}
