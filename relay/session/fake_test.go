package session

import (
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/driver/fake"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/store"
)

const (
	home     = "https://a.test"
	homePage = home + "/inbox"
)

// world is a session with one lent tab in a fake browser, and a stored grant for the site that the tab is on.
type world struct {
	*Session
	t       *testing.T
	browser *fake.Browser
	tab     *fake.Tab
}

func newWorld(t *testing.T, b *fake.Browser, level store.Level) world {
	t.Helper()
	grants := store.In(t.TempDir())
	if _, err := grants.AddGrant(store.Grant{Site: home, Level: level}); err != nil {
		t.Fatal(err)
	}
	s := New(Options{Page: engine.Options{NavigationTimeout: time.Minute}})
	t.Cleanup(s.Close)
	s.conn, s.backend, s.unhold = &connection{s: s, browser: b}, &Backend{Store: grants}, func() {}
	handle, tab := b.Lend(home, homePage)
	s.addTab(s.conn, handle, protocol.Tab{Lent: true}, true)
	return world{s, t, b, tab}
}

func (w world) revoke() {
	w.t.Helper()
	if _, err := w.backend.Store.Revoke(func(store.Grant) bool { return true }); err != nil {
		w.t.Fatal(err)
	}
}

// call runs steps as one tool call, which has taken its tab.
func (w world) call(steps func(*Call)) {
	w.t.Helper()
	c, err := w.Enqueue(Request{Tool: "test"})
	if err == nil {
		_, err = c.pageForNavigation(w.t.Context())
	}
	if err != nil {
		w.t.Fatal(err)
	}
	defer c.End(nil)
	steps(c)
}

func do[A, R any](w world, a *action.Action[A, R], args A) (result R, err error) {
	w.t.Helper()
	w.call(func(c *Call) { result, err = Do(w.t.Context(), c, a, args) })
	return result, err
}

func button() *locator.Target {
	target, _ := locator.Parse("button", "")
	return target
}
