package cdp

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// Port is a transport to a browser's own debugging port.
type Port interface {
	browser.Browser
	Existing(ctx context.Context, wanted func(id int) bool) ([]browser.Tab, error)
}

// Dial makes a driver.Dial of a way to connect to a debugging port.
func Dial(connect func(context.Context, browser.Observer) (Port, error)) driver.Dial {
	return func(ctx context.Context, observer driver.Observer) (driver.Endpoint, error) {
		port, err := connect(ctx, portObserver{observer})
		if err != nil {
			return nil, err
		}
		return endpoint{Browser{port}, port}, nil
	}
}

type endpoint struct {
	Browser
	port Port
}

func (e endpoint) Existing(ctx context.Context, wanted func(id int) bool) (tabs []driver.Tab, err error) {
	found, err := e.port.Existing(ctx, wanted)
	for _, transport := range found {
		tabs = append(tabs, NewTab(transport))
	}
	return tabs, err
}

type portObserver struct{ driver.Observer }

func (o portObserver) TabAdded(tab browser.Tab, info protocol.Tab) {
	o.Observer.TabAdded(NewTab(tab), info)
}

// Stopped never happens, since there is no extension in which a user could stop the session.
func (portObserver) Stopped() {}
