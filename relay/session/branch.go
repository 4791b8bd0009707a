package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/turns"
)

// borrowPatience keeps two scripts, each of which has a tab that the other wants, from waiting for ever.
const borrowPatience = 30 * time.Second

// Branch returns the call as one step of a script uses it, on a named tab. A call and its branches may be used
// by several goroutines that take turns. Gather must follow the last of them.
func (c *Call) Branch(tab string) *Call {
	return &Call{
		s: c.s, trunk: c, number: c.number, request: c.request, made: c.made, named: tab, approved: c.approved, destination: c.destination,
	}
}

// root is the call that holds what its branches share.
func (c *Call) root() *Call { return cmp.Or(c.trunk, c) }

// borrow gets one more tab to the call and its branches.
func (c *Call) borrow(ctx context.Context, tab *Tab) (err error) {
	for began := time.Now(); err == nil && tab != c.tab && !slices.Contains(c.borrowed, tab); {
		select {
		case tab.turn <- struct{}{}:
			c.borrowed = append(c.borrowed, tab)
		default:
			if time.Since(began) > borrowPatience {
				return fmt.Errorf("another call is using the tab %s; wait for its reply", tab.Name)
			}
			turns.Rest(ctx, func() { err = engine.Sleep(ctx, 10*time.Millisecond) })
		}
	}
	return err
}

// Gather lets go of the tabs that the call's branches used.
func (c *Call) Gather() {
	for _, tab := range c.borrowed {
		<-tab.turn
	}
	c.borrowed = nil
}

// Sibling is a tab of the session, and the name of the one that opened it.
type Sibling struct {
	*Tab
	Opener string
}

// Siblings returns the session's tabs, without asking the browser.
func (c *Call) Siblings() (tabs []Sibling) {
	for _, tab := range c.s.allTabs() {
		tabs = append(tabs, Sibling{tab, c.s.openerOf(tab)})
	}
	return tabs
}

// NameOfTab returns the name of the tab that made a request, if it is the session's.
func (c *Call) NameOfTab(request engine.Paused) string {
	for _, tab := range c.s.allTabs() {
		if tab.window.ID() == request.Tab {
			return tab.Name
		}
	}
	return ""
}

// AddTab opens a blank tab with the cookies of the call's own, and leaves the current one as it is.
func (c *Call) AddTab(ctx context.Context) (*Tab, error) {
	return c.s.openTab(ctx, locked(c.s, func() string { return c.tab.jar }), false)
}

// SecretNames returns the names that --secrets holds.
func (c *Call) SecretNames() []string { return slices.Sorted(maps.Keys(c.s.options.Secrets)) }
