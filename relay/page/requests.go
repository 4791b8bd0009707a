package page

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto/network"
)

// Requests returns the requests of the present page, or of all, and how many older ones were dropped.
// Those of frames with no grant are left out, and those to such sites come without headers.
func (v *View) Requests(all bool) (requests []Request, dropped int) {
	var logged []Request
	v.update(func() {
		n := &v.network
		first := n.pageStart
		if all {
			first = 0
		}
		oldest := n.total - len(n.requests)
		dropped = max(0, oldest-first)
		for _, r := range n.requests[max(0, first-oldest):] {
			logged = append(logged, *r)
		}
	})
	for _, r := range logged {
		if !v.gate.Shows(r.from) {
			continue
		}
		if !v.gate.Shows(r.Site) {
			r.RequestHeaders, r.ResponseHeaders = nil, nil
			if r.redirected { // The page never knew this address.
				r.URL = r.Site + "/…"
			}
		}
		requests = append(requests, r)
	}
	return requests, dropped
}

// Request returns one request by its index.
func (v *View) Request(index int) (Request, error) {
	requests, _ := v.Requests(true)
	for _, r := range requests {
		if r.Index == index {
			return r, nil
		}
	}
	return Request{}, fmt.Errorf("there is no request %d; take an index from browser_network_requests", index)
}

// RequestBody returns what a request sent.
func (v *View) RequestBody(ctx context.Context, r Request) ([]byte, error) {
	if err := v.checkBody(r); err != nil || !r.hasBody {
		return nil, err
	}
	result, err := send(v.Page, r.session, network.GetRequestPostData, network.GetRequestPostDataParams{RequestID: r.id}).wait(ctx)
	return result.PostData, bodyError(err)
}

// ResponseBody returns what a request received.
func (v *View) ResponseBody(ctx context.Context, r Request) ([]byte, error) {
	if err := v.checkBody(r); err != nil {
		return nil, err
	}
	_ = v.until(ctx, v.timeout, func() bool { return v.network.byID[r.id] == nil || v.network.byID[r.id].Ended })
	result, err := send(v.Page, r.session, network.GetResponseBody, network.GetResponseBodyParams{RequestID: r.id}).
		waitUnless(ctx, v.options.NavigationTimeout, v.blocked)
	if err == nil {
		err = v.checkBody(r)
	}
	if err != nil {
		return nil, bodyError(err)
	}
	return result.Body, nil
}

func (v *View) checkBody(r Request) error {
	if !v.gate.Allows(r.Site) {
		return fmt.Errorf("the headers and bodies are withheld: %w", &WithheldError{r.Site})
	}
	// The hops of a redirect share an id, and the browser answers for the last, which may be another site's.
	if locked(v.Page, func() bool { last := v.network.byID[r.id]; return last == nil || last.Index != r.Index }) {
		return errors.New("the request was redirected; see the one that follows it")
	}
	return nil
}

func bodyError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the body is not available (%w); the browser keeps bodies up to %d MB, until the page navigates", err, maxBodyBytes>>20)
}
