package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/driver/cdp"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/bridge"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/relay/direct"
	"github.com/mcpextension/mcp-extension/store"
)

const (
	// browserPatience leaves time to say what is wrong within five seconds.
	browserPatience = 4 * time.Second
	// profilePatience is how long a remembered or granted profile gets to turn up once another has.
	profilePatience = time.Second
	// refsAhead is how far the stored numbering runs ahead, so that a killed relay's refs are never reused.
	refsAhead = 2000
)

var errStopped = errors.New("the user stopped this session and took its tabs back. Do not go on unless they ask you to; " +
	"the next call will ask for their approval again")

// connection is an admitted session in one browser.
type connection struct {
	s       *Session
	browser driver.Browser
	bridge  *bridge.Session // nil with an endpoint
}

func (c *connection) active() bool { return locked(c.s, func() bool { return c.s.conn == c }) }

func (c *connection) profile() protocol.Profile {
	if c == nil || c.bridge == nil {
		return protocol.Profile{}
	}
	return c.bridge.Link().Profile
}

func (c *connection) TabAdded(tab browser.Tab, info protocol.Tab) {
	c.s.tabJoined(c, cdp.NewTab(tab), info)
}

func (c *connection) TabRemoved(id int) {
	if c.active() {
		c.s.removeTab(id, "was closed")
	}
}

func (c *connection) Stopped() {
	if c.active() {
		c.s.update(func() { c.s.stopped, c.s.once, c.s.shared = true, nil, nil })
		for _, tab := range c.s.allTabs() {
			tab.page.MarkClosed()
		}
	}
}

// dialled is a connection as a driver.Observer.
type dialled struct{ *connection }

func (d dialled) TabAdded(tab driver.Tab, info protocol.Tab) { d.s.tabJoined(d.connection, tab, info) }

