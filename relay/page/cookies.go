package page

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
)

// Cookie is a cookie in the form of Playwright's storage state.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"` // -1 for a session cookie
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`

	partition *network.CookiePartitionKey
}

// Cookies returns the cookies that the gate allows. The browser hands over those of every site.
func (v *View) Cookies(ctx context.Context) (cookies []Cookie, err error) {
	result, err := send(v.Page, "", storage.GetCookies, storage.GetCookiesParams{}).waitForBrowser(ctx)
	for _, c := range result.Cookies {
		if !v.gate.AllowsCookie(c.Domain, c.Secure) {
			continue
		}
		cookie := Cookie{c.Name, c.Value, c.Domain, c.Path, c.Expires, c.HTTPOnly, c.Secure, string(c.SameSite), c.PartitionKey}
		if cookie.SameSite == "" {
			cookie.SameSite = "Lax"
		}
		cookies = append(cookies, cookie)
	}
	return cookies, err
}

// CheckCookie says why a cookie may not be set, if it may not.
func (v *View) CheckCookie(c Cookie) error {
	if !v.gate.AllowsCookie(c.Domain, c.Secure) {
		return fmt.Errorf("cookies for %q are not approved; go to that site first. A domain with a leading dot needs the grant for subdomains", c.Domain)
	}
	return nil
}

// SetCookies stores cookies, and checks that the browser kept them.
func (v *View) SetCookies(ctx context.Context, cookies []Cookie) error {
	params := network.SetCookiesParams{Cookies: []*network.CookieParam{}}
	for _, c := range cookies {
		if err := v.CheckCookie(c); err != nil {
			return err
		}
		param := &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly, SameSite: network.CookieSameSite(c.SameSite),
		}
		if c.Expires > 0 {
			param.Expires = cdp.TimeSinceEpoch(c.Expires)
		}
		params.Cookies = append(params.Cookies, param)
	}
	if _, err := send(v.Page, "", network.SetCookies, params).waitForBrowser(ctx); err != nil {
		return fmt.Errorf("the browser refused the cookies (%w); check their names, values and domains", err)
	}
	stored, err := v.Cookies(ctx)
	for _, c := range cookies {
		kept := slices.ContainsFunc(stored, func(s Cookie) bool { return s.Name == c.Name && s.Value == c.Value })
		if err == nil && !kept && !c.Expired() {
			err = fmt.Errorf("the browser did not keep the cookie %q; SameSite=None and the __Secure- and __Host- prefixes need secure", c.Name)
		}
	}
	return err
}

// Expired reports whether a cookie's time has passed.
func (c Cookie) Expired() bool { return c.Expires > 0 && c.Expires < float64(time.Now().Unix()) }

// DeleteCookies removes the allowed cookies that match, one by one, and counts them.
func (v *View) DeleteCookies(ctx context.Context, matches func(Cookie) bool) (count int, err error) {
	cookies, err := v.Cookies(ctx)
	for _, c := range cookies {
		if err == nil && matches(c) {
			params := network.DeleteCookiesParams{Name: c.Name, Domain: c.Domain, Path: c.Path, PartitionKey: c.partition}
			_, err = send(v.Page, "", network.DeleteCookies, params).waitForBrowser(ctx)
			count++
		}
	}
	return count, err
}

// VisibleCookies hides those parts of a request's Cookie header that belong to domains which the gate does not allow.
func (v *View) VisibleCookies(r Request, header string) string {
	pairs := strings.Split(header, "; ")
	for i, pair := range pairs {
		name, _, _ := strings.Cut(pair, "=")
		domains := r.cookieDomains[name]
		if len(domains) == 0 || slices.ContainsFunc(domains, func(domain string) bool { return !v.gate.AllowsCookie(domain, false) }) {
			pairs[i] = "(hidden)"
		}
	}
	return strings.Join(pairs, "; ")
}

var domainAttribute = regexp.MustCompile(`(?i);\s*domain\s*=\s*\.?([^;\s]+)`)

// MaySeeSetCookie reports whether the gate allows the cookie that a response set.
func (v *View) MaySeeSetCookie(r Request, header string) bool {
	if match := domainAttribute.FindStringSubmatch(header); match != nil {
		return v.gate.AllowsCookie("."+match[1], false)
	}
	return v.gate.Allows(r.Site)
}
