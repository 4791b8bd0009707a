package engine

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

func (p *Page) withJar(ctx context.Context, use func(context.Context, driver.CookieJar) error) error {
	jar, err := driver.As[driver.CookieJar](p.tab, "read or change cookies")
	if err != nil {
		return err
	}
	return p.waitForBrowser(ctx, func(ctx context.Context) error { return use(ctx, jar) })
}

// Cookies returns the cookies that the gate allows. The browser hands over those of every site.
func (a *Actor) Cookies(ctx context.Context) (cookies []Cookie, err error) {
	err = a.page.withJar(ctx, func(ctx context.Context, jar driver.CookieJar) (err error) {
		cookies, err = jar.Cookies(ctx)
		return err
	})
	return slices.DeleteFunc(cookies, func(c Cookie) bool { return a.CheckCookie(c) != nil }), err
}

// CheckCookie says why a cookie is out of reach, if it is.
func (a *Actor) CheckCookie(c Cookie) error {
	if !a.gate.AllowsCookie(c.Domain, c.Secure) {
		return fmt.Errorf("cookies for %q are not approved; go to that site first. "+
			"A domain with a leading dot needs the grant for subdomains", c.Domain)
	}
	return nil
}

// SetCookies hands the browser cookies, if the gate allows them all.
func (a *Actor) SetCookies(ctx context.Context, cookies []Cookie) error {
	for _, c := range cookies {
		if err := a.CheckCookie(c); err != nil {
			return err
		}
	}
	return a.page.withJar(ctx, func(ctx context.Context, jar driver.CookieJar) error {
		if err := jar.SetCookies(ctx, cookies); err != nil {
			return fmt.Errorf("the browser refused the cookies (%w); check their names, values and domains", err)
		}
		return nil
	})
}

// DeleteCookie removes one of Cookies.
func (a *Actor) DeleteCookie(ctx context.Context, c Cookie) error {
	if err := a.CheckCookie(c); err != nil {
		return err
	}
	return a.page.withJar(ctx, func(ctx context.Context, jar driver.CookieJar) error { return jar.DeleteCookie(ctx, c) })
}

// AllowsCookie reports whether the cookies of a domain may be read, over plain HTTP too.
func (a *Actor) AllowsCookie(domain string) bool { return a.gate.AllowsCookie(domain, false) }
