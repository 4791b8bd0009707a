package har

import (
	"encoding/base64"
	"iter"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/mcpextension/mcp-extension/internal/action"
)

// Masks hide what an agent may not see. Each text is masked by itself, so that no mask can break the JSON.
type Masks struct {
	Text    func(string) string
	Headers func(map[string]string) iter.Seq2[string, string]
}

// Entry writes down an exchange.
func (m Masks) Entry(e action.Exchange) Entry {
	address, took := m.Text(e.URL), float64(e.Took.Microseconds())/1000
	entry := Entry{
		Started: e.Began, Time: took, Timings: Timings{Wait: took}, Type: strings.ToLower(e.Type),
		Request: Request{Method: m.Text(e.Method), URL: address, Head: m.head(e.RequestHeaders), Query: queryOf(address)},
		Response: Response{
			Status: e.Status, StatusText: m.Text(e.StatusText), Head: m.head(e.ResponseHeaders), Failure: m.Text(e.Failure),
			Body: m.content(e.Received, e.ResponseHeaders), RedirectURL: m.Text(e.ResponseHeaders["location"]),
		},
	}
	if e.Withheld {
		entry.Comment = "Headers and bodies are withheld: " + e.Site.String() + " is not approved."
		return entry
	}
	if e.HasBody {
		entry.Request.Body = m.content(e.Sent, e.RequestHeaders)
	}
	entry.Comment = e.Dropped()
	for _, one := range e.Kept {
		at := float64(one.Time.UnixMilli()) / 1000
		if e.Type == "EventSource" {
			entry.Events = append(entry.Events, Event{Time: at, Name: m.Text(one.Event), ID: m.Text(one.ID), Data: m.Text(one.Data)})
			continue
		}
		frame := Frame{Type: "receive", Time: at, Opcode: 1, Data: m.Text(one.Data)}
		if one.Sent {
			frame.Type = "send"
		}
		if one.Binary {
			frame.Opcode = 2
		}
		entry.Frames = append(entry.Frames, frame)
	}
	return entry
}

func (m Masks) head(headers map[string]string) Head {
	var pairs []Pair
	for name, value := range m.Headers(headers) {
		pairs = append(pairs, Pair{Name: m.Text(name), Value: m.Text(value)})
	}
	return NewHead(pairs)
}

func (m Masks) content(body action.Body, headers map[string]string) Content {
	content := Content{
		Size: len(body.Data), MIMEType: m.Text(headers["content-type"]), Text: m.Text(string(body.Data)), Comment: m.Text(body.Missing),
	}
	if !utf8.ValidString(content.Text) {
		content.Text, content.Encoding = base64.StdEncoding.EncodeToString([]byte(content.Text)), "base64"
	}
	return content
}

// queryOf takes an address that has been masked already.
func queryOf(address string) []Pair {
	pairs := []Pair{}
	address, _, _ = strings.Cut(address, "#")
	_, query, _ := strings.Cut(address, "?")
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		pairs = append(pairs, Pair{Name: unescaped(name), Value: unescaped(value)})
	}
	return pairs
}

func unescaped(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}
