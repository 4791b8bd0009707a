package engine

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/persona"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

func (o Options) hasPersona() bool { return o.Persona != persona.Persona{} }

// nextSiteOf returns the site that a process is on, or that the agent is sending it to.
func (p *Page) nextSiteOf(process tabstate.ProcessID) site.Site {
	return locked(p, func() site.Site {
		if process == tabstate.MainProcess && p.heading.Known() {
			return p.heading
		}
		return p.state.Frames.SiteOfProcess(process)
	})
}

// impersonate has each process wear the persona or not, as its site and the grants now stand.
func (p *Page) impersonate(ctx context.Context) error {
	if !p.options.hasPersona() && p.options.Screen == (persona.Screen{}) {
		return nil
	}
	impersonator, err := driver.As[driver.Impersonator](p.tab, "emulate a device, a user agent, a locale, a time zone or a location")
	if err != nil || locked(p, p.blocked) != nil {
		return err
	}
	return p.wait(ctx, impersonator.ApplyPersona)
}

// headFor puts the persona on ahead of a navigation, so that the next page has it from its first script.
func (p *Page) headFor(ctx context.Context, to site.Site) (arrived func(), err error) {
	p.update(func() { p.heading = to })
	if err = p.impersonate(ctx); errors.Is(err, fault.ErrStuck) { // The last navigation may be holding commands back.
		err = nil
	}
	return func() { p.update(func() { p.heading = site.Site{} }) }, err
}

// followWithPersona is for a page that goes to another site by itself, or by a redirect.
func (p *Page) followWithPersona(event tabstate.Event) {
	if commit, is := event.(tabstate.FrameCommitted); is && p.options.hasPersona() {
		if commit.Parent == "" {
			p.update(func() { p.heading = site.Site{} })
		}
		go safely.Do(func() { _ = p.impersonate(context.Background()) }) // The next call tries again, and reports a failure.
	}
}
