package config

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"

	"github.com/mcpextension/mcp-extension/internal/driver/bidi"
	"github.com/mcpextension/mcp-extension/internal/endpoint"
	"github.com/mcpextension/mcp-extension/relay/direct"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// useEndpoint attaches to whichever browser is at --endpoint. It is asked what it speaks when it is first needed.
func (v *values) useEndpoint(c *Config) error {
	for _, other := range []string{"extension", "cdp-endpoint", "bidi-endpoint", "profile-dir-name"} {
		if v.given(other) {
			return fmt.Errorf("--%s and --endpoint are two ways to a browser; leave one out", other)
		}
	}
	address, err := endpoint.Parse(v.text("endpoint"))
	if err != nil {
		return err
	}
	port, err := v.debuggingPort("")
	if err != nil {
		return err
	}
	adopt := !c.HTTP.Enabled || c.HTTP.Shared
	var firefox atomic.Pointer[session.Backend] // Sessions share it, since Firefox serves only one.
	c.Session.Foreground = !v.on("background")
	c.Session.Source = func(ctx context.Context, _ session.Identity) (session.Backend, error) {
		if known := firefox.Load(); known != nil {
			return *known, nil
		}
		protocol, found, err := endpoint.Identify(ctx, address, port.Headers)
		if protocol != endpoint.BiDi {
			at := *port
			at.URL = found
			return session.Backend{Endpoint: &at, AdoptExisting: adopt}, err
		}
		if len(port.Permissions)+len(port.Headers) > 0 {
			return session.Backend{}, errors.New("the browser at --endpoint speaks WebDriver BiDi; leave out --grant-permissions and --cdp-header")
		}
		firefox.CompareAndSwap(nil, &session.Backend{Dial: bidi.New(bidi.Options{Address: found}).Dial, AdoptExisting: adopt})
		return *firefox.Load(), nil
	}
	return nil
}

// debuggingPort describes a CDP address, with the flags that go with one.
func (v *values) debuggingPort(address string) (port *direct.Endpoint, err error) {
	port = &direct.Endpoint{URL: address, Headers: http.Header{}, Timeout: v.duration("cdp-timeout")}
	for _, header := range v.list("cdp-header", "\n") {
		name, value, found := strings.Cut(header, ":")
		if !found {
			return nil, errors.New(`--cdp-header must be of the form "Name: value"`)
		}
		port.Headers.Add(strings.TrimSpace(name), strings.TrimSpace(value))
	}
	port.Permissions, err = v.permissions(true)
	return port, err
}
