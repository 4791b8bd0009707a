package server

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpextension/mcp-extension/relay/session"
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

func TestRootsAsClientsWriteThem(t *testing.T) {
	for system, folders := range map[string]map[string]string{
		"windows": {
			"file:///C:/work": `C:\work`, "file:///c%3A/my%20work": `c:\my work`, `file://d:\`: `d:\`, `file://d:\a\100%`: `d:\a\100%`,
			"file:///d:": `d:\`, "FILE://localhost/D:/a": `D:\a`, "file://nas/share/a": `\\nas\share\a`, "file:////nas/share": `\\nas\share`,
			`file://\\nas\share`: `\\nas\share`, "file://wsl$/Debian/home": `\\wsl$\Debian\home`,
			"file://nas/": "", "file:///home/ada": "", "file:d:work": "", "file:": "", `C:\work`: "",
		},
		"linux": {
			"file:///home/ada/my%20work": "/home/ada/my work", "file://localhost/srv": "/srv", "file:/srv": "/srv", "file://box/srv": "/srv",
			`file:///a\b#1`: `/a\b#1`, "file:///": "/", "file://": "", "file://box": "", "file:work": "", "https://a.test/srv": "",
		},
	} {
		for root, want := range folders {
			if got := folderOf(system, root); got != want {
				t.Errorf("%s on %s: got %q, want %q", root, system, got, want)
			}
		}
	}
}

// silentBrowser is a source that never has one, so calls last until they are cancelled.
func silentBrowser(ctx context.Context, _ session.Identity) (session.Backend, error) {
	<-ctx.Done()
	return session.Backend{}, ctx.Err()
}

func TestALongCallSendsProgress(t *testing.T) {
	memoryReturn() // Its timer must not belong to the bubble.
	synctest.Test(t, func(t *testing.T) {
		send, receive := converse(t, "2025-06-18", Options{Session: session.Options{Source: silentBrowser}})
		send(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"browser_snapshot","_meta":{"progressToken":"p"}}}`)
		for i := 1; i <= 3; i++ {
			if line := receive(); !strings.Contains(line, fmt.Sprintf(`"progress":%d`, i)) || !strings.Contains(line, fmt.Sprint(5*i, " s")) {
				t.Errorf("notification %d is %s", i, line)
			}
		}
	})
}
