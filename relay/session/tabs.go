package session

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/store"
)

const maxTabs = 50

// Tab is one of the session's tabs.
type Tab struct {
	Name string // t1, t2, …; never used again for another tab
	Lent bool   // the user's own

	window driver.Window
	page   *engine.Page
	opener int
	joined time.Time
	begun  bool          // a step has changed it; only the call that has its turn uses this
	setUp  bool          // likewise, for Request.SetUp
	jar    string        // the isolated context that it is in, if any
	turn   chan struct{} // held by the call that is using the tab
}

func (s *Session) allTabs() []*Tab { return locked(s, func() []*Tab { return slices.Clone(s.tabs) }) }

// addTab takes in a tab of a connection. The browser may report one twice, as an event and in a list; it is added once.
// The tab is nil if the connection has ended meanwhile.
func (s *Session) addTab(conn *connection, handle driver.Tab, info protocol.Tab, current bool) (tab *Tab, added bool) {
	s.update(func() {
		if s.conn == conn {
			tab, added = s.addTabLocked(handle, info, current)
		}
	})
	return tab, added
}

func (s *Session) addTabLocked(handle driver.Tab, info protocol.Tab, current bool) (tab *Tab, added bool) {
	index := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.window.ID() == handle.ID() })
	if added = index < 0; added {
		s.lastTab++
		index, s.tabs = len(s.tabs), append(s.tabs, &Tab{
			Name: fmt.Sprint("t", s.lastTab), Lent: info.Lent, window: handle, opener: info.Opener, joined: time.Now(),
			turn: make(chan struct{}, 1), page: engine.New(handle, s.options.Page, host{s}),
		})
		if opener := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.window.ID() == info.Opener }); opener >= 0 {
			s.tabs[index].jar = s.tabs[opener].jar
		}
		s.tabsShown = len(s.tabs) == 1
		close(s.tabAdded)
		s.tabAdded = make(chan struct{})
	}
	if current || s.current == nil {
		s.current = s.tabs[index]
	}
	host{s}.PageToolsChanged()
	return s.tabs[index], added
}

// tabJoined takes a popup, or a tab that the user shared. Sharing a tab approves its site once.
func (s *Session) tabJoined(conn *connection, handle driver.Tab, info protocol.Tab) {
	tab, added := s.addTab(conn, handle, info, false)
	if tab == nil || !added && info.Shared == "" { // Only the event says what was shared, and it may come second.
		return
	}
	if !info.Lent {
		s.note("A new tab opened: " + tab.Name + ". Switch to it with browser_tabs, or pass tab.")
		go safely.Do(func() { // Routes and logs should be in place as early as they can be.
			tab.turn <- struct{}{}
			defer func() { <-tab.turn }()
			_ = tab.page.Attach(s.life) // The first call there tries again, and reports why not.
			s.update(s.restartQuietTimer)
		})
		return
	}
	s.note("The user shared another tab: " + tab.Name + ".")
	s.update(func() {
		if info.Shared != "" {
			s.shared = append(s.shared, store.Grant{Site: info.Shared, Level: levelFor(s.readOnly, s.askEach)})
		}
	})
}

// removeTab forgets a tab. Its opener becomes current in its place, or else its neighbour.
func (s *Session) removeTab(id int, why string) {
	var gone *Tab
	s.update(func() {
		index := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.window.ID() == id })
		if index < 0 {
			return
		}
		gone, s.tabs, s.tabsShown = s.tabs[index], slices.Delete(slices.Clone(s.tabs), index, index+1), false
		if s.current != gone {
			return
		}
		if opener := slices.IndexFunc(s.tabs, func(t *Tab) bool { return t.window.ID() == gone.opener }); opener >= 0 {
			index = opener
		}
		if s.current = nil; len(s.tabs) > 0 {
			s.current = s.tabs[min(index, len(s.tabs)-1)]
		}
	})
	if gone == nil {
		return
	}
	gone.page.MarkClosed()
	host{s}.PageToolsChanged()
	if len(s.allTabs()) == 0 && why != "" {
		why += "; the session goes on in a new blank tab"
	}
	if why != "" {
		s.note("Tab " + gone.Name + " " + why + ".")
	}
}

// tabNamed returns the current tab, which may be nil, for the empty name.
func (s *Session) tabNamed(name string) (*Tab, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if name == "" {
		return s.current, nil
	}
	for _, tab := range s.tabs {
		if tab.Name == name {
			return tab, nil
		}
	}
	return nil, fmt.Errorf("the session has no tab %.20q; browser_tabs lists the names, such as t1", name)
}

func (s *Session) openTab(ctx context.Context, isolatedContext string, current bool) (*Tab, error) {
	conn := locked(s, func() *connection { return s.conn })
	if conn == nil {
		return nil, browser.ErrDisconnected
	}
	if len(s.allTabs()) >= maxTabs {
		return nil, fmt.Errorf("a session may have %d tabs; close some first", maxTabs)
	}
	handle, err := conn.browser.Open(ctx, s.options.Foreground && current, isolatedContext)
	if err != nil {
		return nil, err
	}
	tab, _ := s.addTab(conn, handle, protocol.Tab{}, current)
	if tab == nil {
		return nil, browser.ErrDisconnected
	}
	s.update(func() { tab.jar = isolatedContext })
	return tab, nil
}

// TabInfo is a tab as the agent may see it: on a site with no grant, URL is the origin and Title is empty.
type TabInfo struct {
	*Tab
	Current  bool
	Visible  bool
	Withheld bool
	URL      string
	Title    string
}

// Tabs connects if need be, and describes the session's tabs.
func (c *Call) Tabs(ctx context.Context) ([]TabInfo, error) {
	if _, err := c.takeTab(ctx); err != nil {
		return nil, err
	}
	return c.describeTabs(ctx), nil
}

