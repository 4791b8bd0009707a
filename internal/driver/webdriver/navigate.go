package webdriver

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const (
	blankURL = "about:blank"
	// sameAddressLimit bounds the wait for a page that is fetched from the address that the tab is on.
	// Nothing tells such a navigation from one that has ended with no page.
	sameAddressLimit = 5 * time.Second
	// stuckLimit is how long a busy page gets to come free before it is left.
	stuckLimit = 3 * time.Second
)

var errStuck = errors.New("the page is busy, and this browser cannot leave a page that does not answer; wait, or close its tab")

// departure is the main frame's way to its next document.
type departure struct {
	since     time.Time // zero if it is going nowhere
	fetching  bool      // the engine has been told
	elsewhere bool      // the tab has shown the address of the page to come
}

// followDeparture goes by the tab's address, which is that of the next page for as long as that is being fetched.
func (t *Tab) followDeparture(ctx context.Context) error {
	var address string
	if err := t.sendWhenFree(ctx, nil, command{path: "/url", result: &address}); err != nil {
		return err
	}
	d, here := &t.departure, address == t.main.document.url || address == t.failed
	if d.elsewhere = d.elsewhere || !here; here && (d.elsewhere || time.Since(d.since) > sameAddressLimit) {
		t.departure = departure{}
		t.report(tabstate.Navigated{Stage: tabstate.Stopped})
		t.report(tabstate.Navigated{Stage: tabstate.Withdrawn})
		t.main.document.state = ""
	} else if !d.fetching {
		d.fetching = true
		t.report(tabstate.Navigated{Stage: tabstate.Started})
	}
	return nil
}

// depart gives an order to go somewhere, and returns the count of arrivals before it.
// The order itself does not wait for the tab's jobs, which a busy page may hold up.
func (t *Tab) depart(ctx context.Context, path string, body object) (before int64, err error) {
	before = t.arrivals.Load()
	if err = t.send(ctx, nil, command{path: path, body: body, navigates: true}); errors.Is(err, dialogOpen) {
		t.findDialog(ctx)
	}
	if err != nil {
		return 0, cmp.Or(context.Cause(ctx), err)
	}
	url, _ := body["url"].(string)
	return before, t.start(func(context.Context) error {
		switch d := t.main.document; {
		case t.arrivals.Load() != before:
		case d != nil && url == d.url && strings.Contains(url, "#"): // Nothing will show of it.
			t.arrivals.Add(1)
			t.report(tabstate.Navigated{Stage: tabstate.MovedWithin})
		default:
			t.departure = departure{since: time.Now(), fetching: true, elsewhere: t.leadsElsewhere(url)}
			t.report(tabstate.Navigated{Stage: tabstate.Started})
		}
		return nil
	})(ctx)
}

// leadsElsewhere is for a navigation that ends before the first look at it.
func (t *Tab) leadsElsewhere(url string) bool {
	d := t.main.document
	return url != "" && url != t.failed && d != nil && strings.TrimSuffix(url, "/") != strings.TrimSuffix(d.url, "/")
}

// Navigate implements driver.Tab.
func (t *Tab) Navigate(ctx context.Context, url string) error {
	if t.overdue.Load() > 0 {
		freed, cancel := context.WithTimeoutCause(ctx, stuckLimit, errStuck)
		defer cancel()
		if err := t.start(func(context.Context) error { return nil })(freed); err != nil {
			return err
		}
	}
	before, err := t.depart(ctx, "/url", object{"url": url})
	for arrived := false; err == nil && !arrived; {
		arrived, err = enqueue(t, func(ctx context.Context) (bool, error) { return t.checkArrival(ctx, url, before) })(ctx)
	}
	return err
}

func (t *Tab) checkArrival(ctx context.Context, url string, before int64) (arrived bool, err error) {
	err = t.look(ctx)
	if err == nil && t.arrivals.Load() == before && t.departure.since.IsZero() { // The page may have come between the two questions of a look.
		err = t.look(ctx)
	}
	switch {
	case errors.Is(err, driver.ErrGone), errors.Is(err, errCutOff):
		return false, nil
	case err != nil:
		return false, err
	case t.arrivals.Load() != before:
		return true, t.checkForErrorPage(ctx, url)
	case t.departure.since.IsZero():
		return false, driver.ErrAborted
	default:
		time.Sleep(pause)
		return false, nil
	}
}

// checkForErrorPage knows the browser's error page by its calling itself blank.
func (t *Tab) checkForErrorPage(ctx context.Context, url string) error {
	if t.failed = ""; t.main.document.url != blankURL || url == blankURL {
		return nil
	}
	var reason string
	if err := t.askFor(ctx, t.main, call{method: "text"}, &reason); err != nil {
		return err
	}
	if err := t.send(ctx, nil, command{path: "/url", result: &t.failed}); err != nil {
		return err
	}
	return &driver.LoadError{Reason: cmp.Or(strings.TrimSpace(reason), "the browser gives no reason")}
}

// Reload implements driver.Tab.
func (t *Tab) Reload(ctx context.Context) error {
	t.locked(func() { t.history.expect(t.history.current) })
	_, err := t.depart(ctx, "/refresh", object{})
	return err
}

// StopLoading implements driver.Tab.
func (t *Tab) StopLoading() {
	t.start(func(ctx context.Context) error {
		t.departure = departure{}
		_, err := t.ask(ctx, t.main, call{method: "stop"})
		return err
	})
}

// History implements driver.History.
func (t *Tab) History(ctx context.Context) (entries []driver.Entry, current int, _ error) {
	t.Poll(ctx)
	t.locked(func() {
		for i, url := range t.history.urls {
			entries = append(entries, driver.Entry{ID: int64(i), URL: url})
		}
		current = t.history.current
	})
	if len(entries) == 0 {
		return nil, 0, driver.ErrUnresponsive
	}
	return entries, current, nil
}

// GoTo implements driver.History.
func (t *Tab) GoTo(ctx context.Context, entry driver.Entry) error {
	var path string
	t.locked(func() {
		if path = map[int]string{-1: "/back", 1: "/forward"}[int(entry.ID)-t.history.current]; path != "" {
			t.history.expect(int(entry.ID))
		}
	})
	if path == "" {
		return &driver.Unsupported{What: "go more than one page back or forward"}
	}
	_, err := t.depart(ctx, path, object{})
	return err
}
