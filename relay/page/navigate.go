package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// stuckAfter is how long a page that is being left may take to answer before it counts as stuck.
const stuckAfter = time.Second

// Navigate loads a URL whose site the caller has cleared with the gate.
func (v *View) Navigate(ctx context.Context, url string) error {
	err := v.Attach(ctx)
	crashed := errors.Is(err, errCrashed)
	if errors.Is(err, protocol.CodeRestricted) {
		err = v.attachToBlank(ctx)
	}
	if err != nil {
		return err
	}
	v.update(func() { v.steered = true })
	load, before := func() error { return v.load(ctx, url) }, v.arrivals()
	err = v.leave(ctx, url, load)
	// The browser may abort, for no reason that it gives, a navigation that closely follows the one out of a crash.
	if crashed && (err == nil || errors.Is(err, errStayed)) && v.arrivals() == before {
		err = v.leave(ctx, url, load)
	}
	if errors.Is(err, errStayed) && strings.HasPrefix(url, "data:") {
		return v.writeInline(ctx, url)
	}
	return err
}

var errStayed = errors.New("the tab stayed where it was: the site sent no page, or the navigation was cancelled")

// writeInline stands in for a data: URL, to which the browser lets no extension send a tab.
func (v *View) writeInline(ctx context.Context, url string) error {
	if !strings.HasPrefix(url, "data:text/html") {
		return errors.New("the browser does not let an extension open data: URLs, and only text/html can be written into a blank page instead; serve it over HTTP")
	}
	if err := v.Navigate(ctx, "about:blank"); err != nil {
		return err
	}
	v.note("The browser does not let an extension open data: URLs, so the content was written into a blank page.")
	_, err := v.Evaluate(ctx, Script{Source: "async () => { document.write(await (await fetch(" + Literal(url) + ")).text()); document.close() }"})
	return err
}

func (v *View) load(ctx context.Context, url string) error {
	if url == "about:blank" {
		return v.blank(ctx)
	}
	result, err := send(v.Page, "", cdppage.Navigate, cdppage.NavigateParams{URL: url}).waitUnless(ctx, v.options.NavigationTimeout, v.blocked)
	switch {
	case errors.Is(err, errStuck):
		return v.giveUpLoading()
	case err != nil:
		return err
	case result.IsDownload:
		v.update(func() { v.network.downloadHint = true })
	case result.ErrorText == "net::ERR_ABORTED":
		return errStayed
	case result.ErrorText != "" && result.ErrorText != "net::ERR_HTTP_RESPONSE_CODE_FAILURE":
		_ = v.until(ctx, handOff, v.main.navigation.readable) // The error page.
		return fmt.Errorf("%s could not be loaded (%s); check the address and the connection", browser.SiteOf(url), result.ErrorText)
	}
	return nil
}

// blank returns once the blank page is there, or a dialog asks whether to leave.
func (v *View) blank(ctx context.Context) error {
	moves := v.Moves()
	ctx, stop := v.watch(ctx, v.blocked)
	defer stop()
	if err := v.tab.Blank(ctx); err != nil {
		return err
	}
	err := v.until(ctx, v.answerLimit(), func() bool {
		return v.main.navigation.moves != moves && v.main.site == "" && v.main.navigation.readable()
	})
	if errors.Is(err, errTimeout) {
		return errStayed
	}
	return err
}

