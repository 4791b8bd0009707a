package site

import (
	"fmt"
	"net"
	"regexp"
	"strings"

	whatwg "github.com/nlnwa/whatwg-url/url"
)

var (
	bareHost = regexp.MustCompile(`^((?i:localhost)|[^\s/:?#@.]+(\.[^\s/:?#@.]+)+\.?|\[[0-9a-fA-F:]+\])(:\d+)?([/?#]|$)`)
	hostPort = regexp.MustCompile(`^([\w-]+)(:\d+)([/?#]|$)`)
)

// ParseAddress turns what an agent typed into the URL that the browser will load.
// A bare host gets https, or http on loopback.
func ParseAddress(text string) (string, error) {
	text = strings.TrimSpace(text)
	match := bareHost.FindStringSubmatch(text)
	if match == nil {
		match = hostPort.FindStringSubmatch(text)
	}
	if match != nil {
		scheme := "https://"
		if IsLoopback(match[1]) {
			scheme = "http://"
		}
		text = scheme + text
	}
	u, err := whatwg.Parse(text)
	if err != nil {
		return "", fmt.Errorf("%.200q is not a URL; pass one such as https://example.com", text)
	}
	switch href := u.Href(false); u.Scheme() {
	case "http", "https", "file", "data":
		return href, nil
	default:
		if href == "about:blank" {
			return href, nil
		}
		return "", fmt.Errorf("%s URLs are refused; pass an http or https URL", u.Protocol())
	}
}

// IsLoopback reports whether a host name or address means this machine.
func IsLoopback(host string) bool {
	host = strings.ToLower(strings.Trim(host, "[]"))
	return host == "localhost" || strings.HasSuffix(host, ".localhost") || net.ParseIP(host).IsLoopback()
}
