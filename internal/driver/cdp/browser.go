// Package cdp drives Chromium with the Chrome DevTools Protocol, over either transport: the extension or a debugging port.
package cdp

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// Browser implements driver.Browser, and all that it may have.
type Browser struct{ browser.Browser }

var _ interface {
	driver.Browser
	driver.Clipboard
	driver.DownloadCopier
} = Browser{}

// Open implements driver.Browser.
func (b Browser) Open(ctx context.Context, foreground bool, isolatedContext string) (driver.Tab, error) {
	transport, err := b.Browser.Open(ctx, foreground, isolatedContext)
	if err != nil {
		return nil, err
	}
	return NewTab(transport), nil
}
