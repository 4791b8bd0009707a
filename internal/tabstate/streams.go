package tabstate

import (
	"cmp"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/site"
)

const (
	maxStreamMessages = 2000
	maxStreamBytes    = 4 << 20
	maxStreamMessage  = 16 << 10
)

// StreamMessage is a WebSocket frame or a server-sent event.
type StreamMessage struct {
	Sent      bool   // by the page
	Binary    bool   // Data is left empty, because nothing could be masked in it
	Size      int    // in bytes, before any cut
	Event, ID string // of a server-sent event
	Data      string
	Time      time.Time

	request int // the index
}

func (m StreamMessage) weight() int { return len(m.Event) + len(m.ID) + len(m.Data) }

// Streams is the latest messages of all of a tab's sockets and event streams.
type Streams struct {
	messages []StreamMessage
	bytes    int
}

// Of returns what is kept of the messages of the request with an index.
func (s *Streams) Of(index int) (messages []StreamMessage) {
	for _, m := range s.messages {
		if m.request == index {
			messages = append(messages, m)
		}
	}
	return messages
}

// CarriesMessages reports whether a request has messages in place of a body.
func CarriesMessages(r Request) bool { return r.Type == "WebSocket" || r.Type == "EventSource" }

// Streamed is a message on a socket or an event stream.
type Streamed struct {
	Request RequestID
	StreamMessage
}

func (e Streamed) apply(t *Tab, now time.Time) {
	r, s, m := t.Requests.byID[e.Request], &t.Streams, e.StreamMessage
	if r == nil {
		return
	}
	r.Messages++
	m.Event, m.ID, m.Data = Clip(m.Event, maxURLBytes), Clip(m.ID, maxURLBytes), Clip(m.Data, maxStreamMessage)
	m.request, m.Time = r.Index, now
	s.messages, s.bytes = append(s.messages, m), s.bytes+m.weight()
	for len(s.messages) > maxStreamMessages || s.bytes > maxStreamBytes {
		s.bytes -= s.messages[0].weight()
		s.messages[0], s.messages = StreamMessage{}, s.messages[1:]
	}
}

// SocketOpened is a new WebSocket. It names no frame, so until its handshake it has a maker only if its process holds one site.
type SocketOpened struct {
	Process ProcessID
	ID      RequestID
	URL     string
}

func (e SocketOpened) apply(t *Tab, now time.Time) {
	// A handshake is an HTTP request, with that site's cookies.
	to := cmp.Or(site.Of("http"+strings.TrimPrefix(e.URL, "ws")), site.Opaque)
	t.Requests.add(&Request{
		Method: "GET", URL: Clip(e.URL, maxURLBytes), Type: "WebSocket",
		Site: to, From: t.Frames.soleSite(e.Process), ID: e.ID, Process: e.Process,
	}, now)
}

func (fs *Frames) soleSite(process ProcessID) site.Site {
	var sole site.Site
	for _, f := range fs.byID {
		if f.Process != process {
			continue
		}
		if sole.Known() && sole != f.Site {
			return site.Opaque
		}
		sole = f.Site
	}
	return cmp.Or(sole, site.Opaque)
}

// SocketGreeted is the headers of a WebSocket's handshake. Their Origin is the browser's word on who opened it.
type SocketGreeted struct {
	ID      RequestID
	Headers map[string]string
}

func (e SocketGreeted) apply(t *Tab, _ time.Time) {
	if r := t.Requests.byID[e.ID]; r != nil {
		r.RequestHeaders = lowerKeys(e.Headers)
		r.From = cmp.Or(site.Of(r.RequestHeaders["origin"]), r.From)
	}
}

// SocketClosed is the end of a WebSocket. A failure is told first, and stays.
type SocketClosed struct {
	ID      RequestID
	Failure string
}

func (e SocketClosed) apply(t *Tab, now time.Time) {
	if r := t.Requests.byID[e.ID]; r != nil {
		r.Ended, r.Took, r.Failure = true, now.Sub(r.Began), cmp.Or(r.Failure, Clip(e.Failure, maxURLBytes))
	}
}
