package tools

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/session"
)

type cookieScope struct {
	Domain string `json:"domain,omitzero"`
	Path   string `json:"path,omitzero"`
}

type cookieName struct {
	Name string `json:"name"`
}

var cookieTools = inFamily("storage", []*Tool{
	{
		Name: "browser_cookie_list", Description: "List the cookies of approved sites.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args cookieScope) error {
			return c.listCookies(ctx, func(cookie engine.Cookie) bool {
				return strings.Contains(cookie.Domain, strings.ToLower(args.Domain)) && strings.HasPrefix(cookie.Path, args.Path)
			})
		}),
	},
	{
		Name: "browser_cookie_get", Description: "Show the cookies of approved sites that have a name.", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args cookieName) error {
			return c.listCookies(ctx, func(cookie engine.Cookie) bool { return cookie.Name == args.Name })
		}),
	},
	{Name: "browser_cookie_set", Description: "Set a cookie, by default for the page's host.", handler: handle(setCookie)},
	{
		Name: "browser_cookie_delete", Description: "Delete the cookies of approved sites that have a name.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			cookieName
			cookieScope
		}) error {
			c.standsFor("context()", "clearCookies", locator.Given("name", args.Name, "domain", args.Domain, "path", args.Path))
			return c.deleteCookies(ctx, func(cookie engine.Cookie) bool {
				return cookie.Name == args.Name && strings.EqualFold(cookie.Domain, cmp.Or(args.Domain, cookie.Domain)) &&
					cookie.Path == cmp.Or(args.Path, cookie.Path)
			})
		}),
	},
	{
		Name: "browser_cookie_clear", Description: "Delete the cookies of approved sites, and no others.",
		handler: handle(func(ctx context.Context, c *call, _ none) error {
			c.standsFor("context()", "clearCookies")
			return c.deleteCookies(ctx, func(engine.Cookie) bool { return true })
		}),
	},
	{Name: "browser_storage_state", Description: "Save the cookies, local storage and IndexedDB of approved sites, in Playwright's format.",
		ReadOnly: true, handler: handle(saveStorage)},
	{Name: "browser_set_storage_state", Description: "Restore cookies, local storage and IndexedDB from a file, for approved sites only.",
		handler: handle(restoreStorage)},
})

// inFamily puts tools behind a capability.
func inFamily(capability string, tools []*Tool) []*Tool {
	for _, tool := range tools {
		tool.Capability = capability
	}
	return tools
}

func (c *call) listCookies(ctx context.Context, matches func(engine.Cookie) bool) error {
	c.standsFor("context()", "cookies")
	cookies, err := do(ctx, c, action.Cookies, action.None{})
	for _, cookie := range cookies {
		if matches(cookie) {
			c.reply.result("%s=%s (domain: %s, path: %s, httpOnly: %t, secure: %t, sameSite: %s)",
				cookie.Name, cookie.Value, cookie.Domain, cookie.Path, cookie.HTTPOnly, cookie.Secure, cookie.SameSite)
		}
	}
	if err == nil && len(c.reply.results) == 0 {
		c.reply.result("No cookies found on approved sites.")
	}
	return err
}

func (c *call) deleteCookies(ctx context.Context, matches func(engine.Cookie) bool) error {
	count, err := do(ctx, c, action.DeleteCookies, matches)
	if err == nil {
		c.reply.result("Cookies deleted: %d.", count)
	}
	return err
}

func setCookie(ctx context.Context, c *call, args struct {
	cookieName
	Value string `json:"value"`
	cookieScope
	Expires  float64 `json:"expires,omitzero" doc:"Unix time in seconds"`
	HTTPOnly bool    `json:"httpOnly,omitzero"`
	Secure   bool    `json:"secure,omitzero"`
	SameSite string  `json:"sameSite,omitzero" enum:"Strict Lax None"`
}) error {
	value, _ := c.Secret(args.Value)
	cookies, err := do(ctx, c, action.SetCookies, []engine.Cookie{{
		Name: args.Name, Value: value, Domain: args.Domain, Path: cmp.Or(args.Path, "/"),
		Expires: args.Expires, HTTPOnly: args.HTTPOnly, Secure: args.Secure, SameSite: args.SameSite,
	}})
	if err != nil {
		return err
	}
	var shown any = value
	if value != args.Value {
		shown = locator.Env(args.Value)
	}
	c.standsFor("context()", "addCookies", []locator.Options{append(locator.Options{"name", args.Name, "value", shown}, locator.Given(
		"domain", cookies[0].Domain, "path", cookies[0].Path, "expires", args.Expires, "httpOnly", args.HTTPOnly, "secure", args.Secure,
		"sameSite", args.SameSite)...)})
	return nil
}

func saveStorage(ctx context.Context, c *call, args struct {
	Filename string `json:"filename,omitzero"`
}) error {
	var state session.StorageState
	err := c.onSession(ctx, "save storage", action.Acting, func(ctx context.Context) (err error) {
		state, err = c.CollectStorage(ctx)
		return err
	})
	if err != nil {
		return err
	}
	data, err := json.MarshalIndent(state, "", "  ")
	if err != nil {
		return err
	}
	path, err := c.save("Storage state", args.Filename, files.Stamped("storage", "json"), data)
	c.standsFor("context()", "storageState", locator.Options{"path", c.shownPath(path)})
	return err
}

func restoreStorage(ctx context.Context, c *call, args struct {
	Filename string `json:"filename"`
}) error {
	path, err := c.workspace.Readable(args.Filename)
	if err != nil {
		return err
	}
	state, err := session.ReadStorageState(path)
	if err != nil {
		return err
	}
	c.standsFor("context()", "setStorageState", args.Filename)
	var skipped []string
	err = c.onSession(ctx, "restore storage", action.Acting, func(ctx context.Context) (err error) {
		skipped, err = c.RestoreStorage(ctx, state)
		return err
	})
	if err != nil {
		return err
	}
	if c.reply.result("The storage state of approved sites was restored from %s.", c.shownPath(path)); len(skipped) > 0 {
		c.reply.result("Skipped, because they are not approved: %s. Navigate there to ask the user.", strings.Join(skipped, ", "))
	}
	return nil
}
