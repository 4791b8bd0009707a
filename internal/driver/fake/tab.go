package fake

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/protocol"
)

// MainFrame is the only frame of a tab.
const MainFrame tabstate.FrameID = "main"

// Tab is what every fake tab has.
type Tab struct {
	browser *Browser
	id      int
	polled  bool

	follower  driver.Follower
	untold    []tabstate.Event // until the next poll
	history   []string
	current   int
	documents int // counts those that it has shown
	answers   map[string]any
}

// Happen makes events happen in the tab. One that is polled tells of them when it is asked.
func (t *Tab) Happen(events ...tabstate.Event) {
	if t.browser.locked(func() { t.untold = append(t.untold, events...) }); !t.polled {
		t.tell()
	}
}

func (t *Tab) tell() {
	var events []tabstate.Event
	var follower driver.Follower
	t.browser.locked(func() {
		if follower = t.follower; follower != nil {
			events, t.untold = t.untold, nil
		}
	})
	for _, event := range events {
		follower.Report(event)
	}
}

// Answer sets what a method of the helper returns.
func (t *Tab) Answer(method string, value any) {
	t.browser.locked(func() { t.answers[method] = value })
}

func (t *Tab) frame() (info tabstate.FrameInfo) {
	t.browser.locked(func() { info = tabstate.FrameInfo{ID: MainFrame, URL: t.history[t.current]} })
	return info
}

// load shows the present entry of the history, after move has changed it.
func (t *Tab) load(move func()) {
	t.browser.locked(func() { move(); t.documents++ })
	t.Happen(tabstate.Navigated{Stage: tabstate.Started}, tabstate.FrameCommitted{FrameInfo: t.frame()},
		tabstate.Navigated{Stage: tabstate.Parsed}, tabstate.Navigated{Stage: tabstate.Stopped})
}

// ID implements driver.Window.
func (t *Tab) ID() int { return t.id }

// Info implements driver.Window.
func (t *Tab) Info(context.Context) (protocol.Tab, error) {
	return protocol.Tab{URL: t.frame().URL}, nil
}

// Show implements driver.Window.
func (*Tab) Show(context.Context) error { return nil }

// Hide implements driver.Window.
func (*Tab) Hide(context.Context) error { return nil }

// Release implements driver.Window.
func (*Tab) Release(context.Context) error { return nil }

// Close implements driver.Window.
func (t *Tab) Close(context.Context) error {
	t.browser.see("close")
	return nil
}

// Attach implements driver.Tab.
func (t *Tab) Attach(ctx context.Context, to driver.Follower, _ driver.Setup) (string, error) {
	t.browser.locked(func() { t.follower = to })
	to.Report(tabstate.Attached{})
	return "", t.ListFrames(ctx, tabstate.MainProcess)
}

// ListFrames implements driver.Tab.
func (t *Tab) ListFrames(context.Context, tabstate.ProcessID) error {
	listed := tabstate.FrameListed{FrameInfo: t.frame()}
	t.browser.locked(func() { t.untold = append(t.untold, listed) })
	t.tell()
	return nil
}

// Ping implements driver.Tab.
func (t *Tab) Ping(context.Context, tabstate.ProcessID) error {
	t.browser.see("ping")
	return nil
}

// Realm implements driver.Tab.
func (t *Tab) Realm(context.Context, driver.Frame, driver.Helper) (driver.Realm, error) {
	r := realm{tab: t, url: t.frame().URL}
	t.browser.see("start helper")
	t.browser.locked(func() { r.document = t.documents })
	return r, nil
}

// Navigate implements driver.Tab.
func (t *Tab) Navigate(_ context.Context, url string) error {
	t.browser.see("navigate %s", url)
	t.load(func() { t.history, t.current = append(t.history[:t.current+1], url), t.current+1 })
	return nil
}

// Reload implements driver.Tab.
func (t *Tab) Reload(context.Context) error {
	t.browser.see("reload")
	t.load(func() {})
	return nil
}

// StopLoading implements driver.Tab.
func (t *Tab) StopLoading() { t.browser.see("stop loading") }

// Input implements driver.Tab.
func (t *Tab) Input(event driver.Input) driver.Pending {
	t.browser.see("input %T", event)
	return func(context.Context) error { return nil }
}

// AnswerDialog implements driver.Tab.
func (t *Tab) AnswerDialog(_ context.Context, accept bool, _ string) error {
	t.browser.see("answer dialog %t", accept)
	return nil
}

// Layout implements driver.Tab.
func (t *Tab) Layout(context.Context) (driver.Layout, error) {
	t.browser.see("layout")
	return driver.Layout{Width: side, Height: side, Zoom: 1}, nil
}

// Screenshot implements driver.Tab.
func (t *Tab) Screenshot(context.Context, driver.Shot) ([]byte, error) {
	t.browser.see("screenshot")
	return []byte("image"), nil
}

// polledTab is a tab as classic WebDriver gives one.
type polledTab struct{ *Tab }

func (t polledTab) Poll(context.Context) { t.tell() }
