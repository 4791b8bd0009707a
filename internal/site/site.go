// Package site says whose content something is: the unit that a user approves.
package site

import (
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

// Site is an origin, or one of the three below. The zero value is no site, and every gate refuses it.
type Site struct {
	name  string
	blank bool
}

var (
	// Blank is a page that no site has served or written. It needs no grant.
	Blank = Site{blank: true}
	// Opaque is a document whose maker is unknown. Only an all-sites grant, or its own, covers it.
	Opaque = Site{name: "null"}
	// File stands for every file: URL.
	File = Site{name: FileName}
)

// FileName is how grants write File.
const FileName = "file://"

// Of returns the site that serves a URL, or no site for one such as about:blank, which may be anybody's.
// It parses as browsers do, so the gate and the browser cannot disagree about a host.
func Of(address string) Site {
	address = strings.TrimPrefix(address, "blob:")
	if strings.HasPrefix(address, "data:") { // It may be megabytes long.
		return Site{}
	}
	u, err := whatwg.Parse(address)
	if err != nil {
		return Site{}
	}
	switch u.Scheme() {
	case "http", "https":
		// The star is escaped as the browser does, and so that no site passes for a pattern.
		return Site{name: u.Protocol() + "//" + strings.ReplaceAll(u.Host(), "*", "%2A")}
	case "file":
		return File
	default:
		return Site{}
	}
}

// Named reads what String wrote.
func Named(name string) Site { return Site{name: name, blank: name == ""} }

// String is the site as grants and replies write it; that is empty for Blank.
func (s Site) String() string { return s.name }

// Known reports whether s is any site at all, Blank included.
func (s Site) Known() bool { return s != Site{} }

// Owned reports whether s is known and not Blank.
func (s Site) Owned() bool { return s.name != "" }

// OnWeb reports whether s is served over HTTP.
func (s Site) OnWeb() bool { return strings.HasPrefix(s.name, "http") }

// LoginPrefix starts the name of a secret that answers a site's HTTP sign-in.
const LoginPrefix = "http-auth."

// LoginName is the name of the site's own such secret. A colon cannot be part of a name.
func (s Site) LoginName() string {
	_, host, _ := strings.Cut(s.name, "://")
	return LoginPrefix + strings.ReplaceAll(host, ":", "_")
}
