// Package har is the HTTP Archive format, version 1.2, with Chromium's extensions for messages.
package har

import (
	"encoding/json"
	"time"
)

// Unknown stands for a size or a time that was not measured.
const Unknown = -1

// Entry is one request and its response.
type Entry struct {
	Started  time.Time `json:"startedDateTime"`
	Time     float64   `json:"time"`
	Request  Request   `json:"request"`
	Response Response  `json:"response"`
	Cache    struct{}  `json:"cache"`
	Timings  Timings   `json:"timings"`
	Comment  string    `json:"comment,omitzero"`
	Type     string    `json:"_resourceType"`
	Frames   []Frame   `json:"_webSocketMessages,omitzero"`
	Events   []Event   `json:"_eventSourceMessages,omitzero"`
}

// Head is what requests and responses have in common.
type Head struct {
	HTTPVersion string `json:"httpVersion"`
	Headers     []Pair `json:"headers"`
	Cookies     []Pair `json:"cookies"`
	HeadersSize int    `json:"headersSize"`
	BodySize    int    `json:"bodySize"`
}

// NewHead leaves cookies to the headers, so that one rule covers them.
func NewHead(headers []Pair) Head {
	return Head{Headers: append([]Pair{}, headers...), Cookies: []Pair{}, HeadersSize: Unknown, BodySize: Unknown}
}

// Request is what was sent.
type Request struct {
	Method string `json:"method"`
	URL    string `json:"url"`
	Head
	Query []Pair  `json:"queryString"`
	Body  Content `json:"postData,omitzero"`
}

// Response is what came back.
type Response struct {
	Status     int    `json:"status"`
	StatusText string `json:"statusText"`
	Head
	Body        Content `json:"content"`
	RedirectURL string  `json:"redirectURL"`
	Failure     string  `json:"_error,omitzero"`
}

// Pair is a header or a parameter.
type Pair struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// Content is a body.
type Content struct {
	Size     int    `json:"size"`
	MIMEType string `json:"mimeType"`
	Text     string `json:"text,omitzero"`
	Encoding string `json:"encoding,omitzero"`
	Comment  string `json:"comment,omitzero"`
}

// Timings are in milliseconds, and add up to the entry's time.
type Timings struct {
	Send    float64 `json:"send"`
	Wait    float64 `json:"wait"`
	Receive float64 `json:"receive"`
}

// Frame is a WebSocket's message. Its time is in seconds since 1970.
type Frame struct {
	Type   string  `json:"type"` // send or receive
	Time   float64 `json:"time"`
	Opcode int     `json:"opcode"`
	Data   string  `json:"data"`
}

// Event is a server-sent event.
type Event struct {
	Time float64 `json:"time"`
	Name string  `json:"eventName"`
	ID   string  `json:"eventId"`
	Data string  `json:"data"`
}

// Encode returns a whole file.
func Encode(creator, version string, entries []Entry) ([]byte, error) {
	return json.MarshalIndent(map[string]any{"log": map[string]any{
		"version": "1.2", "creator": map[string]string{"name": creator, "version": version}, "entries": append([]Entry{}, entries...),
	}}, "", " ")
}
