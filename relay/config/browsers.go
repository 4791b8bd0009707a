package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver/bidi"
	"github.com/mcpextension/mcp-extension/relay/bridge"
	"github.com/mcpextension/mcp-extension/relay/install"
	"github.com/mcpextension/mcp-extension/relay/launch"
	"github.com/mcpextension/mcp-extension/relay/session"
	"github.com/mcpextension/mcp-extension/store"
)

func (v *values) browserKind(launching bool) (string, error) {
	switch kind := strings.ToLower(v.text("browser")); kind {
	case "", "chrome", "msedge", "chromium", "brave":
		return kind, nil
	case "firefox", "webkit":
		if !launching {
			return "", fmt.Errorf("%s is not supported as your own browser, because it has no chrome.debugger. Use:\n\n  %s", kind, v.launchLine())
		}
		return kind, nil
	default:
		return "", fmt.Errorf("--browser must be chrome, msedge, chromium, brave, firefox or webkit, not %q", kind)
	}
}

func (v *values) useLaunch(c *Config) error {
	kind, err := v.browserKind(true)
	if err != nil {
		return err
	}
	o := launch.Options{
		Home: c.Home, Browser: kind, Executable: v.text("executable-path"), Headless: v.on("headless"), Isolated: v.on("isolated"),
		Sandbox: v.on("sandbox") || !v.on("no-sandbox") && os.Geteuid() != 0, Args: v.list("browser-arg", ""),
		Viewport: c.Session.Page.Viewport, Proxy: v.text("proxy-server"), ProxyBypass: v.text("proxy-bypass"),
		UserAgent: v.text("user-agent"), IgnoreHTTPSErrors: v.on("ignore-https-errors"),
	}
	if o.Permissions, err = v.permissions(kind != "firefox" && kind != "webkit"); err != nil {
		return err
	}
	if dir := v.text("user-data-dir"); dir != "" {
		if o.UserDataDir, err = filepath.Abs(dir); err != nil || o.Isolated {
			return cmp.Or(err, errors.New("--isolated and --user-data-dir contradict each other; leave one out"))
		}
	}
	if path := v.text("storage-state"); path != "" {
		state, err := session.ReadStorageState(path)
		if err != nil {
			return fmt.Errorf("--storage-state cannot be used: %w", err)
		}
		c.Session.StorageState = &state
	}
	if c.Session.Foreground = !v.on("background"); o.Headless && v.number("idle-timeout") < 0 {
		c.Session.IdleTimeout = time.Hour
	}
	launcher, err := launch.New(o)
	c.Session.Source = launcher.Source
	return err
}

func (v *values) useFirefoxAt(address string, c *Config) error {
	if kind := strings.ToLower(v.text("browser")); kind != "" && kind != "firefox" {
		return fmt.Errorf("--bidi-endpoint is for Firefox, not for --browser=%s; leave one out", kind)
	}
	for _, other := range []string{"extension", "cdp-endpoint", "cdp-header", "cdp-timeout", "profile-dir-name"} {
		if v.given(other) {
			return fmt.Errorf("--%s and --bidi-endpoint are two ways to a browser; leave one out", other)
		}
	}
	if _, err := v.permissions(false); err != nil {
		return err
	}
	if err := bidi.CheckAddress(address); err != nil {
		return fmt.Errorf("--bidi-endpoint %w", err)
	}
	backend := session.Backend{Dial: bidi.New(bidi.Options{Address: address}).Dial, AdoptExisting: !c.HTTP.Enabled || c.HTTP.Shared}
	c.Session.Source = func(context.Context, session.Identity) (session.Backend, error) { return backend, nil }
	c.Session.Foreground = !v.on("background")
	return nil
}

func (v *values) useExistingBrowser(c *Config) (err error) {
	if v.text("endpoint") != "" {
		return v.useEndpoint(c)
	}
	if address := v.text("bidi-endpoint"); address != "" {
		return v.useFirefoxAt(address, c)
	}
	if c.Session.Browser, err = v.browserKind(false); err != nil {
		return err
	}
	home := c.Home
	backend := session.Backend{Hub: bridge.NewHub(home), Store: store.In(home), Diagnose: func() error { return install.Diagnose(home) }}
	c.Session.Anonymous = c.HTTP.Enabled && c.HTTP.Token == ""
	c.Session.DetachAfter = v.duration("detach-after")
	if c.Session.OpenToAll = c.Session.Anonymous && c.HTTP.Shared; c.Session.OpenToAll {
		c.Warnings = append(c.Warnings,
			"with --shared-browser-context and no --token, any account on this machine can use the tabs that you approve")
	}
	switch address := v.text("cdp-endpoint"); {
	case address == "" && (v.given("cdp-header") || v.given("cdp-timeout")):
		return errors.New("--cdp-header and --cdp-timeout need --cdp-endpoint")
	case address == "":
		if _, err := v.permissions(false); err != nil {
			return err
		}
	case v.on("extension"):
		return errors.New("--extension and --cdp-endpoint are two ways to a browser; leave one out")
	case !strings.HasPrefix(address, "http") && !strings.HasPrefix(address, "ws"):
		return errors.New("--cdp-endpoint must be an http or ws URL, such as http://localhost:9222")
	default:
		endpoint, err := v.debuggingPort(address)
		if err != nil {
			return err
		}
		backend = session.Backend{Endpoint: endpoint, AdoptExisting: !c.HTTP.Enabled || c.HTTP.Shared}
		c.Session.Foreground = !v.on("background")
	}
	c.Session.Source = func(context.Context, session.Identity) (session.Backend, error) { return backend, nil }
	return nil
}
