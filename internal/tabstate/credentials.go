package tabstate

import (
	"maps"
	"strings"
)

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
