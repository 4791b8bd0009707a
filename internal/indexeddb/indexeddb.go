// Package indexeddb holds the scripts that copy a site's IndexedDB out of a page and back, in the form of Playwright's storage state.
package indexeddb

import (
	"embed"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/bundle"
)

//go:embed *.js
var modules embed.FS

// Each of these evaluates to one function of databases.js.
var (
	Save    = function("save")
	Restore = function("restore")
)

func function(name string) func() string {
	return sync.OnceValue(func() string { return bundle.MustLink(modules, "databases.js") + "." + name })
}
