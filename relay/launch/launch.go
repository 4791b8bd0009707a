// Package launch owns a browser, for demos, tests and unattended work. Chromium gets the real extension
// and a state folder of its own that holds an all-sites grant, so the extension needs no test mode.
// Other engines are dialled, each through its own driver.
// Nothing that serves a session may import this package: the relay never owns the user's browser.
package launch

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/persona"
	"github.com/mcpextension/mcp-extension/internal/private"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/bridge"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/install"
	"github.com/mcpextension/mcp-extension/relay/session"
	"github.com/mcpextension/mcp-extension/store"
)

const (
	startLimit     = 25 * time.Second
	isolatedPrefix = "isolated-"
)

// Options describe the browser to start.
type Options struct {
	Home        string
	Browser     string // chrome, msedge, brave, chromium, firefox or webkit; empty for the first Chromium that is found
	Executable  string
	Headless    bool
	Isolated    bool
	UserDataDir string
	Sandbox     bool
	Args        []string // more of the browser's own flags

	Viewport          driver.Size // that the window must hold; zero for any
	Proxy             string
	ProxyBypass       string
	UserAgent         string
	IgnoreHTTPSErrors bool
	Permissions       []persona.Permission // that every site has, in Chromium
}

// Launcher starts browsers as sessions need them, and stops each when its last session leaves.
type Launcher struct {
	options Options

	mu       sync.Mutex // guards browsers
	browsers map[string]*owned
}

// owned is a running browser with its folders.
type owned struct {
	hub      *bridge.Hub  // of a browser with the extension
	store    *store.Store // likewise
	dial     driver.Dial  // of any other
	sessions int
	ends     []<-chan struct{} // each is closed when one of its programs exits
	cleanUp  []func()
}

// New checks that there is a browser to start.
func New(options Options) (_ *Launcher, err error) {
	if e, found := engineOf(options.Browser); found {
		options.Executable, err = e.find(options)
	} else {
		options.Executable, err = findExecutable(options)
	}
	return &Launcher{options: options, browsers: map[string]*owned{}}, err
}

// Source implements session.Source.
func (l *Launcher) Source(ctx context.Context, who session.Identity) (session.Backend, error) {
	name := isolatedPrefix + rand.Text()
	if !l.options.Isolated {
		name = fmt.Sprintf("%.8x", sha256.Sum256([]byte(l.options.Executable+"\n"+cmp.Or(l.options.UserDataDir, who.Workspace))))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	b := l.browsers[name]
	fresh := b == nil || b.hasExited()
	if fresh {
		if b != nil {
			b.close()
		}
		b = &owned{}
		if err := l.start(ctx, b, filepath.Join(l.options.Home, "launch", name)); err != nil {
			b.close()
			return session.Backend{}, err
		}
		l.browsers[name] = b
	}
	b.sessions++
	leave := func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		if b.sessions--; b.sessions == 0 && l.browsers[name] == b {
			delete(l.browsers, name)
			b.close()
		}
	}
	if b.dial != nil {
		return session.Backend{Dial: b.dial, Fresh: fresh, Temporary: true, Leave: leave, Diagnose: diagnose}, nil
	}
	if _, err := b.store.AddGrant(store.Grant{Client: who.Client, Site: consent.AllSites, Level: store.Act}); err != nil {
		go leave()
		return session.Backend{}, err
	}
	return session.Backend{Hub: b.hub, Store: b.store, Fresh: fresh, Temporary: true, Leave: leave, Diagnose: diagnose}, nil
}

func diagnose() error {
	return errors.New("the launched browser has exited; the next call starts it again")
}

func (l *Launcher) start(ctx context.Context, b *owned, home string) (err error) {
	sweep(filepath.Dir(home))
	if err := private.Folder(filepath.Dir(home)); err != nil {
		return err
	}
	lock := flock.New(home + ".lock")
	if free, err := lock.TryLock(); err != nil || !free {
		return errors.Join(err, errors.New("another `mcp-extension launch` is using this profile; "+
			"close it, or pass --isolated or another --user-data-dir"))
	}
	b.cleanUp = append(b.cleanUp, func() { _ = lock.Close() })
	dirs := folders{
		home: home, profile: cmp.Or(l.options.UserDataDir, filepath.Join(home, "profile")), downloads: filepath.Join(home, "downloads"),
	}
	if l.options.Isolated {
		dirs.temporary = []string{home, lock.Path()}
		b.cleanUp = append(b.cleanUp, func() { discard(home) })
	}
	e, found := engineOf(l.options.Browser)
	if !found {
		return l.startChromium(ctx, b, dirs)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("%s did not start within %v", l.options.Browser, startLimit))
	defer cancel()
	b.dial, err = e.start(ctx, b, l.options, dirs)
	return err
}

func (l *Launcher) startChromium(ctx context.Context, b *owned, dirs folders) error {
	home, dataDir := dirs.home, dirs.profile
	undo, err := install.Borrow(home, dataDir)
	if undo != nil {
		b.cleanUp = append(b.cleanUp, undo)
	}
	if err != nil {
		return fmt.Errorf("the browser's folders could not be set up: %w", err)
	}
	if err := seedPreferences(dataDir, dirs.downloads); err != nil {
		return err
	}
	b.hub, b.store = bridge.NewHub(home), store.In(home)
	release, err := b.hub.Hold()
	if err != nil {
		return err
	}
	b.cleanUp = append(b.cleanUp, release)
	p, err := startProcess(l.options, dataDir, home)
	if err != nil {
		return err
	}
	b.ends, b.cleanUp = append(b.ends, p.running.Done()), append(b.cleanUp, p.stop)

	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(p.running, cancel)()
	if b.hub.Await(ctx, startLimit, func(protocol.Profile) bool { return true }) == nil {
		return p.startFailure(l.options)
	}
	return nil
}

func (b *owned) hasExited() bool {
	return slices.ContainsFunc(b.ends, func(end <-chan struct{}) bool {
		select {
		case <-end:
			return true
		default:
			return false
		}
	})
}

func (b *owned) close() {
	for _, undo := range slices.Backward(b.cleanUp) {
		undo()
	}
	b.cleanUp = nil
}

// sweep removes the isolated profiles of launchers that were killed.
func sweep(dir string) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if home := filepath.Join(dir, entry.Name()); entry.IsDir() && strings.HasPrefix(entry.Name(), isolatedPrefix) {
			lock := flock.New(home + ".lock")
			if free, _ := lock.TryLock(); free {
				discard(home)
			}
			_ = lock.Close()
		}
	}
}

// discard is best effort: what stays behind is swept by the next launch.
func discard(home string) {
	if os.RemoveAll(home) == nil {
		_ = os.Remove(home + ".lock")
	}
}

// seedPreferences gives a new profile a downloads folder of its own, and spares it prompts that nobody would answer.
func seedPreferences(dataDir, downloads string) error {
	path := filepath.Join(dataDir, "Default", "Preferences")
	if _, err := os.Stat(path); err == nil {
		return nil
	}
	return files.Replace(path, bytes.NewReader(browser.Encode(map[string]any{
		"download":                   map[string]any{"default_directory": downloads, "prompt_for_download": false},
		"profile":                    map[string]any{"default_content_setting_values": map[string]any{"automatic_downloads": 1}},
		"extensions":                 map[string]any{"ui": map[string]any{"developer_mode": true}},
		"credentials_enable_service": false,
	})), 0o600)
}
