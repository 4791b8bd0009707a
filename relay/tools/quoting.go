package tools

import (
	"strings"

	"github.com/mcpextension/mcp-extension/internal/plaintext"
)

// documentRoom is how much of a reply a quoted document may take.
func (c *call) documentRoom() int { return max(c.options.MaxReplyBytes*4/5-noticeBytes, noticeBytes) }

// quote ends the result with a page's text, in a fence that the text cannot close. Its headings and code blocks stay as they are.
func (c *call) quote(language, text string) {
	c.reply.document = plaintext.Fence(language, text)
}

// flushDocument makes the document an ordinary result, so that others can follow it.
func (c *call) flushDocument() {
	if c.reply.document != "" {
		c.reply.results, c.reply.document = append(c.reply.results, c.reply.document), ""
	}
}

// withDocument adds the quoted document to a result, within room. One that escaping has made too long is cut like any result.
func (c *call) withDocument(result string, room int) string {
	document := c.Redact(c.reply.document)
	if document == "" {
		return result
	}
	shown := plaintext.DefuseDocument(document)
	if room -= len(result); len(shown) > room {
		shown = plaintext.Fit(document, room)
	}
	return strings.TrimPrefix(result+"\n"+shown, "\n")
}
