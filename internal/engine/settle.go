package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/engine/scripts"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const (
	// settleSpans is how many settle timeouts an action may spend in all on timers, animations and requests.
	settleSpans = 6
	// handOff is how long the browser may take to act on a navigation or a download that a page asked for.
	handOff = 700 * time.Millisecond
	// maxRedirects bounds how often a page that keeps reloading itself can renew an action's patience.
	maxRedirects = 5
)

// pageChannel names the events between the helper and the scripts in the page's own world.
var pageChannel = "mcp-" + rand.Text()

// settleWatch is what the page looked like just before some input, and which of its documents are watched.
type settleWatch struct {
	began     time.Time
	watched   []*Document
	moves     int
	downloads int
	textOnly  bool
	unguard   func() // ends the guard on new documents
}

// Act sends input to a document, and waits for what it sets off.
// An error from send is passed on as it is, so it may be a passing obstacle only if nothing reached the page.
func (a *Actor) Act(ctx context.Context, d *Document, send func(Input) error) error {
	if err := a.require(ctx, d.site); err != nil {
		return err
	}
	return a.Settling(ctx, d, func() error { return send(Input{a}) })
}

// Edit is a shorter Act for inserting text, which is not expected to leave the page or open a file chooser.
// Calls to a document keep their order, so send must begin with one: nothing else waits for the watch to start.
func (a *Actor) Edit(ctx context.Context, d *Document, send func(Input) error) error {
	if err := a.require(ctx, d.site); err != nil {
		return err
	}
	return a.watchWhile(ctx, d, true, func() error { return send(Input{a}) })
}

// ActForResult is Act for a call into the page whose answer is wanted. It fails with ErrNoResult if something took over first.
func (a *Actor) ActForResult(ctx context.Context, d *Document, call func() error) error {
	var interruption error
	err := a.Act(ctx, d, func(Input) error {
		interruption = call()
		return interruption
	})
	if err == nil && interruption != nil {
		return fmt.Errorf("%w: %w", fault.ErrNoResult, fault.Sealed(interruption))
	}
	return err
}

// Settling runs change, and waits for what it sets off in a document and in the page around it.
func (r *Reader) Settling(ctx context.Context, d *Document, change func() error) error {
	// The change may navigate, and the browser then forgets the page's messages.
	collectConsole := sync.OnceFunc(r.page.askForConsole(ctx, tabstate.MainProcess))
	defer collectConsole()
	return r.watchWhile(ctx, d, false, func() error {
		collectConsole()
		return change()
	})
}

func (r *Reader) watchWhile(ctx context.Context, d *Document, textOnly bool, change func() error) error {
	top, err := r.Top(ctx)
	if err != nil {
		return err
	}
	w := r.page.beginWatch(textOnly)
	defer r.page.endWatch(w)
	for _, watched := range slices.Compact([]*Document{top, d}) {
		if err := w.arm(ctx, watched); errors.Is(err, driver.Detached) {
			return fault.NotYet("the browser keeps dropping the connection to the tab")
		} else if err != nil {
			return err
		}
	}
	if err := d.unlessSwallowed(ctx, change); errors.Is(err, fault.ErrStuck) {
		return fault.ErrStuckAfterInput
	} else if err != nil && !fault.TookOver(err) {
		return err
	}
	return r.settle(ctx, w)
}

func (p *Page) beginWatch(textOnly bool) *settleWatch {
	w := &settleWatch{began: time.Now(), textOnly: textOnly, unguard: func() {}}
	if !textOnly {
		w.unguard = p.guardNewDocuments()
	}
	p.update(func() {
		w.moves, w.downloads = p.navigation().Moves, p.state.Downloads.Begun
		p.state.BeginAction()
	})
	return w
}

func (w *settleWatch) arm(ctx context.Context, d *Document) error {
	p := d.page
	if !d.awake { // A tab that was hidden drops input until it has drawn twice.
		if err := d.NextFrames(ctx, 2); err != nil {
			return err
		}
		d.awake = true
	}
	if !d.tracked {
		_, withRequests := p.tab.(driver.OutOfStep)
		source := fmt.Sprintf("function () { %s(%[3]q, %t); %[2]s(%[3]q); }",
			scripts.TrackTimers(), scripts.GuardSurfaces(), pageChannel, withRequests)
		if _, err := d.startInPage(ctx, source, nil); err != nil {
			return err
		}
		d.tracked = true
	}
	w.watched = append(w.watched, d)
	w.catchChoosers(d, true)
	watching := d.invoke(Read, "watch", pageChannel, p.options.SettleTimeout.Milliseconds(), w.textOnly)
	if w.textOnly {
		return nil
	}
	var before struct {
		Passwords []passwordField `json:"passwords"`
	}
	err := d.finish(ctx, watching, p.answerLimit(), &before)
	p.conceal(before.Passwords)
	return err
}

// catchChoosers is on only during an action, so that the user's own click still opens the picker.
func (w *settleWatch) catchChoosers(d *Document, on bool) {
	if catcher, able := d.page.tab.(driver.ChooserCatcher); able && !w.textOnly {
		d.catching = on
		catcher.CatchChoosers(d.process, on)
	}
}

