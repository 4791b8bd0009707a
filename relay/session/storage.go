package session

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/indexeddb"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/wire"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// maxDatabaseBytes keeps a saved state small enough to be read again.
const maxDatabaseBytes = 8 << 20

// StorageState is Playwright's file of cookies, local storage and IndexedDB.
type StorageState struct {
	Cookies []engine.Cookie `json:"cookies"`
	Origins []OriginState   `json:"origins"`
}

// OriginState is what one site has stored.
type OriginState struct {
	Origin       string `json:"origin"`
	LocalStorage []Item `json:"localStorage"`
	// IndexedDB is databases as internal/indexeddb reads and writes them.
	IndexedDB []json.RawMessage `json:"indexedDB,omitempty"`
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
		if state.Origins[i].Origin = site.Of(o.Origin).String(); !site.Of(o.Origin).OnWeb() {
			return state, fmt.Errorf("%s: %q is not an origin such as https://example.com", path, o.Origin)
		}
	}
	return state, nil
}

// CollectStorage returns the approved cookies, and the storage of the approved sites that the session has used.
func (c *Call) CollectStorage(ctx context.Context) (state StorageState, err error) {
	state.Origins = []OriginState{}
	sites := slices.DeleteFunc(locked(c.s, func() []site.Site { return slices.Clone(c.s.visited) }), func(where site.Site) bool {
		return !c.mayAct(where)
	})
	room := maxDatabaseBytes
	const list = "() => Object.keys(localStorage).sort().map(name => ({ name, value: localStorage.getItem(name) }))"
	err = c.withScratchTab(ctx, func(tab scratchTab) error {
		cookies, err := action.Cookies.Run(ctx, tab.page, tab.gate, action.None{})
		state.Cookies = append([]engine.Cookie{}, cookies...)
		for i := 0; i < len(sites) && err == nil; i++ {
			origin := OriginState{Origin: sites[i].String()}
			var items json.RawMessage
			if items, err = tab.useStorage(ctx, sites[i], engine.Script{Source: list}); err == nil {
				err = json.Unmarshal(items, &origin.LocalStorage)
			}
			if err == nil {
				origin.IndexedDB, err = tab.databases(ctx, sites[i], &room)
			}
			if len(origin.LocalStorage)+len(origin.IndexedDB) > 0 {
				state.Origins = append(state.Origins, origin)
			}
		}
		return err
	})
	return state, err
}

// RestoreStorage replaces the cookies and local storage of the approved sites that a state names, and the databases that it names.
// It returns the sites and cookie domains that it left alone for want of a grant.
func (c *Call) RestoreStorage(ctx context.Context, state StorageState) (skipped []string, err error) {
	skip := func(name string) bool {
		if !slices.Contains(skipped, name) {
			skipped = append(skipped, name)
		}
		return true
	}
	cookies := slices.DeleteFunc(slices.Clone(state.Cookies), func(cookie engine.Cookie) bool {
		return !gate{c}.AllowsCookie(cookie.Domain, cookie.Secure) && skip(cookie.Domain)
	})
	items, databases := map[site.Site][]Item{}, map[site.Site][]json.RawMessage{}
	for _, o := range state.Origins {
		if where := site.Of(o.Origin); c.mayAct(where) || !skip(o.Origin) {
			items[where] = append(items[where], o.LocalStorage...)
			databases[where] = append(databases[where], o.IndexedDB...)
		}
	}
	const fill = "items => { localStorage.clear(); for (const { name, value } of items) localStorage.setItem(name, value) }"
	err = c.withScratchTab(ctx, func(tab scratchTab) error {
		err := tab.replaceCookies(ctx, cookies)
		for where := range items {
			if err == nil {
				_, err = tab.useStorage(ctx, where, engine.Script{Source: fill, Arg: wire.Encode(append([]Item{}, items[where]...))})
			}
			if err == nil && len(databases[where]) > 0 {
				_, err = tab.run(ctx, where, engine.Script{Source: indexeddb.Restore(), Arg: wire.Encode(databases[where])})
			}
		}
		return err
	})
	return skipped, err
}

// scratchTab is a tab in which every site is a stand-in page. Local storage can be reached only from
// a page of its origin, and this way no request goes to the site and none of its scripts runs.
type scratchTab struct {
	page *engine.Page
	gate scratchGate
}