// ChangedTabs describes the tabs if they have changed since the agent last saw them.
func (c *Call) ChangedTabs(ctx context.Context) []TabInfo {
	if locked(c.s, func() bool { return c.s.tabsShown || c.s.stopped }) {
		return nil
	}
	return c.describeTabs(ctx)
}

func (c *Call) describeTabs(ctx context.Context) (infos []TabInfo) {
	c.s.update(func() { c.s.tabsShown = true })
	for _, tab := range c.s.allTabs() {
		infos = append(infos, c.Describe(ctx, tab))
	}
	return infos
}

// Describe tells of one tab.
func (c *Call) Describe(ctx context.Context, tab *Tab) TabInfo {
	info := TabInfo{Tab: tab, Current: locked(c.s, func() bool { return c.s.current == tab })}
	live, err := tab.window.Info(ctx)
	where := site.Destination(live.URL)
	if err != nil || !where.Known() {
		info.Withheld, info.URL = true, "unavailable"
		return info
	}
	info.Visible = live.Visible
	switch {
	case !c.shows(where):
		info.Withheld, info.URL = true, where.String()
	case where == site.Blank: // A blank page may have been written, and titled, by a site with no grant.
		info.URL = live.URL[:min(len(live.URL), len("about:blank"))]
	default:
		info.URL, info.Title = live.URL, live.Title
	}
	return info
}

// Tab returns the call's own tab.
func (c *Call) Tab(ctx context.Context) (*Tab, error) { return c.takeTab(ctx) }

// TabNamed returns one of the session's tabs.
func (c *Call) TabNamed(name string) (*Tab, error) { return c.s.tabNamed(name) }

// OpenTab opens a tab, at an address if one is given, and makes it current.
func (c *Call) OpenTab(ctx context.Context, address, isolatedContext string) (url string, err error) {
	if url, err = site.ParseAddress(cmp.Or(address, "about:blank")); err != nil {
		return "", err
	}
	defer c.intend(action.Spec{Name: "open a tab", Need: action.AnyTab}, url)()
	hadTabs := len(c.s.allTabs()) > 0
	p, err := c.clearDestination(ctx, url)
	if err != nil {
		return "", err
	}
	// A session that has only just been given a blank tab needs no second one.
	if hadTabs || c.tab.Lent || p.Site() != site.Blank || isolatedContext != "" {
		tab, err := c.s.openTab(ctx, isolatedContext, true)
		if err != nil {
			return "", err
		}
		c.moveTo(tab)
		if p, err = c.pageForNavigation(ctx); err != nil {
			return "", err
		}
	}
	if url == "about:blank" {
		return url, nil
	}
	c.noteCalls(action.Navigate.Repeat(url, url))
	return action.Navigate.Run(ctx, p, gate{c}, url)
}

// clearDestination asks about a URL from the call's present tab, so that no tab is opened for one that is refused.
func (c *Call) clearDestination(ctx context.Context, url string) (*engine.Page, error) {
	if err := c.headFor(site.Destination(url)); err != nil {
		return nil, err
	}
	p, err := c.pageForNavigation(ctx)
	if err != nil {
		return nil, err
	}
	return p, engine.NewActor(p, gate{c}).ApproveURL(ctx, url)
}

// Select makes a tab current. It comes to the front only in a browser where new tabs do.
func (c *Call) Select(ctx context.Context, tab *Tab) error {
	c.moveTo(tab)
	c.s.update(func() { c.s.tabsShown = false })
	if c.s.options.Foreground {
		return tab.window.Show(ctx)
	}
	return nil
}

// Show brings a tab to the front of the user's screen.
func (c *Call) Show(ctx context.Context, tab *Tab) error { return tab.window.Show(ctx) }

// Hide puts a tab out of sight.
func (c *Call) Hide(ctx context.Context, tab *Tab) error { return tab.window.Hide(ctx) }

// CloseTab closes a tab. One on a site that may not be acted on is closed only if the session opened it.
func (c *Call) CloseTab(ctx context.Context, tab *Tab) error {
	if tab.Lent {
		live, err := tab.window.Info(ctx)
		if err == nil {
			err = gate{c}.Require(ctx, cmp.Or(site.Of(live.URL), site.Blank), engine.Act)
		}
		if err != nil {
			return err
		}
	}
	if err := tab.window.Close(ctx); err != nil && !errors.Is(err, driver.TabGone) {
		return fmt.Errorf("the tab did not close, perhaps because it asks before leaving (%w)", err)
	}
	c.working = nil
	c.s.removeTab(tab.window.ID(), "")
	c.s.update(func() {
		c.s.notes = slices.DeleteFunc(c.s.notes, func(n string) bool { return strings.HasPrefix(n, "Tab "+tab.Name+" ") })
	})
	return nil
}

// Release hands a tab back with its page open. Handing back the last one disconnects.
func (c *Call) Release(ctx context.Context, tab *Tab) error {
	if c.working = nil; len(c.s.allTabs()) == 1 {
		c.Disconnect(ctx, false)
		return nil
	}
	tab.page.CleanUp(ctx)
	c.s.removeTab(tab.window.ID(), "")
	return tab.window.Release(ctx)
}

// Connected reports whether the session holds any tab.
func (c *Call) Connected() bool { return len(c.s.allTabs()) > 0 }

// PageTools returns the WebMCP tools of the current tab that may be seen.
func (s *Session) PageTools() []page.WebTool {
	tab, _ := s.tabNamed("")
	if tab == nil {
		return nil
	}
	return (&Call{s: s}).view(tab.page, store.Read).PageTools()
}
