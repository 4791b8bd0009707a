package engine

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// RedirectOf returns where the newest fetch of an address was told to go, which a script cannot learn.
// The result is for the gate: it may be of a site that the agent must not know more of.
func (a *Actor) RedirectOf(ctx context.Context, address string) (location string, status int, err error) {
	address, _, _ = strings.Cut(address, "#")
	err = a.page.until(ctx, a.timeout, func() bool {
		requests, _ := a.page.state.Requests.List(true)
		for _, r := range slices.Backward(requests) {
			if cut, long := strings.CutSuffix(r.URL, "…"); !r.Redirected && (r.URL == address || long && strings.HasPrefix(address, cut)) {
				location, status = r.ResponseHeaders["location"], r.Status
				break
			}
		}
		return location != ""
	})
	if errors.Is(err, fault.ErrTimedOut) {
		return "", 0, errors.New("the site redirected, but the browser did not say where to; navigate to the address instead")
	} else if err != nil {
		return "", 0, err
	}
	to, err := site.ParseURL(location, address)
	if err != nil || to.Protocol != "http:" && to.Protocol != "https:" {
		return "", 0, errors.New("the site redirected to something other than a web address, which is not followed")
	}
	return to.Href, status, nil
}
