package browser

import "github.com/mcpextension/mcp-extension/internal/site"

// FileSite stands for every file: URL.
const FileSite = site.FileName

// URL is the parts of a URL under the names that browsers give them.
type URL = site.URL

// SiteOf returns the origin that serves a URL, or "" for one that has none, such as about:blank.
func SiteOf(address string) string { return site.Of(address).String() }

// ParseAddress turns what an agent typed into the URL that the browser will load.
func ParseAddress(text string) (string, error) { return site.ParseAddress(text) }

// ParseURL parses as `new URL(text, base)` does; base may be empty.
func ParseURL(text, base string) (URL, error) { return site.ParseURL(text, base) }

// IsLoopback reports whether a host name or address means this machine.
func IsLoopback(host string) bool { return site.IsLoopback(host) }
