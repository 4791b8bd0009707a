package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/store"
)

// grantsFreshFor makes a revocation reach a long call too. Each new call reads the grants anew.
const grantsFreshFor = time.Second

// ErrReadOnly refuses an action where the user allowed reading only.
var ErrReadOnly = errors.New("the user approved this site as read-only, so it can be read but not acted on. " +
	"If acting is needed, ask them; after browser_close (or revoking a stored grant) they can approve it again")

// storedGrants reads the store. If that fails there are none, so the user is asked.
func (s *Session) storedGrants() []store.Grant {
	backend := locked(s, func() *Backend { return s.backend })
	if backend == nil || backend.Store == nil || s.options.Anonymous {
		return nil
	}
	grants, err := backend.Store.Grants()
	if err != nil {
		s.note("Stored grants are not in use: " + err.Error() + ".")
	}
	return grants
}

func (s *Session) grants() consent.Grants {
	stored := s.storedGrants()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped || s.conn == nil {
		return consent.Grants{}
	}
	applicable := consent.Applicable(stored, s.who.Client, s.conn.profile().ID)
	// One that could not be stored ends when it would have there.
	once := slices.DeleteFunc(slices.Clone(s.once), func(g store.Grant) bool { return !g.Expires.IsZero() && time.Now().After(g.Expires) })
	return consent.Grants{Once: once, Shared: s.shared, Stored: applicable, Limits: s.options.Limits}
}

func (c *Call) currentGrants() consent.Grants {
	root := c.root()
	if time.Since(root.grantsAt) > grantsFreshFor {
		root.grants = c.s.grants()
		root.grantsAt = time.Now()
	}
	return c.intent.raise(root.grants)
}

// gate implements engine.Gate for one call.
type gate struct{ call *Call }

var storedLevels = map[engine.Level]store.Level{engine.Read: store.Read, engine.Act: store.Act}

func (g gate) Allows(where site.Site, level engine.Level) bool {
	s := g.call.s
	if where == site.Blank {
		return level == engine.Read || !locked(s, func() bool { return s.readOnly }) && !g.call.currentGrants().OnlyRead()
	}
	return s.forbids(where) == nil && g.call.currentGrants().Allows(where.String(), storedLevels[level])
}

func (c *Call) shows(where site.Site) bool  { return gate{c}.Allows(where, engine.Read) }
func (c *Call) mayAct(where site.Site) bool { return gate{c}.Allows(where, engine.Act) }

func (g gate) AllowsCookie(domain string, secure bool) bool {
	ruledOut, err := g.call.s.readNeverList()
	return err == nil && !ruledOut.CoversCookie(domain) && g.call.currentGrants().AllowsCookie(domain, secure)
}

func (g gate) Clipboard() engine.Clipboard { return clipboard(g) }

func (g gate) Require(ctx context.Context, where site.Site, level engine.Level) error {
	c := g.call
	if !c.step.Site.Owned() {
		c.step.Site = where
	}
	if err := c.s.forbids(where); err != nil {
		return err
	}
	if !c.shows(where) {
		if err := c.askForSite(ctx, where.String()); err != nil {
			return err
		}
	}
	if level == engine.Act && (c.mustConfirm(where) || where == site.Blank && c.mustConfirmBlank()) {
		if err := c.confirm(ctx, where); err != nil {
			return err
		}
	}
	if !g.Allows(where, level) {
		return ErrReadOnly
	}
	c.noteUse(where)
	return nil
}

// ApproveDestination lets a tab under Read only go to a site just once: from a blank page, or straight after the prompt that named it.
func (g gate) ApproveDestination(ctx context.Context, to site.Site) error {
	c := g.call
	from := site.Blank
	if c.tab != nil {
		from = c.tab.page.Site()
	}
	fromBlank := from == site.Blank
	if err := c.RefuseReadOnly(); err != nil && !fromBlank && (to == site.Blank || !c.approved[to.String()]) {
		return err
	}
	c.step.Site = to
	if err := g.Require(ctx, to, engine.Read); err != nil {
		return err
	}
	if !fromBlank && !c.approved[to.String()] && !c.mayAct(to) && !c.mustConfirm(to) {
		return ErrReadOnly
	}
	return c.confirmNavigation(ctx, from, to)
}

func (c *Call) noteUse(where site.Site) {
	const maxVisited = 200
	if c.step.Grant == "" {
		used, _ := c.currentGrants().For(where.String())
		c.step.Grant = used.ID
	}
	c.s.update(func() {
		if where.OnWeb() && len(c.s.visited) < maxVisited && !slices.Contains(c.s.visited, where) {
			c.s.visited = append(c.s.visited, where)
		}
	})
}

// forbids says why a site is ruled out, whatever the user would answer.
func (s *Session) forbids(where site.Site) error {
	switch {
	case !where.Known():
		return fault.ErrNoSite
	case where == site.File && !s.options.AllowFiles:
		return errors.New("file: URLs are refused; start the relay with --allow-unrestricted-file-access to open them")
	case !s.options.Limits.Permit(where.String()):
		return fmt.Errorf("%s is blocked by --allowed-origins or --blocked-origins; only the user can change those", where)
	default:
		return s.refuseNever(where)
	}
}

func (c *Call) readsOnly(tab *Tab) bool {
	where := tab.page.Site()
	return c.shows(where) && !c.mayAct(where) && !c.mustConfirm(where)
}

// RefuseReadOnly fails if the call's tab is one that the user allowed only to be read.
func (c *Call) RefuseReadOnly() error {
	if c.tab != nil && c.readsOnly(c.tab) {
		return ErrReadOnly
	}
	return nil
}
