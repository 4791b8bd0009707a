// Package tools holds every tool as a record, one file a family, and the one pipeline that runs them.
// A handler does its work and adds to the reply; it never formats the reply as a whole.
package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"

	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/store"
)

// access is what a tool needs before its handler runs.
type access int

const (
	// manages tools get no page from the pipeline: they take one through the session if they need it.
	manages access = iota
	reads
	acts
)

// Tool is one tool.
type Tool struct {
	Name        string
	Description string
	Capability  string // the --caps value that turns it on; empty for always
	ReadOnly    bool   // only for tools that manage; the others follow from their access

	access    access
	exclusive bool // it changes which tabs there are, so it takes no tab argument and runs alone
	// duringDialog tools work while a dialog blocks the page.
	duringDialog bool
	// silent tools act, but on nothing that a snapshot would show.
	silent bool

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

// ChangesNothing reports whether the tool only reads. One that saves under a name of the agent's choice does not,
// since a file of the user's may have that name.
func (t *Tool) ChangesNothing() bool { return (t.ReadOnly || t.access == reads) && !t.takesFilename() }

func (t *Tool) takesFilename() (takes bool) {
	if t.arguments != nil {
		_, takes = t.arguments.FieldByName("Filename")
	}
	return takes
}

func (t *Tool) level() store.Level {
	if t.access == reads {
		return store.Read
	}
	return store.Act
}

// Capabilities are the values of --caps.
var Capabilities = []string{"storage", "network", "vision", "testing", "pdf", "config", "devtools"}

// All returns every built-in tool.
func All() []*Tool {
	return slices.Concat(
		navigationTools, readingTools, inputTools, formTools, pageTools, logTools, tabTools, scriptTools, []*Tool{commandTool},
		cookieTools, webStorageTools(), routeTools, mouseTools, verifyTools, captureTools, inspectionTools,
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
	Target  string `json:"target" doc:"Ref from a snapshot, CSS selector or Playwright locator"`
}

type optionalElement struct {
	Element string `json:"element,omitzero" doc:"What it is, for the user"`
	Target  string `json:"target,omitzero" doc:"Ref from a snapshot, CSS selector or Playwright locator"`
}

type toFile struct {
	Filename string `json:"filename,omitzero" doc:"Save to this workspace file instead"`
}

// onTarget runs an action on a target, and notes the Playwright call that does the same.
func (c *call) onTarget(text string, act func(*page.Target) error, code string, args ...any) error {
	target, err := c.target(text)
	if err == nil {
		err = act(target)
	}
	if err == nil {
		c.reply.code("await page.%s.%s;", target.Code, fmt.Sprintf(code, args...))
	}
	return err
}

// target parses a target; the empty one is an error.
func (c *call) target(text string) (*page.Target, error) {
	target, err := c.view.Target(text)
	if err == nil && c.options.Codegen == "none" {
		target.Code = text // It spares the page from working one out.
	}
	return target, err
}

func (c *call) optionalTarget(text string) (*page.Target, error) {
	if text == "" {
		return nil, nil
	}
	return c.target(text)
}

// js writes a value as JavaScript.
func js(value any) string {
	if text, ok := value.(string); ok {
		return page.Literal(text)
	}
	data, _ := json.Marshal(value) // Only the program's own plain values get here.
	return string(data)
}
