package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/turns"
)

const (
	// stuckAfter is how long a page that is being left may take to answer before it counts as stuck.
	stuckAfter = time.Second
	blankURL   = "about:blank"
)

var errStayed = errors.New("the tab stayed where it was: the site sent no page, or the navigation was cancelled")

// ApproveURL asks the gate whether the tab may be sent to a URL.
func (a *Actor) ApproveURL(ctx context.Context, url string) error {
	if strings.HasPrefix(url, "data:") { // It would run the agent's own scripts.
		if err := a.require(ctx, site.Blank); err != nil {
			return err
		}
	}
	return a.gate.ApproveDestination(ctx, site.Destination(url))
}

// Navigate loads a URL. Nothing reaches its site before the gate has cleared it.
func (a *Actor) Navigate(ctx context.Context, url string) error {
	if err := a.ApproveURL(ctx, url); err != nil {
		return err
	}
	p := a.page
	err := p.Attach(ctx)
	crashed := errors.Is(err, fault.ErrCrashed)
	if errors.Is(err, driver.Restricted) { // A blank page first, so that the driver is there for all of the real one.
		if err = p.tab.Navigate(ctx, blankURL); err == nil {
			err = p.attachOrReload(ctx)
		}
	}
	if err != nil {
		return err
	}
	p.update(func() { p.state.Steered = true })
	err = a.goTo(ctx, url)
	if crashed && errors.Is(err, errStayed) { // The browser may abort a navigation that closely follows the one out of a crash.
		err = a.goTo(ctx, url)
	}
	if errors.Is(err, errStayed) && strings.HasPrefix(url, "data:") {
		return a.writeInline(ctx, url)
	}
	return err
}

// goTo fails if the navigation brought nothing: no page, no download and no question.
func (a *Actor) goTo(ctx context.Context, url string) error {
	p := a.page
	arrivals := func() [3]int {
		return [3]int{p.state.Attachments, p.navigation().Moves, p.state.Downloads.Begun + p.state.Downloads.Expected}
	}
	before := locked(p, arrivals)
	err := a.runNavigation(ctx, url, func() error { return p.load(ctx, url) })
	if err == nil && locked(p, func() bool { return arrivals() == before && p.blocked() == nil }) {
		return errStayed
	}
	return err
}

// writeInline stands in for a data: URL, to which the browser lets no extension send a tab.
func (a *Actor) writeInline(ctx context.Context, url string) error {
	if !strings.HasPrefix(url, "data:text/html") {
		return errors.New("the browser does not let an extension open data: URLs, " +
			"and only text/html can be written into a blank page instead; serve it over HTTP")
	}
	if err := a.goTo(ctx, blankURL); err != nil {
		return err
	}
	a.Note("The browser does not let an extension open data: URLs, so the content was written into a blank page.")
	write := "async () => { document.write(await (await fetch(" + locator.Literal(url) + ")).text()); document.close() }"
	return a.Retry(ctx, a.timeout, func() error {
		d, err := a.Top(ctx)
		if err == nil {
			_, err = a.Evaluate(ctx, d, Script{Source: write}, nil)
		}
		return err
	})
}

func (p *Page) load(ctx context.Context, url string) error {
	moves := p.Moves()
	err := p.waitUnless(ctx, p.options.NavigationTimeout, p.blocked, func(ctx context.Context) (err error) {
		turns.Wait(ctx, func() { err = p.tab.Navigate(ctx, url) })
		return err
	})
	if failure, is := errors.AsType[*driver.LoadError](err); is {
		_ = p.until(ctx, handOff, func() bool { return p.navigation().Readable() }) // The error page.
		return fmt.Errorf("%s could not be loaded (%w); check the address and the connection", site.Of(url), failure)
	}
	if err == nil && url == blankURL { // A driver may go there by way of another page.
		err = p.until(ctx, p.answerLimit(), func() bool {
			return p.navigation().Moves != moves && p.state.Frames.Main.Site == site.Blank && p.navigation().Readable()
		})
	}
	switch {
	case errors.Is(err, fault.ErrStuck):
		return p.giveUpLoading()
	case errors.Is(err, driver.ErrAborted), errors.Is(err, fault.ErrTimedOut):
		return errStayed
	default:
		return err
	}
}

func (p *Page) history(ctx context.Context) (history driver.History, entries []driver.Entry, current int, err error) {
	if history, err = driver.As[driver.History](p.tab, "tell what is in a tab's history"); err != nil {
		return nil, nil, 0, err
	}
	err = p.waitUnless(ctx, p.answerLimit(), func() error { return nil }, func(ctx context.Context) (err error) {
		entries, current, err = history.History(ctx)
		return err
	})
	return history, entries, current, err
}

