package session

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/store"
)

const maxQueued = 256

// Request describes a tool call to the session.
type Request struct {
	Tool string
	Tab  string // the name of its tab; empty for the current one
	// Exclusive is for a call that changes which tabs there are: it runs alone.
	Exclusive bool
	// Progress is told while the call waits for the user.
	Progress func(message string)
	// Patient is for a caller with no timeout of its own.
	Patient bool
	// SetUp, if set, runs once in each tab, before the first action there.
	SetUp func(ctx context.Context, c *Call, tab *Tab) error
}

// Call is one tool call's way into the browser. It is for one goroutine.
type Call struct {
	s       *Session
	number  int     // in the journal
	request Request // never changed: later calls read it
	made    time.Time
	after   []*Call
	done    chan struct{}
	expects string // the tab that it is expected to use, for ordering

	// The session's mutex guards these two.
	current *Tab // the current tab as this call sees it, which no later call changes
	begun   bool // it has gone to that tab, so an earlier call no longer changes it either

	named       string // the tab that it asked for, until it moves to another
	tab         *Tab   // the one whose turn it holds
	working     *Tab   // the one that it has begun to work in, and must not drift from
	grants      consent.Grants
	grantsAt    time.Time
	destination site.Site       // that the call is about to open
	approved    map[string]bool // sites that the user approved during the call
	step        journal.Entry   // what the gate has noted of the step that is under way
	intent      *intent         // that step, if Do runs it
	popups      int
	knownTabs   int
	untold      []string // see AwaitDownload

	trunk    *Call  // that it is a Branch of
	borrowed []*Tab // whose turns it holds for its branches

	running  underWay
	unlogged []store.Activity
	logged   journal.Outcome // of the last step that has a line in the log
}

// Enqueue gives a call its place: after every earlier call on the same tab. The call must be ended.
func (s *Session) Enqueue(request Request) (*Call, error) {
	c := &Call{s: s, request: request, done: make(chan struct{}), expects: request.Tab, named: request.Tab, approved: map[string]bool{}}
	c.made = time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.queue) >= maxQueued {
		return nil, errors.New("too many calls are waiting; wait for their replies before sending more")
	}
	if c.current = s.current; c.expects == "" && s.current != nil {
		c.expects = s.current.Name
	}
	for _, earlier := range s.queue {
		if request.Exclusive || earlier.request.Exclusive || earlier.expects == c.expects || earlier.request.Tab == request.Tab {
			c.after = append(c.after, earlier)
		}
	}
	s.lastCall++
	c.number, s.queue = s.lastCall, append(s.queue, c)
	s.restartIdleTimer()
	return c, nil
}

