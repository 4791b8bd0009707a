package session

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/persona"
	"github.com/mcpextension/mcp-extension/internal/site"
)

const maxRoutes = 200

// Route handles the requests whose URL matches. It holds in every tab and frame, and across reconnections.
type Route struct {
	Pattern     string
	Description string
	Matches     func(url string) bool
	// Handle returns false to leave the request to older routes.
	Handle func(engine.Paused) (engine.Verdict, bool)
}

// CompileGlob reads Playwright's URL globs: * within a path segment, ** across them, and {a,b}.
func CompileGlob(glob string) (*regexp.Regexp, error) {
	var pattern strings.Builder
	depth := 0
	for i := 0; i < len(glob); i++ {
		switch c := glob[i]; {
		case c == '\\' && i+1 < len(glob):
			i++
			pattern.WriteString(regexp.QuoteMeta(glob[i : i+1]))
		case strings.HasPrefix(glob[i:], "/**/"):
			pattern.WriteString("/(?:.*/)?")
			i += 3
		case strings.HasPrefix(glob[i:], "**"):
			pattern.WriteString(".*")
			i++
		case c == '*':
			pattern.WriteString("[^/]*")
		case c == '{':
			depth++
			pattern.WriteString("(?:")
		case c == '}':
			depth--
			pattern.WriteString(")")
		case c == ',' && depth > 0:
			pattern.WriteString("|")
		default:
			pattern.WriteString(regexp.QuoteMeta(glob[i : i+1]))
		}
	}
	compiled, err := regexp.Compile("^" + pattern.String() + "$")
	if err != nil || glob == "" {
		return nil, fmt.Errorf("the pattern %.200q is empty or has unmatched braces; write one such as **/api/*", glob)
	}
	return compiled, nil
}

func (s *Session) rules() engine.Rules {
	s.mu.Lock()
	defer s.mu.Unlock()
	var rules engine.Rules
	if s.offline {
		rules.Offline = (&Call{s: s}).mayAct
	}
	if s.options.Page.Persona != (persona.Persona{}) {
		rules.Approved = (&Call{s: s}).shows
	}
	if len(s.routes) > 0 || s.options.Limits.Any() || s.changesHeaders() {
		rules.Intercept = s.intercept
	}
	if s.hasLogins() {
		rules.SignIn = s.login
	}
	return rules
}

// intercept lets routes see only requests from and to sites that may be acted on.
func (s *Session) intercept(request engine.Paused, from site.Site) engine.Verdict {
	if !s.options.Limits.Permit(request.Site) {
		return engine.Verdict{Abort: true}
	}
	call := &Call{s: s}
	allows, headers := call.mayAct, call.headersFor(request, from)
	if headers != nil {
		request.Headers = headers
	}
	for _, route := range slices.Backward(s.allRoutes()) {
		if route.Matches(request.URL) && allows(site.Of(request.URL)) && allows(from) {
			if verdict, handled := route.Handle(request); handled {
				if verdict.Status == 0 && verdict.Headers == nil {
					verdict.Headers = headers
				}
				verdict.Abort = verdict.Abort || verdict.URL != "" && !allows(site.Of(verdict.URL))
				return verdict
			}
		}
	}
	return engine.Verdict{Headers: headers}
}

func (s *Session) allRoutes() []*Route {
	return locked(s, func() []*Route { return slices.Clone(s.routes) })
}

// Routes returns the session's routes, oldest first.
func (c *Call) Routes() []*Route { return c.s.allRoutes() }

// AddRoute adds a route, which goes before the older ones.
func (c *Call) AddRoute(ctx context.Context, route *Route) error {
	if len(c.Routes()) >= maxRoutes {
		return fmt.Errorf("a session may have %d routes; remove some with browser_unroute", maxRoutes)
	}
	return c.s.changeRules(ctx, func() { c.s.routes = append(c.s.routes, route) })
}

// RemoveRoutes removes the routes that match, and counts them.
func (c *Call) RemoveRoutes(ctx context.Context, matches func(*Route) bool) (count int, err error) {
	err = c.s.changeRules(ctx, func() {
		count = len(c.s.routes)
		c.s.routes = slices.DeleteFunc(c.s.routes, matches)
		count -= len(c.s.routes)
	})
	return count, err
}

// SetOffline cuts the session's tabs off from the network, or lets them back on.
func (c *Call) SetOffline(ctx context.Context, offline bool) error {
	return c.s.changeRules(ctx, func() { c.s.offline = offline })
}

func (s *Session) changeRules(ctx context.Context, change func()) (err error) {
	s.update(change)
	for _, tab := range s.allTabs() {
		err = errors.Join(err, tab.page.ApplyRules(ctx))
	}
	return err
}
