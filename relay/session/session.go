// Package session is one MCP client's standing with a browser: its tabs, the order of its calls,
// its idle timer, its gate and its journal. Do is the way by which an action reaches a page.
package session

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/never"
	"github.com/mcpextension/mcp-extension/internal/recording"
	"github.com/mcpextension/mcp-extension/internal/refs"
	"github.com/mcpextension/mcp-extension/internal/review"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/relay/bridge"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/relay/direct"
	"github.com/mcpextension/mcp-extension/store"
)

// Options are the same for every session of a relay.
type Options struct {
	Source      Source
	Page        engine.Options
	Limits      consent.Limits
	IdleTimeout time.Duration // zero for none
	Label       string        // of the tab group; the client's name by default
	Color       string
	Group       bool
	Foreground  bool   // new tabs come to the front
	Browser     string // only this kind of browser is asked
	ProfileName string // only this profile is asked
	AllowFiles  bool   // file: URLs may be opened
	// Anonymous is for clients that anyone on the machine could be: stored grants do not apply to them.
	Anonymous bool
	// OpenToAll means that all those clients share one session, which the user is told.
	OpenToAll bool
	// Never is the user's never-list.
	Never never.File
	// DetachAfter is the quiet spell after which the debugger leaves the tabs that do not need it; zero for never.
	DetachAfter time.Duration
	// Stepwise is for a client that is a new process for each call.
	Stepwise     bool
	Secrets      map[string]string
	RedactParams []string
	Headers      map[string]string // added to the requests between sites that may be acted on; names in lower case
	StorageState *StorageState     // restored into each fresh browser
}

// Source provides a session with a browser when it first needs one, and again after each disconnect.
type Source func(ctx context.Context, who Identity) (Backend, error)

// Backend is where a session finds its browser: through a hub and the user's consent, or at an endpoint.
type Backend struct {
	Hub   *bridge.Hub
	Store *store.Store
	// Diagnose says which link is missing when no browser turns up.
	Diagnose func() error

	Endpoint      *direct.Endpoint // Chromium's debugging port
	Dial          driver.Dial      // any other browser with no extension
	AdoptExisting bool             // the endpoint's open tabs join the session

	Fresh     bool   // the browser has only just started
	Temporary bool   // its downloads folder goes away with it
	Leave     func() // may be nil
}

// Identity is who a session works for. The client's name is its own claim.
type Identity struct {
	Client, Workspace string
	Reach             string // of its files, as in protocol.Identity
}

// Session is safe for concurrent use.
type Session struct {
	options  Options
	redactor *redactor
	typed    review.Typed
	journal  journal.Journal
	recorder recorder
	never    neverList
	teaching atomic.Pointer[recording.Recording]
	life     context.Context //nolint:containedctx // Prompts outlive the calls that open them.
	end      context.CancelFunc

	// toolsChanged is closed and replaced when the current tab's WebMCP tools may have changed.
	toolsChanged atomic.Pointer[chan struct{}]

	connecting chan struct{} // held while the connection is being made or ended

	collecting sync.Mutex // guards the two below, and is never held over a copy
	downloads  []*Download
	copies     []*downloadCopy

	mu        sync.Mutex // guards the fields below, and is never held over a call to a page or a browser
	who       Identity
	backend   *Backend // changed only while connecting is held too, so either is enough to read it
	unhold    func()   // likewise
	conn      *connection
	stopped   bool
	once      []store.Grant
	shared    []store.Grant
	readOnly  bool // the user handed over the first tab as Read only
	askEach   bool // or as Ask before each action
	prompt    *prompt
	unclaimed *prompt          // help or a go-ahead that the user gave after its call had returned
	refusals  map[string]error // by download
	denied    map[string]time.Time
	tabs      []*Tab
	current   *Tab
	lastTab   int
	tabsShown bool          // the agent has seen the list since it last changed
	tabAdded  chan struct{} // closed and replaced when a tab joins
	place     store.Place
	refs      *refs.Refs
	queue     []*Call
	lastCall  int
	idle      *time.Timer
	quiet     *time.Timer
	notes     []string
	audience  review.Audience // replaced, and never changed
	marking   marking
	routes    []*Route
	offline   bool
	clipboard string      // what the session last put or copied there
	visited   []site.Site // sites that it has worked on
}

// New returns a session that does nothing until its first call.
func New(options Options) *Session {
	life, end := context.WithCancel(context.Background())
	s := &Session{
		options: options, redactor: newRedactor(options.Secrets, options.RedactParams), life: life, end: end,
		connecting: make(chan struct{}, 1), tabAdded: make(chan struct{}),
		denied: map[string]time.Time{}, refusals: map[string]error{}, refs: refs.New(rand.Text(), 1),
	}
	s.redactor.addKeys(options.Headers)
	s.toolsChanged.Store(new(make(chan struct{})))
	return s
}

// Close ends the session and leaves every page as it is.
func (s *Session) Close() {
	s.end()
	s.connecting <- struct{}{}
	defer func() { <-s.connecting }()
	s.abandonAudience()
	s.disconnect()
	s.recorder.flush()
}

func (s *Session) update(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func locked[T any](s *Session, read func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	return read()
}

// note queues something for the agent to be told in the next reply.
func (s *Session) note(text string) {
	const maxNotes = 20
	s.update(func() {
		if len(s.notes) < maxNotes && !slices.Contains(s.notes, text) {
			s.notes = append(s.notes, text)
		}
	})
}

// host is the session as its pages see it. Pages call it under their own lock.
type host struct{ *Session }

func (h host) Refs() *refs.Refs      { return locked(h.Session, func() *refs.Refs { return h.refs }) }
func (h host) Conceal(secret string) { h.redactor.addPassword(secret) }
func (h host) Rules() engine.Rules   { return h.rules() }

func (h host) PageToolsChanged() { close(*h.toolsChanged.Swap(new(make(chan struct{})))) }

// PageToolsChange returns a channel that closes when PageTools may give another answer.
func (s *Session) PageToolsChange() <-chan struct{} { return *s.toolsChanged.Load() }

// restartIdleTimer runs under the lock whenever a call or a prompt begins or ends.
func (s *Session) restartIdleTimer() {
	s.restartQuietTimer()
	if s.idle != nil {
		s.idle.Stop()
		s.idle = nil
	}
	if s.options.IdleTimeout == 0 || len(s.queue) > 0 || s.prompt != nil || s.life.Err() != nil {
		return
	}
	var timer *time.Timer
	timer = time.AfterFunc(s.options.IdleTimeout, func() {
		s.connecting <- struct{}{}
		defer func() { <-s.connecting }()
		if locked(s, func() bool { return s.idle == timer && s.backend != nil }) {
			safely.Do(s.disconnect)
			s.note("The session had been idle, so it was disconnected and has now connected again.")
		}
	})
	s.idle = timer
}
