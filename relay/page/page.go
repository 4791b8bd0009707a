// Package page is the page engine's first public face, kept for the programs that use it.
// Each name is an alias of, or a thin wrapper around, the engine and the actions that the relay itself runs.
package page

import (
	"context"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/driver/cdp"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/refs"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// These are the engine's own types.
//
//nolint:revive // Each is documented where it is defined.
type (
	About             = engine.About
	Box               = engine.Box
	Chord             = keys.Chord
	ClickOptions      = action.ClickOptions
	Cookie            = engine.Cookie
	Element           = engine.Element
	FillOptions       = action.FillOptions
	Filled            = action.Filled
	Focused           = engine.Focused
	Match             = locator.Match
	Message           = tabstate.Message
	Options           = engine.Options
	Paused            = engine.Paused
	Point             = engine.Point
	Refs              = refs.Refs
	ScreenshotOptions = engine.ScreenshotOptions
	Script            = engine.Script
	Scrolled          = action.Scrolled
	Selected          = action.Selected
	Size              = engine.Size
	Snapshot          = action.Snapshotted
	SnapshotMode      = engine.SnapshotMode
	SnapshotOptions   = action.SnapshotOptions
	State             = engine.State
	Step              = locator.Step
	Target            = locator.Target
	Verdict           = engine.Verdict
	WithheldError     = fault.WithheldError
)

// The modes of a snapshot.
const (
	Full = engine.Full
	Diff = engine.Diff
	Peek = engine.Peek
)

// These are the engine's own errors.
var (
	ErrClosed         = fault.ErrClosed
	ErrDialog         = fault.ErrDialog
	ErrNoResult       = fault.ErrNoResult
	ErrOutcomeUnknown = fault.ErrOutcomeUnknown
)

// Literal writes text as a JavaScript string.
func Literal(text string) string { return locator.Literal(text) }

// ParseTarget reads a ref, a selector, or a locator such as getByRole('button', { name: 'Save' }).
func ParseTarget(text, testIDAttribute string) (*Target, error) {
	return locator.Parse(text, testIDAttribute)
}

// ParseSelector reads a ref, CSS, XPath, or Playwright's text=, nth= and >> forms.
func ParseSelector(selector string) []Step { return locator.ParseSelector(selector) }

// ParseChord reads keys joined by +.
func ParseChord(text string) (Chord, error) { return keys.ParseChord(text) }

// NewRefs goes on with a numbering.
func NewRefs(space string, next int) *Refs { return refs.New(space, next) }

// Sleep waits for a time, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error { return engine.Sleep(ctx, d) }

// Page is what is known about one tab.
type Page engine.Page

// New follows a tab. The debugger is attached on first use.
func New(tab browser.Tab, options Options, host Host) *Page {
	return (*Page)(engine.New(cdp.NewTab(tab), options, engineHost{host}))
}

func (p *Page) live() *engine.Page { return (*engine.Page)(p) }

// Through returns the view of p through a gate.
func (p *Page) Through(gate Gate) *View {
	return &View{Page: p, gate: gate, timeout: engine.NewReader(p.live(), nil).Timeout()}
}

// Attach makes sure that the debugger is on the tab.
func (p *Page) Attach(ctx context.Context) error { return p.live().Attach(ctx) }

// ApplyRules takes up a change in the host's rules.
func (p *Page) ApplyRules(ctx context.Context) error { return p.live().ApplyRules(ctx) }

// Closed ends every wait on the page.
func (p *Page) Closed() { p.live().MarkClosed() }

// Leave takes the agent's traces out of the page.
func (p *Page) Leave(ctx context.Context) { p.live().CleanUp(ctx) }

// Site returns the site of the main frame as last reported.
func (p *Page) Site() string { return p.live().Site().String() }

// Moves counts the main frame's navigations, for WaitForNavigation to start from.
func (p *Page) Moves() int { return p.live().Moves() }

// Popups counts the windows that the page has tried to open.
func (p *Page) Popups() int { return p.live().Popups() }

// TakeNotes returns what the agent has yet to be told about the page.
func (p *Page) TakeNotes() []string { return p.live().TakeNotes() }

// ClipboardUse says whether a chord may read or write the clipboard, given the modifiers that are held already.
func (p *Page) ClipboardUse(chord Chord) (reads, writes bool) {
	return keys.ClipboardUse(chord, p.live().HeldKeys())
}

// Download is a file that the tab has asked the browser to save.
type Download struct {
	protocol.Download
	Site  string
	Name  string
	Ended bool
}

// Downloads returns the tab's latest downloads, oldest first.
func (p *Page) Downloads() (downloads []Download) {
	for _, d := range p.live().Downloads() {
		ended := protocol.Download{GUID: d.ID, Path: d.Path, Size: d.Size, Error: d.Error}
		downloads = append(downloads, Download{ended, d.Site.String(), d.Name, d.Ended})
	}
	return downloads
}
