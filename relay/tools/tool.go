// Package tools holds every tool as a record, one file a family, and the one pipeline that runs them.
// A handler parses its arguments, runs actions, and adds to the reply; it never formats the reply as a whole.
package tools

import (
	"context"
	"encoding/json"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// Tool is one tool.
type Tool struct {
	Name        string
	Description string
	Capability  string // the --caps value that turns it on; empty for always
	ReadOnly    bool   // it changes nothing in the browser

	exclusive bool // it changes which tabs there are, so it takes no tab argument and runs alone

	handler
}

type handler struct {
	arguments reflect.Type
	schema    json.RawMessage // in place of arguments, for a page's own tool
	run       func(ctx context.Context, c *call, arguments any) error
}

// handle binds a handler to its argument struct, from which the schema is made.
func handle[A any](run func(ctx context.Context, c *call, args A) error) handler {
	return handler{arguments: reflect.TypeFor[A](), run: func(ctx context.Context, c *call, args any) error { return run(ctx, c, args.(A)) }}
}

type none struct{}

// Title is what a client shows the user in place of the name.
func (t *Tool) Title() string {
	name := strings.TrimPrefix(t.Name, "browser_")
	switch name {
	case "":
		return ""
	case "tool":
		return "Run commands"
	case "run_code_unsafe":
		return "Run code"
	}
	words := strings.NewReplacer("_xy", " at a point", "localstorage", "local storage", "sessionstorage", "session storage",
		"pdf_save", "save PDF", "webmcp", "page's tool", "_", " ").Replace(name)
	return strings.ToUpper(words[:1]) + words[1:]
}

// ChangesNothing reports whether the tool only reads. One that saves under a name of the agent's choice does not,
// since a file of the user's may have that name.
func (t *Tool) ChangesNothing() bool { return t.ReadOnly && !t.takesFilename() }

func (t *Tool) takesFilename() (takes bool) {
	if t.arguments != nil {
		_, takes = t.arguments.FieldByName("Filename")
	}
	return takes
}

// Capabilities are the values of --caps.
var Capabilities = []string{"storage", "network", "vision", "testing", "pdf", "config", "devtools"}

// All returns every built-in tool.
func All() []*Tool {
	return slices.Concat(
		navigationTools, readingTools, inputTools, formTools, pageTools, logTools, tabTools, scriptTools, []*Tool{commandTool},
		cookieTools, webStorageTools(), routeTools, mouseTools, verifyTools, captureTools, inspectionTools,
		videoAndTraceTools, flowTools, recordingTools,
	)
}

// Offered returns the tools that the options turn on.
func Offered(options Options) []*Tool {
	return slices.DeleteFunc(All(), func(t *Tool) bool {
		if t == commandTool {
			return options.Set == "playwright"
		}
		return options.Set == "command" || t.Capability != "" && !slices.Contains(options.Capabilities, t.Capability)
	})
}

// element is the pair of arguments by which most tools name an element.
type element struct {
	Element string `json:"element,omitzero" doc:"What it is, for the user"`
	Target  string `json:"target" doc:"Ref, CSS or Playwright locator"`
}

type optionalElement struct {
	Element string `json:"element,omitzero" doc:"What it is, for the user"`
	Target  string `json:"target,omitzero" doc:"Ref, CSS or Playwright locator"`
}

type toFile struct {
	Filename string `json:"filename,omitzero" doc:"Save to a workspace file"`
}

// target parses a target; the empty one is an error.
func (c *call) target(text string) (*locator.Target, error) { return c.Target(text) }

func (c *call) optionalTarget(text string) (*locator.Target, error) {
	if text == "" {
		return nil, nil
	}
	return c.target(text)
}

// text resolves the name of a secret.
func (c *call) text(typed string) action.Text {
	if value, named := c.Secret(typed); named {
		return action.Text{Value: value, Secret: typed}
	}
	return action.Text{Value: typed}
}
