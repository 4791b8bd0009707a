package session

import (
	"context"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// noteOrigin gives a step that is about to change its tab what a flow needs to get to that tab.
func (c *Call) noteOrigin(ctx context.Context, spec action.Spec) {
	tab := c.tab
	if tab == nil || !spec.Changes || spec.Aside {
		return
	}
	c.step.Replay.Opener, c.step.Replay.Opened = c.s.openerOf(tab), tab.joined
	if !tab.begun && spec.Need != action.AnyTab {
		if info := c.Describe(ctx, tab); !info.Withheld {
			c.step.Replay.From = info.URL
		}
	}
}

func (s *Session) openerOf(tab *Tab) string {
	tabs := s.allTabs()
	if i := slices.IndexFunc(tabs, func(t *Tab) bool { return t.window.ID() == tab.opener }); i >= 0 && !tab.Lent {
		return tabs[i].Name
	}
	return ""
}

// noteCalls adds to the calls that repeat the step under way.
func (c *Call) noteCalls(calls []locator.Call) {
	if c.step.Replay.Calls = append(c.step.Replay.Calls, calls...); len(calls) > 0 && c.tab != nil {
		c.tab.begun = true
	}
}

// noteRef has a locator written for a target with a ref anywhere in it, since a ref means nothing on another visit.
func (c *Call) noteRef(target *locator.Target) {
	if slices.ContainsFunc(target.Steps, func(step locator.Step) bool { return step.Kind == "ref" }) {
		target.Code, c.step.Replay.Refs = "", append(c.step.Replay.Refs, target)
	}
}

// Expect names an address that the call will open, so that a first approval can be for its site.
func (c *Call) Expect(address string) error {
	if destination, _ := action.Navigate.Destination(address); destination.OnWeb() { // The step itself reports a bad address.
		return c.headFor(destination)
	}
	return nil
}

// HasSecret reports whether --secrets holds a name.
func (c *Call) HasSecret(name string) bool {
	_, has := c.s.options.Secrets[name]
	return has
}

// Journal returns the session's steps that are still kept, and whether those are all that there were.
func (c *Call) Journal() (steps journal.Steps, whole bool) { return c.s.journal.Held() }
