package session

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/store"
)

// grantsFreshFor makes a revocation reach a long call too. Each new call reads the grants anew.
const grantsFreshFor = time.Second

// ErrReadOnly refuses an action where the user allowed reading only.
var ErrReadOnly = errors.New("the user approved this site as read-only, so it can be read but not acted on. " +
	"If acting is needed, ask them; after browser_close (or revoking a stored grant) they can approve it again")

// storedGrants reads the store. If that fails there are none, so the user is asked.
func (s *Session) storedGrants() []store.Grant {
	venue := locked(s, func() *Venue { return s.venue })
	if venue == nil || venue.Store == nil || s.options.Anonymous {
		return nil
	}
	grants, err := venue.Store.Grants()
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
	return consent.Grants{Once: s.once, Shared: s.shared, Stored: consent.Applicable(stored, s.who.Client, s.conn.profile().ID), Limits: s.options.Limits}
}

func (c *Call) currentGrants() consent.Grants {
	if time.Since(c.grantsAt) > grantsFreshFor {
		c.grants = c.s.grants()
		c.grantsAt = time.Now()
	}
	return c.grants
}

// gate implements page.Gate for one call at one level.
type gate struct {
	call  *Call
	level store.Level
}

func (g gate) Shows(site string) bool { return gate{g.call, store.Read}.Allows(site) }

func (g gate) Allows(site string) bool {
	s := g.call.s
	if site == "" {
		return g.level == store.Read || !locked(s, func() bool { return s.readOnly }) && !g.call.currentGrants().OnlyRead()
	}
	return s.forbids(site) == nil && g.call.currentGrants().Allows(site, g.level)
}

func (g gate) AllowsCookie(domain string, secure bool) bool {
	return g.call.currentGrants().AllowsCookie(domain, secure)
}

func (g gate) Require(ctx context.Context, site string) error {
	c := g.call
	if c.site == "" {
		c.site = site
	}
	if err := c.s.forbids(site); err != nil {
		return err
	}
	if !g.Shows(site) {
		if err := c.askForSite(ctx, site); err != nil {
			return err
		}
	}
	if !g.Allows(site) {
		return ErrReadOnly
	}
	c.noteUse(site)
	return nil
}

func (c *Call) noteUse(site string) {
	const maxVisited = 200
	if c.used.ID == "" {
		c.used, _ = c.currentGrants().For(site)
	}
	c.s.update(func() {
		if site != "" && len(c.s.visited) < maxVisited && !slices.Contains(c.s.visited, site) {
			c.s.visited = append(c.s.visited, site)
		}
	})
}

// forbids says why the relay's flags rule a site out, whatever the user would answer.
func (s *Session) forbids(site string) error {
	switch {
	case site == browser.FileSite && !s.options.AllowFiles:
		return errors.New("file: URLs are refused; start the relay with --allow-unrestricted-file-access to open them")
	case !s.options.Limits.Permit(site):
		return fmt.Errorf("%s is blocked by --allowed-origins or --blocked-origins; only the user can change those", site)
	default:
		return nil
	}
}

func (c *Call) readsOnly(tab *Tab) bool {
	site := tab.page.Site()
	return gate{c, store.Read}.Allows(site) && !gate{c, store.Act}.Allows(site)
}

// RefuseReadOnly fails if the call's tab is one that the user allowed only to be read.
func (c *Call) RefuseReadOnly() error {
	if c.tab != nil && c.readsOnly(c.tab) {
		return ErrReadOnly
	}
	return nil
}

// Approach clears a site that the call's tab is about to be sent to. Read only allows going there
// just once: from a blank tab, or straight after the prompt that named it.
func (c *Call) Approach(ctx context.Context, site string) error {
	fromBlank := c.tab == nil || c.tab.page.Site() == ""
	if err := c.RefuseReadOnly(); err != nil && !fromBlank && (site == "" || !c.approved[site]) {
		return err
	}
	c.site = site
	if err := (gate{c, store.Read}).Require(ctx, site); err != nil {
		return err
	}
	if !fromBlank && !c.approved[site] && !(gate{c, store.Act}).Allows(site) {
		return ErrReadOnly
	}
	return nil
}

// Navigate sends the call's tab to an address. Nothing reaches the site before the user has approved it.
func (c *Call) Navigate(ctx context.Context, address string) (url string, err error) {
	url, view, err := c.setOut(ctx, address)
	if err != nil {
		return "", err
	}
	return url, view.Navigate(ctx, url)
}

func (c *Call) setOut(ctx context.Context, address string) (url string, view *page.View, err error) {
	if url, err = browser.ParseAddress(address); err != nil {
		return "", nil, err
	}
	c.destination = browser.SiteOf(url)
	if err := c.s.forbids(c.destination); err != nil {
		return "", nil, err
	}
	if view, err = c.Leaving(ctx); err != nil {
		return "", nil, err
	}
	if strings.HasPrefix(url, "data:") && !c.Allows("", store.Act) { // It would run the agent's own scripts.
		return "", nil, ErrReadOnly
	}
	return url, view, c.Approach(ctx, c.destination)
}

// Traverse goes back (-1) or forward (1) in the history of the call's tab.
func (c *Call) Traverse(ctx context.Context, delta int) error {
	view, err := c.Leaving(ctx)
	if err != nil {
		return err
	}
	if err := c.RefuseReadOnly(); err != nil {
		return err
	}
	return view.Traverse(ctx, delta, func(site string) error { return c.Approach(ctx, site) })
}

// Allows reports whether the call may use a site at a level without asking.
func (c *Call) Allows(site string, level store.Level) bool { return gate{c, level}.Allows(site) }
