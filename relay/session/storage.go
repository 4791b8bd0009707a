package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/store"
)

// StorageState is Playwright's file of cookies and local storage.
type StorageState struct {
	Cookies []page.Cookie `json:"cookies"`
	Origins []OriginState `json:"origins"`
}

// OriginState is one site's local storage.
type OriginState struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
}

// Item is an entry of local or session storage.
type Item struct {
	Name  string `json:"name"`
	Value string `json:"value"`
}

// ReadStorageState reads and checks a storage-state file.
func ReadStorageState(path string) (state StorageState, err error) {
	if err := files.ReadJSON(path, &state); err != nil {
		return state, err
	}
	if state.Cookies == nil && state.Origins == nil {
		return state, fmt.Errorf("%s has neither cookies nor origins; save one with browser_storage_state", path)
	}
	for i := range state.Cookies {
		c := &state.Cookies[i]
		sameSite, known := map[string]string{"": "", "strict": "Strict", "lax": "Lax", "none": "None"}[strings.ToLower(c.SameSite)]
		if c.SameSite = sameSite; c.Domain == "" || !known {
			return state, fmt.Errorf("%s: the cookie %q needs a domain, and a sameSite of Strict, Lax or None", path, c.Name)
		}
	}
	for i, o := range state.Origins {
		if state.Origins[i].Origin = browser.SiteOf(o.Origin); !strings.HasPrefix(state.Origins[i].Origin, "http") {
			return state, fmt.Errorf("%s: %q is not an origin such as https://example.com", path, o.Origin)
		}
	}
	return state, nil
}

// StorageState collects the approved cookies, and the local storage of the approved sites that the session has used.
func (c *Call) StorageState(ctx context.Context, view *page.View) (state StorageState, err error) {
	cookies, err := view.Cookies(ctx)
	if err != nil {
		return state, err
	}
	state = StorageState{Cookies: append([]page.Cookie{}, cookies...), Origins: []OriginState{}}
	sites := slices.DeleteFunc(locked(c.s, func() []string { return slices.Clone(c.s.visited) }), func(site string) bool {
		return !strings.HasPrefix(site, "http") || !(gate{c, store.Act}).Allows(site)
	})
	read := page.Script{Source: "() => Object.keys(localStorage).sort().map(name => ({ name, value: localStorage.getItem(name) }))", Quiet: true}
	err = c.onSites(ctx, sites, func(site string, view *page.View) error {
		origin := OriginState{Origin: site}
		items, err := view.Evaluate(ctx, read)
		if err == nil {
			err = json.Unmarshal(items, &origin.LocalStorage)
		}
		if len(origin.LocalStorage) > 0 {
			state.Origins = append(state.Origins, origin)
		}
		return err
	})
	return state, err
}

// RestoreStorage replaces the cookies and local storage of the approved sites that a state names.
// It returns the sites and cookie domains that it left alone for want of a grant.
func (c *Call) RestoreStorage(ctx context.Context, state StorageState) (skipped []string, err error) {
	allowed := gate{c, store.Act}
	skip := func(name string) bool {
		if !slices.Contains(skipped, name) {
			skipped = append(skipped, name)
		}
		return true
	}
	cookies := slices.DeleteFunc(slices.Clone(state.Cookies), func(c page.Cookie) bool { return !allowed.AllowsCookie(c.Domain, c.Secure) && skip(c.Domain) })
	items := map[string][]Item{}
	var sites []string
	for _, o := range state.Origins {
		if allowed.Allows(o.Origin) || !skip(o.Origin) {
			sites, items[o.Origin] = append(sites, o.Origin), append(items[o.Origin], o.LocalStorage...)
		}
	}
	err = c.withScratchTab(ctx, func(view *page.View) error {
		// The new cookies go in first, so that a file which the browser refuses logs nobody out.
		if err := view.SetCookies(ctx, cookies); err != nil {
			return err
		}
		_, err := view.DeleteCookies(ctx, func(old page.Cookie) bool {
			return slices.ContainsFunc(cookies, func(c page.Cookie) bool { return strings.EqualFold(c.Domain, old.Domain) }) &&
				!slices.ContainsFunc(cookies, func(c page.Cookie) bool { return c.Name == old.Name && c.Value == old.Value })
		})
		return err
	})
	if err != nil {
		return skipped, err
	}
	return skipped, c.onSites(ctx, sites, func(site string, view *page.View) error {
		_, err := view.Evaluate(ctx, page.Script{
			Source: "items => { localStorage.clear(); for (const { name, value } of items) localStorage.setItem(name, value) }",
			Arg:    browser.Encode(items[site]), Quiet: true,
		})
		return err
	})
}

// onSites visits a stand-in page of each site. Local storage can be reached only from a page of its origin,
// and this way no request goes to the site and none of its scripts runs.
func (c *Call) onSites(ctx context.Context, sites []string, visit func(site string, view *page.View) error) error {
	if len(sites) == 0 {
		return nil
	}
	return c.withScratchTab(ctx, func(view *page.View) error {
		for _, site := range sites {
			if err := view.Navigate(ctx, site+"/"); err != nil {
				return err
			}
			if err := visit(site, view); err != nil {
				return fmt.Errorf("the local storage of %s: %w", site, err)
			}
		}
		return nil
	})
}

func (c *Call) withScratchTab(ctx context.Context, use func(*page.View) error) error {
	conn := locked(c.s, func() *connection { return c.s.conn })
	if conn == nil {
		return browser.ErrDisconnected
	}
	tab, err := conn.browser.Open(ctx, false, "")
	if err != nil {
		return err
	}
	options := page.Options{ActionTimeout: c.s.options.Page.ActionTimeout, NavigationTimeout: c.s.options.Page.NavigationTimeout, BlockServiceWorkers: true}
	view := page.New(tab, options, scratchHost{host{c.s}}).Through(gate{c, store.Act})
	if err = view.Attach(ctx); err == nil {
		err = use(view)
	}
	return errors.Join(err, tab.Close(context.WithoutCancel(ctx)))
}

type scratchHost struct{ host }

func (scratchHost) Rules() page.Rules {
	return page.Rules{Intercept: func(page.Paused) page.Verdict {
		return page.Verdict{Status: 200, Headers: map[string]string{"content-type": "text/html"}, Body: []byte("<title>mcp-extension</title>")}
	}}
}