// Traverse goes back (-1) or forward (1) in the tab's history, once the gate has cleared the site there.
func (a *Actor) Traverse(ctx context.Context, delta int) error {
	p := a.page
	err := p.Attach(ctx)
	crashed := errors.Is(err, fault.ErrCrashed)
	if here := p.Site(); (err == nil || crashed) && a.shows(here) {
		err = a.require(ctx, here) // Under Read only, the history is the user's.
	}
	if err != nil && !errors.Is(err, fault.ErrCrashed) {
		return err
	}
	history, entries, current, err := p.history(ctx)
	if err != nil {
		return err
	}
	if current+delta < 0 || current+delta >= len(entries) {
		return fault.ErrNoHistory
	}
	entry := entries[current+delta]
	if !site.Destination(entry.URL).Known() {
		return errors.New("the page in that direction is one of the browser's own; use browser_navigate")
	}
	if crashed {
		return a.Navigate(ctx, entry.URL)
	}
	if err := a.gate.ApproveDestination(ctx, site.Destination(entry.URL)); err != nil {
		return err
	}
	return a.runNavigation(ctx, entry.URL, func() error {
		return p.startLoad(ctx, func(ctx context.Context) error { return history.GoTo(ctx, entry) })
	})
}

// Reload loads the page again.
func (a *Actor) Reload(ctx context.Context) error {
	p := a.page
	if err := cmp.Or(p.attachOrReload(ctx), a.require(ctx, p.Site())); err != nil {
		return err
	}
	url := blankURL // Only a page that is stuck needs its address.
	if _, entries, current, err := p.history(ctx); err == nil {
		url = entries[current].URL
	}
	return a.runNavigation(ctx, url, func() error { return p.startLoad(ctx, p.tab.Reload) })
}

// startLoad waits for the first sign of a load whose order returns before it.
func (p *Page) startLoad(ctx context.Context, order driver.Pending) error {
	sent := time.Now().Add(-time.Millisecond)
	err := p.waitUnless(ctx, p.options.NavigationTimeout, p.blocked, order)
	if err == nil {
		_ = p.until(ctx, handOff, func() bool { return p.navigation().Since.After(sent) })
	}
	return err
}

// runNavigation runs a navigation to url and waits for the new page.
func (a *Actor) runNavigation(ctx context.Context, url string, navigate func() error) error {
	p := a.page
	if escaped := p.prepareNavigation(ctx); escaped { // The history's own entries belong to the stuck process.
		navigate = func() error { return p.load(ctx, url) }
	}
	arrived, err := p.headFor(ctx, site.Destination(url))
	defer arrived()
	if err != nil {
		return err
	}
	p.keepDrawing()
	w := p.beginWatch(false)
	defer p.endWatch(w)
	if err := navigate(); err != nil && !errors.Is(err, fault.ErrDialog) {
		return err
	}
	p.poll(ctx)
	if _, err := p.awaitNavigation(ctx, w); err != nil && !errors.Is(err, fault.ErrDialog) && !errors.Is(err, driver.Detached) {
		return err
	}
	// Timers and requests that follow the load event count; the images before it are waited for briefly.
	_ = p.until(ctx, settleSpans*p.options.SettleTimeout, func() bool { return p.navigation().Loaded() })
	return a.settle(ctx, w)
}

// prepareNavigation saves the old page's console, and gets past a dialog. From a page in an endless loop it escapes
// to a blank one, because the next page of the same site would load in the same stuck process.
func (p *Page) prepareNavigation(ctx context.Context) (escaped bool) {
	var dialog, fetching bool
	p.update(func() {
		dialog, fetching, p.state.Modals.Chooser = p.state.Modals.Dialog != nil, p.navigation().Fetching(), nil
	})
	if dialog {
		_ = p.waitForBrowser(ctx, func(ctx context.Context) error { return p.tab.AnswerDialog(ctx, false, "") })
		p.apply(tabstate.DialogClosed{})
	}
	if fetching {
		return false
	}
	collecting, giveUp := context.WithCancel(ctx)
	defer giveUp()
	collectConsole := p.askForConsole(collecting, tabstate.MainProcess)
	stuck := errors.Is(p.ping(ctx, tabstate.MainProcess, stuckAfter), fault.ErrStuck)
	if stuck {
		giveUp()
	}
	collectConsole()
	return stuck && p.load(ctx, blankURL) == nil
}
