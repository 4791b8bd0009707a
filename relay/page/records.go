package page

import (
	"context"
	"encoding/json"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// Dialog is an alert, confirm, prompt or beforeunload dialog.
type Dialog struct {
	Type    string
	Message string
	Default string
	Site    string
	Number  int // counts from 1 in each tab
}

// Modal returns the open dialog, if any, and whether a file chooser is waiting.
func (v *View) Modal() (dialog *Dialog, choosing bool) {
	modals := v.actor().Modals()
	if d := modals.Dialog; d != nil {
		dialog = &Dialog{d.Type, d.Message, d.Default, d.Site.String(), d.Number}
	}
	return dialog, modals.Choosing
}

// Request is a request that the tab made, and what came of it.
type Request struct {
	Index           int // counts from 1 in each tab
	Method          string
	URL             string
	Type            string
	Status          int
	StatusText      string
	Failure         string
	Ended           bool
	RequestHeaders  map[string]string
	ResponseHeaders map[string]string
	// Site is where it went. Its headers and bodies are shown only if that site may be seen.
	Site string

	live tabstate.Request
}

func requestOf(r tabstate.Request) Request {
	return Request{
		r.Index, r.Method, r.URL, r.Type, r.Status, r.StatusText, r.Failure, r.Ended, r.RequestHeaders, r.ResponseHeaders, r.Site.String(), r,
	}
}

// Requests returns the requests of the present page, or of all, and how many older ones were dropped.
func (v *View) Requests(all bool) (requests []Request, dropped int) {
	live, dropped := v.actor().Requests(all)
	for _, r := range live {
		requests = append(requests, requestOf(r))
	}
	return requests, dropped
}

// Request returns one request by its index.
func (v *View) Request(index int) (Request, error) {
	r, err := v.actor().Request(index)
	return requestOf(r), err
}

// RequestBody returns what a request sent.
func (v *View) RequestBody(ctx context.Context, r Request) ([]byte, error) {
	return v.actor().RequestBody(ctx, r.live)
}

// ResponseBody returns what a request received.
func (v *View) ResponseBody(ctx context.Context, r Request) ([]byte, error) {
	return v.actor().ResponseBody(ctx, r.live)
}

// VisibleCookies hides those parts of a request's Cookie header that belong to domains which the gate does not allow.
func (v *View) VisibleCookies(r Request, header string) string {
	return action.VisibleCookies(v.actor(), r.live, header)
}

// MaySeeSetCookie reports whether the gate allows the cookie that a response set.
func (v *View) MaySeeSetCookie(r Request, header string) bool {
	return action.MaySeeSetCookie(v.actor(), r.live, header)
}

// WebTool is a tool that a page offers through WebMCP. Every part of it but Site is the page's own word.
type WebTool struct {
	Name        string
	Description string
	Schema      json.RawMessage
	Site        string
}

// Same reports whether two values name one tool of one site, in whichever tab or frame.
func (t WebTool) Same(other WebTool) bool { return t.Name == other.Name && t.Site == other.Site }

// PageTools returns the tools of the frames that may be seen.
func (v *View) PageTools() (tools []WebTool) {
	for _, tool := range v.actor().Tools() {
		tools = append(tools, WebTool{tool.Name, tool.Description, tool.Schema, tool.Site.String()})
	}
	return tools
}

// CallPageTool runs a page's tool and returns its output as JSON.
func (v *View) CallPageTool(ctx context.Context, tool WebTool, input json.RawMessage) (json.RawMessage, error) {
	return run(ctx, v, action.RunTool, action.ToolCall{Site: tool.Site, Name: tool.Name, Input: input})
}