// connect makes sure that the session is admitted to a browser.
func (c *Call) connect(ctx context.Context) error {
	s := c.s
	select {
	case s.connecting <- struct{}{}:
		defer func() { <-s.connecting }()
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	if s.life.Err() != nil {
		return errors.New("the session has ended")
	}
	if connected, err := s.revive(ctx); connected || err != nil {
		return err
	}
	c.root().grantsAt = time.Time{}
	backend, err := s.enterBackend(ctx)
	if err != nil {
		return err
	}
	if backend.Hub == nil {
		err = s.joinEndpoint(ctx, backend)
	} else {
		err = c.joinHub(ctx, backend)
	}
	if err == nil && backend.Fresh && s.options.StorageState != nil {
		backend.Fresh = false
		_, err = c.RestoreStorage(ctx, *s.options.StorageState)
	}
	return err
}

// revive checks on the present connection, if there is one, and reports whether it can be used.
func (s *Session) revive(ctx context.Context) (bool, error) {
	conn := locked(s, func() *connection { return s.conn })
	if conn == nil {
		return false, nil
	}
	_, err := conn.browser.Revive(ctx)
	switch {
	case locked(s, func() bool { return s.stopped }):
		s.disconnect()
		return false, errStopped
	case errors.Is(err, browser.ErrDisconnected) && !s.backend.Temporary:
		return false, fmt.Errorf("the browser has gone away: %s. To use another profile, call browser_close first", s.backend.Diagnose().Error())
	case err != nil && ctx.Err() == nil:
		s.disconnect()
		s.note("The session's tabs, refs and one-time approvals were reset: " + err.Error() + ".")
		return false, nil
	}
	return err == nil, err
}

func (s *Session) enterBackend(ctx context.Context) (*Backend, error) {
	if s.backend != nil {
		return s.backend, nil
	}
	backend, err := s.options.Source(ctx, s.identity())
	if err != nil {
		return nil, err
	}
	unhold := func() {}
	if backend.Hub != nil {
		if unhold, err = backend.Hub.Hold(); err != nil {
			if backend.Leave != nil {
				backend.Leave()
			}
			return nil, err
		}
	}
	s.update(func() { s.backend, s.unhold = &backend, unhold })
	return &backend, nil
}

func (s *Session) joinEndpoint(ctx context.Context, backend *Backend) error {
	conn, dial := &connection{s: s}, backend.Dial
	if dial == nil {
		dial = cdp.Dial(func(ctx context.Context, observer browser.Observer) (cdp.Port, error) {
			return direct.Connect(ctx, *backend.Endpoint, observer)
		})
	}
	b, err := dial(ctx, dialled{conn})
	if err != nil {
		return err
	}
	conn.browser = b
	place := s.lastPlace()
	s.update(func() { s.conn, s.once = conn, []store.Grant{{Site: consent.AllSites, Level: store.Act}} })
	if !backend.AdoptExisting && place.Run == "" {
		return nil
	}
	tabs, err := b.Existing(ctx, func(id int) bool { return backend.AdoptExisting || id == place.Tab })
	for _, tab := range tabs {
		s.addTab(conn, tab, protocol.Tab{Lent: true}, tab.ID() == place.Tab)
	}
	return err
}

func (s *Session) lastPlace() store.Place { return locked(s, func() store.Place { return s.place }) }

func (s *Session) identity() Identity { return locked(s, func() Identity { return s.who }) }

// rememberPlace stores the current tab when it changes, and the numbering of refs before it runs out.
func (s *Session) rememberPlace(final bool) {
	var place store.Place
	var backend *Backend
	var who Identity
	s.update(func() {
		if s.conn == nil || s.current == nil {
			return
		}
		profile, next := s.conn.profile(), s.refs.Next()
		place = store.Place{
			Profile: profile.ID, Run: cmp.Or(profile.Run, "endpoint"), Tab: s.current.window.ID(),
			RefSpace: s.refs.Space, NextRef: s.place.NextRef,
		}
		if final {
			place.NextRef = next
		} else if next > place.NextRef || place.RefSpace != s.place.RefSpace {
			place.NextRef = next + refsAhead
		}
		if place != s.place {
			s.place, backend, who = place, s.backend, s.who
		}
	})
	if backend != nil && backend.Store != nil && !s.options.Anonymous {
		_ = backend.Store.Remember(who.Client, who.Workspace, place) // Without it, a later session gets a new tab.
	}
}

// disconnect hands back every tab as it is, and ends the one-time approvals. The caller holds s.connecting.
func (s *Session) disconnect() {
	s.withdrawPrompt()
	s.finishCopies()
	s.rememberPlace(true)
	var conn *connection
	var backend *Backend
	var tabs []*Tab
	s.update(func() {
		conn, backend, tabs = s.conn, s.backend, s.tabs
		s.conn, s.backend, s.tabs, s.current, s.stopped = nil, nil, nil, nil, false
		s.once, s.shared, s.readOnly, s.askEach, s.clipboard = nil, nil, false, false, ""
	})
	for _, tab := range tabs {
		tab.page.CleanUp(context.Background())
		tab.page.MarkClosed()
	}
	host{s}.PageToolsChanged()
	if conn != nil {
		conn.browser.Leave()
	}
	if backend != nil {
		s.unhold()
		if s.recorder.flush(); backend.Leave != nil {
			backend.Leave()
		}
	}
}

// Disconnect hands every tab back. Those that the session opened are closed first if closeOwn is set.
func (c *Call) Disconnect(ctx context.Context, closeOwn bool) {
	s := c.s
	s.connecting <- struct{}{}
	defer func() { <-s.connecting }()
	c.record(nil)
	for _, tab := range s.allTabs() {
		if closeOwn && !tab.Lent && !s.backend.Temporary && !c.readsOnly(tab) {
			_ = tab.window.Close(ctx) // One that will not close is handed back with the rest.
			s.removeTab(tab.window.ID(), "")
		}
	}
	c.yieldTab()
	s.disconnect()
}
