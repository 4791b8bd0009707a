package session

import (
	"context"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/store"
)

func (c *Call) clipboardOwner(ctx context.Context) (browser.Browser, error) {
	if _, err := c.Leaving(ctx); err != nil {
		return nil, err
	}
	conn := locked(c.s, func() *connection { return c.s.conn })
	if conn == nil {
		return nil, browser.ErrDisconnected
	}
	return conn.browser, c.RefuseReadOnly()
}

// ReadClipboard returns the clipboard's text. That needs an approval of its own, unless the session put it there.
func (c *Call) ReadClipboard(ctx context.Context) (string, error) {
	b, err := c.clipboardOwner(ctx)
	if err != nil {
		return "", err
	}
	text, err := b.ReadClipboard(ctx)
	// No text may still be an image or a file of the user's.
	if own := locked(c.s, func() *string { return c.s.clipboard }); err != nil || own != nil && *own == text && text != "" {
		return text, err
	}
	if err := c.RequireClipboard(ctx); err != nil {
		return "", err
	}
	return b.ReadClipboard(ctx)
}

// RequireClipboard asks for the clipboard whatever it holds.
func (c *Call) RequireClipboard(ctx context.Context) error {
	if c.currentGrants().Allows(consent.Clipboard, store.Act) {
		return nil
	}
	return c.askForSite(ctx, consent.Clipboard)
}

// WriteClipboard puts text on the clipboard.
func (c *Call) WriteClipboard(ctx context.Context, text string) error {
	b, err := c.clipboardOwner(ctx)
	if err == nil {
		err = b.WriteClipboard(ctx, text)
	}
	if err == nil {
		c.s.update(func() { c.s.clipboard = &text })
	}
	return err
}

// UseButton clears a mouse button. On Linux the middle one pastes the user's selection, which cannot be read to compare.
func (c *Call) UseButton(ctx context.Context, button string) error {
	if button != "middle" {
		return nil
	}
	return c.RequireClipboard(ctx)
}

// UseKeys runs press, which sends a chord, under the clipboard's rules.
func (c *Call) UseKeys(ctx context.Context, view *page.View, chord page.Chord, press func() error) error {
	reads, writes := view.ClipboardUse(chord)
	if !reads && !writes || c.currentGrants().Allows(consent.Clipboard, store.Act) {
		return press()
	}
	if reads {
		if _, err := c.ReadClipboard(ctx); err != nil {
			return err
		}
		return press()
	}
	b, err := c.clipboardOwner(ctx)
	if err != nil {
		return err
	}
	copied, err := view.Copying(ctx, press)
	if err != nil {
		return err
	}
	// The user may copy something at any moment, so the clipboard is the session's only if the page put that text there.
	if now, err := b.ReadClipboard(ctx); err == nil && copied != "" && strings.EqualFold(unspaced(now), unspaced(copied)) {
		c.s.update(func() { c.s.clipboard = &now })
	}
	return nil
}

// unspaced drops white space, which the browser rewrites as it copies a selection.
func unspaced(text string) string { return strings.Join(strings.Fields(text), "") }
