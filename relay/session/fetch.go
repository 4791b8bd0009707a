package session

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const maxRedirects = 10

// Fetch gets a file with the cookies of the call's tab, which stays on its page. No request goes to a site before the gate has cleared it.
func (c *Call) Fetch(ctx context.Context, address string, to action.Receiver) error {
	spec := action.Spec{Name: "save file", Need: action.Acting, Subject: tabstate.Clip(address, 2000)}
	return c.fetch(ctx, spec, action.FetchArgs{URL: address, Receiver: to}, maxRedirects)
}

// Send is Fetch for a script's request, which may be made while the tab waits for a page.
func (c *Call) Send(ctx context.Context, args action.FetchArgs, redirects int) error {
	subject := fmt.Sprintf("%s %s\n%s", args.Request.Method, args.URL, args.Request.Body)
	spec := action.Spec{Name: "send request", Need: action.AnyTab, Subject: strings.TrimSpace(subject)}
	return c.fetch(ctx, spec, args, min(redirects, 2*maxRedirects))
}

func (c *Call) fetch(ctx context.Context, spec action.Spec, args action.FetchArgs, redirects int) error {
	_, err := Do(ctx, c, action.OfSession(spec, func(ctx context.Context) (err error) {
		for range redirects + 1 {
			if args.URL, err = c.fetchOnce(ctx, args); err != nil || args.URL == "" {
				return err
			}
		}
		return fmt.Errorf("the site redirected more than %d times; check that the user is logged in", redirects)
	}), action.None{})
	return err
}

// fetchOnce asks from a page of the file's own site, since no other may read the answer.
func (c *Call) fetchOnce(ctx context.Context, args action.FetchArgs) (redirect string, err error) {
	where := site.Of(args.URL)
	if strings.HasPrefix(args.URL, "data:") {
		return action.Fetch.Run(ctx, c.tab.page, gate{c}, args)
	}
	if !where.OnWeb() {
		return "", errors.New("only http, https, blob and data addresses can be fetched")
	}
	if err := (gate{c}).Require(ctx, where, engine.Act); err != nil {
		return "", err
	}
	if where == c.tab.page.Site() && engine.NewReader(c.tab.page, gate{c}).Answers() {
		// The page's own content security policy may forbid it. But a request that may have changed something is not sent twice.
		redirect, err = action.Fetch.Run(ctx, c.tab.page, gate{c}, args)
		if !errors.Is(err, action.ErrNotFetched) || args.Request != nil && args.Request.Method != http.MethodGet {
			return redirect, err
		}
	}
	jar := locked(c.s, func() string { return c.tab.jar })
	err = c.withScratchTabIn(ctx, jar, fetchingHost{host{c.s}}, func(tab scratchTab) (err error) {
		if _, err = action.Navigate.Run(ctx, tab.page, tab.gate, where.String()+"/"); err == nil {
			redirect, err = action.Fetch.Run(ctx, tab.page, tab.gate, args)
		}
		return err
	})
	return redirect, err
}

// fetchingHost is a scratchHost whose stand-in pages can fetch, under the session's own rules.
type fetchingHost struct{ host }

func (h fetchingHost) Rules() engine.Rules {
	own, standIn := h.host.Rules(), scratchHost(h).Rules()
	return engine.Rules{Offline: own.Offline, Intercept: func(request engine.Paused, from site.Site) engine.Verdict {
		switch {
		case request.Type != "fetch" && request.Type != "xhr":
			return standIn.Intercept(request, from)
		case own.Intercept != nil:
			return own.Intercept(request, from)
		default:
			return engine.Verdict{}
		}
	}}
}
