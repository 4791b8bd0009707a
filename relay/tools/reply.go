package tools

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// reply collects what a call has to say.
type reply struct {
	results    []string
	document   string // a page's text in a fence, after the results
	tabs       []session.TabInfo
	tabsListed bool // the result is the list
	about      engine.About
	modals     engine.Modals
	snapshot   *action.Snapshotted
	offset     int // where the snapshot goes on from
	events     []string
	images     []Image
	code       []locator.Call // in place of the steps' own

	noCode     bool // the agent wrote the steps itself, so their code would tell it nothing
	changed    bool // the page may have changed, so it is described
	inexact    bool // a field holds something other than what was typed, so nothing that might submit it may follow
	partlyDone bool // even though the call failed
}

func (r *reply) result(format string, args ...any) {
	r.results = append(r.results, fmt.Sprintf(format, args...))
}

func (r *reply) event(format string, args ...any) {
	r.events = append(r.events, fmt.Sprintf(format, args...))
}

const lineLimit = 1000

func tabLines(tabs []session.TabInfo, details func(session.TabInfo) string) string {
	lines := make([]string, len(tabs))
	for i, tab := range tabs {
		current, title := "", strings.NewReplacer("[", `\[`, "]", `\]`).Replace(plaintext.OneLine(tab.Title, 200))
		if tab.Current {
			current = "(current) "
		}
		if tab.Withheld {
			title = "not approved, or with the user"
		}
		lines[i] = fmt.Sprintf("- %d: %s[%s](%s) [tab=%s]", i, current, title, plaintext.OneLine(tab.URL, 300), tab.Name)
		if details != nil {
			lines[i] += " " + details(tab)
		}
	}
	return strings.Join(lines, "\n")
}

// render lays the sections out within the size limit. The result gets what the short ones leave, and the snapshot the rest.
func (c *call) render(failure error) Result {
	r := &c.reply
	section := func(title, body string) string {
		if body == "" {
			return ""
		}
		return "### " + title + "\n" + body + "\n"
	}
	limit := c.options.MaxReplyBytes
	middle := section("Open tabs", c.Redact(tabLines(r.tabs, nil))) + section("Page", c.pageLines()) + section("Modal state", c.modalLines())
	middle = section("Ran Playwright code", c.codeBlock(failure, limit/10)) + middle
	events := make([]string, len(r.events))
	for i, event := range r.events {
		events[i] = "- " + plaintext.OneLine(c.Redact(event), lineLimit)
	}
	tail := section("Events", plaintext.Cut(strings.Join(events, "\n"), limit/5))

	title, results := "Result", r.results
	if failure != nil {
		title, results = "Error", append([]string{plaintext.Sentence(failure.Error())}, results...)
	}
	room := limit - len(middle) - len(tail) - noticeBytes
	share := room
	if r.snapshot != nil {
		share -= min(room/2, len(r.snapshot.Text)+noticeBytes)
	}
	head := section(title, c.withDocument(plaintext.Fit(c.Redact(strings.Join(results, "\n")), share), room))
	text := head + middle + section("Snapshot", c.snapshotBlock(limit-len(head)-len(middle)-len(tail)-noticeBytes)) + tail
	if text == "" {
		text = section("Result", "Done.")
	}
	return Result{Text: strings.TrimSuffix(text, "\n"), Images: r.images, IsError: failure != nil}
}

// noticeBytes is kept free for headings and for saying what was left out.
const noticeBytes = 400

func (c *call) pageLines() (lines string) {
	about := c.reply.about
	if about.URL != "" {
		lines = "- Page URL: " + plaintext.OneLine(c.Redact(about.URL), lineLimit)
	}
	if about.Title != "" {
		lines += "\n- Page Title: " + plaintext.OneLine(c.Redact(about.Title), 300)
	}
	if about.Status >= http.StatusBadRequest {
		lines += strings.TrimRight(fmt.Sprintf("\n- HTTP status: %d %s", about.Status, http.StatusText(about.Status)), " ")
	}
	return lines
}

func (c *call) modalLines() string {
	var lines []string
	if d := c.reply.modals.Dialog; d != nil {
		message := plaintext.Cut(c.Redact(d.Message), lineLimit)
		lines = append(lines, fmt.Sprintf("- [%q dialog with message %q]: can be handled by browser_handle_dialog", d.Type, message))
	}
	if c.reply.modals.Choosing {
		lines = append(lines, "- [File chooser]: can be handled by browser_file_upload")
	}
	switch prompt := c.reply.modals.Prompt; {
	case prompt == nil:
	case prompt.SignIn:
		lines = append(lines, "- [The browser's own sign-in dialog]: no tool can answer it. Ask the user to sign in (browser_request_help), "+
			"or to put "+plaintext.OneLine(prompt.Secret(), 300)+"=USER:PASSWORD in the file of --secrets; if that is there, it was not accepted")
	default:
		lines = append(lines, "- [The browser's own dialog about opening another application]: it may be open, and then swallows "+
			"clicks and keys. Ask the user to answer it, or go on in a new tab")
	}
	return strings.Join(lines, "\n")
}

func (c *call) snapshotBlock(room int) string {
	snapshot := c.reply.snapshot
	switch {
	case snapshot == nil:
		return ""
	case snapshot.Diff && snapshot.Text == "":
		return "No change."
	}
	whole := c.Redact(snapshot.Text)
	part, next := plaintext.Window(whole, c.reply.offset, max(room, noticeBytes))
	block := "```yaml\n" + part + "\n```"
	switch {
	case snapshot.Diff && next > 0:
		return "```yaml\n# what changed\n" + part + "\n```\nMore changed than fits here; use browser_snapshot or browser_find."
	case snapshot.Diff:
		return "```yaml\n# what changed\n" + part + "\n```"
	case next == 0 && strings.Contains(part, "- folded [ref="):
		return block + "\nbrowser_snapshot opens a folded part by its ref; browser_find searches them all."
	case next > 0:
		return block + fmt.Sprintf("\nTruncated: %d more bytes. Go on with browser_snapshot and offset: %d, narrow it with target or depth, "+
			"search it with browser_find, or pass filename for all of it.", len(whole)-next, next)
	}
	return block
}
