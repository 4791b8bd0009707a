package cdp

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/webmcp"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// strayResponses is room for the answers to earlier calls that were given up.
const strayResponses = 16

// cdproto's parameters lack the toolName that the browser requires.
type invokeParams struct {
	Frame    tabstate.FrameID `json:"frameId"`
	ToolName string           `json:"toolName"`
	ToolID   string           `json:"toolId,omitzero"`
	Input    json.RawMessage  `json:"input"`
}

var invokeTool = cdp.Command[invokeParams, webmcp.InvokeToolResult]{Method: webmcp.InvokeTool.Method}

func (t *Tab) toolsAdded(_ process, e *webmcp.EventToolsAdded) {
	for _, tool := range e.Tools {
		t.follower.Report(tabstate.ToolOffered{Tool: tabstate.Tool{
			Name: tool.Name, Description: tool.Description, Schema: json.RawMessage(tool.InputSchema),
			Frame: tabstate.FrameID(tool.FrameID), ID: string(tool.ToolID),
		}})
	}
}

func (t *Tab) toolsRemoved(_ process, e *webmcp.EventToolsRemoved) {
	for _, tool := range e.Tools {
		t.follower.Report(tabstate.ToolWithdrawn{Frame: tabstate.FrameID(tool.FrameID), Name: tool.Name})
	}
}

func (t *Tab) toolResponded(_ process, e *webmcp.EventToolResponded) {
	t.locked(func() {
		select {
		case t.responses <- e:
		default:
		}
	})
}

// RunTool implements driver.ToolRunner.
func (t *Tab) RunTool(ctx context.Context, frame driver.Frame, tool tabstate.Tool, input json.RawMessage) (json.RawMessage, error) {
	responses := make(chan *webmcp.EventToolResponded, strayResponses)
	t.locked(func() { t.responses = responses })
	defer t.locked(func() { t.responses = nil })
	invoked, err := send(t, frame.Process, invokeTool, invokeParams{frame.ID, tool.Name, tool.ID, input}).wait(ctx)
	for err == nil {
		select {
		case response := <-responses:
			if response.InvocationID == invoked.InvocationID {
				return outputOf(response)
			}
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	return nil, err
}

func outputOf(response *webmcp.EventToolResponded) (json.RawMessage, error) {
	switch {
	case response.Exception != nil:
		return nil, fmt.Errorf("the page's tool failed: %s", describeValue(response.Exception))
	case response.Status != "Completed":
		return nil, fmt.Errorf("the page's tool ended as %s: %s", response.Status, response.ErrorText)
	default:
		return json.RawMessage(response.Output), nil
	}
}
