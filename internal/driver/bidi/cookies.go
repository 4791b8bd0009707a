package bidi

import (
	"context"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

type cookie struct {
	Name     string     `json:"name"`
	Value    bytesValue `json:"value"`
	Domain   string     `json:"domain"`
	Path     string     `json:"path,omitzero"`
	Expiry   int64      `json:"expiry,omitzero"`
	HTTPOnly bool       `json:"httpOnly"`
	Secure   bool       `json:"secure"`
	SameSite string     `json:"sameSite,omitzero"`
}

// withJar starts a command on the cookies of the tab's user context.
func (t *Tab) withJar(method string, params object) reply {
	params["partition"] = object{"type": "storageKey", "userContext": t.userContext()}
	return t.firefox.send(method, params)
}

func (t *Tab) userContext() (jar string) {
	t.locked(func() { jar = t.jar })
	return jar
}

// Cookies implements driver.CookieJar.
func (t *Tab) Cookies(ctx context.Context) (cookies []driver.Cookie, err error) {
	var found struct {
		Cookies []cookie `json:"cookies"`
	}
	err = t.withJar("storage.getCookies", object{}).into(ctx, &found)
	for _, c := range found.Cookies {
		one := driver.Cookie{
			Name: c.Name, Value: string(c.Value.bytes()), Domain: c.Domain, Path: c.Path, Expires: -1,
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: "Lax",
		}
		if c.Expiry > 0 {
			one.Expires = float64(c.Expiry)
		}
		if c.SameSite == "strict" || c.SameSite == "none" {
			one.SameSite = strings.ToUpper(c.SameSite[:1]) + c.SameSite[1:]
		}
		cookies = append(cookies, one)
	}
	return cookies, err
}

// SetCookies implements driver.CookieJar.
func (t *Tab) SetCookies(ctx context.Context, cookies []driver.Cookie) error {
	for _, c := range cookies {
		err := t.withJar("storage.setCookie", object{"cookie": cookie{
			Name: c.Name, Value: textValue(c.Value), Domain: c.Domain, Path: c.Path, Expiry: int64(max(c.Expires, 0)),
			HTTPOnly: c.HTTPOnly, Secure: c.Secure, SameSite: strings.ToLower(c.SameSite),
		}}).done(ctx)
		if err != nil {
			return err
		}
	}
	return nil
}

// DeleteCookie implements driver.CookieJar.
func (t *Tab) DeleteCookie(ctx context.Context, c driver.Cookie) error {
	return t.withJar("storage.deleteCookies", object{"filter": object{"name": c.Name, "domain": c.Domain, "path": c.Path}}).done(ctx)
}
