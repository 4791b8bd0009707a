package session

import (
	"context"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/store"
)

// clipboard implements engine.Clipboard for one call.
type clipboard struct{ call *Call }

// system returns the browser's clipboard, unless the call's tab may only be read.
func (b clipboard) system(ctx context.Context) (driver.Clipboard, error) {
	c := b.call
	if _, err := c.pageForNavigation(ctx); err != nil {
		return nil, err
	}
	conn := locked(c.s, func() *connection { return c.s.conn })
	if conn == nil {
		return nil, browser.ErrDisconnected
	}
	if err := c.RefuseReadOnly(); err != nil {
		return nil, err
	}
	return driver.As[driver.Clipboard](conn.browser, "use the clipboard")
}

func (b clipboard) Granted() bool { return b.call.currentGrants().Allows(consent.Clipboard, store.Act) }

func (b clipboard) Require(ctx context.Context) error {
	if b.Granted() {
		return nil
	}
	return b.call.askForSite(ctx, consent.Clipboard)
}

func (b clipboard) Read(ctx context.Context) (string, error) {
	system, err := b.system(ctx)
	if err != nil {
		return "", err
	}
	// No text may still be an image or a file of the user's.
	if own := locked(b.call.s, func() string { return b.call.s.clipboard }); own != "" {
		if text, err := system.ReadClipboard(ctx); err != nil || text == own {
			return text, err
		}
	}
	if err := b.Require(ctx); err != nil {
		return "", err
	}
	return system.ReadClipboard(ctx)
}

func (b clipboard) Write(ctx context.Context, text string) error {
	system, err := b.system(ctx)
	if err == nil {
		err = system.WriteClipboard(ctx, text)
	}
	if err == nil {
		b.call.s.update(func() { b.call.s.clipboard = text })
	}
	return err
}

// Claim compares first, since the user may copy something at any moment.
func (b clipboard) Claim(ctx context.Context, copied string) {
	system, err := b.system(ctx)
	if err != nil {
		return
	}
	if now, err := system.ReadClipboard(ctx); err == nil && strings.EqualFold(unspaced(now), unspaced(copied)) {
		b.call.s.update(func() { b.call.s.clipboard = now })
	}
}

// unspaced drops white space, which the browser rewrites as it copies a selection.
func unspaced(text string) string { return strings.Join(strings.Fields(text), "") }
