// Package bridge is the back end that works through the extension. It listens on loopback,
// admits browsers that pass the handshake, and carries each session's requests and events.
package bridge

import (
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/discovery"
)

// Hub is a relay's meeting point with browsers. It listens only while someone holds it.
type Hub struct {
	home string
	id   string

	mu       sync.Mutex // guards the fields below
	holders  int
	stop     func()
	pairing  *discovery.Pairing
	links    map[string]*Link // by profile id
	sessions map[*Session]bool
	changed  chan struct{} // closed and replaced when links changes
}

// NewHub returns a hub for a state folder.
func NewHub(home string) *Hub {
	return &Hub{home: home, id: rand.Text(), links: map[string]*Link{}, sessions: map[*Session]bool{}, changed: make(chan struct{})}
}

// Hold makes the hub listen until every holder has called its release.
func (h *Hub) Hold() (release func(), err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.holders == 0 {
		if err := h.listen(); err != nil {
			return nil, err
		}
	}
	h.holders++
	return sync.OnceFunc(func() {
		h.mu.Lock()
		defer h.mu.Unlock()
		if h.holders--; h.holders > 0 {
			return
		}
		h.stop()
		for _, link := range h.links {
			link.socket.Close()
		}
		clear(h.links)
	}), nil
}

func (h *Hub) listen() (err error) {
	if h.pairing, err = discovery.Paired(h.home); err != nil {
		return err
	}
	record := protocol.Relay{ID: rand.Text(), Secret: rand.Text(), PID: os.Getpid(), Version: protocol.Version}
	port, stopLocal, err := h.serve(0, record.Secret, false)
	if err != nil {
		return fmt.Errorf("the relay cannot listen on 127.0.0.1: %w", err)
	}
	record.Port = port
	withdraw, err := discovery.AnnounceRelay(h.home, record)
	if err != nil {
		stopLocal()
		return fmt.Errorf("the state folder cannot be written (%w); run `mcp-extension doctor`", err)
	}
	stopPaired := func() {}
	h.stop = func() { withdraw(); stopLocal(); stopPaired() }
	if h.pairing == nil {
		return nil
	}
	if _, stop, err := h.serve(h.pairing.Port, h.pairing.Secret, true); err == nil {
		stopPaired = stop
	} else if len(discovery.Hosts(h.home)) == 0 {
		h.stop()
		return fmt.Errorf("the paired port %d is taken, perhaps by another relay; close that one, or give this one "+
			"a MCP_EXTENSION_HOME of its own and run `mcp-extension pair --port N` there", h.pairing.Port)
	}
	return nil
}

func (h *Hub) serve(port int, secret string, paired bool) (bound int, stop func(), err error) {
	listener, err := net.ListenTCP("tcp4", &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1), Port: port})
	if err != nil {
		return 0, nil, err
	}
	server := &http.Server{ReadHeaderTimeout: handshakeTimeout, Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, profile, err := accept(w, r, h.id, secret)
		if err != nil {
			slog.Debug("connection turned away", "cause", err)
			return
		}
		link := &Link{Profile: profile, socket: browser.NewSocket(conn)}
		if paired {
			link.pairedWith = secret
			link.remote = !slices.ContainsFunc(discovery.Hosts(h.home), func(host protocol.Presence) bool { return host.Profile == profile })
		}
		h.run(link)
	})}
	go func() { _ = server.Serve(listener) }()
	return listener.Addr().(*net.TCPAddr).Port, func() { _ = listener.Close(); _ = server.Close() }, nil
}

// run serves a link until its socket closes.
func (h *Hub) run(link *Link) {
	h.mu.Lock()
	if old := h.links[link.Profile.ID]; h.holders == 0 || !h.trusts(link) {
		link.socket.Close()
	} else {
		if old != nil {
			old.socket.Close()
		}
		h.links[link.Profile.ID] = link
	}
	h.announceChange()
	h.mu.Unlock()
	slog.Debug("browser connected", "browser", link.Profile.Browser, "extension", link.Profile.Release)

	link.socket.Serve(func(data []byte) { h.route(link, data) })

	slog.Debug("browser disconnected", "browser", link.Profile.Browser)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.links[link.Profile.ID] == link {
		delete(h.links, link.Profile.ID)
	}
	h.announceChange()
}

// trusts reads the pairing afresh, so that revoking it takes effect at once.
func (h *Hub) trusts(link *Link) bool {
	if link.pairedWith == "" {
		return true
	}
	pairing, _ := discovery.Paired(h.home)
	return pairing != nil && pairing.Secret == link.pairedWith
}

func (h *Hub) announceChange() {
	close(h.changed)
	h.changed = make(chan struct{})
}

func (h *Hub) route(link *Link, data []byte) {
	var m protocol.Message
	if err := browser.Decode(data, &m); err != nil {
		slog.Warn("unreadable message from the extension", "cause", err)
		return
	}
	if m.ID != 0 {
		link.socket.Finish(m.ID, m.Result, m.Error)
		return
	}
	h.mu.Lock()
	sessions := slices.Collect(maps.Keys(h.sessions))
	h.mu.Unlock()
	for _, s := range sessions {
		if s.id == m.Session && s.link.Load() == link {
			s.receive(m)
		}
	}
}

// Links returns the connected browsers, and a channel that closes when that changes.
func (h *Hub) Links() ([]*Link, <-chan struct{}) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(h.links)), func(l *Link) bool { return !l.socket.Alive() }), h.changed
}

// Await returns a connected browser that matches, or nil if none turns up in time.
func (h *Hub) Await(ctx context.Context, patience time.Duration, matches func(protocol.Profile) bool) *Link {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	for {
		links, changed := h.Links()
		for _, link := range links {
			if matches(link.Profile) {
				return link
			}
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return nil
		}
	}
}

// Link is the socket to one browser profile.
type Link struct {
	Profile    protocol.Profile
	socket     *browser.Socket
	pairedWith string // the secret, if it came in on the paired port
	remote     bool   // it came in there, and runs no native host in this state folder
}

// Paired reports whether the paired port is the browser's only way in, so that it may not share this machine's files.
func (l *Link) Paired() bool { return l.remote }