// Start waits for the call's turn.
func (c *Call) Start(ctx context.Context, who Identity) error {
	for _, earlier := range c.after {
		select {
		case <-earlier.done:
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	c.after = nil
	c.s.never.expire()
	c.s.update(func() {
		if c.s.backend == nil {
			c.s.who = who
		}
	})
	return nil
}

// End lets the next call go, and logs this one.
func (c *Call) End(err error) {
	c.yieldTab()
	c.s.rememberPlace(false)
	c.record(err)
	c.s.update(func() {
		if err == nil {
			c.s.unclaimed = nil // The agent has gone on without it.
		}
		c.s.queue = slices.DeleteFunc(c.s.queue, func(other *Call) bool { return other == c })
		c.s.restartIdleTimer()
	})
	close(c.done)
}

func (c *Call) yieldTab() {
	if c.tab != nil {
		<-c.tab.turn
		c.tab = nil
	}
}

// ownTab returns the tab that the call named, or else the one that is current for it. That is nil in a session with no tabs.
func (c *Call) ownTab() (*Tab, error) {
	if c.named != "" {
		return c.s.tabNamed(c.named)
	}
	c.s.mu.Lock()
	defer c.s.mu.Unlock()
	if c.begun = true; !slices.Contains(c.s.tabs, c.current) {
		c.current = c.s.current
	}
	return c.current, nil
}

// moveTo makes a tab current for the call and for those that come after it.
func (c *Call) moveTo(tab *Tab) {
	c.named, c.working = "", nil
	c.s.update(func() {
		if c.current = tab; !slices.Contains(c.s.tabs, tab) { // It has closed meanwhile.
			return
		}
		c.s.current = tab
		for _, later := range c.s.queue[slices.Index(c.s.queue, c)+1:] {
			if !later.begun {
				later.current = tab
			}
		}
	})
	host{c.s}.PageToolsChanged()
}

// takeTab connects if need be, and gets the call's tab to itself.
func (c *Call) takeTab(ctx context.Context) (*Tab, error) {
	if err := c.connect(ctx); err != nil {
		return nil, err
	}
	tab, err := c.ownTab()
	if err == nil && tab == nil {
		tab, err = c.s.openTab(ctx, "", true)
	}
	if err != nil || tab == c.tab {
		return tab, err
	}
	if err := c.awaitTurn(ctx, tab); err != nil {
		return nil, err
	}
	c.tab, c.popups, c.knownTabs = tab, tab.page.Popups(), locked(c.s, func() int { return c.s.lastTab })
	return tab, nil
}

func (c *Call) awaitTurn(ctx context.Context, tab *Tab) error {
	if c.trunk != nil {
		return c.trunk.borrow(ctx, tab)
	}
	c.yieldTab()
	select {
	case tab.turn <- struct{}{}:
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}

// attach gets the call's tab and prepares its page. Nothing has been sent to that yet, so a dropped connection can be retried.
func (c *Call) attach(ctx context.Context, prepare func(*engine.Page) error) (*engine.Page, error) {
	for attempt := range 4 {
		tab, err := c.takeTab(ctx)
		if err == nil && !tab.setUp && c.trunk == nil && c.request.SetUp != nil {
			tab.setUp = true
			err = c.request.SetUp(ctx, c, tab)
		}
		if err != nil && !errors.Is(err, driver.Detached) {
			return nil, err
		}
		if err == nil && c.working != nil && c.working != tab {
			return nil, fault.ErrClosed
		}
		if err == nil {
			if err = prepare(tab.page); errors.Is(err, driver.TabGone) {
				c.s.removeTab(tab.window.ID(), "was closed or taken back")
			} else if !errors.Is(err, driver.Detached) {
				c.working = tab
				return tab.page, err
			}
		}
		if err := engine.Sleep(ctx, time.Duration(attempt)*100*time.Millisecond); err != nil {
			return nil, err
		}
	}
	return nil, errors.New("the browser keeps dropping the connection to the tab; try again, or open another with browser_tabs")
}

// approvedPage returns the call's page, once the user has approved the site that it is on at a level.
func (c *Call) approvedPage(ctx context.Context, level engine.Level) (*engine.Page, error) {
	return c.attach(ctx, func(p *engine.Page) error {
		if level == engine.Act {
			return engine.NewActor(p, gate{c}).Enter(ctx)
		}
		return engine.NewReader(p, gate{c}).Enter(ctx)
	})
}

// pageForNavigation returns the call's page for going somewhere else, which needs no approval of the site that is left.
func (c *Call) pageForNavigation(ctx context.Context) (*engine.Page, error) {
	return c.attach(ctx, func(p *engine.Page) error {
		if err := p.Attach(ctx); !errors.Is(err, driver.Restricted) {
			return err
		}
		return nil
	})
}

// currentPage returns the page to describe, or nil if there is none. It never connects or opens a tab.
func (c *Call) currentPage(ctx context.Context) *engine.Page {
	if c.tab == nil {
		return nil
	}
	c.awaitPopup(ctx)
	if tab, err := c.ownTab(); tab == nil || err != nil {
		return nil
	} else if tab != c.tab { // The call closed its tab, or switched.
		if _, err := c.takeTab(ctx); err != nil {
			return nil
		}
	}
	return c.tab.page
}

// awaitPopup gives a window that the page has just opened a moment to join.
func (c *Call) awaitPopup(ctx context.Context) {
	const patience = 700 * time.Millisecond
	popups := c.tab.page.Popups()
	var added <-chan struct{}
	c.s.update(func() {
		if popups > c.popups && c.s.lastTab == c.knownTabs {
			added = c.s.tabAdded
		}
	})
	if c.popups = popups; added != nil {
		select {
		case <-added:
		case <-time.After(patience):
		case <-ctx.Done():
		}
	}
}

// Notes returns what the agent has yet to be told.
func (c *Call) Notes() (notes []string) {
	c.s.update(func() { notes, c.s.notes = c.s.notes, nil })
	if c.tab != nil {
		notes = append(notes, c.tab.page.TakeNotes()...)
	}
	return notes
}

// Redact hides secrets, passwords and the chosen URL parameters in text.
func (c *Call) Redact(text string) string { return c.s.redactor.redact(text) }

// Secret returns the value of a named secret, or text itself if it names none.
func (c *Call) Secret(text string) (value string, named bool) {
	if value, named = c.s.options.Secrets[text]; named {
		return value, true
	}
	c.s.noteMissingSecret(text)
	return text, false
}

// Target parses a ref, a selector or a locator, with the session's test id attribute.
func (c *Call) Target(text string) (*locator.Target, error) {
	target, err := locator.Parse(text, c.s.options.Page.TestIDAttribute)
	if err == nil {
		c.noteRef(target)
	}
	return target, err
}
