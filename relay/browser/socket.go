package browser

import (
	"context"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	"github.com/gorilla/websocket"

	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/protocol"
)

const (
	writeTimeout = 10 * time.Second
	queuedFrames = 256
)

// ErrDisconnected is the outcome of every call that was under way when its socket closed.
var ErrDisconnected = &protocol.Error{Code: protocol.CodeDetached, Message: "the connection to the browser was lost"}

// Socket matches replies to calls over a WebSocket. Both back ends are built on it.
type Socket struct {
	conn   *websocket.Conn
	closed chan struct{}

	writing sync.Mutex // guards writes to conn

	mu      sync.Mutex // guards the fields below
	lastID  int64
	pending map[int64]*Call
}

// NewSocket wraps conn. Nothing is read until Serve.
func NewSocket(conn *websocket.Conn) *Socket {
	conn.SetReadLimit(protocol.MaxMessageBytes)
	return &Socket{conn: conn, closed: make(chan struct{}), pending: map[int64]*Call{}}
}

// Serve hands each message to receive, in order, until the socket closes. If receive panics, only that message is lost.
func (s *Socket) Serve(receive func(data []byte)) {
	frames := make(chan []byte, queuedFrames)
	go func() {
		defer close(frames)
		for {
			_, data, err := s.conn.ReadMessage()
			if err != nil {
				return
			}
			frames <- data
		}
	}()
	for data := range frames {
		safely.Do(func() { receive(data) })
	}
	s.Close()
	close(s.closed)
}

// Start sends the message that build makes for a fresh id. Messages leave in the order of the calls to Start.
func (s *Socket) Start(build func(id int64) any) *Call {
	s.mu.Lock()
	s.lastID++
	call := &Call{socket: s, id: s.lastID, done: make(chan struct{})}
	s.pending[call.id] = call
	s.mu.Unlock()

	data := Encode(build(call.id))
	s.writing.Lock()
	defer s.writing.Unlock()
	_ = s.conn.SetWriteDeadline(time.Now().Add(writeTimeout))
	if err := s.conn.WriteMessage(websocket.TextMessage, data); err != nil {
		s.Close()
		s.Finish(call.id, nil, ErrDisconnected)
	}
	return call
}

// Finish delivers a reply.
func (s *Socket) Finish(id int64, result json.RawMessage, failure *protocol.Error) {
	if call := s.take(id); call != nil {
		if call.result, call.failure = result, failure; failure != nil { // Nobody may be waiting for it.
			slog.Debug("the browser refused a command", "id", id, "code", failure.Code)
		}
		close(call.done)
	}
}

func (s *Socket) take(id int64) *Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	call := s.pending[id]
	delete(s.pending, id)
	return call
}

// Close makes Serve return.
func (s *Socket) Close() { _ = s.conn.Close() }

// Alive reports whether the socket is still being served.
func (s *Socket) Alive() bool {
	select {
	case <-s.closed:
		return false
	default:
		return true
	}
}

// Call is a request that has been sent. Waiting for it is optional.
type Call struct {
	socket  *Socket
	id      int64
	done    chan struct{}
	result  json.RawMessage
	failure *protocol.Error
}

// Wait decodes the reply into result, which may be nil.
func (c *Call) Wait(ctx context.Context, result any) error {
	select {
	case <-c.done:
	case <-c.socket.closed:
		c.socket.Finish(c.id, nil, ErrDisconnected)
		<-c.done
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	switch {
	case c.failure != nil:
		return c.failure
	case result == nil:
		return nil
	default:
		return Decode(c.result, result)
	}
}
