package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// Navigate goes to what an agent typed, and gives the URL that was made of it.
var Navigate = func() *Action[string, string] {
	a := acting(Spec{Name: "navigate", Need: AnyTab, Changes: true},
		func(ctx context.Context, a *engine.Actor, address string) (string, error) {
			url, err := site.ParseAddress(address)
			if err != nil {
				return "", err
			}
			return url, a.Navigate(ctx, url)
		})
	a.destination = func(address string) (site.Site, error) {
		url, err := site.ParseAddress(address)
		return site.Destination(url), err
	}
	return a.shownAs(func(_, url string) []locator.Call { return onPage("goto", url) })
}()

// Traverse goes back (-1) or forward (1) in the tab's history.
var Traverse = acting(Spec{Name: "traverse", Need: AnyTab, Changes: true},
	done(func(ctx context.Context, a *engine.Actor, delta int) error {
		return a.Traverse(ctx, delta)
	})).shownAs(func(delta int, _ None) []locator.Call {
	if delta < 0 {
		return onPage("goBack")
	}
	return onPage("goForward")
})

// Reload loads the page again.
var Reload = acting(Spec{Name: "reload", Changes: true}, done(func(ctx context.Context, a *engine.Actor, _ None) error {
	return a.Reload(ctx)
})).shownAs(func(None, None) []locator.Call { return onPage("reload") })
