package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"

	"github.com/chromedp/cdproto/network"

	"github.com/mcpextension/mcp-extension/relay/browser"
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
		r.RequestHeaders, r.ResponseHeaders = v.withoutPaths(r.RequestHeaders, r.URL), v.withoutPaths(r.ResponseHeaders, r.URL)
		requests = append(requests, r)
	}
	return requests, dropped
}

// addressHeaders hold an address, after a prefix in the case of Refresh.
var addressHeaders = []string{"location", "content-location", "refresh", "referer"}

var refreshPrefix = regexp.MustCompile(`(?i)^\s*[\d.]+\s*[;,]\s*(url\s*=\s*)?['"]?`)

// withoutPaths cuts the addresses of sites that may not be seen down to the site.
func (v *View) withoutPaths(headers map[string]string, base string) map[string]string {
	for _, name := range addressHeaders {
		value, present := headers[name]
		if !present {
			continue
		}
		prefix := refreshPrefix.FindString(value)
		address, err := browser.ParseURL(value[len(prefix):], base)
		if site := browser.SiteOf(address.Href); err != nil || site == "" || !v.gate.Shows(site) {
			headers = merged(headers, map[string]string{name: prefix + cmp.Or(site, address.Protocol) + "/…"})
		}
	}
	return headers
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
	return hidePasswords(result.PostData, locked(v.Page, func() map[string]bool { return maps.Clone(v.passwordNames) })), bodyError(err)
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
