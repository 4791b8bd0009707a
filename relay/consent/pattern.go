package consent

import (
	"fmt"
	"net"
	"regexp"
	"strings"

	"golang.org/x/net/publicsuffix"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// A grant's site is an origin, an origin whose host starts with "*." (the domain and all below it), or one of these.
const (
	AllSites  = "*"
	Clipboard = "clipboard"
)

// origin is a site or a pattern, taken apart.
type origin struct{ scheme, host, port string }

func split(site string) origin {
	scheme, rest, found := strings.Cut(site, "://")
	if !found {
		scheme, rest = "", site
	}
	if host, port, err := net.SplitHostPort(rest); err == nil {
		return origin{scheme, host, port}
	}
	return origin{scheme, strings.Trim(rest, "[]"), ""}
}

func (o origin) coversHost(host string) bool {
	domain, wild := strings.CutPrefix(o.host, "*.")
	return host == domain || wild && strings.HasSuffix(host, "."+domain)
}

func covers(pattern, site string) bool {
	if pattern == AllSites || pattern == site {
		return true
	}
	p, s := split(pattern), split(site)
	return p.scheme != "" && p.scheme == s.scheme && p.port == s.port && p.coversHost(s.host)
}

// Widen returns the pattern for a site at the scope that the user chose. It never widens
// to a public suffix: alice.github.io does not become *.github.io.
func Widen(site string, scope protocol.Scope) string {
	if scope == protocol.ScopeAll {
		return AllSites
	}
	o := split(site)
	if scope != protocol.ScopeSubdomains || o.host == "" || o.scheme == "" || net.ParseIP(o.host) != nil {
		return site
	}
	domain, err := publicsuffix.EffectiveTLDPlusOne(o.host)
	if err != nil {
		if domain = o.host; strings.Contains(domain, ".") {
			return site
		}
	}
	return strings.Replace(site, "://"+o.host, "://*."+domain, 1)
}

var leadingWildcard = regexp.MustCompile(`^(\w+://)?\*\.`)

// ParsePattern reads a site as a person types it: example.com, https://*.example.com, * or clipboard.
func ParsePattern(text string) (string, error) {
	if text = strings.TrimSpace(text); text == AllSites || strings.EqualFold(text, Clipboard) {
		return strings.ToLower(text), nil
	}
	plain := leadingWildcard.ReplaceAllString(text, "$1")
	address, err := browser.ParseAddress(plain)
	site := browser.SiteOf(address)
	if err != nil || site == "" || strings.Contains(site, "%2A") {
		return "", fmt.Errorf("%q is not a site; write https://example.com, https://*.example.com, * or clipboard", text)
	}
	if plain != text {
		site = strings.Replace(site, "://", "://*.", 1)
	}
	return site, nil
}
