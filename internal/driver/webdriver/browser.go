// Package webdriver drives WebKit over classic WebDriver: WebKitGTK's server on Linux, safaridriver on macOS.
//
// The protocol has no events, no isolated world, and one current window and frame for the whole browser. So a watcher
// among the page's own scripts keeps the news, the engine polls for it, and all tabs take turns at the session.
package webdriver

import (
	"context"
	"errors"
	"maps"
	"net/http"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/protocol"
)

// Options describe the session to start.
type Options struct {
	URL          string         // of the server
	Capabilities map[string]any // beside those that the driver itself needs
	// Pointer is where the pointer rests on a display with no window manager. There, the window under it has the focus.
	Pointer *driver.Point
}

// Browser is a WebDriver session. Each tab is a window of its own, since a tab in the background is not drawn.
type Browser struct {
	client  client
	pointer *driver.Point
	life    context.Context //nolint:containedctx // Commands outlive the calls that send them.
	end     context.CancelCauseFunc

	turn   chan struct{}       // held to move the session, or to send a command to where it is
	window atomic.Pointer[Tab] // where it is; nil if that is not known
	frame  *frame              // likewise; the turn guards it

	listing sync.Mutex // held while windows are opened or listed, so that a new one is never taken for a popup

	mu     sync.Mutex // guards the fields below, and each tab's owner and spare
	tabs   []*Tab
	lastID int
}

// Start has the server start its browser.
func Start(ctx context.Context, options Options) (*Browser, error) {
	c := client{http: &http.Client{Transport: &http.Transport{}}, url: options.URL + "/session"}
	needed := object{"pageLoadStrategy": "none", "unhandledPromptBehavior": "ignore"}
	var session struct {
		ID string `json:"sessionId"`
	}
	maps.Copy(needed, options.Capabilities)
	if err := c.do(ctx, command{body: object{"capabilities": object{"alwaysMatch": needed}}, result: &session}); err != nil {
		return nil, err
	}
	c.url += "/" + session.ID
	b := &Browser{client: c, pointer: options.Pointer, turn: make(chan struct{}, 1)}
	b.life, b.end = context.WithCancelCause(context.Background())
	var handle string
	if err := c.do(ctx, command{path: "/window", result: &handle}); err != nil {
		b.Quit(ctx)
		return nil, err
	}
	b.add(handle, nil)
	return b, nil
}

// Quit ends the session, and with it the browser.
func (b *Browser) Quit(ctx context.Context) {
	b.end(errExited)
	_ = b.client.do(ctx, command{method: http.MethodDelete}) // Whoever started the server ends what is left.
	b.client.http.CloseIdleConnections()
}

// Exited is closed once the session is known to be over.
func (b *Browser) Exited() <-chan struct{} { return b.life.Done() }

func (b *Browser) locked(use func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	use()
}

// add takes in a window. One with no owner is a spare, which the next Open gets.
func (b *Browser) add(handle string, owner *share) (t *Tab) {
	b.locked(func() {
		b.lastID++
		t = newTab(b, b.lastID, handle)
		t.owner, t.spare, b.tabs = owner, owner == nil, append(b.tabs, t)
	})
	return t
}

func (b *Browser) allTabs() (tabs []*Tab) {
	b.locked(func() { tabs = slices.Clone(b.tabs) })
	return tabs
}

func (b *Browser) remove(t *Tab) {
	var owner *share
	b.locked(func() {
		owner, t.owner, b.tabs = t.owner, nil, slices.DeleteFunc(b.tabs, func(other *Tab) bool { return other == t })
	})
	b.window.CompareAndSwap(t, nil)
	if t.end(driver.Fail(driver.TabGone, "the tab was closed")); owner != nil {
		owner.observer.TabRemoved(t.id)
	}
}

// listWindows finds the windows that have closed, and gives those that have opened to the owner of a tab.
func (b *Browser) listWindows(ctx context.Context, opener *Tab) (opened bool, err error) {
	b.listing.Lock()
	defer b.listing.Unlock()
	var handles []string
	if err := b.client.do(ctx, command{path: "/window/handles", result: &handles}); err != nil {
		if errors.Is(err, errExited) {
			b.end(errExited)
		}
		return false, err
	}
	if len(handles) == 0 { // No window can be opened without one.
		b.end(errExited)
	}
	var owner *share
	if opener != nil {
		b.locked(func() { owner = opener.owner })
	}
	for _, t := range b.allTabs() {
		if !slices.Contains(handles, t.handle) {
			b.remove(t)
		}
		handles = slices.DeleteFunc(handles, func(handle string) bool { return handle == t.handle })
	}
	for i := 0; i < len(handles) && owner != nil; i++ {
		t := b.add(handles[i], owner)
		owner.observer.TabAdded(t, protocol.Tab{ID: t.id, Opener: opener.id})
		opened = true
	}
	return opened, nil
}

func (b *Browser) openWindow(ctx context.Context, owner *share) (*Tab, error) {
	b.listing.Lock()
	defer b.listing.Unlock()
	from := b.window.Load()
	if tabs := b.allTabs(); from == nil && len(tabs) == 0 {
		return nil, errExited
	} else if from == nil {
		from = tabs[0]
	}
	var window struct {
		Handle string `json:"handle"`
	}
	switch err := from.send(ctx, nil, command{path: "/window/new", body: object{"type": "window"}, result: &window}); {
	case errors.Is(err, dialogOpen):
		return nil, errDialogElsewhere
	case err != nil:
		return nil, err
	}
	return b.add(window.Handle, owner), nil
}

// Dial implements driver.Dial.
func (b *Browser) Dial(_ context.Context, observer driver.Observer) (driver.Endpoint, error) {
	return &share{b, observer}, context.Cause(b.life)
}

// share is one session's part of the browser.
type share struct {
	browser  *Browser
	observer driver.Observer
}

// take makes the wanted tabs that nobody has the share's own, up to a number.
func (s *share) take(limit int, wanted func(*Tab) bool) (taken []driver.Tab) {
	s.browser.locked(func() {
		for _, t := range s.browser.tabs {
			if t.owner == nil && len(taken) != limit && wanted(t) {
				t.owner, t.spare, taken = s, false, append(taken, t)
			}
		}
	})
	return taken
}

// Open implements driver.Browser.
func (s *share) Open(ctx context.Context, _ bool, isolatedContext string) (driver.Tab, error) {
	if isolatedContext != "" {
		return nil, &driver.Unsupported{What: "keep a separate cookie jar"}
	}
	if spare := s.take(1, func(t *Tab) bool { return t.spare }); spare != nil {
		return spare[0], nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, moveLimit, driver.ErrUnresponsive)
	defer cancel()
	t, err := s.browser.openWindow(ctx, s)
	if err != nil {
		return nil, err
	}
	return t, nil
}

// Existing implements driver.Endpoint.
func (s *share) Existing(_ context.Context, wanted func(id int) bool) ([]driver.Tab, error) {
	return s.take(-1, func(t *Tab) bool { return wanted(t.id) }), nil
}

// Revive implements driver.Browser. A session that has ended cannot be had again.
func (s *share) Revive(ctx context.Context) (bool, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, moveLimit, errors.New("the browser does not answer"))
	defer cancel()
	if _, err := s.browser.listWindows(ctx, s.browser.window.Load()); err != nil {
		return false, err
	}
	return false, context.Cause(s.browser.life)
}

// Leave implements driver.Browser.
func (s *share) Leave() {
	s.browser.locked(func() {
		for _, t := range s.browser.tabs {
			if t.owner == s {
				t.owner = nil
			}
		}
	})
}
