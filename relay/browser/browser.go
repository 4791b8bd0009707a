// Package browser is the interface that the page engine and sessions are written against:
// CDP for a tab and its frames, plus the tab, clipboard and download operations that CDP lacks here.
package browser

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"sync/atomic"

	"github.com/mcpextension/mcp-extension/protocol"
)

// Browser is one session's share of a browser.
type Browser interface {
	// Open makes a blank tab, in a separate cookie jar if isolatedContext names one.
	Open(ctx context.Context, foreground bool, isolatedContext string) (Tab, error)
	ReadClipboard(ctx context.Context) (string, error)
	WriteClipboard(ctx context.Context, text string) error
	// CopyDownload writes a finished download to w, for a browser whose files are out of reach.
	CopyDownload(ctx context.Context, w io.Writer, guid string) error
	// Revive makes sure of the connection. It reports whether it had to be made again.
	Revive(ctx context.Context) (bool, error)
	// Leave lets go of every tab and leaves the pages as they are.
	Leave()
}

// Tab is a tab that the session holds.
type Tab interface {
	ID() int
	// Listen sets the receiver of the tab's events. It must not block.
	Listen(func(Event))
	// Attach starts debugging afresh, with no domain enabled.
	Attach(ctx context.Context) (protocol.Attached, error)
	// Send starts a CDP command, in the tab itself or in one of its out-of-process frames.
	Send(target, method string, params json.RawMessage) *Call
	Info(ctx context.Context) (protocol.Tab, error)
	// Blank sends the tab to about:blank, even if it cannot be attached.
	Blank(ctx context.Context) error
	Show(ctx context.Context) error
	Hide(ctx context.Context) error
	Release(ctx context.Context) error
	Close(ctx context.Context) error
}

// Event is a CDP event, protocol.EventDetached or protocol.EventDownload.
// Events and replies are delivered in the order in which the browser sent them.
type Event struct {
	Target string
	Method string
	Params json.RawMessage
}

// Observer learns of changes to a session's set of tabs. Its methods must not block.
type Observer interface {
	TabAdded(Tab, protocol.Tab)
	TabRemoved(id int)
	Stopped()
}

// ErrRestarted is how Revive says that the browser is back, but that no tab id means what it did.
var ErrRestarted = errors.New("the browser or the extension was restarted")

// Listener holds a tab's receiver of events, for back ends to embed.
type Listener struct{ receive atomic.Pointer[func(Event)] }

// Listen implements part of Tab.
func (l *Listener) Listen(receive func(Event)) { l.receive.Store(&receive) }

// Deliver passes an event on, if anyone listens yet.
func (l *Listener) Deliver(event Event) {
	if receive := l.receive.Load(); receive != nil {
		(*receive)(event)
	}
}
