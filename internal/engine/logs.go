package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/mask"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// askForConsole starts collecting a process's messages, where the driver has to be asked. collect must be called.
func (p *Page) askForConsole(ctx context.Context, process tabstate.ProcessID) (collect func()) {
	collector, must := p.tab.(driver.ConsoleCollector)
	if !must {
		return func() {}
	}
	finish := collector.CollectConsole(process)
	return func() {
		// A page that cannot answer fails the call's next step, with the reason.
		_ = p.waitUnless(ctx, max(frameLimit, p.answerLimit()), p.blocked, func(ctx context.Context) error {
			finish(ctx)
			return nil
		})
	}
}

// RequireLog fails in a browser with no events, whose empty log would pass for a quiet page.
func (r *Reader) RequireLog(of string) error {
	if _, polled := r.page.tab.(driver.Poller); polled {
		return &driver.Unsupported{What: "list " + of}
	}
	return nil
}

// Console returns the messages of the present page, or of all, from sites that may be seen, and whether older ones were dropped.
func (r *Reader) Console(ctx context.Context, all bool) (messages []tabstate.Message, dropped bool) {
	p := r.page
	if locked(p, p.blocked) == nil {
		for _, process := range p.processes() {
			p.askForConsole(ctx, process)()
		}
	}
	p.update(func() {
		p.logRead = time.Now()
		messages, dropped = p.state.Console.Messages(all)
	})
	return slices.DeleteFunc(messages, func(m tabstate.Message) bool { return !r.shows(tabstate.SiteOfMessage(m)) }), dropped
}

// Requests returns the requests of the present page, or of all, and how many older ones were dropped.
// Those of frames with no grant are left out, and those to such sites come without headers.
func (r *Reader) Requests(all bool) (requests []tabstate.Request, dropped int) {
	var logged []tabstate.Request
	r.page.update(func() {
		r.page.logRead = time.Now()
		logged, dropped = r.page.state.Requests.List(all)
	})
	for _, request := range logged {
		if r.shows(request.From) {
			requests = append(requests, request.Shown(r.shows))
		}
	}
	return requests, dropped
}

// Request returns one request by its index.
func (r *Reader) Request(index int) (tabstate.Request, error) {
	requests, _ := r.Requests(true)
	if at := slices.IndexFunc(requests, func(request tabstate.Request) bool { return request.Index == index }); at >= 0 {
		return requests[at], nil
	}
	return tabstate.Request{}, fmt.Errorf("there is no request %d; take an index from browser_network_requests", index)
}

// RequestBody returns what a request sent, without its passwords.
func (a *Actor) RequestBody(ctx context.Context, request tabstate.Request) (body []byte, err error) {
	switch bodies, unavailable := a.bodiesOf(request); {
	case request.Form != "" && a.MayAct(request.Site):
		body = []byte(request.Form)
	case unavailable != nil || !request.HasBody:
		return nil, unavailable
	default:
		err = a.page.wait(ctx, func(ctx context.Context) (err error) {
			body, err = bodies.RequestBody(ctx, request)
			return err
		})
	}
	return mask.Passwords(body, locked(a.page, func() map[string]bool { return maps.Clone(a.page.passwordNames) })), err
}

// ResponseBody returns what a request received.
func (a *Actor) ResponseBody(ctx context.Context, request tabstate.Request) ([]byte, error) {
	var body bytes.Buffer
	if err := a.CopyResponseBody(ctx, request, &body); err != nil {
		return nil, err
	}
	return body.Bytes(), nil
}

// CopyResponseBody writes what a request received, in pieces where the driver can.
func (a *Actor) CopyResponseBody(ctx context.Context, request tabstate.Request, to io.Writer) error {
	p := a.page
	bodies, err := a.bodiesOf(request)
	if err != nil {
		return err
	}
	_ = p.until(ctx, a.timeout, func() bool { last := p.state.Requests.LastHop(request.ID); return last == nil || last.Ended })
	for at := 0; ; {
		var piece []byte
		err := p.waitUnless(ctx, p.options.NavigationTimeout, p.blocked, func(ctx context.Context) (err error) {
			if splitter, able := bodies.(driver.BodySplitter); able {
				piece, at, err = splitter.ResponsePiece(ctx, request, at)
			} else {
				piece, err = bodies.ResponseBody(ctx, request)
			}
			return err
		})
		if _, redirected := a.bodiesOf(request); cmp.Or(err, redirected) != nil {
			return cmp.Or(err, redirected)
		}
		if _, err := to.Write(piece); err != nil || at == 0 {
			return err
		}
	}
}

func (a *Actor) bodiesOf(request tabstate.Request) (driver.Bodies, error) {
	if !a.MayAct(request.Site) {
		return nil, fmt.Errorf("the headers and bodies are withheld: %w", &fault.WithheldError{Site: request.Site.String()})
	}
	// The hops of a redirect share an id, and the browser answers for the last, which may be another site's.
	if locked(a.page, func() bool {
		last := a.page.state.Requests.LastHop(request.ID)
		return last == nil || last.Index != request.Index
	}) {
		return nil, errors.New("the request was redirected; see the one that follows it")
	}
	return driver.As[driver.Bodies](a.page.tab, "give the bodies of requests")
}
