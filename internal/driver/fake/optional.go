package fake

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// ableTab has all that a tab may have.
type ableTab struct{ *Tab }

// History is the browser's own record, so it is not counted as seen.
func (t ableTab) History(context.Context) (entries []driver.Entry, current int, _ error) {
	t.browser.locked(func() {
		for i, url := range t.history {
			entries = append(entries, driver.Entry{ID: int64(i), URL: url})
		}
		current = t.current
	})
	return entries, current, nil
}

func (t ableTab) GoTo(_ context.Context, entry driver.Entry) error {
	t.browser.see("go to %s", entry.URL)
	t.load(func() { t.current = int(entry.ID) })
	return nil
}

func (t ableTab) PDF(context.Context) ([]byte, error) {
	t.browser.see("print")
	return []byte("%PDF"), nil
}

func (t ableTab) PDFWith(ctx context.Context, _ driver.PrintLayout) ([]byte, error) {
	return t.PDF(ctx)
}

func (t ableTab) Tap(at driver.Point, held keys.Modifiers) driver.Pending {
	return t.Input(driver.Pointer{Motion: driver.Press, At: at, Held: held})
}

// Preload counts as running in the page, as the script will.
func (t ableTab) Preload(string) (stop func()) {
	t.browser.see("run in page")
	return func() {}
}

func (t ableTab) Cookies(context.Context) (cookies []driver.Cookie, _ error) {
	t.browser.see("read cookies")
	t.browser.locked(func() { cookies = slices.Clone(t.browser.cookies) })
	return cookies, nil
}

func (t ableTab) SetCookies(_ context.Context, cookies []driver.Cookie) error {
	t.browser.see("set cookies")
	t.browser.locked(func() { t.browser.cookies = append(t.browser.cookies, cookies...) })
	return nil
}

func (t ableTab) DeleteCookie(_ context.Context, cookie driver.Cookie) error {
	b := t.browser
	b.see("delete cookie")
	b.locked(func() { b.cookies = slices.DeleteFunc(b.cookies, func(c driver.Cookie) bool { return c == cookie }) })
	return nil
}

func (t ableTab) ApplyEmulation(context.Context) error {
	t.browser.see("emulate")
	return nil
}

func (t ableTab) ApplyRules(context.Context) error {
	t.browser.see("apply rules")
	return nil
}

func (t ableTab) RequestBody(context.Context, tabstate.Request) ([]byte, error) {
	t.browser.see("read request body")
	return []byte("sent"), nil
}

func (t ableTab) ResponseBody(context.Context, tabstate.Request) ([]byte, error) {
	t.browser.see("read response body")
	return []byte("received"), nil
}

func (t ableTab) RunTool(_ context.Context, _ driver.Frame, tool tabstate.Tool, input json.RawMessage) (json.RawMessage, error) {
	t.browser.see("run tool %s", tool.Name)
	return input, nil
}
