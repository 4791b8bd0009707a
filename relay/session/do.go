package session

import (
	"context"
	"errors"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// maxRereads allows for a page with a few PDFs in it, each of which takes the connection away as it loads.
const maxRereads = 3

// ErrNoPage is what an action that only glances gets when the call has no page.
var ErrNoPage = errors.New("the call has no page")

// Do runs an action within a call: it gets the call's tab, passes the gate as far as the action needs, and writes the journal.
func Do[A, R any](ctx context.Context, c *Call, a *action.Action[A, R], args A) (result R, err error) {
	started := time.Now()
	defer c.beginStep(a.Spec, args)()
	defer c.intend(a.Spec, args)()
	attempt := func() (result R, err error) {
		p, err := c.prepare(ctx, a.Spec)
		if err != nil {
			return result, err
		}
		c.noteOrigin(ctx, a.Spec)
		return a.Run(ctx, p, gate{c}, args)
	}
	destination, err := a.Destination(args)
	if err == nil && destination.Known() {
		err = c.headFor(destination)
	}
	if err == nil {
		result, err = attempt()
	}
	// Reading twice does no harm, so a read that lost its connection is made again.
	reads := a.Need == action.Reading || a.Need == action.Glancing && a.Aside
	for again := 0; again < maxRereads && reads && errors.Is(err, driver.Detached); again++ {
		result, err = attempt()
	}
	if err == nil && !a.Aside {
		c.step.Code = a.Code(args, result)
		c.noteCalls(a.Repeat(args, result))
	}
	if !a.Aside || err != nil && a.Need != action.Glancing {
		c.endStep(ctx, a.Name, started, err)
	}
	return result, err
}

// prepare gets the page that an action needs, if it needs one.
func (c *Call) prepare(ctx context.Context, spec action.Spec) (p *engine.Page, err error) {
	switch spec.Need {
	case action.NoPage:
		return nil, nil
	case action.AnyTab:
		return c.pageForNavigation(ctx)
	case action.Glancing:
		if p = c.currentPage(ctx); p == nil {
			err = ErrNoPage
		}
		return p, err
	case action.Reading:
		p, err = c.approvedPage(ctx, engine.Read)
	default:
		p, err = c.approvedPage(ctx, engine.Act)
	}
	if err == nil && !spec.DuringDialog && engine.NewReader(p, gate{c}).Modals().Dialog != nil {
		err = fault.ErrDialog
	}
	return p, err
}

// headFor names the site that a first approval should be for, unless it is ruled out.
func (c *Call) headFor(destination site.Site) error {
	c.destination = destination
	return c.s.forbids(destination)
}

func (c *Call) endStep(ctx context.Context, name string, started time.Time, err error) {
	entry := c.step
	entry.Call, entry.Action, entry.Start, entry.End, entry.Outcome = c.number, name, started, time.Now(), outcome(err)
	if c.tab != nil {
		entry.Tab = c.tab.Name
	}
	c.s.journal.Add(entry)
	c.root().logStep(entry, c.showStep(ctx, entry, err))
	c.step = journal.Entry{}
}

// Steps returns the call's entries in the journal.
func (c *Call) Steps() journal.Steps { return c.s.journal.Of(c.number) }

func outcome(err error) journal.Outcome {
	switch {
	case err == nil:
		return journal.OK
	case errors.Is(err, ErrDenied):
		return journal.Denied
	case errors.Is(err, ErrReadOnly):
		return journal.ReadOnly
	case errors.Is(err, ErrWaiting):
		return journal.Waiting
	default:
		return journal.Failed
	}
}
