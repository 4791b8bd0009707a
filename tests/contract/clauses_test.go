package contract

import (
	"bytes"
	"errors"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// everyDriver is what holds whatever is in a page, and so for the fake too.
var everyDriver = []clause{
	{name: "a tab tells where it is, and again when it is attached afresh", check: func(x *trial) {
		x.same("the site", x.main().Site, site.Of(x.url))
		x.same("the address", must(x.tab.Info(x.ctx))(x.T).URL, x.url+"/")
		x.ok(x.tab.Ping(x.ctx, tabstate.MainProcess))

		x.Report(tabstate.Detached{})
		must(x.tab.Attach(x.ctx, x, driver.Setup{Patience: patience}))(x.T)
		x.with(func(s *tabstate.Tab) { x.same("the number of attachments", s.Attachments, 2) })
		x.same("the site after attaching again", x.main().Site, site.Of(x.url))
		x.same("a sound connection was made again", must(x.browser.Revive(x.ctx))(x.T), false)

		other := must(x.browser.Open(x.ctx, true, ""))(x.T)
		x.same("two tabs have one id", other.ID() == x.tab.ID(), false)
		x.ok(other.Close(x.ctx))
	}},
	{name: "a realm answers as often as it is waited for, and dies with its document", check: func(x *trial) {
		for _, leave := range []func(){
			func() { x.moving(func() error { return x.tab.Reload(x.ctx) }) },
			func() { x.visit("/next") },
		} {
			r := x.realm()
			answer := r.Call(false, "about")
			x.same("the first answer", x.address(answer), x.url+"/")
			x.same("the second answer", x.address(answer), x.url+"/")
			leave()
			_, err := r.Call(false, "about")(x.ctx)
			x.same("a call into the last document is ErrGone", errors.Is(err, driver.ErrGone), true)
			_, err = x.inPage(r, "function () {}")
			x.same("a function in the last document is ErrGone", errors.Is(err, driver.ErrGone), true)
		}
		x.same("the new realm's address", x.address(x.realm().Call(false, "about")), x.url+"/next")
	}},
	{name: "the history names a page before the tab goes there", check: func(x *trial) {
		history, able := optional[driver.History](x, x.tab)
		if !able {
			return
		}
		x.visit("/next")
		for _, step := range []struct {
			by   int
			path string
		}{{-1, "/"}, {1, "/next"}} {
			entries, current, err := history.History(x.ctx)
			if x.ok(err); current+step.by < 0 || current+step.by >= len(entries) {
				x.Fatalf("the history is %v, at %d", entries, current)
			}
			x.same("the entry", entries[current+step.by].URL, x.url+step.path)
			x.moving(func() error { return history.GoTo(x.ctx, entries[current+step.by]) })
			x.same("the page", x.address(x.realm().Call(false, "about")), x.url+step.path)
		}
	}},
	{name: "a cookie comes back as it was set, until it is deleted", check: func(x *trial) {
		jar, able := optional[driver.CookieJar](x, x.tab)
		if !able {
			return
		}
		cookie := driver.Cookie{Name: "kept", Value: "1", Domain: "127.0.0.1", Path: "/", Expires: -1, HTTPOnly: true, SameSite: "Strict"}
		x.ok(jar.SetCookies(x.ctx, []driver.Cookie{cookie}))
		x.same("it is there", slices.Contains(must(jar.Cookies(x.ctx))(x.T), cookie), true)
		x.ok(jar.DeleteCookie(x.ctx, cookie))
		x.same("it is still there", slices.Contains(must(jar.Cookies(x.ctx))(x.T), cookie), false)
	}},
	{name: "a page can be measured, captured and printed", check: func(x *trial) {
		layout := must(x.tab.Layout(x.ctx))(x.T)
		x.same("the page has a size", layout.Width > 0 && layout.Height > 0, true)
		shot := driver.Shot{Format: "png", Area: driver.Box{Width: 20, Height: 10}, Scale: 1, Zoom: layout.Zoom}
		x.same("there is a picture", len(must(x.tab.Screenshot(x.ctx, shot))(x.T)) > 0, true)
		if printer, able := optional[driver.Printer](x, x.tab); able {
			x.same("it is a PDF", bytes.HasPrefix(must(printer.PDF(x.ctx))(x.T), []byte("%PDF")), true)
		}
	}},
}
