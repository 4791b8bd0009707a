package tabstate

import (
	"cmp"
	"maps"
	"regexp"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/site"
)

// Shown returns the request without what it says of sites that may not be seen.
func (r Request) Shown(shows func(site.Site) bool) Request {
	if !shows(r.Site) {
		r.RequestHeaders, r.ResponseHeaders = nil, nil
		if r.Redirected { // The page never knew this address.
			r.URL = r.Site.String() + "/…"
		}
	}
	r.RequestHeaders, r.ResponseHeaders = withoutPaths(r.RequestHeaders, r.URL, shows), withoutPaths(r.ResponseHeaders, r.URL, shows)
	return r
}

var (
	// addressHeaders hold an address, after a prefix in the case of Refresh.
	addressHeaders = []string{"location", "content-location", "refresh", "referer"}
	refreshPrefix  = regexp.MustCompile(`(?i)^\s*[\d.]+\s*[;,]\s*(url\s*=\s*)?['"]?`)
)

// withoutPaths cuts the addresses of sites that may not be seen down to the site.
func withoutPaths(headers map[string]string, base string, shows func(site.Site) bool) map[string]string {
	for _, name := range addressHeaders {
		value, present := headers[name]
		if !present {
			continue
		}
		prefix := refreshPrefix.FindString(value)
		address, _ := site.ParseURL(value[len(prefix):], base) // One that cannot be read has no site.
		if to := site.Of(address.Href); !shows(to) {
			headers = maps.Clone(headers)
			headers[name] = prefix + cmp.Or(to.String(), address.Protocol) + "/…"
		}
	}
	return headers
}

// IsCredential reports whether a header, in lower case, holds a login.
func IsCredential(header string) bool {
	return strings.HasSuffix(header, "cookie") || strings.HasSuffix(header, "authorization")
}

// WithoutCredentials returns a copy of the other headers.
func WithoutCredentials(headers map[string]string) map[string]string {
	kept := maps.Clone(headers)
	maps.DeleteFunc(kept, func(name, _ string) bool { return IsCredential(name) })
	return kept
}
