// Package engine is everything about pages that no protocol changes: documents, frames, refs, pointing and settling.
//
// A Page follows a tab. It is read through a Reader and acted on through an Actor, which pair it
// with a Gate and ask that gate about each document before they use it.
package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/persona"
	"github.com/mcpextension/mcp-extension/internal/refs"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// These are the driver's plain data, so that actions need not name a driver.
//
//nolint:revive // Each is documented where it is defined.
type (
	Point   = driver.Point
	Box     = driver.Box
	Size    = driver.Size
	Cookie  = driver.Cookie
	Paused  = driver.Paused
	Verdict = driver.Verdict
)

// Options are the same for every page of a session.
type Options struct {
	ActionTimeout     time.Duration
	NavigationTimeout time.Duration
	// SettleTimeout is the longest timer or spell of DOM changes that an action waits for. Zero waits for none.
	SettleTimeout       time.Duration
	TestIDAttribute     string
	InitScripts         []string
	Viewport            Size
	BlockServiceWorkers bool
	Media               map[string]string // CSS media features by name
	Screen              persona.Screen
	Persona             persona.Persona
}

// Host is the session that a page belongs to. Its methods must not block.
type Host interface {
	// Refs numbers elements across all of the session's tabs.
	Refs() *refs.Refs
	// Conceal keeps a password out of every later reply.
	Conceal(secret string)
	// Rules says how the session changes the network.
	Rules() Rules
	PageToolsChanged()
}

// Rules are a session's changes to the network.
type Rules struct {
	// Approved, if set, says whether the frames of a site get Options.Persona.
	Approved func(site.Site) bool
	// Offline, if set, says whether the frames of a site are cut off.
	Offline func(site.Site) bool
	// Intercept, if set, decides about each request, which a frame of the site from makes. It may block.
	Intercept func(request Paused, from site.Site) Verdict
	// SignIn, if set, gives the login for a site that asks for one. It may block.
	SignIn func(site.Site) (driver.Login, bool)
}

// Page is one tab. It is for one call at a time, beside the driver's events.
type Page struct {
	tab     driver.Tab
	options Options
	host    Host

	lostDocuments []*Document // those to look for once the tab is attached again; only the call that has the tab uses it

	mu            sync.Mutex // guards the fields below, and is never held over a call to the driver
	state         *tabstate.Tab
	watchers      map[*watcher]bool
	closed        bool
	documents     map[*tabstate.Frame]*Document
	lastDocument  int
	interrupted   []*Document // those that an action was watching when the open dialog stopped it
	notes         []string
	passwordNames map[string]bool // of the password fields that have been seen
	emulation     driver.Emulation
	heading       site.Site // where the agent is sending the tab
	pointer       Point
	buttons       []string // of the mouse, that are down
	lastKey       string   // the code of the key that repeats if it is pressed again
	held          keys.Modifiers
	platform      keys.System
	lastInput     driver.Input // of the keys or the mouse, which a dialog of the browser's would swallow
	keepers       int          // see KeepAttached
	logRead       time.Time    // when the console or the requests were last listed
}

// New follows a tab. It is attached on first use.
func New(tab driver.Tab, options Options, host Host) *Page {
	media := map[string]string{}
	maps.Copy(media, options.Media)
	return &Page{
		tab: tab, options: options, host: host, state: tabstate.New(), watchers: map[*watcher]bool{},
		documents: map[*tabstate.Frame]*Document{}, passwordNames: map[string]bool{},
		emulation: driver.Emulation{Viewport: options.Viewport, Media: media},
	}
}

// follower is the page as its driver sees it.
type follower struct{ *Page }

func (f follower) Report(event tabstate.Event) {
	f.apply(event)
	f.followWithPersona(event)
}

func (f follower) SiteOf(frame tabstate.FrameID) site.Site {
	return locked(f.Page, func() site.Site { return f.state.Frames.SiteOf(frame) })
}

func (f follower) Processes() []tabstate.ProcessID { return f.processes() }

func (f follower) Emulation() driver.Emulation {
	return locked(f.Page, func() driver.Emulation {
		return driver.Emulation{Viewport: f.emulation.Viewport, Screen: f.options.Screen, Media: maps.Clone(f.emulation.Media)}
	})
}

func (f follower) Rules(process tabstate.ProcessID) driver.Rules {
	rules := f.host.Rules()
	owner := locked(f.Page, func() site.Site { return f.state.Frames.SiteOfProcess(process) })
	applied := driver.Rules{Offline: rules.Offline != nil && rules.Offline(owner)}
	if rules.Intercept != nil {
		applied.Intercept = func(request Paused, from site.Site) Verdict {
			request.Tab, request.PasswordNames = f.tab.ID(), locked(f.Page, func() map[string]bool { return maps.Clone(f.passwordNames) })
			return rules.Intercept(request, from)
		}
	}
	if rules.Approved != nil && rules.Approved(f.nextSiteOf(process)) {
		applied.Persona = f.options.Persona
	}
	if rules.SignIn != nil {
		applied.SignIn = func(asking site.Site) (driver.Login, bool) {
			if !locked(f.Page, f.state.Acting) { // The user's own steps get the browser's dialog.
				return driver.Login{}, false
			}
			return rules.SignIn(asking)
		}
	}
	return applied
}

