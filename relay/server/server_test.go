package server

import (
	"encoding/json"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpextension/mcp-extension/relay/tools"
)

func TestEveryToolHasATitleOfItsOwn(t *testing.T) {
	seen := map[string]bool{"": true}
	for _, tool := range tools.All() {
		title := describe(tool).Title
		if seen[title] {
			t.Errorf("%s has the title %q", tool.Name, title)
		}
		seen[title] = true
	}
}

// A model pays for the list with every request. Playwright MCP's has 21,200 bytes.
func TestTheDefaultToolListStaysSmall(t *testing.T) {
	var list []*mcp.Tool
	for _, tool := range tools.Offered(tools.Options{Set: "all"}) {
		list = append(list, describe(tool))
	}
	data, err := json.Marshal(list)
	if t.Log(len(data), "bytes"); err != nil || len(data) > 21200*10/13 {
		t.Errorf("the list has %d bytes (%v); shorten some descriptions", len(data), err)
	}
}
