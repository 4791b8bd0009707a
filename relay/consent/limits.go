package consent

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/browser"
)

// Limits is --allowed-origins and --blocked-origins. It narrows grants and never stands in for one.
type Limits struct {
	allowed, blocked []origin
}

// NewLimits reads entries such as https://example.com, example.com, *.example.com and http://localhost:*.
func NewLimits(allowed, blocked []string) (limits Limits, err error) {
	if limits.allowed, err = parseLimits(allowed); err == nil {
		limits.blocked, err = parseLimits(blocked)
	}
	return limits, err
}

func parseLimits(entries []string) ([]origin, error) {
	var origins []origin
	for _, entry := range entries {
		text, anyPort := strings.CutSuffix(strings.TrimSpace(entry), ":*")
		if text == AllSites {
			origins = append(origins, origin{host: AllSites})
			continue
		}
		hasScheme := strings.Contains(text, "://")
		if !hasScheme {
			text = "https://" + text
		}
		pattern, err := ParsePattern(text)
		if err != nil {
			return nil, fmt.Errorf("%q is not an origin; write https://example.com, example.com or http://localhost:*", entry)
		}
		o := split(pattern)
		o.host = strings.TrimSuffix(o.host, ".")
		if !hasScheme {
			o.scheme = ""
		}
		if anyPort || !hasScheme && o.port == "" {
			o.port = "*"
		}
		origins = append(origins, o)
	}
	return origins, nil
}

// Any reports whether there is a limit at all.
func (l Limits) Any() bool { return len(l.allowed)+len(l.blocked) > 0 }

// Permit reports whether the flags leave a site open.
func (l Limits) Permit(site string) bool {
	if site == "" || site == Clipboard || site == browser.FileSite {
		return true
	}
	s := split(site)
	s.host = strings.TrimSuffix(s.host, ".") // example.com. is the same server, and must not get past a block.
	return l.permit(func(o origin) bool {
		return (o.scheme == "" || o.scheme == s.scheme) && (o.port == "*" || o.port == s.port) && o.coversHost(s.host)
	})
}

func (l Limits) permit(matches func(origin) bool) bool {
	hit := func(o origin) bool { return o.host == AllSites || matches(o) }
	return !slices.ContainsFunc(l.blocked, hit) && (len(l.allowed) == 0 || slices.ContainsFunc(l.allowed, hit))
}
