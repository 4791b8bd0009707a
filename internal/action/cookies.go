package action

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// Cookies gives the cookies of the sites that may be acted on.
var Cookies = acting(Spec{Name: "read cookies", DuringDialog: true},
	func(ctx context.Context, a *engine.Actor, _ None) ([]engine.Cookie, error) {
		return a.Cookies(ctx)
	})

// SetCookies stores cookies, and checks that the browser kept them. One with no domain is for the page's host,
// which is filled in in the result.
var SetCookies = acting(Spec{Name: "set cookies", DuringDialog: true}, setCookies)

func setCookies(ctx context.Context, a *engine.Actor, cookies []engine.Cookie) ([]engine.Cookie, error) {
	cookies = slices.Clone(cookies)
	here, _ := site.ParseURL(a.Site().String(), "") // A blank page has no host.
	for i := range cookies {
		if cookies[i].Domain = cmp.Or(cookies[i].Domain, strings.Trim(here.Hostname, "[]")); cookies[i].Domain == "" {
			return nil, errors.New("the tab is on no site, so domain is needed")
		}
	}
	if err := a.SetCookies(ctx, cookies); err != nil {
		return nil, err
	}
	stored, err := a.Cookies(ctx)
	for _, c := range cookies {
		kept := slices.ContainsFunc(stored, func(s engine.Cookie) bool { return s.Name == c.Name && s.Value == c.Value })
		if err == nil && !kept && !c.Expired() {
			err = fmt.Errorf("the browser did not keep the cookie %q; SameSite=None and the __Secure- and __Host- prefixes need secure", c.Name)
		}
	}
	return cookies, err
}

// DeleteCookies removes those of Cookies that match, one by one, and counts them.
var DeleteCookies = acting(Spec{Name: "delete cookies", DuringDialog: true}, deleteCookies)

func deleteCookies(ctx context.Context, a *engine.Actor, matches func(engine.Cookie) bool) (deleted int, err error) {
	cookies, err := a.Cookies(ctx)
	for _, c := range cookies {
		if err == nil && matches(c) {
			err = a.DeleteCookie(ctx, c)
			deleted++
		}
	}
	return deleted, err
}

// VisibleCookies hides those parts of a request's Cookie header that belong to domains which the gate does not allow.
func VisibleCookies(a *engine.Actor, r tabstate.Request, header string) string {
	pairs := strings.Split(header, "; ")
	for i, pair := range pairs {
		name, _, _ := strings.Cut(pair, "=")
		domains := r.CookieDomains[name]
		if len(domains) == 0 || slices.ContainsFunc(domains, func(domain string) bool { return !a.AllowsCookie(domain) }) {
			pairs[i] = "(hidden)"
		}
	}
	return strings.Join(pairs, "; ")
}

var domainAttribute = regexp.MustCompile(`(?i);\s*domain\s*=\s*\.?([^;\s]+)`)

// MaySeeSetCookie reports whether the gate allows the cookie that a response set.
func MaySeeSetCookie(a *engine.Actor, r tabstate.Request, header string) bool {
	if match := domainAttribute.FindStringSubmatch(header); match != nil {
		return a.AllowsCookie("." + match[1])
	}
	return a.MayAct(r.Site)
}
