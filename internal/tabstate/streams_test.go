package tabstate

import (
	"strings"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/internal/site"
)

func TestStreamsAreBounded(t *testing.T) {
	for _, size := range []int{1, 2 * maxStreamMessage} {
		tab := attached()
		apply(tab, SocketOpened{ID: "1", URL: "wss://a.test/"})
		for range maxStreamMessages + 5 {
			apply(tab, Streamed{"1", StreamMessage{Data: strings.Repeat("x", size)}})
		}
		apply(tab, Streamed{"1", StreamMessage{Data: "last"}})
		kept := tab.Streams.Of(1)
		if len(kept) > maxStreamMessages || len(kept)*len(kept[0].Data) > maxStreamBytes+size || kept[len(kept)-1].Data != "last" {
			t.Errorf("%d messages of %d bytes are kept", len(kept), len(kept[0].Data))
		}
		if !tab.Requests.IdleSince(time.Now().Add(time.Hour)) {
			t.Error("an open socket keeps the network from being idle")
		}
	}
}

func TestASocketBelongsToTheOriginOfItsHandshake(t *testing.T) {
	tab := attached()
	apply(tab,
		FrameCommitted{FrameInfo: FrameInfo{ID: "main", URL: "https://a.test/"}},
		FrameCommitted{FrameInfo: FrameInfo{ID: "child", Parent: "main", URL: "https://b.a.test/"}},
		SocketOpened{ID: "1", URL: "wss://c.test/live"})
	if r := tab.Requests.LastHop("1"); r.From != site.Opaque || r.Site != site.Of("https://c.test") {
		t.Errorf("before the handshake: from %v to %v", r.From, r.Site)
	}
	apply(tab, SocketGreeted{"1", map[string]string{"Origin": "https://b.a.test"}})
	if r := tab.Requests.LastHop("1"); r.From != site.Of("https://b.a.test") {
		t.Errorf("after it: from %v", r.From)
	}
}
