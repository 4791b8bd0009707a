package bidi

import (
	"context"
	"errors"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/protocol"
)

var errCannotLeave = errors.New("the page is too busy for Firefox to leave it; close the tab with browser_tabs, and go on in a new one")

// Navigate implements driver.Tab.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	// Firefox asks the page for its base address first, and would wait for a stuck one for ever.
	asking, cancel := t.patient()
	defer cancel()
	defer context.AfterFunc(ctx, cancel)()
	if err := t.Ping(asking, tabstate.MainProcess); errors.Is(err, context.DeadlineExceeded) {
		return errCannotLeave
	}
	err := t.send("browsingContext.navigate", object{"url": url, "wait": "none"}).done(ctx)
	failure, is := errors.AsType[*protocol.Error](err)
	switch {
	case !is || errors.Is(err, driver.Detached):
		return err
	case strings.Contains(failure.Message, aborted), strings.Contains(failure.Message, "Navigation canceled"):
		return driver.ErrAborted
	default:
		return &driver.LoadError{Reason: strings.TrimPrefix(failure.Message, "Error: ")}
	}
}

// Reload implements driver.Tab. Firefox answers only once the site has, and events tell the rest.
func (t *Tab) Reload(context.Context) error {
	t.report(tabstate.Navigated{Stage: tabstate.Requested})
	t.send("browsingContext.reload", object{"wait": "none"})
	return nil
}

// StopLoading implements driver.Tab.
func (t *Tab) StopLoading() { t.look(t.top, "stopLoading") }

func (t *Tab) started(e *pageEvent) {
	t.withFrame(e.Frame, func(f *frame) { f.navigation, f.address = e.Navigation, e.URL })
	t.report(tabstate.Navigated{Frame: e.Frame, Stage: tabstate.Started})
}

func (t *Tab) committed(e *pageEvent) { t.commit(e, false) }

// realmCreated is the only sign that Back has restored a page, which has neither a commit nor a load event.
func (t *Tab) realmCreated(e *pageEvent) {
	t.withFrame(e.Frame, func(f *frame) { e.Navigation, e.URL = f.navigation, f.address })
	if e.Frame != t.top || e.Sandbox != "" || e.Navigation == "" {
		return
	}
	answer := t.look(t.top, "loadedAddress")
	go safely.Do(func() {
		var address, pending string
		err := answer(context.Background(), &address)
		if t.withFrame(t.top, func(f *frame) { pending = f.navigation }); err == nil && address == e.URL && pending == e.Navigation {
			t.commit(e, true)
		}
	})
}

func (t *Tab) commit(e *pageEvent, restored bool) {
	event := tabstate.FrameCommitted{FrameInfo: tabstate.FrameInfo{ID: e.Frame, URL: e.URL}, Restored: restored}
	t.withFrame(e.Frame, func(f *frame) {
		event.Parent, event.Loader = f.parent, f.loader
		f.navigation, f.loader, f.realm = "", "", nil
	})
	if t.report(event); e.Frame == t.top {
		t.probe()
	}
}

// failed ends a navigation that brought no document, unless another has taken its place.
func (t *Tab) failed(e *pageEvent) {
	var latest bool
	t.withFrame(e.Frame, func(f *frame) {
		if latest = f.navigation == e.Navigation && e.Navigation != ""; latest {
			f.navigation = ""
		}
	})
	if latest {
		t.report(tabstate.Navigated{Frame: e.Frame, Stage: tabstate.Stopped}, tabstate.Navigated{Frame: e.Frame, Stage: tabstate.Withdrawn})
	}
}

func (t *Tab) parsed(e *pageEvent) {
	if !isErrorPage(e.URL) {
		t.report(tabstate.Navigated{Frame: e.Frame, Stage: tabstate.Parsed})
		return
	}
	// An error page has neither a commit nor a load event.
	t.withFrame(e.Frame, func(f *frame) { e.URL = f.address })
	t.committed(e)
	t.loaded(e)
}

func isErrorPage(url string) bool {
	page, _, _ := strings.Cut(url, "?")
	return page == "about:neterror" || page == "about:certerror" || page == "about:blocked" || page == "about:httpsonlyerror"
}

func (t *Tab) loaded(e *pageEvent) {
	var overtaken bool
	t.withFrame(e.Frame, func(f *frame) { overtaken = f.navigation != "" })
	if t.report(tabstate.Navigated{Frame: e.Frame, Stage: tabstate.Stopped}); overtaken { // The next page is still being fetched.
		t.report(tabstate.Navigated{Frame: e.Frame, Stage: tabstate.Started})
	}
}

func (t *Tab) movedWithin(e *pageEvent) {
	if t.report(tabstate.Navigated{Frame: e.Frame, Stage: tabstate.MovedWithin}); e.Frame == t.top {
		t.probe()
	}
}
