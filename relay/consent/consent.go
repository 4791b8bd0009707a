// Package consent decides what a set of grants allows. It asks nobody and stores nothing.
package consent

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/store"
)

// Grants is what one client may do in one profile at one moment.
type Grants struct {
	Once   []store.Grant // oldest first
	Stored []store.Grant
	Shared []store.Grant // of tabs shared from the popup; they count where no other grant does
	Limits Limits
	// Confirmed are the sites that ask before each action, and have had their answer for the one under way.
	Confirmed []string
}

// Applicable picks the stored grants of a client in a profile.
func Applicable(stored []store.Grant, client, profile string) []store.Grant {
	return slices.DeleteFunc(slices.Clone(stored), func(g store.Grant) bool {
		return g.Client != client || g.Profile != "" && g.Profile != profile
	})
}

// For returns the grant that decides about a site: the user's latest word in this session, or else the
// narrowest stored one. A wider grant never outvotes a narrower one that is stricter.
func (g Grants) For(site string) (store.Grant, bool) {
	if !g.Limits.Permit(site) {
		return store.Grant{}, false
	}
	return g.decide(func(pattern string) bool { return covers(pattern, site) })
}

func (g Grants) decide(applies func(pattern string) bool) (store.Grant, bool) {
	grant, found := g.choose(applies)
	if grant.Level == store.Ask && slices.ContainsFunc(g.Confirmed, applies) {
		grant.Level = store.Act
	}
	return grant, found
}

func (g Grants) choose(applies func(pattern string) bool) (store.Grant, bool) {
	matching := func(grants []store.Grant) []store.Grant {
		return slices.DeleteFunc(slices.Clone(grants), func(grant store.Grant) bool { return !applies(grant.Site) })
	}
	once, stored := matching(g.Once), matching(g.Stored)
	all := slices.Concat(once, stored)
	if len(all) == 0 {
		all = matching(g.Shared)
	}
	if len(all) == 0 {
		return store.Grant{}, false
	}
	narrowest := narrowestOf(all)
	if len(once) == 0 {
		return narrowest, true
	}
	// A site that is set to ask stays so after "Allow once", which a user presses just to hand its tab over.
	latest := once[len(once)-1]
	if rank(narrowest) < rank(latest) && (breadth(narrowest) < breadth(latest) || narrowest.Level == store.Ask) {
		return narrowest, true
	}
	if latest.Level == store.Act && len(stored) > 0 && narrowestOf(stored).Level == store.Ask {
		return narrowestOf(stored), true
	}
	return latest, true
}

func narrowestOf(grants []store.Grant) store.Grant {
	return slices.MinFunc(grants, func(a, b store.Grant) int { return cmp.Or(breadth(a)-breadth(b), rank(a)-rank(b)) })
}

// rank orders grants by how much they allow. A level of some later release allows the least.
func rank(g store.Grant) int {
	return slices.Index([]store.Level{store.Read, store.Ask, store.Act}, g.Level)
}

func breadth(g store.Grant) int {
	switch {
	case g.Site == AllSites:
		return 2
	case strings.Contains(g.Site, "*"):
		return 1
	default:
		return 0
	}
}

// OnlyRead reports whether there are grants and all of them are "Read only".
func (g Grants) OnlyRead() bool {
	all := slices.Concat(g.Once, g.Stored, g.Shared)
	return len(all) > 0 && !slices.ContainsFunc(all, func(grant store.Grant) bool { return rank(grant) > 0 })
}

// AtMostAsk reports whether some grant asks before each action, and none allows more.
func (g Grants) AtMostAsk() bool {
	all := slices.Concat(g.Once, g.Stored, g.Shared)
	return len(all) > 0 && slices.MaxFunc(all, func(a, b store.Grant) int { return rank(a) - rank(b) }).Level == store.Ask
}

// Allows reports whether a site may be used at a level. A blank page belongs to no site and needs no grant.
func (g Grants) Allows(site string, level store.Level) bool {
	grant, found := g.For(site)
	return site == "" || found && (level == store.Read || grant.Level == store.Act || grant.Level == level)
}

// plainHost keeps out a domain such as bank.com/.example.com, which the browser would read as bank.com.
var plainHost = regexp.MustCompile(`^([a-z0-9_.-]+|[0-9a-f:]+)$`)

// AllowsCookie reports whether the cookies of a domain may be read and changed. A leading dot marks a cookie that
// every subdomain gets, so it takes a grant for all of those, with none stricter. A secure one takes a grant for https.
func (g Grants) AllowsCookie(domain string, secure bool) bool {
	host, shared := strings.CutPrefix(strings.ToLower(domain), ".")
	host = strings.Trim(host, "[]")
	if !plainHost.MatchString(host) || !g.Limits.permit(func(o origin) bool { return o.coversHost(host) }) {
		return false
	}
	if shared && slices.ContainsFunc(slices.Concat(g.Once, g.Stored), func(grant store.Grant) bool {
		return grant.Level != store.Act && strings.HasSuffix("."+split(grant.Site).host, "."+host) && !g.Allows(grant.Site, store.Act)
	}) {
		return false
	}
	grant, found := g.decide(func(pattern string) bool {
		o := split(pattern)
		reachesScheme := o.scheme == "https" || o.scheme == "http" && (!secure || browser.IsLoopback(host))
		return pattern == AllSites || reachesScheme && o.coversHost(host) && (!shared || strings.HasPrefix(o.host, "*."))
	})
	return found && grant.Level == store.Act
}