// Traverse goes back (-1) or forward (1) in the tab's history. approve is asked about the site there first.
func (v *View) Traverse(ctx context.Context, delta int, approve func(site string) error) error {
	err := v.Attach(ctx)
	crashed := errors.Is(err, errCrashed)
	if err != nil && !crashed {
		return err
	}
	// The browser keeps the history, and answers whatever has become of the page.
	history, err := send(v.Page, "", cdppage.GetNavigationHistory, cdp.Empty{}).waitUnless(ctx, v.answerLimit(), func() error { return nil })
	if err != nil {
		return err
	}
	index := int(history.CurrentIndex) + delta
	if index < 0 || index >= len(history.Entries) {
		return errors.New("there is no page in that direction in the tab's history; use browser_navigate")
	}
	entry := history.Entries[index]
	if _, err := browser.ParseAddress(entry.URL); err != nil && browser.SiteOf(entry.URL) == "" {
		return errors.New("the page in that direction is one of the browser's own; use browser_navigate")
	}
	if err := approve(browser.SiteOf(entry.URL)); err != nil {
		return err
	}
	if crashed {
		return v.Navigate(ctx, entry.URL)
	}
	return v.leave(ctx, entry.URL, func() error {
		return v.startLoad(ctx, send(v.Page, "", cdppage.NavigateToHistoryEntry, cdppage.NavigateToHistoryEntryParams{EntryID: entry.ID}))
	})
}

// Reload loads the page again.
func (v *View) Reload(ctx context.Context) error {
	if err := cmp.Or(v.attachOrReload(ctx), v.gate.Require(ctx, v.Site())); err != nil {
		return err
	}
	history, err := send(v.Page, "", cdppage.GetNavigationHistory, cdp.Empty{}).waitForBrowser(ctx)
	if err != nil {
		return err
	}
	return v.leave(ctx, history.Entries[history.CurrentIndex].URL, func() error {
		return v.startLoad(ctx, send(v.Page, "", cdppage.Reload, cdppage.ReloadParams{}))
	})
}

// startLoad waits for the first sign of a load whose command returns before it.
func (v *View) startLoad(ctx context.Context, command reply[cdp.Empty]) error {
	sent := time.Now().Add(-time.Millisecond)
	_, err := command.waitUnless(ctx, v.options.NavigationTimeout, v.blocked)
	if err == nil {
		_ = v.until(ctx, handOff, func() bool { return v.main.navigation.since.After(sent) })
	}
	return err
}

// leave runs a navigation to url and waits for the new page.
func (v *View) leave(ctx context.Context, url string, navigate func() error) error {
	if escaped := v.clearWay(ctx); escaped { // The history's own entries belong to the stuck process.
		navigate = func() error { return v.load(ctx, url) }
	}
	v.keepDrawing()
	a := v.begin()
	defer v.end(a)
	if err := navigate(); err != nil && !errors.Is(err, ErrDialog) {
		return err
	}
	if _, err := v.awaitNavigation(ctx, a); err != nil && !errors.Is(err, ErrDialog) && !errors.Is(err, protocol.CodeDetached) {
		return err
	}
	// Timers and requests that follow the load event count; the images before it are waited for briefly.
	_ = v.until(ctx, settleSpans*v.options.SettleTimeout, func() bool { return v.main.navigation.loading == loaded })
	return v.settle(ctx, a)
}

// clearWay saves the old page's console, and gets past a dialog. From a page in an endless loop it escapes
// to a blank one, because the next page of the same site would load in the same stuck process.
func (v *View) clearWay(ctx context.Context) (escaped bool) {
	var dialog, loading bool
	v.update(func() { dialog, loading, v.chooser = v.dialog != nil, v.main.navigation.pending == started, nil })
	if dialog {
		_, _ = send(v.Page, "", cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{}).waitForBrowser(ctx)
		v.update(func() { v.dialog = nil })
	}
	if loading {
		return false
	}
	collectConsole := v.askForConsole(ctx, "")
	if !errors.Is(v.ping(ctx, "", stuckAfter), errStuck) {
		collectConsole()
		return false
	}
	send(v.Page, "", runtime.Disable, cdp.Empty{})
	return v.blank(ctx) == nil
}

// ping fails with errStuck if the page's thread is not free within limit.
func (p *Page) ping(ctx context.Context, session string, limit time.Duration) error {
	_, err := send(p, session, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).waitUnless(ctx, limit, p.blocked)
	return err
}
