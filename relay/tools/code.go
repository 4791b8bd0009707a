package tools

import (
	"strings"

	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
)

// standsFor gives the reply its code line, for a tool whose steps have none in the journal, or only the parts of one.
func (c *call) standsFor(on, method string, args ...any) {
	c.reply.code = []locator.Call{{On: on, Method: method, Args: args}}
}

// codeBlock writes what the call did as Playwright code, in at most room bytes.
func (c *call) codeBlock(failure error, room int) string {
	calls := c.reply.code
	if calls == nil || failure != nil {
		calls = c.Steps().Calls()
	}
	if c.options.Codegen == "none" || len(calls) == 0 || c.reply.noCode && (failure != nil || calls[0].Function == "") {
		return ""
	}
	language, lines := locator.Language(c.options.Codegen), make([]string, len(calls))
	for i, call := range calls {
		lines[i] = language.Write(call)
	}
	return "```" + language.Fence() + "\n" + plaintext.Defuse(plaintext.Cut(c.Redact(strings.Join(lines, "\n")), room)) + "\n```"
}

// codeOf returns the locator of a target that may be absent.
func codeOf(target *locator.Target) string {
	if target == nil {
		return ""
	}
	return target.Code
}
