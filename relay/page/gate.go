package page

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// Gate decides which sites a call may use. The empty site is a blank page.
type Gate interface {
	// Shows reports whether a site's content may appear in a reply. It never asks the user.
	Shows(site string) bool
	// Allows reports whether the call may work on a site as things stand.
	Allows(site string) bool
	// AllowsCookie reports whether the call may read and change the cookies of a domain.
	AllowsCookie(domain string, secure bool) bool
	// Require asks the user about a site that Allows does not cover.
	Require(ctx context.Context, site string) error
}

// engineGate leaves destinations and the clipboard to a View's caller, who has always been the one to clear them.
type engineGate struct {
	Gate
	approve func(site string) error // nil approves every destination
}

func (g engineGate) Allows(s site.Site, level engine.Level) bool {
	return s.Known() && (level == engine.Read && g.Shows(s.String()) || g.Gate.Allows(s.String()))
}

func (g engineGate) Require(ctx context.Context, s site.Site, _ engine.Level) error {
	if !s.Known() {
		return fault.ErrNoSite
	}
	return g.Gate.Require(ctx, s.String())
}

func (g engineGate) ApproveDestination(_ context.Context, s site.Site) error {
	if g.approve == nil {
		return nil
	}
	return g.approve(s.String())
}

func (engineGate) Clipboard() engine.Clipboard { return clearedClipboard{} }

// clearedClipboard has what keys and buttons ask of a clipboard. No method of View reads or writes one.
type clearedClipboard struct{ engine.Clipboard }

func (clearedClipboard) Granted() bool                 { return true }
func (clearedClipboard) Require(context.Context) error { return nil }

// Host is the session that a page belongs to. Its methods must not block.
type Host interface {
	// Refs numbers elements across all of the session's tabs.
	Refs() *Refs
	// Conceal keeps a password out of every later reply.
	Conceal(secret string)
	// Rules says how the session changes the network.
	Rules() Rules
	PageToolsChanged()
}

// Rules are a session's changes to the network.
type Rules struct {
	// Offline, if set, says whether the frames of a site are cut off.
	Offline func(site string) bool
	// Intercept, if set, decides about each request. It runs on a goroutine of its own.
	Intercept func(Paused) Verdict
}

type engineHost struct{ Host }

func (h engineHost) Rules() (rules engine.Rules) {
	given := h.Host.Rules()
	if given.Offline != nil {
		rules.Offline = func(s site.Site) bool { return given.Offline(s.String()) }
	}
	if given.Intercept != nil {
		rules.Intercept = func(request Paused, _ site.Site) Verdict { return given.Intercept(request) }
	}
	return rules
}
