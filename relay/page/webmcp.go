package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/webmcp"
)

const (
	maxPageTools      = 64
	maxPageToolSchema = 16 << 10
)

// WebTool is a tool that a page offers through WebMCP. Every part of it is the page's own word.
type WebTool struct {
	Name        string
	Description string
	Schema      json.RawMessage
	Site        string

	frame cdp.FrameID
	id    webmcp.ToolID
}

type pageTools struct {
	tools     []WebTool
	responses map[string]*webmcp.EventToolResponded // while a call waits
}

// cdproto's parameters lack the toolName that the browser requires.
type invokeParams struct {
	FrameID  cdp.FrameID     `json:"frameId"`
	ToolName string          `json:"toolName"`
	ToolID   webmcp.ToolID   `json:"toolId,omitzero"`
	Input    json.RawMessage `json:"input"`
}

var invokeTool = cdp.Command[invokeParams, webmcp.InvokeToolResult]{Method: webmcp.InvokeTool.Method}

func (p *Page) pageToolsAdded(_ string, e *webmcp.EventToolsAdded) {
	for _, tool := range e.Tools {
		p.dropPageTools(func(old WebTool) bool { return old.frame == tool.FrameID && old.Name == tool.Name })
		if len(p.pageTools.tools) < maxPageTools && len(tool.InputSchema) <= maxPageToolSchema && len(tool.Name) <= maxURLBytes {
			p.pageTools.tools = append(p.pageTools.tools, WebTool{
				Name: tool.Name, Description: clip(tool.Description, maxMessageBytes/2), Schema: json.RawMessage(tool.InputSchema),
				frame: tool.FrameID, id: tool.ToolID,
			})
		}
	}
	p.host.PageToolsChanged()
}

func (p *Page) pageToolsRemoved(_ string, e *webmcp.EventToolsRemoved) {
	for _, tool := range e.Tools {
		p.dropPageTools(func(old WebTool) bool { return old.frame == tool.FrameID && old.Name == tool.Name })
	}
}

func (p *Page) dropPageTools(matches func(WebTool) bool) {
	if slices.ContainsFunc(p.pageTools.tools, matches) {
		p.pageTools.tools = slices.DeleteFunc(p.pageTools.tools, matches)
		p.host.PageToolsChanged()
	}
}

func (p *Page) pageToolResponded(_ string, e *webmcp.EventToolResponded) {
	if p.pageTools.responses != nil {
		p.pageTools.responses[e.InvocationID] = e
	}
}

// PageTools returns the tools of the frames that may be seen.
func (v *View) PageTools() (tools []WebTool) {
	for _, tool := range locked(v.Page, func() []WebTool { return slices.Clone(v.pageTools.tools) }) {
		var f *frame
		v.update(func() { f, tool.Site = v.frames[tool.frame], v.siteOf(tool.frame) })
		if f != nil && v.shown(f) {
			tools = append(tools, tool)
		}
	}
	return tools
}

// CallPageTool runs a page's tool and returns its output as JSON.
func (v *View) CallPageTool(ctx context.Context, tool WebTool, input json.RawMessage) (output json.RawMessage, err error) {
	f := locked(v.Page, func() *frame { return v.frames[tool.frame] })
	if f == nil {
		return nil, errors.New("the page no longer offers this tool")
	}
	d, err := v.use(ctx, f)
	if err != nil {
		return nil, err
	}
	v.update(func() { v.pageTools.responses = map[string]*webmcp.EventToolResponded{} })
	defer v.update(func() { v.pageTools.responses = nil })
	err = v.actForResult(ctx, d, func() error {
		invoked, err := send(v.Page, d.session, invokeTool, invokeParams{f.id, tool.Name, tool.id, input}).wait(ctx)
		if err != nil {
			return err
		}
		var response *webmcp.EventToolResponded
		err = v.until(ctx, v.options.NavigationTimeout, func() bool {
			response = v.pageTools.responses[invoked.InvocationID]
			return response != nil || f.document != d
		})
		switch {
		case errors.Is(err, errTimeout):
			return fmt.Errorf("the page's tool did not answer within %d ms", v.options.NavigationTimeout.Milliseconds())
		case err != nil || response == nil:
			return cmp.Or(err, errNavigated)
		case response.Exception != nil:
			return fmt.Errorf("the page's tool failed: %s", describeValue(response.Exception))
		case response.Status != "Completed":
			return fmt.Errorf("the page's tool ended as %s: %s", response.Status, response.ErrorText)
		}
		output = json.RawMessage(response.Output)
		return nil
	})
	return output, err
}

// Same reports whether two values name one tool of one site, in whichever tab or frame.
func (t WebTool) Same(other WebTool) bool {
	return t.Name == other.Name && t.Site == other.Site
}
