package tools

import (
	"context"
	"encoding/base64"
	"fmt"
	"net/url"
	"strings"
	"unicode/utf8"

	mcpextension "github.com/mcpextension/mcp-extension"
	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/har"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// exportHAR saves requests as an HTTP Archive. Each text is masked by itself, so that no mask can break the JSON.
func (c *call) exportHAR(ctx context.Context, all bool, filename string, keep func(tabstate.Request) bool) error {
	log, err := do(ctx, c, action.Requests.AsAside(), all)
	if err != nil {
		return err
	}
	var indexes []int
	for _, r := range log.Requests {
		if keep(r) {
			indexes = append(indexes, r.Index)
		}
	}
	exchanges, err := do(ctx, c, action.Exchanges, indexes)
	if err != nil {
		return err
	}
	entries := make([]har.Entry, len(exchanges))
	for i, e := range exchanges {
		entries[i] = c.harEntry(e)
	}
	data, err := har.Encode("mcp-extension", mcpextension.Version, entries)
	if err != nil {
		return err
	}
	if log.Dropped > 0 {
		c.reply.result("(%d older requests were dropped.)", log.Dropped)
	}
	_, err = c.save(fmt.Sprintf("HAR of %d requests", len(entries)), filename, files.Stamped("network", "har"), data)
	return err
}

func (c *call) harEntry(e action.Exchange) har.Entry {
	address, took := c.Redact(e.URL), float64(e.Took.Microseconds())/1000
	entry := har.Entry{
		Started: e.Began, Time: took, Timings: har.Timings{Wait: took}, Type: strings.ToLower(e.Type),
		Request: har.Request{Method: c.Redact(e.Method), URL: address, Head: c.harHead(e.RequestHeaders), Query: queryOf(address)},
		Response: har.Response{
			Status: e.Status, StatusText: c.Redact(e.StatusText), Head: c.harHead(e.ResponseHeaders), Failure: c.Redact(e.Failure),
			Body: c.harContent(e.Received, e.ResponseHeaders), RedirectURL: c.Redact(e.ResponseHeaders["location"]),
		},
	}
	if e.Withheld {
		entry.Comment = "Headers and bodies are withheld: " + e.Site.String() + " is not approved."
		return entry
	}
	if e.HasBody {
		entry.Request.Body = c.harContent(e.Sent, e.RequestHeaders)
	}
	entry.Comment = droppedMessages(e.RequestDetails)
	for _, m := range e.Kept {
		at := float64(m.Time.UnixMilli()) / 1000
		if e.Type == "EventSource" {
			entry.Events = append(entry.Events, har.Event{Time: at, Name: c.Redact(m.Event), ID: c.Redact(m.ID), Data: c.Redact(m.Data)})
			continue
		}
		frame := har.Frame{Type: "receive", Time: at, Opcode: 1, Data: c.Redact(m.Data)}
		if m.Sent {
			frame.Type = "send"
		}
		if m.Binary {
			frame.Opcode = 2
		}
		entry.Frames = append(entry.Frames, frame)
	}
	return entry
}

func (c *call) harHead(headers map[string]string) har.Head {
	var pairs []har.Pair
	for name, value := range c.shownHeaders(headers) {
		pairs = append(pairs, har.Pair{Name: c.Redact(name), Value: c.Redact(value)})
	}
	return har.NewHead(pairs)
}

func (c *call) harContent(body action.Body, headers map[string]string) har.Content {
	content := har.Content{
		Size: len(body.Data), MIMEType: c.Redact(headers["content-type"]), Text: c.Redact(string(body.Data)), Comment: c.Redact(body.Missing),
	}
	if !utf8.ValidString(content.Text) {
		content.Text, content.Encoding = base64.StdEncoding.EncodeToString([]byte(content.Text)), "base64"
	}
	return content
}

// queryOf takes an address that has been masked already.
func queryOf(address string) []har.Pair {
	pairs := []har.Pair{}
	address, _, _ = strings.Cut(address, "#")
	_, query, _ := strings.Cut(address, "?")
	for pair := range strings.FieldsFuncSeq(query, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		pairs = append(pairs, har.Pair{Name: unescaped(name), Value: unescaped(value)})
	}
	return pairs
}

func unescaped(text string) string {
	if plain, err := url.QueryUnescape(text); err == nil {
		return plain
	}
	return text
}
