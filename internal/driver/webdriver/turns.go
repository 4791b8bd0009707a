package webdriver

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

const (
	// overdue is when a command gives up its turn. The server has long since passed it on, so a stuck page holds up no other.
	overdue = time.Second
	// moveLimit bounds going to another window or frame, which needs that page's thread.
	moveLimit = 10 * time.Second
)

var errDialogElsewhere = errors.New("another tab has a dialog open, and this browser cannot leave a tab until that is answered; " +
	"use browser_handle_dialog there")

// send takes the session to a frame of the tab, or to any if in is nil, and sends it a command.
// Only a job may name a frame.
func (t *Tab) send(ctx context.Context, in *frame, cmd command) error {
	b := t.browser
	select {
	case b.turn <- struct{}{}:
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	yield := sync.OnceFunc(func() { <-b.turn })
	defer yield()
	if err := t.visit(in); err != nil {
		return err
	}
	if cmd.navigates {
		b.frame = nil
	}
	late := time.AfterFunc(overdue, func() {
		t.overdue.Add(1)
		yield()
	})
	defer func() {
		if !late.Stop() {
			t.overdue.Add(-1)
		}
	}()
	return b.client.do(ctx, cmd)
}

// visit moves the session. No caller's context cuts that short, or nobody would know where it is.
func (t *Tab) visit(in *frame) error {
	b := t.browser
	ctx, cancel := context.WithTimeoutCause(t.life, moveLimit, driver.ErrUnresponsive)
	defer cancel()
	if b.window.Load() != t {
		if err := t.enterWindow(ctx); err != nil {
			return err
		}
	}
	if in == nil || b.frame == in {
		return nil
	}
	b.frame = nil
	err := t.enterFrame(ctx, in)
	if err == nil {
		b.frame = in
	}
	return err
}

func (t *Tab) enterWindow(ctx context.Context) error {
	b := t.browser
	if left := b.window.Load(); left != nil {
		if err := left.leaveWindow(ctx); err != nil {
			return err
		}
	}
	b.window.Store(nil)
	b.frame = nil
	switched := make(chan error, 1)
	go func() {
		switched <- b.client.do(b.life, command{path: "/window", body: object{"handle": t.handle}})
		if errors.Is(context.Cause(ctx), driver.ErrUnresponsive) { // The session has moved after all, behind another tab's back.
			b.window.Store(nil)
		}
	}()
	select {
	case err := <-switched:
		if err != nil {
			return err
		}
	case <-ctx.Done():
		return context.Cause(ctx)
	}
	b.window.Store(t)
	return b.place(ctx, -beside)
}

// leaveWindow fails only if the window has a dialog, since the session could not come back to it.
func (t *Tab) leaveWindow(ctx context.Context) error {
	b := t.browser
	ctx, cancel := context.WithTimeout(ctx, overdue)
	defer cancel()
	if b.client.do(ctx, command{path: "/alert/text"}) == nil {
		return errDialogElsewhere
	}
	// A window that is closed or stuck is left as it is.
	_ = errors.Join(b.place(ctx, beside), b.client.do(ctx, toMainFrame()), b.client.do(ctx, script(leaveScript(), nil)))
	return nil
}

// beside is how far a window's left edge is from the resting pointer.
const beside = 10

// place puts the current window's toolbar under the resting pointer, where the page does not see it, or else beside it.
func (b *Browser) place(ctx context.Context, offset float64) error {
	if b.pointer == nil {
		return nil
	}
	err := b.client.do(ctx, command{path: "/window/rect", body: driver.Point{X: b.pointer.X + offset, Y: b.pointer.Y - 1}})
	if errors.Is(err, dialogOpen) {
		return nil
	}
	return err
}

func toMainFrame() command { return command{path: "/frame", body: object{"id": nil}} }

// enterFrame goes down from the main frame, since a frame is named by its element in the one around it.
func (t *Tab) enterFrame(ctx context.Context, f *frame) error {
	c := t.browser.client
	if f.parent == nil {
		return c.do(ctx, toMainFrame())
	}
	if err := t.enterFrame(ctx, f.parent); err != nil {
		return err
	}
	send := func(cmd command) error { return c.do(ctx, cmd) }
	r, err := t.exchange(f.parent, call{method: "beforeEntering", args: []any{f.number}, in: f.parent.document}, send)
	if err != nil {
		return err
	}
	if r.element == nil {
		return driver.ErrGone
	}
	t.noteFocus(r.Value)
	if err := send(command{path: "/frame", body: object{"id": r.element}}); err != nil {
		return err
	}
	_, err = t.exchange(f, call{method: "returnFocus", args: []any{t.focus}}, send)
	return err
}

// enqueue runs a job after the tab's earlier ones, whether or not anybody waits for it. Jobs own the tab's frames and input.
func enqueue[T any](t *Tab, job func(ctx context.Context) (T, error)) func(context.Context) (T, error) {
	var result T
	var err error
	var before chan struct{}
	done := make(chan struct{})
	t.locked(func() { before, t.lastJob = t.lastJob, done })
	go func() {
		defer close(done)
		if before != nil {
			<-before
		}
		if result, err = job(t.life); errors.Is(err, noWindow) {
			t.browser.remove(t)
		}
	}()
	return func(ctx context.Context) (none T, _ error) {
		select {
		case <-done:
			return result, err
		case <-ctx.Done():
			return none, context.Cause(ctx)
		}
	}
}

// start is enqueue for a job with no result.
func (t *Tab) start(job func(ctx context.Context) error) driver.Pending {
	wait := enqueue(t, func(ctx context.Context) (struct{}, error) { return struct{}{}, job(ctx) })
	return func(ctx context.Context) error {
		_, err := wait(ctx)
		return err
	}
}
