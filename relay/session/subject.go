package session

import (
	"context"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// underWay is what a call knows of the step that Do is running, beyond its entry.
type underWay struct {
	action.Spec
	secret  bool              // it enters a named one
	targets []*locator.Target // that have been found; nil stands for the focus or a point
}

// beginStep returns a function that restores the step around this one, if there is any.
func (c *Call) beginStep(spec action.Spec, args any) (end func()) {
	outer := c.running
	c.running = underWay{Spec: spec}
	if text := action.Entered(spec, args); text.Value != "" {
		c.s.typed.Add(text.Value)
		c.running.secret = text.Secret != ""
	}
	return func() { c.running = outer }
}

// Found implements engine.Witness. A step's subject is the first thing that it finds; a drag has two.
func (g gate) Found(ctx context.Context, subject engine.Subject) {
	c, step := g.call, &g.call.running
	found := len(step.targets)
	if step.Aside || slices.Contains(step.targets, subject.Target) || found > 1 || found == 1 && step.Name != action.Drag.Name {
		return
	}
	if step.targets = append(step.targets, subject.Target); found == 1 {
		c.step.Subject += " to "
	}
	c.step.Subject += c.s.typed.Hide(c.Redact(subject.Summary))
	c.showSubject(ctx, subject)
}
