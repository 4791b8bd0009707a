package webdriver

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/protocol"
)

const mainFrame tabstate.FrameID = "main"

// Tab implements driver.Tab.
type Tab struct {
	browser *Browser
	id      int
	handle  string
	life    context.Context //nolint:containedctx // Jobs outlive the calls that start them.
	end     context.CancelCauseFunc
	owner   *share // the browser's mutex guards these two
	spare   bool

	// Only jobs use these.
	main      *frame
	lastFrame int
	departure departure
	heading   string // where the link or form that was last followed leads
	failed    string // the address of the error page that is shown
	focus     []int  // the way to the frame that has it
	popupDue  bool
	dragged   bool
	devices   devices

	arrivals  atomic.Int64 // counts the main frame's documents, and its moves within them
	overdue   atomic.Int64 // commands that the page is keeping waiting
	catching  atomic.Bool  // file choosers
	polling   atomic.Bool  // a poll has yet to begin
	lastPoll  atomic.Pointer[driver.Pending]
	answering sync.Mutex // held while a dialog is asked about or answered

	mu           sync.Mutex // guards the fields below, and is never held over a command or a report
	follower     driver.Follower
	lastJob      chan struct{} // closed when it is done
	history      history
	title        string
	dialog       *dialog
	dialogOpened chan struct{} // closed and replaced when one opens
}

var _ interface {
	driver.Tab
	driver.Poller
	driver.History
	driver.Emulator
	driver.ChooserCatcher
} = (*Tab)(nil)

func newTab(b *Browser, id int, handle string) *Tab {
	t := &Tab{browser: b, id: id, handle: handle, main: &frame{id: mainFrame}, dialogOpened: make(chan struct{})}
	t.devices.down = map[string]string{}
	t.life, t.end = context.WithCancelCause(b.life)
	return t
}

func (t *Tab) locked(use func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	use()
}

func (t *Tab) followedBy() (follower driver.Follower) {
	t.locked(func() { follower = t.follower })
	return follower
}

func (t *Tab) report(event tabstate.Event) {
	if follower := t.followedBy(); follower != nil {
		follower.Report(event)
	}
}

// ID implements driver.Window.
func (t *Tab) ID() int { return t.id }

// Info implements driver.Window. Going to a window takes the focus from another, so one that has a page is told of as last seen.
func (t *Tab) Info(ctx context.Context) (protocol.Tab, error) {
	info := protocol.Tab{ID: t.id, Visible: t.browser.window.Load() == t}
	read := func() { info.URL, info.Title = t.history.url(), t.title }
	if t.locked(read); info.Visible || info.Title == "" {
		t.Poll(ctx)
		t.locked(read)
	}
	return info, context.Cause(t.life)
}

// Show implements driver.Window.
func (t *Tab) Show(ctx context.Context) error { return t.send(ctx, nil, command{path: "/window"}) }

// Hide implements driver.Window.
func (*Tab) Hide(context.Context) error { return &driver.Unsupported{What: "hide a tab"} }

// Release implements driver.Window.
func (t *Tab) Release(context.Context) error {
	t.browser.locked(func() { t.owner = nil })
	t.locked(func() { t.follower = nil })
	return nil
}

// Close implements driver.Window.
func (t *Tab) Close(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, moveLimit, driver.ErrUnresponsive)
	defer cancel()
	if t.findDialog(ctx) {
		if err := t.AnswerDialog(ctx, false, ""); err != nil {
			return err
		}
	}
	if len(t.browser.allTabs()) == 1 { // The session would end with its last window.
		if _, err := t.browser.openWindow(ctx, nil); err != nil {
			return err
		}
	}
	err := t.send(ctx, nil, command{method: http.MethodDelete, path: "/window"})
	if err == nil || errors.Is(err, noWindow) {
		t.browser.remove(t)
	}
	return err
}

// Attach implements driver.Tab.
func (t *Tab) Attach(ctx context.Context, to driver.Follower, setup driver.Setup) (note string, err error) {
	switch {
	case len(setup.InitScripts) > 0:
		return "", &driver.Unsupported{What: "run a script before a page's own"}
	case setup.BypassServiceWorkers:
		return "", &driver.Unsupported{What: "block service workers"}
	}
	attached := t.start(func(ctx context.Context) error {
		t.locked(func() { t.follower = to })
		to.Report(tabstate.Attached{})
		t.listFrames()
		if err := t.resize(ctx, to.Emulation().Viewport); errors.Is(err, errWindowSize) {
			note = "The window could not be given the size that --viewport-size asks for."
		} else if err != nil && !errors.Is(err, driver.ErrGone) && !errors.Is(err, errCutOff) {
			return err
		}
		return t.look(ctx)
	})
	if open := t.openDialog(); open != nil { // It holds the job up.
		t.locked(func() { t.follower = to })
		to.Report(tabstate.Attached{})
		to.Report(tabstate.FrameListed{FrameInfo: tabstate.FrameInfo{ID: mainFrame, URL: open.URL}})
		to.Report(open.DialogOpened)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, max(setup.Patience, moveLimit), driver.ErrUnresponsive)
	defer cancel()
	ctx, stop := t.untilDialog(ctx)
	defer stop()
	switch err := attached(ctx); {
	case err == nil:
		return note, nil
	case t.openDialog() != nil:
		return "", nil
	default:
		return "", err
	}
}

func (t *Tab) listFrames() {
	for _, f := range t.main.tree() {
		t.report(tabstate.FrameListed{FrameInfo: f.info()})
	}
}

// ListFrames implements driver.Tab.
func (t *Tab) ListFrames(ctx context.Context, _ tabstate.ProcessID) error {
	return t.start(func(ctx context.Context) error {
		defer t.listFrames()
		return t.refresh(ctx)
	})(ctx)
}

// Ping implements driver.Tab.
func (t *Tab) Ping(ctx context.Context, _ tabstate.ProcessID) error { return t.start(t.look)(ctx) }

// CatchChoosers implements driver.ChooserCatcher. The browser shows none in any case.
func (t *Tab) CatchChoosers(_ tabstate.ProcessID, on bool) { t.catching.Store(on) }
