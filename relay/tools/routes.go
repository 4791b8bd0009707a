package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"

	"golang.org/x/net/http/httpguts"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/relay/session"
)

var routeTools = inFamily("network", []*Tool{
	{Name: "browser_route", Description: "Mock matching requests to approved sites, or change their headers.", handler: handle(addRoute)},
	{
		Name: "browser_route_list", Description: "List the routes.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, _ none) error {
			return c.onSession(ctx, "list routes", action.Acting, func(context.Context) error {
				for i, route := range c.Routes() {
					c.reply.result("%d. %s (%s)", i+1, route.Pattern, route.Description)
				}
				if len(c.reply.results) == 0 {
					c.reply.result("No routes.")
				}
				return nil
			})
		}),
	},
	{
		Name: "browser_unroute", Description: "Remove the routes with a pattern, or all.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			Pattern string `json:"pattern,omitzero"`
		}) error {
			return c.onSession(ctx, "remove routes", action.Acting, func(ctx context.Context) error {
				count, err := c.RemoveRoutes(ctx, func(r *session.Route) bool { return args.Pattern == "" || r.Pattern == args.Pattern })
				c.reply.result("Routes removed: %d.", count)
				return err
			})
		}),
	},
	{
		Name: "browser_network_state_set", Description: "Take the session's tabs offline, or back online.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			State string `json:"state" enum:"online offline"`
		}) error {
			c.standsFor("context()", "setOffline", args.State == "offline")
			err := c.onSession(ctx, "set offline", action.Acting, func(ctx context.Context) error {
				return c.SetOffline(ctx, args.State == "offline")
			})
			if err == nil {
				c.reply.result("The network is now %s.", args.State)
			}
			return err
		}),
	},
})

func addRoute(ctx context.Context, c *call, args struct {
	Pattern       string   `json:"pattern" doc:"URL glob, such as **/api/*"`
	Status        int      `json:"status,omitzero"`
	Body          *string  `json:"body,omitzero"`
	ContentType   string   `json:"contentType,omitzero"`
	Headers       []string `json:"headers,omitzero" doc:"Each as Name: value. Of the mock if there is a status or body, else of the request"`
	RemoveHeaders string   `json:"removeHeaders,omitzero" doc:"Request headers to drop, separated by commas"`
}) error {
	glob, err := session.CompileGlob(args.Pattern)
	if err != nil {
		return err
	}
	if args.Status != 0 && (args.Status < 200 || args.Status > 599) {
		return errors.New("status must be between 200 and 599")
	}
	if args.ContentType != "" {
		args.Headers = append(args.Headers, "content-type: "+args.ContentType)
	}
	headers := map[string]string{}
	for _, header := range args.Headers {
		name, value, found := strings.Cut(header, ":")
		name, value = strings.TrimSpace(name), strings.TrimSpace(value)
		if !found || !httpguts.ValidHeaderFieldName(name) || !httpguts.ValidHeaderFieldValue(value) {
			return fmt.Errorf("the header %.100q must be one line of the form Name: value", header)
		}
		headers[strings.ToLower(name)] = value
	}
	route := &session.Route{Pattern: args.Pattern, Matches: glob.MatchString, Description: "changes request headers"}
	route.Handle = func(request engine.Paused) (engine.Verdict, bool) {
		maps.Copy(request.Headers, headers)
		for name := range strings.SplitSeq(args.RemoveHeaders, ",") {
			delete(request.Headers, strings.ToLower(strings.TrimSpace(name)))
		}
		return engine.Verdict{Headers: request.Headers}, true
	}
	handler := locator.Handler{Method: "continue"} // Headers are left out of the code, since they are often credentials.
	if args.Status != 0 || args.Body != nil {
		mock := engine.Verdict{Status: cmp.Or(args.Status, 200), Headers: headers, Body: []byte(*cmp.Or(args.Body, new("")))}
		response := locator.Given("status", mock.Status, "contentType", args.ContentType, "body", string(mock.Body))
		handler = locator.Handler{Method: "fulfill", Args: response.AsArgs()}
		route.Description = fmt.Sprintf("status=%d, body=%s", mock.Status, plaintext.OneLine(string(mock.Body), 50))
		route.Handle = func(engine.Paused) (engine.Verdict, bool) { return mock, true }
	}
	c.standsFor("context()", "route", args.Pattern, handler)
	err = c.onSession(ctx, "add route", action.Acting, func(ctx context.Context) error { return c.AddRoute(ctx, route) })
	if err == nil {
		c.reply.result("Route added for %s.", args.Pattern)
	}
	return err
}
