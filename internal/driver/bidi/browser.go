package bidi

import (
	"context"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

const blankURL = "about:blank"

// Browser is one session's share of a Firefox.
type Browser struct {
	firefox  *Firefox
	observer driver.Observer
	left     sync.Once

	link *link             // that its tabs were attached over; firefox.connecting guards it
	jars map[string]string // user contexts, by the names of isolated contexts; firefox.mu guards it
}

var _ driver.Endpoint = (*Browser)(nil)

// tabID is the same on every connection, so that a session finds its tab again after idling.
func tabID(top tabstate.FrameID) int { return int(crc32.ChecksumIEEE([]byte(top))) }

// hold returns the session's tab for a top-level context, or nil if another session has that.
func (b *Browser) hold(top tabstate.FrameID, lent bool) (t *Tab) {
	f := b.firefox
	f.locked(func() {
		if f.owners[top] == nil {
			f.owners[top] = newTab(b, top, lent)
		}
		if f.owners[top].browser == b {
			t = f.owners[top]
		}
	})
	return t
}

func (b *Browser) tabs() []*Tab {
	return slices.DeleteFunc(b.firefox.tabs(), func(t *Tab) bool { return t.browser != b })
}

// Existing implements driver.Endpoint. Those in front come first: the tab that was last worked in is among them.
func (b *Browser) Existing(ctx context.Context, wanted func(id int) bool) ([]driver.Tab, error) {
	open, err := b.firefox.tree(ctx, object{"maxDepth": 0})
	var front, behind []driver.Tab
	for _, info := range open {
		if !wanted(tabID(info.ID)) || !site.Of(info.URL).Known() && info.URL != blankURL {
			continue
		}
		if t := b.hold(info.ID, true); t != nil && t.glance(ctx).Visible {
			front = append(front, t)
		} else if t != nil {
			behind = append(behind, t)
		}
	}
	return append(front, behind...), err
}

// Open implements driver.Browser.
func (b *Browser) Open(ctx context.Context, foreground bool, isolatedContext string) (driver.Tab, error) {
	params := object{"type": "tab", "background": !foreground}
	// Only the front tab of a window is drawn, so sessions must not share one.
	if own := b.tabs(); len(own) > 0 {
		params["referenceContext"], params["userContext"] = own[0].top, "default"
	} else if len(b.firefox.tabs()) > 0 {
		params["type"] = "window"
	}
	if isolatedContext != "" {
		jar, err := b.jar(ctx, isolatedContext)
		if err != nil {
			return nil, err
		}
		params["userContext"] = jar
	}
	var made contextInfo
	if err := b.firefox.ask(ctx, "browsingContext.create", params, &made); err != nil {
		return nil, err
	}
	if t := b.hold(made.ID, false); t != nil {
		return t, nil
	}
	return nil, driver.Fail(driver.TabGone, "another session took the new tab; try again")
}

func (b *Browser) jar(ctx context.Context, name string) (string, error) {
	var jar struct {
		ID string `json:"userContext"`
	}
	if b.firefox.locked(func() { jar.ID = b.jars[name] }); jar.ID != "" {
		return jar.ID, nil
	}
	err := b.firefox.ask(ctx, "browser.createUserContext", object{}, &jar)
	if err == nil {
		b.firefox.locked(func() { b.jars[name] = jar.ID })
	}
	return jar.ID, err
}

// Revive implements driver.Browser. Tabs are kept if the socket can be dialled again, since they keep their ids.
func (b *Browser) Revive(ctx context.Context) (again bool, err error) {
	f := b.firefox
	f.connecting.Lock()
	defer f.connecting.Unlock()
	if b.link.socket.Alive() {
		return false, nil
	}
	if err := f.connect(ctx); err != nil {
		return true, err
	}
	open, err := f.tree(ctx, object{"maxDepth": 0})
	if err != nil {
		return true, err
	}
	now := f.link.Load()
	if now.rejoin != b.link.rejoin { // A new session has none of the old one's helpers.
		return true, browser.ErrRestarted
	}
	b.link = now
	for _, t := range b.tabs() {
		if t.report(tabstate.Detached{}); !slices.ContainsFunc(open, func(info contextInfo) bool { return info.ID == t.top }) {
			t.closed()
		}
	}
	return true, nil
}

// Leave implements driver.Browser. Isolated contexts end with the session, and their tabs with them.
func (b *Browser) Leave() {
	b.left.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), leaveLimit)
		defer cancel()
		for _, t := range b.tabs() {
			_ = t.Release(ctx)
		}
		var jars map[string]string
		b.firefox.locked(func() { jars, b.jars = b.jars, map[string]string{} })
		for _, jar := range jars {
			_ = b.firefox.ask(ctx, "browser.removeUserContext", object{"userContext": jar}, nil) // The browser may be gone.
		}
		b.firefox.leave()
	})
}
