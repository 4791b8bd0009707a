package site

import (
	"net/url"
	"path/filepath"
	"strings"
)

// PathOf gives the path of a file: address, without the slash before a drive letter.
func PathOf(address *url.URL) string {
	if path := strings.TrimPrefix(address.Path, "/"); filepath.VolumeName(path) != "" {
		return path
	}
	return address.Path
}

// Destination returns the site that going to a URL from ParseAddress leads to.
func Destination(address string) Site {
	if strings.HasPrefix(address, "about:blank") || strings.HasPrefix(address, "data:") {
		return Blank
	}
	return Of(address)
}
