package trace

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/har"
	"github.com/mcpextension/mcp-extension/internal/review"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// logs writes what is new in the tab's console and its list of requests. Messages get the time at which they were collected.
func (t *Trace) logs(ctx context.Context, scene *review.Scene, of *tab, at time.Time) {
	for _, m := range of.newMessages(ctx, scene) {
		address, line := scene.Redact(m.Location), 0
		if cut := strings.LastIndexByte(address, ':'); cut > 0 {
			if number, err := strconv.Atoi(address[cut+1:]); err == nil {
				address, line = address[:cut], number
			}
		}
		t.event(object{
			"type": "console", "pageId": of.id, "time": t.clock(at), "messageType": m.Type, "text": scene.Redact(m.Text),
			"location": object{"url": address, "lineNumber": line, "columnNumber": 0},
		})
	}
	requests, _ := scene.Reader.Requests(true)
	written := map[int]bool{} // Of those that the tab still lists, so it does not grow.
	for _, r := range requests {
		written[r.Index] = of.requests[r.Index]
		if !written[r.Index] && !r.Began.Before(t.began) && (r.Ended && ctx.Err() == nil || scene.Last) {
			t.request(ctx, scene, of, r)
			written[r.Index] = true
		}
	}
	of.requests = written
}

func (own *tab) newMessages(ctx context.Context, scene *review.Scene) []tabstate.Message {
	messages, _ := scene.Reader.Console(ctx, true)
	messages = slices.DeleteFunc(messages, func(m tabstate.Message) bool { return m.Number <= own.message })
	for _, m := range messages {
		own.message = max(own.message, m.Number)
	}
	return messages
}

// request writes one as a HAR export has it, except that its body is a resource, and an unapproved site gets no path.
func (t *Trace) request(ctx context.Context, scene *review.Scene, of *tab, r tabstate.Request) {
	exchange := action.Exchange{RequestDetails: action.RequestDetails{Request: r, Withheld: true}}
	exchange.RequestHeaders, exchange.ResponseHeaders = nil, nil
	if !scene.Reader.Shows(r.Site) {
		exchange.URL = r.Site.String() + "/…"
	} else if scene.Actor.MayAct(r.From) {
		if whole, _ := action.ExchangesOf(ctx, scene.Actor, []int{r.Index}); len(whole) == 1 {
			exchange = whole[0]
		}
	}
	// A trace is made to be passed on, and must not log its reader in.
	exchange.RequestHeaders = tabstate.WithoutCredentials(exchange.RequestHeaders)
	exchange.ResponseHeaders = tabstate.WithoutCredentials(exchange.ResponseHeaders)
	body := []byte(scene.Redact(string(exchange.Received.Data)))
	exchange.Received.Data = nil
	var entry networkEntry
	entry.Entry, entry.Page, entry.Frame, entry.Clock = t.masks.Entry(exchange), of.id, mainFrame(of.id), t.clock(r.Began)
	entry.Response.Response, entry.Response.Body.Content = entry.Entry.Response, entry.Entry.Response.Body
	if len(body) > 0 {
		entry.Response.Body.Size, entry.Response.Body.Resource = len(body), t.archive.resource(body, "")
	}
	t.archive.log(t.archive.network, object{"type": "resource-snapshot", "snapshot": entry})
}

// networkEntry is a HAR entry with the viewer's additions.
type networkEntry struct {
	har.Entry
	Page     string  `json:"pageref"`
	Frame    string  `json:"_frameref"`
	Clock    float64 `json:"_monotonicTime"`
	Response struct {
		har.Response
		Body struct {
			har.Content
			Resource string `json:"_sha1,omitzero"`
		} `json:"content"`
	} `json:"response"`
}
