package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// Tools returns the WebMCP tools of the frames that may be seen.
func (r *Reader) Tools() []tabstate.Tool {
	return slices.DeleteFunc(locked(r.page, r.page.state.AllTools), func(tool tabstate.Tool) bool {
		f := r.page.frame(tool.Frame)
		return f == nil || !r.showsFrame(f)
	})
}

func (p *Page) frame(id tabstate.FrameID) *tabstate.Frame {
	return locked(p, func() *tabstate.Frame { return p.state.Frames.Get(id) })
}

// RunTool runs one of Tools and returns its output as JSON.
func (a *Actor) RunTool(ctx context.Context, tool tabstate.Tool, input json.RawMessage) (output json.RawMessage, err error) {
	p := a.page
	runner, err := driver.As[driver.ToolRunner](p.tab, "run a page's tools")
	if err != nil {
		return nil, err
	}
	f := p.frame(tool.Frame)
	if f == nil {
		return nil, errors.New("the page no longer offers this tool")
	}
	d, err := a.requireDocument(ctx, f)
	if err != nil {
		return nil, err
	}
	err = a.ActForResult(ctx, d, func() error {
		err := p.waitUnless(ctx, p.options.NavigationTimeout, d.replaced, func(ctx context.Context) (err error) {
			output, err = runner.RunTool(ctx, driver.Frame{ID: f.ID, Process: d.process}, tool, input)
			return err
		})
		if errors.Is(err, fault.ErrStuck) {
			return fmt.Errorf("the page's tool did not answer within %d ms", p.options.NavigationTimeout.Milliseconds())
		}
		return err
	})
	return output, err
}
