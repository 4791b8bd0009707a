package browser

import "github.com/mcpextension/mcp-extension/internal/wire"

// Encode renders a value for the browser. It is meant for the program's own types, which always encode.
func Encode(value any) []byte { return wire.Encode(value) }

// Decode reads JSON from the browser.
func Decode(data []byte, value any) error { return wire.Decode(data, value) }
