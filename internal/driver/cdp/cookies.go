package cdp

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

// Cookies implements driver.CookieJar.
func (t *Tab) Cookies(ctx context.Context) (cookies []driver.Cookie, err error) {
	result, err := send(t, root, storage.GetCookies, storage.GetCookiesParams{}).wait(ctx)
	for _, c := range result.Cookies {
		cookie := driver.Cookie{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Expires: c.Expires, HTTPOnly: c.HTTPOnly, Secure: c.Secure,
			SameSite: cmp.Or(string(c.SameSite), "Lax"),
		}
		if c.PartitionKey != nil {
			cookie.Partition = string(wire.Encode(c.PartitionKey))
		}
		cookies = append(cookies, cookie)
	}
	return cookies, err
}

// SetCookies implements driver.CookieJar.
func (t *Tab) SetCookies(ctx context.Context, cookies []driver.Cookie) error {
	params := network.SetCookiesParams{Cookies: []*network.CookieParam{}}
	for _, c := range cookies {
		params.Cookies = append(params.Cookies, &network.CookieParam{
			Name: c.Name, Value: c.Value, Domain: c.Domain, Path: c.Path, Secure: c.Secure, HTTPOnly: c.HTTPOnly,
			SameSite: network.CookieSameSite(c.SameSite), Expires: cdp.TimeSinceEpoch(max(c.Expires, 0)),
		})
	}
	return send(t, root, network.SetCookies, params).done(ctx)
}

// DeleteCookie implements driver.CookieJar.
func (t *Tab) DeleteCookie(ctx context.Context, c driver.Cookie) error {
	params := network.DeleteCookiesParams{Name: c.Name, Domain: c.Domain, Path: c.Path}
	if err := wire.Decode([]byte(cmp.Or(c.Partition, "null")), &params.PartitionKey); err != nil {
		return err
	}
	return send(t, root, network.DeleteCookies, params).done(ctx)
}
