package cdp

import (
	"cmp"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const textOpcode, binaryOpcode = 1, 2

// streamEvent has the fields of every event about a WebSocket or an event stream.
type streamEvent struct {
	ID      tabstate.RequestID `json:"requestId"`
	URL     string             `json:"url"`
	Failure string             `json:"errorMessage"`
	Request struct {
		Headers map[string]string `json:"headers"`
	} `json:"request"`
	Frame struct {
		Opcode  int    `json:"opcode"`
		Payload string `json:"payloadData"`
	} `json:"response"`
	Event   string `json:"eventName"`
	EventID string `json:"eventId"`
	Data    string `json:"data"`
	// Length is the extension's addition to a message that it has cut.
	Length int `json:"uncutLength"`
}

func socketOpened(in process, e *streamEvent) tabstate.Event {
	return tabstate.SocketOpened{Process: in, ID: e.ID, URL: e.URL}
}

func socketGreeted(_ process, e *streamEvent) tabstate.Event {
	return tabstate.SocketGreeted{ID: e.ID, Headers: e.Request.Headers}
}

func socketClosed(_ process, e *streamEvent) tabstate.Event {
	return tabstate.SocketClosed{ID: e.ID, Failure: e.Failure}
}

func socketFrame(sent bool) handler {
	return translated(func(_ process, e *streamEvent) tabstate.Event {
		m := tabstate.StreamMessage{Sent: sent}
		switch payload := e.Frame.Payload; e.Frame.Opcode {
		case textOpcode:
			m.Data, m.Size = payload, cmp.Or(e.Length, len(payload))
		case binaryOpcode: // It comes as base64.
			m.Binary, m.Size = true, cmp.Or(e.Length, len(strings.TrimRight(payload, "=")))*3/4
		default:
			return nil
		}
		return tabstate.Streamed{Request: e.ID, StreamMessage: m}
	})
}

func eventStreamed(_ process, e *streamEvent) tabstate.Event {
	m := tabstate.StreamMessage{Event: e.Event, ID: e.EventID, Data: e.Data, Size: cmp.Or(e.Length, len(e.Data))}
	return tabstate.Streamed{Request: e.ID, StreamMessage: m}
}
