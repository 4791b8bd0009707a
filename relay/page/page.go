// Package page is the page engine: it reads a tab and acts in it as a person would, over CDP.
//
// A Page follows a tab's events. Everything that reads or touches the tab is a method of View,
// which pairs the Page with a Gate and asks that gate about each document before using it.
package page

import (
	"context"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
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
}

// Size is in CSS pixels.
type Size struct{ Width, Height int }

// Point is in CSS pixels from the top left of a viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Gate decides which sites a call may use.
type Gate interface {
	// Shows reports whether a site's content may appear in a reply. It never asks the user.
	Shows(site string) bool
	// Allows reports whether the call may work on a site as things stand.
	Allows(site string) bool
	// AllowsCookie reports whether the call may read and change the cookies of a domain.
	AllowsCookie(domain string, secure bool) bool
	// Require asks the user about a site that Allows does not cover.
	Require(ctx context.Context, site string) error
}

// Host is the session that a page belongs to. Its methods must not block.
type Host interface {
	// Refs numbers elements across all of the session's tabs.
	Refs() *Refs
	// Conceal keeps a password out of every later reply.
	Conceal(secret string)
	// Rules says how the session changes the network.
	Rules() Rules
	PageToolsChanged()
}

// Page is what is known about one tab.
type Page struct {
	tab     browser.Tab
	options Options
	host    Host

	mu            sync.Mutex // guards the fields below, and every frame
	watchers      map[*watcher]bool
	attached      bool
	attachments   int
	closed        bool
	crashed       bool // since it was last attached
	private       bool // the logs that the browser holds date from when the user had the tab
	steered       bool // the session has sent it somewhere, so a blank page in it is no opener's work
	restored      bool // Back restored the page, whose frames have yet to be listed
	main          *frame
	frames        map[cdp.FrameID]*frame
	targets       map[string]string // CDP sessions, each with its parent: "" for the tab, others for out-of-process frames
	dialog        *Dialog
	dialogs       int
	chooser       *chooser
	console       consoleLog
	network       networkLog
	downloads     []*Download
	pageTools     pageTools
	popups        int // windows that the page has tried to open
	notes         []string
	passwordNames map[string]bool // of the password fields that have been seen
	viewport      Size
	media         map[string]string
	mouse         mouse
	modifiers     int64
	drag          *input.DragData
	drawing       *time.Timer // ends the screencast of keepDrawing
}

// New starts following a tab. The debugger is attached on first use.
func New(tab browser.Tab, options Options, host Host) *Page {
	p := &Page{
		tab: tab, options: options, host: host, viewport: options.Viewport,
		watchers: map[*watcher]bool{}, media: map[string]string{}, main: &frame{}, passwordNames: map[string]bool{},
	}
	tab.Listen(p.receive)
	return p
}

// View is a Page as one call may use it.
type View struct {
	*Page
	gate Gate
	// timeout is the action timeout, unless a script names its own.
	timeout time.Duration
}

// Through returns the view of p through a gate.
func (p *Page) Through(gate Gate) *View {
	return &View{Page: p, gate: gate, timeout: p.options.ActionTimeout}
}

// Within returns the same view with another limit on waiting for elements.
func (v *View) Within(timeout time.Duration) *View {
	return &View{Page: v.Page, gate: v.gate, timeout: timeout}
}

// unasking returns the same view with a gate that refuses instead of asking.
func (v *View) unasking() *View { return &View{Page: v.Page, gate: silent{v.gate}, timeout: v.timeout} }

type silent struct{ Gate }

func (g silent) Require(_ context.Context, site string) error {
	if !g.Allows(site) {
		return &WithheldError{site}
	}
	return nil
}

// ErrClosed is what a call gets when its tab goes away.
var ErrClosed = &protocol.Error{Code: protocol.CodeNotLeased, Message: "the tab was closed or taken back; see browser_tabs for the ones that are left"}

// Closed ends every wait on the page.
func (p *Page) Closed() { p.update(func() { p.closed = true; p.forgetDrawing() }) }

// Leave takes the agent's traces out of the page, as far as that can be done without waiting for it.
func (p *Page) Leave(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	p.update(p.forgetDrawing)
	for _, d := range p.documents() {
		_ = d.call(ctx, "leave", nil)
	}
}

// Site returns the site of the main frame as last reported.
func (p *Page) Site() string {
	return locked(p, func() string { return p.main.site })
}

// Popups counts the windows that the page has tried to open.
func (p *Page) Popups() int { return locked(p, func() int { return p.popups }) }

// TakeNotes returns what the agent has yet to be told about the page.
func (p *Page) TakeNotes() (notes []string) {
	p.update(func() { notes, p.notes = p.notes, nil })
	return notes
}

func (p *Page) note(text string) { p.update(func() { p.notes = append(p.notes, text) }) }

func locked[T any](p *Page, read func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read()
}

// Timeout is how long the view waits for an element.
func (v *View) Timeout() time.Duration { return v.timeout }
