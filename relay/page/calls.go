package page

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

var (
	// ErrDialog interrupts whatever needs the page while a dialog blocks it.
	ErrDialog = errors.New("a dialog is open and blocks the page; answer it with browser_handle_dialog")

	errDetached        = &protocol.Error{Code: protocol.CodeDetached, Message: "the browser dropped the connection to the tab during the call"}
	errStuck           = errors.New("the page is not responding; it may be busy or in an endless loop. Wait and take a snapshot, or navigate away to recover")
	errStuckAfterInput = errors.New("this was sent, but the page is not responding; it may be busy with it, or in an endless loop. " +
		"Do not send it again: wait and take a snapshot, or navigate away to recover")
	errTimeout = errors.New("timed out")
	errReached = errors.New("reached")
)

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

// lost says why the tab cannot be reached, if it cannot.
func (p *Page) lost() error {
	switch {
	case p.closed:
		return ErrClosed
	case !p.attached:
		return errDetached
	case p.crashed:
		return errCrashed
	default:
		return nil
	}
}

// blocked says why the page cannot run anything, if it cannot.
func (p *Page) blocked() error {
	if err := p.lost(); err != nil || p.dialog == nil {
		return err
	}
	return ErrDialog
}

// until waits for a condition on the page's state. It returns errTimeout after limit.
func (p *Page) until(ctx context.Context, limit time.Duration, reached func() bool) error {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errTimeout)
	defer cancel()
	ctx, stop := p.watch(ctx, func() error {
		if reached() {
			return errReached
		}
		return p.blocked()
	})
	defer stop()
	<-ctx.Done()
	if err := context.Cause(ctx); !errors.Is(err, errReached) {
		return err
	}
	return nil
}

// reply is a CDP command under way.
type reply[R any] struct {
	page *Page
	sent time.Time
	call *browser.Call
}

// send starts a command without waiting for it, so that several can share one round trip.
func send[P, R any](p *Page, target string, command cdp.Command[P, R], params P) reply[R] {
	return reply[R]{p, time.Now(), p.tab.Send(target, command.Method, browser.Encode(params))}
}

// wait is for commands that the page must be free to answer.
func (r reply[R]) wait(ctx context.Context) (R, error) {
	return r.waitUnless(ctx, r.page.answerLimit(), r.page.blocked)
}

// waitForBrowser is for commands that the browser answers even while a dialog is open.
func (r reply[R]) waitForBrowser(ctx context.Context) (R, error) {
	return r.waitUnless(ctx, r.page.answerLimit(), r.page.lost)
}

func (r reply[R]) waitUnless(ctx context.Context, limit time.Duration, interruption func() error) (result R, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, limit, errStuck)
	defer cancel()
	ctx, stop := r.page.watch(ctx, interruption)
	defer stop()
	err = r.call.Wait(ctx, &result)
	if errors.Is(err, protocol.CodeDetached) {
		r.page.update(func() { r.page.attached = false })
	} else if errors.Is(err, protocol.CodeNotLeased) {
		err = ErrClosed
	}
	return result, err
}

// answerLimit is how long the page may take over one command. A very short action timeout
// is about elements, and should not make a healthy page look stuck.
func (p *Page) answerLimit() time.Duration { return max(p.options.ActionTimeout, time.Second) }

const pollInterval = 30 * time.Millisecond

// obstacle is why an element cannot be used.
type obstacle struct {
	reason string
	retry  bool // it may pass by itself
}

func (o *obstacle) Error() string { return o.reason }

func notYet(format string, args ...any) error {
	return &obstacle{reason: fmt.Sprintf(format, args...), retry: true}
}

// retry repeats attempt while it fails for a reason that may pass. An attempt that has sent input must not fail so.
func (v *View) retry(ctx context.Context, limit time.Duration, attempt func() error) error {
	deadline := time.Now().Add(limit)
	for pause := time.Duration(0); ; pause = min(pause+pollInterval/2, 3*pollInterval) {
		err := v.ready(ctx)
		if err == nil {
			err = attempt()
		}
		var o *obstacle
		if !errors.As(err, &o) || !o.retry {
			return err
		}
		if time.Now().After(deadline) {
			return &obstacle{reason: fmt.Sprintf("%s (waited %d ms)", o.reason, limit.Milliseconds())}
		}
		if err := Sleep(ctx, pause); err != nil {
			return err
		}
	}
}

// Sleep waits for a time, or until ctx ends.
func Sleep(ctx context.Context, d time.Duration) error {
	select {
	case <-time.After(d):
		return nil
	case <-ctx.Done():
		return context.Cause(ctx)
	}
}
