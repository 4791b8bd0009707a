package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/relay/page"
)

const (
	maxToolName    = 64
	maxSchemaDepth = 6
	maxPageTools   = 64 << 10 // bytes of schemas and descriptions in all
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
				offered.Site, oneLine(offered.Description, lineLimit)),
			handler: handler{schema: pageSchema(offered.Schema), run: func(ctx context.Context, c *call, args any) error {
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
	text := "The page's tool answered (untrusted):\n" + readableJSON(output)
	if json.Unmarshal(output, &result) == nil && result.IsError {
		return errors.New(text)
	}
	c.reply.result("%s", text)
	return nil
}

// pageSchema rebuilds a page's schema from the keywords that strict clients take, since one bad tool makes them drop the whole list.
func pageSchema(raw json.RawMessage) json.RawMessage {
	var given map[string]any
	if json.Unmarshal(raw, &given) != nil || given == nil {
		given = map[string]any{}
	}
	given["type"] = "object"
	return json.RawMessage(locator.JavaScript(tameSchema(given, 0)))
}

func tameSchema(given map[string]any, depth int) map[string]any {
	kind, _ := given["type"].(string)
	if kinds, ok := given["type"].([]any); ok && len(kinds) > 0 {
		kind, _ = kinds[0].(string)
	}
	if !slices.Contains([]string{"object", "array", "string", "number", "integer", "boolean"}, kind) || depth > maxSchemaDepth {
		kind = "string"
	}
	schema := map[string]any{"type": kind}
	if description, ok := given["description"].(string); ok {
		schema["description"] = oneLine(description, lineLimit/2)
	}
	if enum, ok := given["enum"].([]any); ok && len(enum) > 0 && kind != "object" && kind != "array" {
		schema["enum"] = enum
	}
	for _, bound := range []string{"minimum", "maximum"} {
		if number, ok := given[bound].(float64); ok {
			schema[bound] = number
		}
	}
	switch kind {
	case "array":
		items, _ := given["items"].(map[string]any)
		schema["items"] = tameSchema(items, depth+1)
	case "object":
		offered, _ := given["properties"].(map[string]any)
		wanted, _ := given["required"].([]any)
		properties, required := map[string]any{}, []string{}
		for name, property := range offered {
			inner, _ := property.(map[string]any)
			if name != "" && len(name) <= maxToolName && !unsafeInToolName.MatchString(strings.ReplaceAll(name, ".", "")) {
				if properties[name] = tameSchema(inner, depth+1); slices.Contains(wanted, any(name)) {
					required = append(required, name)
				}
			}
		}
		if schema["properties"] = properties; len(required) > 0 {
			schema["required"] = slices.Sorted(slices.Values(required))
		}
	}
	return schema
}