// scratchGate goes to any site that may be acted on, wherever the call's own tab is.
type scratchGate struct{ gate }

func (g scratchGate) ApproveDestination(ctx context.Context, to site.Site) error {
	return g.Require(ctx, to, engine.Act)
}

type scratchHost struct{ host }

func (scratchHost) Rules() engine.Rules {
	return engine.Rules{Intercept: func(engine.Paused, site.Site) engine.Verdict {
		return engine.Verdict{Status: 200, Headers: map[string]string{"content-type": "text/html"}, Body: []byte("<title>mcp-extension</title>")}
	}}
}

func (c *Call) withScratchTab(ctx context.Context, use func(scratchTab) error) error {
	return c.withScratchTabIn(ctx, "", scratchHost{host{c.s}}, use)
}

func (c *Call) withScratchTabIn(ctx context.Context, jar string, host engine.Host, use func(scratchTab) error) error {
	conn := locked(c.s, func() *connection { return c.s.conn })
	if conn == nil {
		return browser.ErrDisconnected
	}
	tab, err := conn.browser.Open(ctx, false, jar)
	if err != nil {
		return err
	}
	own := c.s.options.Page
	options := engine.Options{ActionTimeout: own.ActionTimeout, NavigationTimeout: own.NavigationTimeout, BlockServiceWorkers: true}
	p := engine.New(tab, options, host)
	if err = p.Attach(ctx); err == nil {
		err = use(scratchTab{p, scratchGate{gate{c}}})
	}
	p.MarkClosed()
	return errors.Join(err, tab.Close(context.WithoutCancel(ctx)))
}

// replaceCookies puts the new cookies in first, so that a file which the browser refuses logs nobody out.
func (t scratchTab) replaceCookies(ctx context.Context, cookies []engine.Cookie) error {
	if _, err := action.SetCookies.Run(ctx, t.page, t.gate, cookies); err != nil {
		return err
	}
	_, err := action.DeleteCookies.Run(ctx, t.page, t.gate, func(old engine.Cookie) bool {
		return slices.ContainsFunc(cookies, func(c engine.Cookie) bool { return strings.EqualFold(c.Domain, old.Domain) }) &&
			!slices.ContainsFunc(cookies, func(c engine.Cookie) bool { return c.Name == old.Name && c.Value == old.Value })
	})
	return err
}

func (t scratchTab) useStorage(ctx context.Context, where site.Site, script engine.Script) (json.RawMessage, error) {
	if _, err := action.Navigate.Run(ctx, t.page, t.gate, where.String()+"/"); err != nil {
		return nil, err
	}
	return t.run(ctx, where, script)
}

// databases reads those of the site that the tab is on, as far as there is room in the file. The agent is told of the rest.
func (t scratchTab) databases(ctx context.Context, where site.Site, room *int) (kept []json.RawMessage, err error) {
	var saved struct {
		Databases []json.RawMessage `json:"databases"`
		Omitted   []string          `json:"omitted"`
	}
	result, err := t.run(ctx, where, engine.Script{Source: indexeddb.Save(), Arg: wire.Encode(*room)})
	if err == nil {
		err = json.Unmarshal(result, &saved)
	}
	for _, database := range saved.Databases {
		var about struct{ Name string }
		if written, _ := json.MarshalIndent(database, "        ", "  "); len(written) <= *room {
			kept, *room = append(kept, database), *room-len(written)
		} else if json.Unmarshal(database, &about) == nil {
			saved.Omitted = append(saved.Omitted, fmt.Sprintf("%q (it is too large)", about.Name))
		}
	}
	for _, omitted := range saved.Omitted {
		t.gate.call.s.note(fmt.Sprintf("A database of %s was left out: %s.", where, omitted))
	}
	return kept, err
}

func (t scratchTab) run(ctx context.Context, where site.Site, script engine.Script) (json.RawMessage, error) {
	script.Quiet = true
	result, err := action.UseStorage.Run(ctx, t.page, t.gate, script)
	if err != nil {
		return nil, fmt.Errorf("the storage of %s: %w", where, err)
	}
	return result, nil
}
