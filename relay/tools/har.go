package tools

import (
	"context"
	"fmt"

	mcpextension "github.com/mcpextension/mcp-extension"
	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/har"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// exportHAR saves requests as an HTTP Archive.
func (c *call) exportHAR(ctx context.Context, all bool, filename string, keep func(tabstate.Request) bool) error {
	log, err := do(ctx, c, action.Requests.AsAside(), all)
	if err != nil {
		return err
	}
	var indexes []int
	for _, r := range log.Requests {
		if keep(r) {
			indexes = append(indexes, r.Index)
		}
	}
	exchanges, err := do(ctx, c, action.Exchanges, indexes)
	if err != nil {
		return err
	}
	entries := make([]har.Entry, len(exchanges))
	for i, e := range exchanges {
		entries[i] = har.Masks{Text: c.Redact, Headers: c.shownHeaders}.Entry(e)
	}
	data, err := har.Encode("mcp-extension", mcpextension.Version, entries)
	if err != nil {
		return err
	}
	if log.Dropped > 0 {
		c.reply.result("(%d older requests were dropped.)", log.Dropped)
	}
	_, err = c.save(fmt.Sprintf("HAR of %d requests", len(entries)), filename, files.Stamped("network", "har"), data)
	return err
}
