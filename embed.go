// Package mcpextension carries the browser extension inside the binary.
package mcpextension

import "embed"

// Files is the extension as the browser loads it unpacked.
//
//go:embed manifest.json extension
var Files embed.FS

// Version is the release of the relay and of the extension in manifest.json.
const Version = "0.1.0"
