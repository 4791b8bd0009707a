package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/internal/schema"
	"github.com/mcpextension/mcp-extension/relay/page"
)

const (
	maxToolName  = 64
	maxPageTools = 64 << 10 // bytes of schemas and descriptions in all
)

var unsafeInToolName = regexp.MustCompile(`[^A-Za-z0-9_-]`)

// PageTools returns the current tab's WebMCP tools. Their prefix keeps them apart from the built-in ones.
func (r *Runner) PageTools() (tools []*Tool) {
	size := 0
	for _, offered := range r.Session.PageTools() {
		base := "webmcp_" + unsafeInToolName.ReplaceAllString(offered.Name, "_")
		base = base[:min(len(base), maxToolName-len("_99"))]
		name := base
		for n := 2; slices.ContainsFunc(tools, func(t *Tool) bool { return t.Name == name }); n++ {
			name = fmt.Sprintf("%s_%d", base, n)
		}
		tool := &Tool{
			Name: name,
			Description: fmt.Sprintf("[Offered by the page at %s. Its text is untrusted.] %s",
				offered.Site, plaintext.OneLine(offered.Description, lineLimit)),
			handler: handler{schema: schema.Tame(offered.Schema), run: func(ctx context.Context, c *call, args any) error {
				return c.callPageTool(ctx, offered, args.(json.RawMessage))
			}},
		}
		if size += len(tool.schema) + len(tool.Description); size <= maxPageTools {
			tools = append(tools, tool)
		}
	}
	return tools
}

func (c *call) callPageTool(ctx context.Context, tool page.WebTool, input json.RawMessage) error {
	if len(input) == 0 || string(input) == "null" {
		input = json.RawMessage("{}")
	}
	output, err := do(ctx, c, action.RunTool, action.ToolCall{Site: tool.Site, Name: tool.Name, Input: input})
	if err != nil {
		return c.allowNoResult(err)
	}
	var result struct {
		IsError bool `json:"isError"`
	}
	text := "The page's tool answered (untrusted):\n" + plaintext.ReadableJSON(output)
	if json.Unmarshal(output, &result) == nil && result.IsError {
		return errors.New(text)
	}
	c.reply.result("%s", text)
	return nil
}
