package bidi

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/protocol"
)

// glanceLimit is how long a page that may be stuck gets to give its title.
const glanceLimit = time.Second

// Tab implements driver.Tab.
type Tab struct {
	browser *Browser
	firefox *Firefox
	top     tabstate.FrameID
	lent    bool
	input   inputQueue

	mu        sync.Mutex // guards the fields below, and is never held over a call to the follower or the browser
	follower  driver.Follower
	patience  time.Duration
	frames    map[tabstate.FrameID]*frame
	history   history
	probes    int // how often the page has been asked for its place in the history
	probed    int // the latest of those whose answer has been taken
	title     string
	jar       string    // its user context
	shownAt   time.Time // when it was last known to be in front
	showing   driver.Pending
	undo      []func() // takes back what Attach set up in the browser
	intercept string
	offline   bool
	redirects map[tabstate.RequestID]tabstate.Response // that wait for their next hop
	signedIn  map[tabstate.RequestID]bool              // the requests that have been challenged
}

// frame is what the driver keeps about a frame, beside what it reports.
type frame struct {
	parent     tabstate.FrameID
	navigation string             // that is on its way
	address    string             // of that navigation
	loader     tabstate.RequestID // of its latest document
	realm      *realm
}

var _ interface {
	driver.Tab
	driver.History
	driver.Printer
	driver.CookieJar
	driver.Emulator
	driver.Interceptor
	driver.Bodies
	driver.Preloader
	driver.Drawer
} = (*Tab)(nil)

func newTab(b *Browser, top tabstate.FrameID, lent bool) *Tab {
	return &Tab{
		browser: b, firefox: b.firefox, top: top, lent: lent, patience: commandLimit,
		frames: map[tabstate.FrameID]*frame{top: {}}, redirects: map[tabstate.RequestID]tabstate.Response{},
	}
}

func (t *Tab) locked(use func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	use()
}

// withFrame runs use under the lock, if the frame is still there.
func (t *Tab) withFrame(id tabstate.FrameID, use func(*frame)) {
	t.locked(func() {
		if f := t.frames[id]; f != nil {
			use(f)
		}
	})
}

// followed returns nil until the tab has been attached.
func (t *Tab) followed() (follower driver.Follower) {
	t.locked(func() { follower = t.follower })
	return follower
}

func (t *Tab) report(events ...tabstate.Event) {
	if follower := t.followed(); follower != nil {
		for _, event := range events {
			follower.Report(event)
		}
	}
}

// send starts a command that is about the tab.
func (t *Tab) send(method string, params object) reply {
	params["context"] = t.top
	return t.firefox.send(method, params)
}

// patient is for the waits that no call of the engine is behind.
func (t *Tab) patient() (context.Context, context.CancelFunc) {
	var patience time.Duration
	t.locked(func() { patience = t.patience })
	return context.WithTimeout(context.Background(), patience)
}

// ID implements driver.Window.
func (t *Tab) ID() int { return tabID(t.top) }

// Info implements driver.Window.
func (t *Tab) Info(ctx context.Context) (protocol.Tab, error) {
	info := t.glance(ctx)
	root, err := t.root(ctx, object{"maxDepth": 0})
	info.URL = root.URL
	return info, err
}

// glance is Info with no address. Only the page knows its title, so one that is stuck keeps its last.
func (t *Tab) glance(ctx context.Context) protocol.Tab {
	ctx, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	var page struct {
		Title   string `json:"title"`
		Visible bool   `json:"visible"`
	}
	err := t.look(t.top, "glance")(ctx, &page)
	t.locked(func() {
		if err == nil {
			t.title = page.Title
		}
		page.Title = t.title
	})
	return protocol.Tab{ID: t.ID(), Title: page.Title, Lent: t.lent, Visible: page.Visible}
}

func (t *Tab) root(ctx context.Context, params object) (contextInfo, error) {
	params["root"] = t.top
	found, err := t.firefox.tree(ctx, params)
	switch {
	case errors.Is(err, driver.ErrGone), err == nil && len(found) == 0:
		return contextInfo{}, driver.Fail(driver.TabGone, "the tab was closed")
	case err != nil:
		return contextInfo{}, err
	}
	return found[0], nil
}

// Show implements driver.Window.
func (t *Tab) Show(ctx context.Context) error {
	t.firefox.locked(func() { t.firefox.front = t })
	return t.firefox.ask(ctx, "browsingContext.activate", object{"context": t.top}, nil)
}

// Hide implements driver.Window.
func (*Tab) Hide(context.Context) error { return &driver.Unsupported{What: "hide a tab"} }

// KeepDrawing implements driver.Drawer by bringing the tab to the front. Behind another it gets no animation frames
// and one timer a second, and Firefox has no way to pretend otherwise.
func (t *Tab) KeepDrawing() {
	const trusted = time.Second // The user, or a popup, may have put another tab in front.
	var wasFront, fresh bool
	t.firefox.locked(func() { wasFront, t.firefox.front = t.firefox.front == t, t })
	t.locked(func() {
		if fresh = wasFront && time.Since(t.shownAt) < trusted; !fresh {
			t.shownAt = time.Now()
		}
	})
	show := func() {
		shown := t.send("browsingContext.activate", object{})
		t.locked(func() { t.showing = shown.done })
	}
	switch {
	case !wasFront:
		show()
	case !fresh:
		go safely.Do(func() {
			if !t.glance(context.Background()).Visible {
				show()
			}
		})
	}
}

// Rest implements driver.Drawer. The tab stays where it is.
func (*Tab) Rest() {}

// Release implements driver.Window.
func (t *Tab) Release(context.Context) error {
	t.uninstall()
	t.forget()
	return nil
}

func (t *Tab) forget() {
	t.firefox.locked(func() {
		maps.DeleteFunc(t.firefox.owners, func(_ tabstate.FrameID, owner *Tab) bool { return owner == t })
	})
}

func (t *Tab) closed() {
	t.uninstall()
	t.forget()
	t.browser.observer.TabRemoved(t.ID())
}

// Close implements driver.Window.
func (t *Tab) Close(ctx context.Context) error {
	open, err := t.firefox.tree(ctx, object{"maxDepth": 0})
	if err == nil && len(open) == 1 { // Firefox would say that it had closed its last tab, and keep it.
		err = t.firefox.ask(ctx, "browsingContext.create", object{"type": "tab"}, nil)
	}
	if err == nil {
		err = t.firefox.ask(ctx, "browsingContext.close", object{"context": t.top}, nil)
	}
	if errors.Is(err, driver.ErrGone) {
		return driver.Fail(driver.TabGone, "the tab was closed")
	}
	return err
}
