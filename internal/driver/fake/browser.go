// Package fake is a driver with no browser behind it, for testing all that stands above the seam.
// Every page is one obliging element, and everything that reaches a page is written down.
package fake

import (
	"context"
	"fmt"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

// Browser is a fake browser. The zero value has no tabs.
type Browser struct {
	// Minimal makes its tabs have only what every driver must, and no events: they are polled.
	Minimal bool

	mu        sync.Mutex // guards the fields below, and those of its tabs
	tabs      int
	seen      []string
	clipboard string
	cookies   []driver.Cookie
}

// TakeSeen returns what pages, cookies and the clipboard have been sent or asked since it was last called.
func (b *Browser) TakeSeen() (seen []string) {
	b.locked(func() { seen, b.seen = b.seen, nil })
	return seen
}

func (b *Browser) locked(use func()) {
	b.mu.Lock()
	defer b.mu.Unlock()
	use()
}

func (b *Browser) see(format string, args ...any) {
	b.locked(func() { b.seen = append(b.seen, fmt.Sprintf(format, args...)) })
}

// Lend returns a tab that has been to some pages, and is on the last.
func (b *Browser) Lend(history ...string) (driver.Tab, *Tab) {
	tab := &Tab{browser: b, history: history, current: len(history) - 1, answers: obliging()}
	b.locked(func() { b.tabs++; tab.id = b.tabs })
	if b.Minimal {
		tab.polled = true
		return polledTab{tab}, tab
	}
	return ableTab{tab}, tab
}

// Open implements driver.Browser.
func (b *Browser) Open(context.Context, bool, string) (driver.Tab, error) {
	tab, _ := b.Lend("about:blank")
	return tab, nil
}

// Revive implements driver.Browser.
func (*Browser) Revive(context.Context) (bool, error) { return false, nil }

// Leave implements driver.Browser.
func (*Browser) Leave() {}

// ReadClipboard implements driver.Clipboard.
func (b *Browser) ReadClipboard(context.Context) (text string, _ error) {
	b.see("read clipboard")
	b.locked(func() { text = b.clipboard })
	return text, nil
}

// WriteClipboard implements driver.Clipboard.
func (b *Browser) WriteClipboard(_ context.Context, text string) error {
	b.see("write clipboard")
	b.locked(func() { b.clipboard = text })
	return nil
}