func (p *Page) endWatch(w *settleWatch) {
	w.unguard()
	var dialog bool
	p.update(func() {
		p.state.EndAction()
		p.interrupted = nil
		if dialog = p.state.Modals.Dialog != nil; dialog {
			p.interrupted = w.watched // What follows the answer belongs to the same action.
		}
	})
	if dialog {
		return
	}
	for _, d := range w.watched {
		d.invoke(Read, "unwatch")
		w.catchChoosers(d, false)
	}
}

// settle waits for what an action set off. Running out of patience is no failure: the reply says what is still going on.
func (r *Reader) settle(ctx context.Context, w *settleWatch) error {
	err := r.settleRounds(ctx, w)
	switch {
	case errors.Is(err, fault.ErrDialog), errors.Is(err, fault.ErrClosed):
		return nil
	case errors.Is(err, fault.ErrStuck):
		r.Note("The page received this, and has been busy since, or has the browser's print dialog open. Do not send it again.")
		return nil
	case errors.Is(err, driver.Detached):
		return nil // The input was acknowledged. The reply attaches again, or says why it cannot.
	default:
		return err
	}
}

func (r *Reader) settleRounds(ctx context.Context, w *settleWatch) error {
	p := r.page
	patience := settleSpans * p.options.SettleTimeout
	deadline := time.Now().Add(patience)
	quiet := func() bool { return p.state.QuietSince(w.began) }
	for round := 0; ; round++ {
		requests := locked(p, func() int { return p.state.Requests.Attributed })
		download, err := r.settleDocuments(ctx, w, time.Until(deadline))
		if err != nil {
			return err
		}
		navigated, err := p.awaitNavigation(ctx, w)
		if err != nil {
			return err
		}
		if navigated && round < maxRedirects {
			deadline = time.Now().Add(patience)
		}
		if download || locked(p, p.state.Downloads.TakeHint) {
			_ = p.until(ctx, max(handOff, time.Until(deadline)), func() bool { return p.state.Downloads.Begun > w.downloads })
		}
		if !navigated && locked(p, func() bool { return quiet() && p.state.Requests.Attributed == requests }) {
			return nil
		}
		err = p.until(ctx, time.Until(deadline), func() bool { return quiet() || p.navigation().Pending() })
		if errors.Is(err, fault.ErrTimedOut) || time.Now().After(deadline) {
			if patience > 0 && !locked(p, quiet) {
				p.note("The page is still loading something; what arrives will show in the next reply.")
			}
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// settleDocuments waits for timers, animations and DOM changes, and reports whether a download was asked for.
func (r *Reader) settleDocuments(ctx context.Context, w *settleWatch, limit time.Duration) (download bool, err error) {
	p := r.page
	documents := slices.DeleteFunc(slices.Clone(w.watched), func(d *Document) bool { return d.Interruption() != nil })
	if len(documents) == 0 && locked(p, func() bool { return p.navigation().Readable() }) {
		if d, err := r.visibleDocument(ctx, p.mainFrame()); err == nil {
			documents, w.watched = append(documents, d), append(w.watched, d)
		}
	}
	limit = max(limit, time.Millisecond) // Even with no settling, one frame shows whether a navigation began.
	for _, d := range slices.Backward(documents) {
		var outcome struct {
			Download  bool            `json:"download"`
			Surfaces  surfaces        `json:"surfaces"`
			Passwords []passwordField `json:"passwords"`
		}
		err := d.finish(ctx, d.invoke(Read, "settle", limit.Milliseconds(), pageChannel), limit+p.answerLimit(), &outcome)
		if err != nil && !errors.Is(err, fault.ErrNavigated) {
			return false, err
		}
		p.conceal(outcome.Passwords)
		p.noteSurfaces(d, outcome.Surfaces)
		d.awake = d.awake || err == nil
		download = download || outcome.Download && locked(p, func() bool { return p.state.Downloads.Begun == w.downloads })
	}
	p.poll(ctx)
	return download, locked(p, p.blocked)
}

// awaitNavigation waits until the main frame's next document can be read, and reports whether it moved.
func (p *Page) awaitNavigation(ctx context.Context, w *settleWatch) (bool, error) {
	n := locked(p, p.navigation)
	if locked(p, func() bool { return n.Since.Before(w.began) && n.Moves == w.moves }) {
		return false, nil
	}
	var err error
	for deadline := time.Now().Add(p.options.NavigationTimeout); err == nil && !locked(p, n.Readable); {
		if errors.Is(p.until(ctx, handOff, func() bool { return !n.Requested() }), fault.ErrTimedOut) {
			p.update(n.Withdraw)
		}
		err = cmp.Or(locked(p, p.blocked), ctx.Err(), p.until(ctx, time.Until(deadline), func() bool { return n.Readable() || n.Requested() }))
	}
	if errors.Is(err, fault.ErrTimedOut) {
		if locked(p, n.Fetching) {
			return false, p.giveUpLoading()
		}
		w.began, err = time.Now(), nil // The document never ends, but what there is can be read.
		p.note("The page is still loading.")
	}
	moves := locked(p, func() int { return n.Moves })
	moved := moves != w.moves
	w.moves = moves
	return moved, err
}

// giveUpLoading stops a navigation that gets no answer; while it lasts, the browser holds back every command.
func (p *Page) giveUpLoading() error {
	p.tab.StopLoading()
	p.update(func() { p.navigation().Abandon() })
	return fmt.Errorf("the site did not answer within the navigation timeout of %d ms, so loading was stopped; "+
		"try again, or raise --timeout-navigation", p.options.NavigationTimeout.Milliseconds())
}