func (p *Page) apply(event tabstate.Event) {
	p.update(func() {
		tools := p.state.Tools.Changes
		if p.state.Apply(event, time.Now()); p.state.Tools.Changes != tools {
			p.host.PageToolsChanged()
		}
	})
}

func (p *Page) processes() []tabstate.ProcessID {
	return locked(p, func() []tabstate.ProcessID { return p.state.Frames.Processes() })
}

func (p *Page) frames() []*tabstate.Frame {
	return locked(p, func() []*tabstate.Frame { return p.state.Frames.All() })
}

func (p *Page) mainFrame() *tabstate.Frame {
	return locked(p, func() *tabstate.Frame { return p.state.Frames.Main })
}

func (p *Page) parentOf(f *tabstate.Frame) *tabstate.Frame {
	return locked(p, func() *tabstate.Frame { return f.Parent })
}

// navigation is the main frame's. The caller holds the lock.
func (p *Page) navigation() *tabstate.Navigation { return &p.state.Frames.Main.Navigation }

// Attach makes sure that the driver has the tab, with everything set up as it was before any loss.
func (p *Page) Attach(ctx context.Context) error {
	if err := locked(p, p.lost); !errors.Is(err, fault.ErrDropped) {
		return err
	}
	if rules := p.host.Rules(); rules.Intercept != nil || rules.Offline != nil { // Blocked origins must not get through in silence.
		if _, err := p.interceptor(); err != nil {
			return err
		}
	}
	if open := p.openDocuments(); len(open) > 0 {
		p.lostDocuments = open
	}
	var before int
	p.update(func() { before, p.pointer, p.buttons, p.held = p.state.Attachments, Point{}, nil, 0 })
	ctx, stop := p.watch(ctx, func() error {
		if p.state.Attachments == before {
			return nil
		}
		return p.lost()
	})
	defer stop()
	setup := driver.Setup{InitScripts: p.options.InitScripts, BypassServiceWorkers: p.options.BlockServiceWorkers, Patience: p.answerLimit()}
	note, err := p.tab.Attach(ctx, follower{p}, setup)
	if err == nil {
		err = p.rejoin(ctx)
	}
	switch {
	case err != nil:
		p.update(func() { p.state.Attached = p.state.Attached && p.state.Crashed })
		if errors.Is(err, driver.ErrUnresponsive) {
			return fault.ErrUnreachable
		}
	case note != "":
		p.note(note)
	case before > 0:
		p.note("The tab was attached again. Requests made in between are not in the request list.")
	}
	return err
}

// attachOrReload is Attach for a call that needs the page itself. A driver reloads a crashed tab as it attaches afresh.
func (p *Page) attachOrReload(ctx context.Context) error {
	if err := p.Attach(ctx); !errors.Is(err, fault.ErrCrashed) {
		return err
	}
	p.apply(tabstate.Detached{})
	return p.Attach(ctx)
}

func (p *Page) interceptor() (driver.Interceptor, error) {
	return driver.As[driver.Interceptor](p.tab, "block, route or cut off requests")
}

// ApplyRules takes up a change in the session's rules. A tab that is not attached gets them when it is.
func (p *Page) ApplyRules(ctx context.Context) error {
	interceptor, err := p.interceptor()
	if reachable := locked(p, p.lost) == nil; err != nil || !reachable {
		return err
	}
	return p.waitForBrowser(ctx, interceptor.ApplyRules)
}

func (p *Page) keepDrawing() {
	if drawer, ok := p.tab.(driver.Drawer); ok {
		drawer.KeepDrawing()
	}
}

func (p *Page) rest() {
	if drawer, ok := p.tab.(driver.Drawer); ok {
		drawer.Rest()
	}
}

// MarkClosed ends every wait on the page.
func (p *Page) MarkClosed() {
	p.update(func() { p.closed = true })
	p.rest()
}

// CleanUp takes the session's traces out of the page, as far as that can be done without waiting for it.
func (p *Page) CleanUp(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	p.rest()
	for _, d := range p.openDocuments() {
		_ = d.Read(ctx, "leave", nil)
		p.forget(d)
		d.realm.Release()
	}
}

// Site returns the site of the main frame as last reported.
func (p *Page) Site() site.Site {
	return locked(p, func() site.Site { return p.state.Frames.Main.Site })
}

// Popups counts the windows that the page has tried to open.
func (p *Page) Popups() int { return locked(p, func() int { return p.state.Popups }) }

// Moves counts the main frame's navigations.
func (p *Page) Moves() int { return locked(p, func() int { return p.navigation().Moves }) }

// Downloads returns the tab's latest downloads, oldest first.
func (p *Page) Downloads() []tabstate.Download { return locked(p, p.state.Downloads.All) }

// HeldKeys returns the modifiers that are down.
func (p *Page) HeldKeys() keys.Modifiers { return locked(p, func() keys.Modifiers { return p.held }) }

// TakeNotes returns what the agent has yet to be told about the page.
func (p *Page) TakeNotes() (notes []string) {
	p.update(func() { notes, p.notes = p.notes, nil })
	return notes
}

func (p *Page) note(text string) {
	p.update(func() {
		if !slices.Contains(p.notes, text) {
			p.notes = append(p.notes, text)
		}
	})
}
