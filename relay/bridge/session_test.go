package bridge

import (
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/gorilla/websocket"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/discovery"
)

type journal []string

func (j *journal) TabAdded(tab browser.Tab, _ protocol.Tab) {
	*j = append(*j, fmt.Sprint("added ", tab.ID()))
}
func (j *journal) TabRemoved(id int) { *j = append(*j, fmt.Sprint("removed ", id)) }
func (j *journal) Stopped()          { *j = append(*j, "stopped") }

// answer replies to the next request, after some events. The connection is free again once wait returns.
func answer(conn *websocket.Conn, result any, events ...protocol.Message) (wait func()) {
	var group sync.WaitGroup
	group.Go(func() {
		var request protocol.Message
		_ = conn.ReadJSON(&request) // A failure shows in the call that goes unanswered.
		for _, m := range append(events, protocol.Message{ID: request.ID, Result: browser.Encode(result)}) {
			_ = conn.WriteJSON(m)
		}
	})
	return group.Wait
}

func (r relay) begin(conn *websocket.Conn, link *Link) (*Session, *journal) {
	defer answer(conn, protocol.Leases{})()
	seen := new(journal)
	s, err := r.Begin(r.t.Context(), link, protocol.Identity{}, seen)
	must(r.t, err)
	return s, seen
}

func TestEventsReachOnlyTheirSessionBeforeTheReply(t *testing.T) {
	r := listen(t, t.TempDir())
	conn, link := r.connect("run")
	s, seen := r.begin(conn, link)
	_, other := r.begin(conn, link)
	answer(conn, protocol.Text{},
		protocol.Message{Session: s.id, Method: protocol.EventTabAdded, Params: browser.Encode(protocol.Tab{ID: 2})},
		protocol.Message{Session: s.id, Method: protocol.EventStopped})
	_, err := s.ReadClipboard(t.Context())
	if diff := cmp.Diff([]journal{{"added 2", "stopped"}, nil}, []journal{*seen, *other}); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestReviveAfterADroppedSocket(t *testing.T) {
	for _, c := range []struct {
		run    string
		leases protocol.Leases
		want   journal
		err    error
	}{
		{"run", protocol.Leases{Tabs: []protocol.Tab{{ID: 1}, {ID: 2}}}, journal{protocol.EventDetached, "added 2"}, nil},
		{"run", protocol.Leases{Stopped: true}, journal{"stopped", protocol.EventDetached, "removed 1"}, nil},
		{"later run", protocol.Leases{Tabs: []protocol.Tab{{ID: 1}}}, nil, browser.ErrRestarted},
	} {
		r := listen(t, t.TempDir())
		conn, link := r.connect("run")
		s, seen := r.begin(conn, link)
		s.Tab(1).Listen(func(e browser.Event) { *seen = append(*seen, e.Method) })
		go func() { _, _, _ = conn.ReadMessage(); _ = conn.Close() }()
		if _, err := s.ReadClipboard(t.Context()); !errors.Is(err, protocol.CodeDetached) {
			t.Fatalf("the call that was cut off: %v", err)
		}
		again, _ := r.connect(c.run)
		answer(again, c.leases)
		revived, err := s.Revive(t.Context())
		if diff := cmp.Diff(c.want, *seen); !revived || !errors.Is(err, c.err) || diff != "" {
			t.Errorf("%+v: %v, %v (-want +got):\n%s", c, revived, err, diff)
		}
	}
}

func TestRevokingAPairingCutsItsBrowserOff(t *testing.T) {
	home := t.TempDir()
	free, err := net.Listen("tcp4", "127.0.0.1:0")
	must(t, err)
	pairing, err := discovery.Pair(home, free.Addr().(*net.TCPAddr).Port)
	must(t, errors.Join(err, free.Close()))
	r := listen(t, home)
	r.Port, r.Secret = pairing.Port, pairing.Secret
	conn, link := r.connect("run")
	s, _ := r.begin(conn, link)
	must(t, discovery.Unpair(home))
	if _, err := s.Revive(t.Context()); err == nil || !strings.Contains(err.Error(), "revoked") || !link.Paired() {
		t.Errorf("got %v; paired: %v", err, link.Paired())
	}
	checkHungUp(t, conn)
}
