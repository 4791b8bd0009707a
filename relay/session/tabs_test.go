package session

import (
	"testing"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// idleTab is a tab to which nothing is ever sent.
type idleTab struct {
	browser.Tab
	id int
}

func (t *idleTab) ID() int { return t.id }

func connected(tabs ...*idleTab) *Session {
	s := New(Options{})
	s.conn = &connection{s: s}
	for _, tab := range tabs {
		s.conn.TabAdded(tab, protocol.Tab{Lent: true})
	}
	return s
}

func TestATabThatIsReportedTwiceIsAdmittedOnce(t *testing.T) {
	tab := &idleTab{id: 7}
	s := connected(tab)
	s.conn.TabAdded(tab, protocol.Tab{Lent: true, Shared: "https://a.test"})
	if len(s.tabs) != 1 || len(s.shared) != 1 {
		t.Errorf("%d tabs, %d shared sites; want one of each", len(s.tabs), len(s.shared))
	}
}

func TestASwitchOfTabsReachesOnlyLaterCallsThatHaveNotBegun(t *testing.T) {
	s := connected(&idleTab{id: 1}, &idleTab{id: 2})
	enqueue := func(tab string) *Call {
		c, err := s.Enqueue(Request{Tab: tab})
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	tabOf := func(c *Call) string {
		tab, _ := c.ownTab()
		return tab.Name
	}
	earlier, switching, running, waiting := enqueue(""), enqueue("t2"), enqueue(""), enqueue("")
	tabOf(running)
	if err := switching.Select(t.Context(), s.tabs[1]); err != nil {
		t.Fatal(err)
	}
	got := [...]string{tabOf(earlier), tabOf(running), tabOf(waiting), tabOf(enqueue(""))}
	if want := [...]string{"t1", "t1", "t2", "t2"}; got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
