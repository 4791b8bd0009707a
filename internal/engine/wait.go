package engine

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/turns"
)

const (
	pollInterval = 30 * time.Millisecond
	// networkIdleFor is how long no request may be under way for the network to count as idle.
	networkIdleFor = 500 * time.Millisecond
)

var errReached = errors.New("reached")

// watcher cancels a context as soon as the page's state calls for it.
type watcher struct {
	check  func() error
	cancel context.CancelCauseFunc
}

// update changes the page's state and lets the watchers look at it.
func (p *Page) update(change func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	change()
	for w := range p.watchers {
		if err := w.check(); err != nil {
			w.cancel(err)
		}
	}
}

func locked[T any](p *Page, read func() T) T {
	p.mu.Lock()
	defer p.mu.Unlock()
	return read()
}

// watch returns a context that ends with the first error of check, which runs under the page's lock.
func (p *Page) watch(ctx context.Context, check func() error) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	w := &watcher{check, cancel}
	p.update(func() { p.watchers[w] = true })
	return ctx, func() {
		p.update(func() { delete(p.watchers, w) })
		cancel(nil)
	}
}

// lost says why the tab cannot be reached, if it cannot. The caller holds the lock.
func (p *Page) lost() error {
	switch {
	case p.closed:
		return fault.ErrClosed
	case !p.state.Attached:
		return fault.ErrDropped
	case p.state.Crashed:
		return fault.ErrCrashed
	default:
		return nil
	}
}

// blocked says why the page cannot run anything, if it cannot. The caller holds the lock.
func (p *Page) blocked() error {
	if err := p.lost(); err != nil || p.state.Modals.Dialog == nil {
		return err
	}
	return fault.ErrDialog
}

// poll brings the state up to date, in a browser that does not do so by events.
func (p *Page) poll(ctx context.Context) (polled bool) {
	poller, polled := p.tab.(driver.Poller)
	if polled {
		poller.Poll(ctx)
	}
	return polled
}

// until waits for a condition on the page's state. It returns ErrTimedOut after limit.
func (p *Page) until(ctx context.Context, limit time.Duration, reached func() bool) error {
	if locked(p, reached) {
		return nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fault.ErrTimedOut)
	defer cancel()
	ctx, stop := p.watch(ctx, func() error {
		if reached() {
			return errReached
		}
		return p.blocked()
	})
	defer stop()
	for ctx.Err() == nil && p.poll(ctx) {
		_ = Sleep(ctx, pollInterval)
	}
	turns.Wait(ctx, func() { <-ctx.Done() })
	if err := context.Cause(ctx); !errors.Is(err, errReached) {
		return err
	}
	return nil
}

// wait is for what the page must be free to answer.
func (p *Page) wait(ctx context.Context, pending driver.Pending) error {
	return p.waitUnless(ctx, p.answerLimit(), p.blocked, pending)
}

// waitForBrowser is for what the browser answers even while a dialog is open.
func (p *Page) waitForBrowser(ctx context.Context, pending driver.Pending) error {
	return p.waitUnless(ctx, p.answerLimit(), p.lost, pending)
}

// waitUnless is the one place where the engine waits for its driver.
func (p *Page) waitUnless(ctx context.Context, limit time.Duration, interruption func() error, pending driver.Pending) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, fault.ErrStuck)
	defer cancel()
	ctx, stop := p.watch(ctx, interruption)
	defer stop()
	err := pending(ctx)
	switch {
	case errors.Is(err, driver.Detached):
		p.apply(tabstate.Detached{})
	case errors.Is(err, driver.TabGone):
		return fault.ErrClosed
	case errors.Is(err, driver.ErrGone):
		return fault.ErrNavigated
	case errors.Is(err, driver.ErrRemoved):
		return fault.NotYet("it was removed from the page")
	}
	return err
}

// answerLimit is how long the page may take over one command. A very short action timeout
// is about elements, and should not make a healthy page look stuck.
func (p *Page) answerLimit() time.Duration { return max(p.options.ActionTimeout, time.Second) }

// ping fails with ErrStuck if a process's thread is not free within limit.
func (p *Page) ping(ctx context.Context, process tabstate.ProcessID, limit time.Duration) error {
	return p.waitUnless(ctx, limit, p.blocked, func(ctx context.Context) error { return p.tab.Ping(ctx, process) })
}

// ready waits until the page can answer: the browser holds commands back while a navigation is on its way.
func (p *Page) ready(ctx context.Context) error {
	if err := p.Attach(ctx); err != nil {
		return err
	}
	p.keepDrawing()
	p.poll(ctx)
	err := p.until(ctx, p.answerLimit(), func() bool { return !p.navigation().Fetching() })
	if errors.Is(err, fault.ErrTimedOut) {
		return fault.NotYet("the tab is still waiting for a page to start loading; try again, or navigate elsewhere")
	}
	return err
}

// Retry repeats attempt while it fails with an obstacle that may pass. An attempt that has sent input must not fail so.
func (r *Reader) Retry(ctx context.Context, limit time.Duration, attempt func() error) error {
	deadline := time.Now().Add(limit)
	for pause := time.Duration(0); ; pause = min(pause+pollInterval/2, 3*pollInterval) {
		err := r.page.ready(ctx)
		if err == nil {
			err = attempt()
		}
		obstacle, is := errors.AsType[*fault.Obstacle](err)
		if !is || !obstacle.Passing {
			return err
		}
		if time.Now().After(deadline) {
			return &fault.Obstacle{Reason: fmt.Sprintf("%s (waited %d ms)", obstacle.Reason, limit.Milliseconds()), Kind: fault.ErrTimedOut}
		}
		away := turns.Rest
		if locked(r.page, r.page.state.Acting) { // As in the middle of a drag.
			away = turns.Wait
		}
		if away(ctx, func() { err = Sleep(ctx, pause) }); err != nil {
			return err
		}
	}
}

// WaitFor polls a condition for the reader's timeout. If that runs out, the error says what was awaited.
func (r *Reader) WaitFor(ctx context.Context, what string, holds func() (bool, error)) error {
	return r.Retry(ctx, r.timeout, func() error {
		reached, err := holds()
		if err == nil && !reached {
			return fault.NotYet("timed out waiting for %s", what)
		}
		return err
	})
}

// NetworkIdle reports whether no request has been under way for half a second. Event streams do not count.
func (r *Reader) NetworkIdle() bool {
	return locked(r.page, func() bool { return r.page.state.Requests.IdleSince(time.Now().Add(-networkIdleFor)) })
}

// Loaded reports whether the present document has had its load event, with no other on its way.
func (r *Reader) Loaded() bool {
	return locked(r.page, func() bool { return r.page.navigation().Idle() })
}

// Moves counts the main frame's navigations, for WaitForNavigation to start from.
func (r *Reader) Moves() int { return r.page.Moves() }

// WaitForNavigation waits until the main frame has moved on from a count of Moves and can be read.
func (r *Reader) WaitForNavigation(ctx context.Context, since int) error {
	p := r.page
	err := p.until(ctx, r.timeout, func() bool { return p.navigation().Moves > since && p.navigation().Readable() })
	if errors.Is(err, fault.ErrTimedOut) {
		return &fault.Obstacle{Reason: fmt.Sprintf("no navigation followed within %d ms", r.timeout.Milliseconds()), Kind: fault.ErrTimedOut}
	}
	return err
}

// Sleep waits for a time, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) (err error) {
	turns.Wait(ctx, func() {
		select {
		case <-time.After(d):
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	})
	return err
}
