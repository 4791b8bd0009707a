package page

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// errCrashed has the code of a page that cannot be used but can be left. Leaving must not reload it: it may crash as it loads.
var errCrashed = &protocol.Error{Code: protocol.CodeRestricted, Message: "the page crashed. " +
	"The next call on it reloads it; if it crashes again, navigate elsewhere or go back"}

// targetCrashed leaves the page attached: the browser still answers for the tab, and says when it has a page again.
func (p *Page) targetCrashed(e browser.Event) {
	p.crashed = p.crashed || e.Target == ""
	p.dropTarget(e.Target)
}

func (p *Page) targetRecovered(e browser.Event) { p.attached = p.attached && e.Target != "" }

// attachOrReload is Attach for a call that needs the page itself. A back end reloads a crashed tab as it attaches afresh.
func (p *Page) attachOrReload(ctx context.Context) error {
	if err := p.Attach(ctx); !errors.Is(err, errCrashed) {
		return err
	}
	p.update(func() { p.attached = false })
	return p.Attach(ctx)
}

// attachToBlank gets away from a page that cannot be attached, so that the debugger is there for all of the next one.
func (p *Page) attachToBlank(ctx context.Context) error {
	if err := p.tab.Blank(ctx); err != nil {
		return err
	}
	return p.attachOrReload(ctx)
}

// arrivals counts what navigations have brought: pages and downloads.
func (p *Page) arrivals() int {
	return locked(p, func() int { return p.main.navigation.moves + p.network.downloadsBegun })
}
