// Package contract holds every driver to the promises of internal/driver, with no engine above it.
package contract

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/driver/cdp"
	"github.com/mcpextension/mcp-extension/internal/driver/fake"
	"github.com/mcpextension/mcp-extension/internal/program"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/direct"
	"github.com/mcpextension/mcp-extension/relay/launch"
	"github.com/mcpextension/mcp-extension/relay/session"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 2 && os.Args[1] == program.Subcommand {
		if err := program.Keep(os.Stdin); err != nil {
			fmt.Fprintln(os.Stderr, err)
		}
		return
	}
	m.Run()
}

func TestFake(t *testing.T) {
	t.Run("with events", func(t *testing.T) { hold(t, &fake.Browser{}, nil, everyDriver) })
	t.Run("polled", func(t *testing.T) { hold(t, &fake.Browser{Minimal: true}, nil, everyDriver) })
}

func TestChromium(t *testing.T) {
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Fatalf("this test needs Chromium (on Debian: apt install chromium): %v", err)
	}
	profile := filepath.Join(t.TempDir(), "profile")
	p := must(program.Start(program.Command{Path: path, Remove: []string{profile}, Args: []string{
		"--headless", "--no-sandbox", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-popup-blocking", "--remote-debugging-port=0", "--user-data-dir=" + profile, "about:blank",
	}}))(t)
	t.Cleanup(p.Stop)
	var port string
	eventually(t, "Chromium listens", func() (written bool) {
		text, _ := os.ReadFile(filepath.Join(profile, "DevToolsActivePort"))
		port, _, written = strings.Cut(string(text), "\n")
		return written
	})
	holdBrowser(t, cdp.Dial(func(ctx context.Context, observer browser.Observer) (cdp.Port, error) {
		return direct.Connect(ctx, direct.Endpoint{URL: "http://127.0.0.1:" + port}, observer)
	}))
}

func TestFirefox(t *testing.T) { holdBrowser(t, launched(t, "firefox")) }

func TestWebKit(t *testing.T) { holdBrowser(t, launched(t, "webkit")) }

func launched(t *testing.T, name string) driver.Dial {
	launcher := must(launch.New(launch.Options{Home: t.TempDir(), Browser: name, Headless: true, Isolated: true}))(t)
	backend := must(launcher.Source(t.Context(), session.Identity{}))(t)
	t.Cleanup(backend.Leave)
	return backend.Dial
}

func holdBrowser(t *testing.T, dial driver.Dial) {
	seen := &observer{}
	b := must(dial(t.Context(), seen))(t)
	t.Cleanup(b.Leave)
	hold(t, b, seen, append(everyDriver, everyBrowser...))
}

// observer keeps what a browser says about its tabs.
type observer struct {
	openers sync.Map // the popups, by the id of their opener
	removed sync.Map // by id
}

func (o *observer) TabAdded(tab driver.Tab, info protocol.Tab) { o.openers.Store(info.Opener, tab) }
func (o *observer) TabRemoved(id int)                          { o.removed.Store(id, true) }
