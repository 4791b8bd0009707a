package tools

import (
	"regexp"
	"strings"
)

// sectionLike matches the lines that a client may take for the reply's own, whatever fence they are in.
var sectionLike = regexp.MustCompile(
	`(?im)^([ \t]*)(#{2,6}[ \t]+(?:Result|Error|Page|Snapshot|Events|Open tabs|Modal state|Ran Playwright)\b|- Page (?:URL|Title):)`)

// documentRoom is how much of a reply a quoted document may take.
func (c *call) documentRoom() int { return max(c.options.MaxReplyBytes*4/5-noticeBytes, noticeBytes) }

// quote ends the result with a page's text, in a fence that the text cannot close. Its headings and code blocks stay as they are.
func (c *call) quote(language, text string) {
	longest, run := 2, 0
	for _, b := range []byte(text) {
		if run++; b != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	c.reply.document = fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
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
	shown := sectionLike.ReplaceAllString(escapeControls(document), `$1\$2`)
	if room -= len(result); len(shown) > room {
		shown = fit(document, room)
	}
	return strings.TrimPrefix(result+"\n"+shown, "\n")
}
