package tabstate

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/site"
)

const (
	maxTools       = 64
	maxSchemaBytes = 16 << 10
)

// Tool is a tool that a page offers through WebMCP. Every part of it but Site is the page's own word.
type Tool struct {
	Name        string
	Description string
	Schema      json.RawMessage
	Site        site.Site
	Frame       FrameID
	ID          string
}

// Tools is the tools of a tab's frames.
type Tools struct {
	Changes int
	list    []Tool
}

// AllTools returns the tools, each with the site that its frame is on.
func (t *Tab) AllTools() []Tool {
	tools := slices.Clone(t.Tools.list)
	for i := range tools {
		tools[i].Site = t.Frames.SiteOf(tools[i].Frame)
	}
	return tools
}

func (ts *Tools) drop(matches func(Tool) bool) {
	if slices.ContainsFunc(ts.list, matches) {
		ts.list = slices.DeleteFunc(ts.list, matches)
		ts.Changes++
	}
}

// ToolOffered is a new tool, or a new form of one.
type ToolOffered struct{ Tool }

func (e ToolOffered) apply(t *Tab, now time.Time) {
	ToolWithdrawn{e.Frame, e.Name}.apply(t, now)
	if len(t.Tools.list) < maxTools && len(e.Schema) <= maxSchemaBytes && len(e.Name) <= maxURLBytes {
		e.Description = Clip(e.Description, maxMessageBytes/2)
		t.Tools.list = append(t.Tools.list, e.Tool)
		t.Tools.Changes++
	}
}

// ToolWithdrawn is a tool that its page no longer offers.
type ToolWithdrawn struct {
	Frame FrameID
	Name  string
}

func (e ToolWithdrawn) apply(t *Tab, _ time.Time) {
	t.Tools.drop(func(old Tool) bool { return old.Frame == e.Frame && old.Name == e.Name })
}
