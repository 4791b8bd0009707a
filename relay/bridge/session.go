package bridge

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

const (
	operationTimeout = 4500 * time.Millisecond
	redialPatience   = 3500 * time.Millisecond
)

// Session is one MCP session's standing with one browser profile. It outlives a dropped socket.
type Session struct {
	hub      *Hub
	id       string
	identity protocol.Identity
	observer browser.Observer
	link     atomic.Pointer[Link]

	mu   sync.Mutex // guards tabs
	tabs map[int]*tab
}

var _ browser.Browser = (*Session)(nil)

// Begin introduces a session to a browser. It holds no tab until Ask or Resume admits it.
func (h *Hub) Begin(ctx context.Context, link *Link, identity protocol.Identity, observer browser.Observer) (*Session, error) {
	s := &Session{hub: h, id: rand.Text(), identity: identity, observer: observer, tabs: map[int]*tab{}}
	s.link.Store(link)
	h.mu.Lock()
	h.sessions[s] = true
	h.mu.Unlock()
	if err := s.do(ctx, protocol.OpBegin, 0, identity, nil); err != nil {
		s.Leave()
		return nil, err
	}
	return s, nil
}

// Link returns the browser's present or last socket.
func (s *Session) Link() *Link { return s.link.Load() }

func (s *Session) start(m protocol.Message) *browser.Call {
	return s.Link().socket.Start(func(id int64) any {
		m.ID, m.Session = id, s.id
		return m
	})
}

var errNoAnswer = errors.New("the extension did not answer; try again, or run `mcp-extension doctor`")

func (s *Session) do(ctx context.Context, op string, tab int, params, result any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, operationTimeout, errNoAnswer)
	defer cancel()
	return s.start(protocol.Message{Method: op, Tab: tab, Params: browser.Encode(params)}).Wait(ctx, result)
}

// Ask puts a question to the user and waits for as long as ctx lasts.
func (s *Session) Ask(ctx context.Context, question protocol.Question) (answer protocol.Answer, err error) {
	err = s.start(protocol.Message{Method: protocol.OpAsk, Params: browser.Encode(question)}).Wait(ctx, &answer)
	if ctx.Err() != nil {
		s.start(protocol.Message{Method: protocol.OpDismiss})
	}
	return answer, err
}

// Resume admits the session on a stored grant. It returns the remembered tab if that is still there and free.
func (s *Session) Resume(ctx context.Context, remembered protocol.Resume) (*protocol.Tab, error) {
	var resumed protocol.Resumed
	err := s.do(ctx, protocol.OpResume, 0, remembered, &resumed)
	return resumed.Tab, err
}

// Tab returns the handle of a tab that the extension has leased to the session.
func (s *Session) Tab(id int) browser.Tab {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.tabs[id] == nil {
		s.tabs[id] = &tab{session: s, id: id}
	}
	return s.tabs[id]
}

func (s *Session) forget(id int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.tabs, id)
}

func (s *Session) receive(m protocol.Message) {
	switch m.Method {
	case protocol.EventTabAdded:
		var info protocol.Tab
		if browser.Decode(m.Params, &info) == nil {
			s.observer.TabAdded(s.Tab(info.ID), info)
		}
	case protocol.EventTabRemoved:
		s.forget(m.Tab)
		s.observer.TabRemoved(m.Tab)
	case protocol.EventStopped:
		s.observer.Stopped()
	default:
		s.mu.Lock()
		t := s.tabs[m.Tab]
		s.mu.Unlock()
		if t != nil {
			t.Deliver(browser.Event{Target: m.Target, Method: m.Method, Params: m.Params})
		}
	}
}

// Revive waits for the extension to dial again after a dropped socket, and catches up on what was missed.
func (s *Session) Revive(ctx context.Context) (bool, error) {
	old := s.Link()
	if !s.hub.trusts(old) {
		old.socket.Close()
		return true, errors.New("the pairing was revoked")
	}
	if old.socket.Alive() {
		return false, nil
	}
	link := s.hub.Await(ctx, redialPatience, func(p protocol.Profile) bool { return p.ID == old.Profile.ID })
	if link == nil {
		return true, browser.ErrDisconnected
	}
	if link.Profile.Run != old.Profile.Run {
		return true, browser.ErrRestarted
	}
	s.link.Store(link)
	var leases protocol.Leases
	if err := s.do(ctx, protocol.OpBegin, 0, s.identity, &leases); err != nil {
		return true, err
	}
	if leases.Stopped && len(leases.Tabs) == 0 {
		s.observer.Stopped()
	}
	s.reconcile(leases.Tabs)
	return true, nil
}

func (s *Session) reconcile(leased []protocol.Tab) {
	s.mu.Lock()
	known := maps.Clone(s.tabs)
	s.mu.Unlock()
	for id, t := range known {
		t.Deliver(browser.Event{Method: protocol.EventDetached})
		if !slices.ContainsFunc(leased, func(info protocol.Tab) bool { return info.ID == id }) {
			s.receive(protocol.Message{Method: protocol.EventTabRemoved, Tab: id})
		}
	}
	for _, info := range leased {
		if known[info.ID] == nil {
			s.observer.TabAdded(s.Tab(info.ID), info)
		}
	}
}

// Open implements browser.Browser.
func (s *Session) Open(ctx context.Context, foreground bool, isolatedContext string) (browser.Tab, error) {
	if isolatedContext != "" {
		return nil, errors.New("an extension cannot create browser contexts; leave isolatedContext out, or use --cdp-endpoint")
	}
	var info protocol.Tab
	if err := s.do(ctx, protocol.OpOpen, 0, protocol.Open{Foreground: foreground}, &info); err != nil {
		return nil, err
	}
	return s.Tab(info.ID), nil
}

// ReadClipboard implements browser.Browser.
func (s *Session) ReadClipboard(ctx context.Context) (string, error) {
	var content protocol.Text
	err := s.do(ctx, protocol.OpReadClipboard, 0, nil, &content)
	return content.Text, err
}

// WriteClipboard implements browser.Browser.
func (s *Session) WriteClipboard(ctx context.Context, text string) error {
	return s.do(ctx, protocol.OpWriteClipboard, 0, protocol.Text{Text: text}, nil)
}

// CopyDownload implements browser.Browser.
func (s *Session) CopyDownload(ctx context.Context, w io.Writer, guid string) error {
	for part := (protocol.Range{GUID: guid}); ; {
		var chunk protocol.Chunk
		if err := s.do(ctx, protocol.OpReadDownload, 0, part, &chunk); err != nil || len(chunk.Data) == 0 {
			return err
		}
		if _, err := w.Write(chunk.Data); err != nil {
			return err
		}
		part.Offset += int64(len(chunk.Data))
	}
}

// Leave implements browser.Browser. If the socket is down, the extension ends the session by itself.
func (s *Session) Leave() {
	_ = s.do(context.Background(), protocol.OpEnd, 0, nil, nil)
	s.hub.mu.Lock()
	defer s.hub.mu.Unlock()
	delete(s.hub.sessions, s)
}
