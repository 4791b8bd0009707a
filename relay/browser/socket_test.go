package browser

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"testing"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/mcpextension/mcp-extension/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// connect returns a socket that is being served, and the browser's end of it.
func connect(t *testing.T) (*Socket, *websocket.Conn) {
	t.Helper()
	accepted := make(chan *websocket.Conn, 1)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, _ := new(websocket.Upgrader).Upgrade(w, r, nil)
		accepted <- conn
	}))
	defer server.Close()
	peer, response, err := websocket.DefaultDialer.Dial("ws://"+server.Listener.Addr().String(), nil)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	socket := NewSocket(<-accepted)
	go socket.Serve(func(data []byte) {
		var m protocol.Message
		if Decode(data, &m) == nil {
			if m.Method == "panic" {
				panic("a bug in a handler")
			}
			socket.Finish(m.ID, m.Result, m.Error)
		}
	})
	t.Cleanup(func() { socket.Close(); _ = peer.Close() })
	return socket, peer
}

func request(id int64) any { return protocol.Message{ID: id} }

func reply(t *testing.T, peer *websocket.Conn, m protocol.Message) {
	t.Helper()
	if err := peer.WriteJSON(m); err != nil {
		t.Fatal(err)
	}
}

func TestRepliesFindTheirCallsInAnyOrder(t *testing.T) {
	socket, peer := connect(t)
	calls, sent := make([]*Call, 20), make([]protocol.Message, 20)
	for i := range calls {
		calls[i] = socket.Start(request)
		if err := peer.ReadJSON(&sent[i]); err != nil {
			t.Fatal(err)
		}
	}
	reply(t, peer, protocol.Message{ID: 999})
	for i, v := range slices.Backward(sent) {
		reply(t, peer, protocol.Message{ID: v.ID, Result: []byte(strconv.Itoa(i))})
		reply(t, peer, protocol.Message{ID: v.ID, Result: []byte("-1")})
	}
	for i, call := range calls {
		var got int
		if err := call.Wait(t.Context(), &got); err != nil || got != i {
			t.Errorf("call %d got %d, %v", i, got, err)
		}
	}
}

func TestALostConnectionFailsOnlyUnansweredCalls(t *testing.T) {
	socket, peer := connect(t)
	refused, pending := socket.Start(request), socket.Start(request)
	reply(t, peer, protocol.Message{ID: refused.id, Error: &protocol.Error{Code: protocol.CodePaused}})
	if err := peer.WriteMessage(websocket.CloseMessage, nil); err != nil {
		t.Fatal(err)
	}
	if err := pending.Wait(t.Context(), nil); !errors.Is(err, protocol.CodeDetached) || socket.Alive() {
		t.Errorf("the pending call: %v; alive: %v", err, socket.Alive())
	}
	if err := refused.Wait(t.Context(), nil); !errors.Is(err, protocol.CodePaused) {
		t.Errorf("the answered call: %v", err)
	}
	if err := socket.Start(request).Wait(t.Context(), nil); !errors.Is(err, protocol.CodeDetached) {
		t.Errorf("a later call: %v", err)
	}
}

func TestAnAbandonedWaitGivesItsCauseAndCanBeResumed(t *testing.T) {
	socket, peer := connect(t)
	call, cause := socket.Start(request), errors.New("too slow")
	ctx, cancel := context.WithCancelCause(t.Context())
	cancel(cause)
	if err := call.Wait(ctx, nil); !errors.Is(err, cause) {
		t.Errorf("got %v", err)
	}
	reply(t, peer, protocol.Message{ID: call.id})
	if err := call.Wait(t.Context(), nil); err != nil {
		t.Error(err)
	}
}

func TestAPanicLosesOnlyItsMessage(t *testing.T) {
	socket, peer := connect(t)
	call := socket.Start(request)
	reply(t, peer, protocol.Message{Method: "panic"})
	reply(t, peer, protocol.Message{ID: call.id})
	if err := call.Wait(t.Context(), nil); err != nil || !socket.Alive() {
		t.Errorf("got %v; alive: %v", err, socket.Alive())
	}
}
