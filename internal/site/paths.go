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
