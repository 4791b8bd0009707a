package engine

import (
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/persona"
)

// logInterest is how long a log counts as being read after the last look at it.
const logInterest = 10 * time.Minute

// KeepAttached says that something needs the driver to stay on the tab between calls, until release is called.
// Otherwise the session lets go of it after a quiet spell.
func (p *Page) KeepAttached() (release func()) {
	p.update(func() { p.keepers++ })
	return sync.OnceFunc(func() { p.update(func() { p.keepers-- }) })
}

// KeepAttached is the page's.
func (r *Reader) KeepAttached() (release func()) { return r.page.KeepAttached() }

// Attached reports whether the driver has the tab.
func (p *Page) Attached() bool { return locked(p, func() bool { return p.state.Attached }) }

// NeedsAttachment reports whether anything would end or be missed if the driver let go of the tab until the next call.
func (p *Page) NeedsAttachment() bool {
	rules, options := p.host.Rules(), p.options
	if rules.Intercept != nil || rules.Offline != nil || len(options.InitScripts) > 0 || options.BlockServiceWorkers {
		return true
	}
	return locked(p, func() bool {
		emulating := p.emulation.Viewport.Width > 0 || options.hasPersona() || options.Screen != persona.Screen{}
		for _, value := range p.emulation.Media {
			emulating = emulating || value != ""
		}
		return p.keepers > 0 || emulating || time.Since(p.logRead) < logInterest || len(p.buttons) > 0 || p.held != 0 || p.state.Busy()
	})
}
