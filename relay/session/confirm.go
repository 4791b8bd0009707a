package session

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/store"
)

// maxDetails is as much as a user can be expected to read before they allow it.
const maxDetails = 20_000

var (
	errStepDenied = fmt.Errorf("the user %w this action, so it was not done. Do not try it another way unless they tell you to", ErrDenied)
	errMoved      = errors.New("the element changed while the user was being asked, so nothing was done; take a snapshot and try again")

	// onlyLook are the steps that Read only refuses, yet which change nothing and give nothing that a snapshot does not.
	// Any other is asked about, so a new action is too.
	onlyLook = []string{
		"enter", "write locator", "highlight", "unhighlight", "list routes", "remove routes",
		"verify element", "verify text", "verify list", "verify checked", "use handles", "adopt element", "describe chooser",
	}
	// standing are the steps that go on acting afterwards, when there is no step to ask about.
	standing = []string{"add route", "set offline", "add init script"}
)

// intent is the step that is under way, on its way past the sites that ask before each action.
type intent struct {
	action.Spec
	args      any
	confirmed []string // the sites on which it may act
}

// intend begins a step, which may lie within another. The user's word holds until end is called.
func (c *Call) intend(spec action.Spec, args any) (end func()) {
	outer := c.intent
	if c.intent = (&intent{Spec: spec, args: args}); spec.Subject != "" {
		c.intent.args = spec.Subject
	}
	return func() { c.intent = outer }
}

// raise returns the grants as they hold within the step: a site that asks, and has had its answer, may be acted on.
func (i *intent) raise(grants consent.Grants) consent.Grants {
	if i != nil {
		grants.Confirmed = i.confirmed
	}
	return grants
}

// mustConfirm reports whether the step needs the user's word before it acts on a site.
func (c *Call) mustConfirm(where site.Site) bool {
	grant, _ := c.currentGrants().For(where.String())
	return where.Owned() && grant.Level == store.Ask && c.s.forbids(where) == nil
}

// mustConfirmBlank is mustConfirm for a blank page, from which a script could send a form to a site that asks.
func (c *Call) mustConfirmBlank() bool {
	grants := c.currentGrants()
	asks := grants.AtMostAsk() || locked(c.s, func() bool { return c.s.askEach })
	return asks && !slices.Contains(grants.Confirmed, site.Blank.String())
}

func nameOf(where site.Site) string { return cmp.Or(where.String(), "about:blank") }

// confirm asks the user about the step. The gate calls it before the step's first use of a site, so a refusal changes nothing there.
func (c *Call) confirm(ctx context.Context, where site.Site) error {
	step := c.intent
	switch {
	case step == nil:
		return fmt.Errorf("the user is asked before each action on %s, which cannot be done for this one", nameOf(where))
	case slices.Contains(onlyLook, step.Name):
		step.confirmed = append(step.confirmed, where.String())
		return nil
	case slices.Contains(standing, step.Name):
		return fmt.Errorf("the user is asked before each action on %s, so nothing can be set up there that goes on acting by itself",
			nameOf(where))
	}
	var reader *engine.Reader
	if c.tab != nil && c.shows(c.tab.page.Site()) {
		reader = engine.NewReader(c.tab.page, gate{c})
		if reader.Modals().Dialog != nil {
			if reader = nil; !step.DuringDialog && step.Need == action.Acting {
				return fault.ErrDialog
			}
		}
	}
	asked, err := action.IntentOf(ctx, reader, step.args)
	if err == nil {
		err = c.askAboutStep(ctx, where, reader, asked)
	}
	if err != nil {
		return err
	}
	now, err := action.IntentOf(ctx, reader, step.args)
	if err != nil || now.Identity != asked.Identity || !slices.Equal(now.Elements, asked.Elements) {
		return errMoved
	}
	for _, confirmed := range append(asked.Sites, where) {
		step.confirmed = append(step.confirmed, confirmed.String())
	}
	return nil
}

func (c *Call) askAboutStep(ctx context.Context, where site.Site, reader *engine.Reader, asked action.Intent) error {
	shown := protocol.Action{
		Name: c.intent.Name, Element: c.Redact(strings.Join(asked.Elements, " → ")), Details: c.Redact(strings.Join(asked.Details, "\n")),
	}
	if len(shown.Details) > maxDetails {
		return fmt.Errorf("the user is asked before each action on %s, and this one has over %d bytes for them to read; do it in parts",
			nameOf(where), maxDetails)
	}
	question := protocol.Question{Kind: protocol.KindAction, Site: nameOf(where)}
	if c.tab != nil {
		question.Tab = c.tab.window.ID()
	}
	// The same call, made again after it gave up waiting, has the same topic and so gets the answer.
	whole := fmt.Appendf(nil, "%d %q %q %q %q %q", question.Tab, where, shown.Name, asked.Identity, asked.Elements, asked.Details)
	topic := fmt.Sprintf("%s%x", stepTopic, sha256.Sum256(whole))
	if asked.Box != nil {
		if jpeg, outline, err := action.Picture(ctx, reader, *asked.Box); err == nil { // The words are enough to ask with.
			shown.Picture, shown.Outline = base64.StdEncoding.EncodeToString(jpeg), outline
		}
	}
	question.Action = shown
	return c.ask(ctx, topic, func(ctx context.Context) error {
		answer, err := c.s.put(ctx, question)
		if err == nil && answer.Decision != protocol.Once {
			return ErrDenied
		}
		return err
	})
}

// confirmNavigation asks once about going from one site to another, if either asks before each action.
func (c *Call) confirmNavigation(ctx context.Context, from, to site.Site) error {
	asking := slices.DeleteFunc([]site.Site{to, from}, func(where site.Site) bool { return !c.mustConfirm(where) })
	if len(asking) == 0 {
		return nil
	}
	if named := c.approved[to.String()] && to.Owned() && c.intent != nil; named { // The prompt just now was for going there.
		delete(c.approved, to.String())
		asking = slices.DeleteFunc(asking, func(where site.Site) bool { return where == to })
	}
	if len(asking) > 0 {
		if err := c.confirm(ctx, asking[0]); err != nil {
			return err
		}
	}
	c.intent.confirmed = append(c.intent.confirmed, from.String(), to.String())
	return nil
}
