package session

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/store"
)

// This file keeps the first release's way to a page working. The relay's own front ends call Do.

// Venue is Backend under its first name.
//
// Deprecated: Use Backend.
type Venue = Backend

// viewGate implements page.Gate for one call at one level.
type viewGate struct {
	gate
	level engine.Level
}

func (g viewGate) Shows(name string) bool  { return g.call.shows(site.Named(name)) }
func (g viewGate) Allows(name string) bool { return g.gate.Allows(site.Named(name), g.level) }

func (g viewGate) Require(ctx context.Context, name string) error {
	return g.gate.Require(ctx, site.Named(name), g.level)
}

func levelOf(level store.Level) engine.Level {
	if level == store.Read {
		return engine.Read
	}
	return engine.Act
}

func (c *Call) view(p *engine.Page, level store.Level) *page.View {
	if p == nil {
		return nil
	}
	return (*page.Page)(p).Through(viewGate{gate{c}, levelOf(level)})
}

// Page returns the call's page, once the user has approved the site that it is on at the given level.
func (c *Call) Page(ctx context.Context, level store.Level) (*page.View, error) {
	p, err := c.approvedPage(ctx, levelOf(level))
	return c.view(p, level), err
}

// Leaving returns the call's page for going somewhere else. The caller clears the new site with Approach.
func (c *Call) Leaving(ctx context.Context) (*page.View, error) {
	p, err := c.pageForNavigation(ctx)
	return c.view(p, store.Act), err
}

// Glance returns the page to describe at the end of a call, or nil if there is none. It never connects or opens a tab.
func (c *Call) Glance(ctx context.Context) *page.View { return c.view(c.currentPage(ctx), store.Read) }

// Approach clears a site that the call's tab is about to be sent to.
func (c *Call) Approach(ctx context.Context, name string) error {
	return gate{c}.ApproveDestination(ctx, site.Named(name))
}

// Allows reports whether the call may use a site at a level without asking.
func (c *Call) Allows(name string, level store.Level) bool {
	return gate{c}.Allows(site.Named(name), levelOf(level))
}

// Navigate sends the call's tab to an address. Nothing reaches the site before the user has approved it.
func (c *Call) Navigate(ctx context.Context, address string) (url string, err error) {
	return Do(ctx, c, action.Navigate, address)
}

// Traverse goes back (-1) or forward (1) in the history of the call's tab.
func (c *Call) Traverse(ctx context.Context, delta int) error {
	_, err := Do(ctx, c, action.Traverse, delta)
	return err
}

// ReadClipboard returns the clipboard's text. That needs an approval of its own, unless the session put it there.
func (c *Call) ReadClipboard(ctx context.Context) (string, error) { return clipboard{c}.Read(ctx) }

// RequireClipboard asks for the clipboard whatever it holds.
func (c *Call) RequireClipboard(ctx context.Context) error { return clipboard{c}.Require(ctx) }

// WriteClipboard puts text on the clipboard.
func (c *Call) WriteClipboard(ctx context.Context, text string) error {
	return clipboard{c}.Write(ctx, text)
}

// UseButton clears a mouse button under the clipboard's rules.
func (c *Call) UseButton(ctx context.Context, button string) error {
	return action.ClearButton(ctx, clipboard{c}, button)
}

// UseKeys runs press, which sends a chord, under the clipboard's rules.
func (c *Call) UseKeys(ctx context.Context, view *page.View, chord page.Chord, press func() error) error {
	reads, writes := view.ClipboardUse(chord)
	return action.UnderClipboardRules(ctx, clipboard{c}, reads, writes, view.Copying, press)
}

// StorageState is CollectStorage. It needs no view.
func (c *Call) StorageState(ctx context.Context, _ *page.View) (StorageState, error) {
	return c.CollectStorage(ctx)
}
