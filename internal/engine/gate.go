package engine

import (
	"context"
	"errors"
	"time"

	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// Level is how far a site is to be used.
type Level int

// The levels.
const (
	Read Level = iota
	Act
)

// Gate decides what one call may use. It refuses the zero site.
type Gate interface {
	// Allows answers as things stand, and never asks the user.
	Allows(s site.Site, level Level) bool
	// Require asks the user about a site that has no grant.
	Require(ctx context.Context, s site.Site, level Level) error
	// ApproveDestination clears a site that the tab is about to be sent to.
	ApproveDestination(ctx context.Context, s site.Site) error
	// AllowsCookie reports whether the cookies of a domain may be read and changed.
	AllowsCookie(domain string, secure bool) bool
	Clipboard() Clipboard
}

// Clipboard is the system's clipboard, under the user's consent.
type Clipboard interface {
	// Granted reports whether it may be read whatever it holds; Require asks for that.
	Granted() bool
	Require(ctx context.Context) error
	// Read asks first, unless the session put the text there.
	Read(ctx context.Context) (string, error)
	Write(ctx context.Context, text string) error
	// Claim makes the clipboard's text the session's own, if it is what a page was seen to copy.
	Claim(ctx context.Context, copied string)
}

// Reader is a page as one call may read it. It has no way to send input or to run an agent's code.
type Reader struct {
	page    *Page
	gate    Gate
	level   Level
	timeout time.Duration
	// unasking makes it refuse a site that has no grant, where asking would leave a key or a button down.
	unasking bool
}

// Actor is a page as one call may act on it.
type Actor struct{ Reader }

// NewReader pairs a page with a gate.
func NewReader(p *Page, gate Gate) *Reader {
	return &Reader{page: p, gate: gate, level: Read, timeout: p.options.ActionTimeout}
}

// NewActor pairs a page with a gate. Every document that it uses, even to read, takes a grant to act.
func NewActor(p *Page, gate Gate) *Actor {
	return &Actor{Reader{page: p, gate: gate, level: Act, timeout: p.options.ActionTimeout}}
}

// Timeout is how long it waits for an element.
func (r *Reader) Timeout() time.Duration { return r.timeout }

// Within returns the same reader with another timeout.
func (r Reader) Within(timeout time.Duration) *Reader {
	r.timeout = timeout
	return &r
}

// Within returns the same actor with another timeout.
func (a *Actor) Within(timeout time.Duration) *Actor { return &Actor{*a.Reader.Within(timeout)} }

// Unasking returns the same reader, except that it refuses instead of asking the user.
func (r Reader) Unasking() *Reader {
	r.unasking = true
	return &r
}

// Unasking returns the same actor, except that it refuses instead of asking the user.
func (a *Actor) Unasking() *Actor { return &Actor{*a.Reader.Unasking()} }

func (r *Reader) require(ctx context.Context, s site.Site) error {
	if !r.unasking {
		return r.gate.Require(ctx, s, r.level)
	}
	if !r.gate.Allows(s, r.level) {
		return &fault.WithheldError{Site: s.String()}
	}
	return nil
}

func (r *Reader) shows(s site.Site) bool { return r.gate.Allows(s, Read) }

// showsFrame reports whether a frame and all around it may be seen.
func (r *Reader) showsFrame(f *tabstate.Frame) bool {
	for _, s := range locked(r.page, f.Sites) {
		if !r.shows(s) {
			return false
		}
	}
	return true
}

// MayAct reports whether a site has a grant to act.
func (r *Reader) MayAct(s site.Site) bool { return r.gate.Allows(s, Act) }

// Enter checks that the call may use the site that the tab is on, asking the user if need be.
func (r *Reader) Enter(ctx context.Context) error {
	if err := r.page.attachOrReload(ctx); err != nil {
		return err
	}
	if errors.Is(locked(r.page, r.page.blocked), fault.ErrDialog) {
		return r.require(ctx, r.page.Site())
	}
	return r.Retry(ctx, r.timeout, func() error {
		if _, err := r.Top(ctx); err != nil {
			return err
		}
		return r.page.impersonate(ctx)
	})
}

// Site returns the site of the main frame as last reported.
func (r *Reader) Site() site.Site { return r.page.Site() }

// Target parses what an agent wrote.
func (r *Reader) Target(text string) (*locator.Target, error) {
	return locator.Parse(text, r.page.options.TestIDAttribute)
}

// Note leaves something for the agent to be told in the reply.
func (r *Reader) Note(text string) { r.page.note(text) }

// Conceal keeps a password out of every later reply.
func (a *Actor) Conceal(secret string) { a.page.host.Conceal(secret) }

// Clipboard returns the system's clipboard.
func (a *Actor) Clipboard() Clipboard { return a.gate.Clipboard() }

// HeldKeys returns the modifiers that are down.
func (a *Actor) HeldKeys() keys.Modifiers { return a.page.HeldKeys() }
