package action

import (
	"context"
	"io"
	"maps"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// ConsoleLog is a tab's messages.
type ConsoleLog struct {
	Messages []tabstate.Message
	Dropped  bool // there were older ones
}

// Console gives the messages of the present page, or with true those of earlier pages too.
var Console = reading(Spec{Name: "read console", DuringDialog: true},
	func(ctx context.Context, r *engine.Reader, all bool) (ConsoleLog, error) {
		messages, dropped := r.Console(ctx, all)
		return ConsoleLog{messages, dropped}, r.RequireLog("console messages")
	})

// RequestLog is a tab's requests, without their headers.
type RequestLog struct {
	Requests []tabstate.Request
	Dropped  int // older ones
}

// Requests gives the requests of the present page, or with true those of earlier pages too.
var Requests = reading(Spec{Name: "list requests", DuringDialog: true},
	func(_ context.Context, r *engine.Reader, all bool) (RequestLog, error) {
		requests, dropped := r.Requests(all)
		for i := range requests {
			requests[i].RequestHeaders, requests[i].ResponseHeaders = nil, nil
		}
		return RequestLog{requests, dropped}, r.RequireLog("requests")
	})

// RequestDetails is a request with its headers, unless it went to a site that may not be acted on.
type RequestDetails struct {
	tabstate.Request
	Withheld bool
	Kept     []tabstate.StreamMessage // the newest of its messages
}

// Request gives one request by its index, with only the cookies that the cookie tools would show.
// Headers and bodies hold more than the page shows, so Read only covers neither.
var Request = acting(Spec{Name: "read request"}, func(_ context.Context, a *engine.Actor, index int) (RequestDetails, error) {
	r, err := a.Request(index)
	if err != nil {
		return RequestDetails{Withheld: true}, err
	}
	return detailsOf(a, r), nil
})

func detailsOf(a *engine.Actor, r tabstate.Request) RequestDetails {
	messages, withheld := a.Messages(r)
	if withheld != nil || !a.MayAct(r.Site) {
		r.RequestHeaders, r.ResponseHeaders = nil, nil
		return RequestDetails{Request: r, Withheld: true}
	}
	r.RequestHeaders = rewriteHeader(r.RequestHeaders, "cookie", func(value string) string { return VisibleCookies(a, r, value) })
	r.ResponseHeaders = rewriteHeader(r.ResponseHeaders, "set-cookie", func(value string) string {
		if !MaySeeSetCookie(a, r, value) {
			return "(hidden)"
		}
		return value
	})
	return RequestDetails{Request: r, Kept: messages}
}

// rewriteHeader changes each value of a header; the values of one that is repeated are on lines of their own.
func rewriteHeader(headers map[string]string, name string, rewrite func(string) string) map[string]string {
	if _, present := headers[name]; !present {
		return headers
	}
	values := strings.Split(headers[name], "\n")
	for i, value := range values {
		values[i] = rewrite(value)
	}
	headers = maps.Clone(headers)
	headers[name] = strings.Join(values, "\n")
	return headers
}

// RequestBody gives what the request with an index sent, and ResponseBody what it received.
var (
	RequestBody  = bodyAction("read request body", (*engine.Actor).RequestBody)
	ResponseBody = bodyAction("read response body", (*engine.Actor).ResponseBody)
)

// BodyCopy names a request by its index, and takes its body.
type BodyCopy struct {
	Index int
	To    io.Writer
}

// CopyResponseBody is ResponseBody for one of any size.
var CopyResponseBody = acting(Spec{Name: "copy response body"}, done(func(ctx context.Context, a *engine.Actor, args BodyCopy) error {
	r, err := a.Request(args.Index)
	if err != nil {
		return err
	}
	return a.CopyResponseBody(ctx, r, args.To)
}))

func bodyAction(name string, read func(*engine.Actor, context.Context, tabstate.Request) ([]byte, error)) *Action[int, []byte] {
	return acting(Spec{Name: name}, func(ctx context.Context, a *engine.Actor, index int) ([]byte, error) {
		r, err := a.Request(index)
		if err != nil {
			return nil, err
		}
		return read(a, ctx, r)
	})
}
