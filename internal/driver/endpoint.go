package driver

import (
	"context"

	"github.com/mcpextension/mcp-extension/protocol"
)

// Dial gives a session its share of a browser that has no extension, and so no user to ask.
// Several sessions may dial one browser. Each sees only the tabs that it opened or took, and their popups.
type Dial func(ctx context.Context, observer Observer) (Endpoint, error)

// Endpoint is a Browser that was dialled.
type Endpoint interface {
	Browser
	// Existing takes those of the open web pages whose ids are wanted. A tab has the same id on every connection.
	Existing(ctx context.Context, wanted func(id int) bool) ([]Tab, error)
}

// Observer learns of changes to a session's set of tabs. Its methods do not block.
type Observer interface {
	// TabAdded reports a popup, with its ID and Opener.
	TabAdded(tab Tab, info protocol.Tab)
	TabRemoved(id int)
}
