package native

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/store"
)

func TestAFullLogComesInPagesThatFitAMessage(t *testing.T) {
	home := t.TempDir()
	h, entries := host{home: home, store: store.In(home)}, make([]store.Activity, store.MaxActivity)
	for i := range entries {
		entries[i] = store.Activity{Time: time.Unix(int64(i+1), 0), Client: strings.Repeat("<", 500), Picture: "deleted.jpg"}
	}
	if err := h.store.Record(entries); err != nil {
		t.Fatal(err)
	}
	var got []store.Activity
	for params, more := []byte("{}"), true; more; {
		page, err := h.activity(params)
		if data, _ := json.Marshal(page); err != nil || len(data) > protocol.MaxNativeBytes {
			t.Fatal(len(data), err)
		}
		got, more = append(got, page.Entries...), page.More
		params, _ = json.Marshal(map[string]any{"before": got[len(got)-1].Time})
	}
	if len(got) != len(entries) || got[0].Time.Unix() != store.MaxActivity || got[0].Picture != "" {
		t.Errorf("%d entries, starting with %+v", len(got), got[0])
	}
}
