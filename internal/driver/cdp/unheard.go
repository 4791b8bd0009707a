package cdp

import (
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// The browser never tells a tab of the end of two kinds of request, and an action would wait for them in vain.
// One is a worker's script. The other is a fetch that may not be stored, which is received only as the page reads it.

const (
	// unheardAfter is how long such a request gets to end in the usual way.
	unheardAfter = 200 * time.Millisecond
	// promptBytes is the most that can be expected to follow its headers within that time.
	promptBytes = 64 << 10
)

func (t *Tab) requestBegan(in process, e *networkEvent) {
	sent := requestSent(in, e)
	if sent == nil {
		return
	}
	t.follower.Report(sent)
	if e.Type == "Script" && e.For == e.Request.URL { // A worker is its own document.
		t.endUnheard(e.ID)
	}
}

func (t *Tab) responseBegan(in process, e *networkEvent) {
	t.follower.Report(responded(in, e))
	if e.Type == "Fetch" && shortAndUnstored(e.Response) {
		t.endUnheard(e.ID)
	}
}

// shortAndUnstored is false for a body of unknown length, which the server may still be writing.
func shortAndUnstored(r response) bool {
	headers := http.Header{}
	for name, value := range r.Headers {
		headers.Add(name, value)
	}
	length, err := strconv.Atoi(headers.Get("Content-Length"))
	short := err == nil && length <= promptBytes || r.Status == http.StatusNoContent
	return short && strings.Contains(strings.ToLower(headers.Get("Cache-Control")), "no-store")
}

func (t *Tab) endUnheard(id tabstate.RequestID) {
	time.AfterFunc(unheardAfter, func() { safely.Do(func() { t.follower.Report(tabstate.EndUnheard{ID: id}) }) })
}
