// Package consent decides what a set of grants allows. It asks nobody and stores nothing.
package consent

import (
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/store"
)

// Grants is what one client may do in one profile at one moment.
type Grants struct {
	Once   []store.Grant // oldest first
	Stored []store.Grant
	Limits Limits
}

// Applicable picks the stored grants of a client in a profile.
func Applicable(stored []store.Grant, client, profile string) []store.Grant {
	return slices.DeleteFunc(slices.Clone(stored), func(g store.Grant) bool {
		return g.Client != client || g.Profile != "" && g.Profile != profile
	})
}

// For returns the grant that decides about a site. What the user said in this session beats what is
// stored, and a narrower stored grant beats a wider one, so "Read only" is never outvoted.
func (g Grants) For(site string) (store.Grant, bool) {
	if !g.Limits.Permit(site) {
		return store.Grant{}, false
	}
	return g.decide(func(pattern string) bool { return covers(pattern, site) })
}

func (g Grants) decide(applies func(pattern string) bool) (best store.Grant, found bool) {
	for _, grant := range slices.Backward(g.Once) {
		if applies(grant.Site) {
			return grant, true
		}
	}
	for _, grant := range g.Stored {
		if applies(grant.Site) && (!found || breadth(grant) < breadth(best)) {
			best, found = grant, true
		}
	}
	return best, found
}

func breadth(g store.Grant) (n int) {
	switch {
	case g.Site == AllSites:
		n = 4
	case strings.Contains(g.Site, "*"):
		n = 2
	}
	if g.Level != store.Read {
		n++
	}
	return n
}

// Allows reports whether a site may be used at a level. A blank page belongs to no site and needs no grant.
func (g Grants) Allows(site string, level store.Level) bool {
	grant, found := g.For(site)
	return site == "" || found && (level == store.Read || grant.Level == store.Act)
}

// AllowsCookie reports whether the cookies of a domain may be read and changed. A leading dot marks
// a cookie that every subdomain gets, so only a grant for all of those reaches it.
func (g Grants) AllowsCookie(domain string) bool {
	host, shared := strings.CutPrefix(strings.ToLower(domain), ".")
	host = strings.Trim(host, "[]")
	if !g.Limits.permit(func(o origin) bool { return o.coversHost(host) }) {
		return false
	}
	grant, found := g.decide(func(pattern string) bool {
		o := split(pattern)
		return pattern == AllSites || o.scheme != "" && o.coversHost(host) && (!shared || strings.HasPrefix(o.host, "*."))
	})
	return found && grant.Level == store.Act
}
