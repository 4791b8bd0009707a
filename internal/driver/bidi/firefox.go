// Package bidi drives Firefox with WebDriver BiDi.
//
// Firefox allows one remote session, so all of a relay's sessions go through one Firefox value, and each has a share of it.
// A tab is seen as one process: Firefox routes commands to frames itself.
package bidi

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const (
	connectLimit = 30 * time.Second
	// commandLimit bounds what the browser does by itself, with no page to wait for.
	commandLimit = 15 * time.Second
	leaveLimit   = 2 * time.Second
	maxBodyBytes = 64 << 20
)

var errSilent = errors.New("the browser did not answer; check that Firefox is still running")

// Options say where a Firefox is.
type Options struct {
	// Address is ws://HOST:PORT for a session of its own, ws://HOST:PORT/session/ID for one that another program
	// has made, or marionette://HOST:PORT for one that a dropped socket or a killed relay does not leave taken.
	Address           string
	IgnoreHTTPSErrors bool
}

// Firefox is a running browser. It is connected for as long as any session has a share.
type Firefox struct {
	options Options
	link    atomic.Pointer[link]

	connecting sync.Mutex // held while the link is being made or ended, and guards shares
	shares     int

	mu        sync.Mutex                // guards the fields below, and those of shares
	owners    map[tabstate.FrameID]*Tab // of each frame in a tab that a session holds
	front     *Tab                      // that was last brought to the front
	downloads map[string][]download     // by address, oldest first
}

// New returns a Firefox that is not connected yet.
func New(options Options) *Firefox {
	return &Firefox{options: options, owners: map[tabstate.FrameID]*Tab{}, downloads: map[string][]download{}}
}

// Dial implements driver.Dial.
func (f *Firefox) Dial(ctx context.Context, observer driver.Observer) (driver.Endpoint, error) {
	f.connecting.Lock()
	defer f.connecting.Unlock()
	if err := f.connect(ctx); err != nil {
		return nil, err
	}
	f.shares++
	return &Browser{firefox: f, observer: observer, link: f.link.Load(), jars: map[string]string{}}, nil
}

// connect makes sure of the link. The caller holds f.connecting.
func (f *Firefox) connect(ctx context.Context) error {
	old := f.link.Load()
	if f.shares > 0 && old.socket.Alive() {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, connectLimit, errSilent)
	defer cancel()
	if f.shares > 0 {
		if again := *old; old.rejoin != "" && again.dial(ctx, old.rejoin, f.receive) == nil {
			f.link.Store(&again) // The session has kept its subscription, and the helpers their refs.
			return nil
		}
		old.close(ctx)
	}
	l, err := openLink(ctx, f.options, f.receive)
	if err != nil {
		return err
	}
	f.link.Store(l)
	// An older Firefox keeps no bodies, and says so when one is asked for.
	l.send("network.addDataCollector", object{"dataTypes": []string{"request", "response"}, "maxEncodedDataSize": maxBodyBytes})
	if err = l.send("session.subscribe", object{"events": slices.Collect(maps.Keys(handlers()))}).done(ctx); err != nil {
		l.close(ctx)
	}
	return err
}

func (f *Firefox) leave() {
	f.connecting.Lock()
	defer f.connecting.Unlock()
	if f.shares--; f.shares == 0 {
		ctx, cancel := context.WithTimeout(context.Background(), leaveLimit)
		defer cancel()
		f.link.Load().close(ctx)
	}
}

func (f *Firefox) send(method string, params object) reply { return f.link.Load().send(method, params) }

// ask is for a command that no deadline of the engine's is behind.
func (f *Firefox) ask(ctx context.Context, method string, params object, result any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, commandLimit, errSilent)
	defer cancel()
	return f.send(method, params).into(ctx, result)
}

func (f *Firefox) locked(use func()) {
	f.mu.Lock()
	defer f.mu.Unlock()
	use()
}

// ownerOf returns the held tab that a frame is in, or nil.
func (f *Firefox) ownerOf(frame tabstate.FrameID) (t *Tab) {
	f.locked(func() { t = f.owners[frame] })
	return t
}

// tabs returns every tab that a session holds.
func (f *Firefox) tabs() (tabs []*Tab) {
	f.locked(func() {
		for frame, t := range f.owners {
			if frame == t.top {
				tabs = append(tabs, t)
			}
		}
	})
	return tabs
}

// contextInfo is a frame as Firefox lists it.
type contextInfo struct {
	ID       tabstate.FrameID `json:"context"`
	Parent   tabstate.FrameID `json:"parent"`
	Opener   tabstate.FrameID `json:"originalOpener"`
	URL      string           `json:"url"`
	Jar      string           `json:"userContext"`
	Children []contextInfo    `json:"children"`
}

func (f *Firefox) tree(ctx context.Context, params object) ([]contextInfo, error) {
	var tree struct {
		Contexts []contextInfo `json:"contexts"`
	}
	err := f.ask(ctx, "browsingContext.getTree", params, &tree)
	return tree.Contexts, err
}
