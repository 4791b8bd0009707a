package page

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/protocol"
)

const (
	// settleSpans is how many settle timeouts an action may spend in all on timers, animations and requests.
	settleSpans = 6
	// handOff is how long the browser may take to act on a navigation or a download that a page asked for.
	handOff = 700 * time.Millisecond
)

// timerChannel names the events between settle.js and timers.js.
var timerChannel = "mcp-" + rand.Text()

// action is what the page looked like just before some input.
type action struct {
	began     time.Time
	watched   []*document
	moves     int
	downloads int
	textOnly  bool
}

func (v *View) begin() *action {
	a := &action{began: time.Now()}
	v.update(func() {
		a.moves, a.downloads = v.main.navigation.moves, v.network.downloadsBegun
		v.network.beginAction()
	})
	return a
}

// act sends input to a document, or to the page if d is nil, and waits for what it sets off.
// An error from input is passed on as it is, so it must be retryable only if nothing reached the page.
func (v *View) act(ctx context.Context, d *document, input func() error) error {
	// The input may navigate, and the browser then forgets the page's messages.
	collectConsole := sync.OnceFunc(v.askForConsole(ctx, ""))
	defer collectConsole()
	return v.watchInput(ctx, d, false, func() error {
		collectConsole()
		return input()
	})
}

// edit is a shorter act for inserting text, which is not expected to leave the page or open a file chooser.
// Calls to a document keep their order, so input must begin with one: nothing else waits for the watch to start.
func (v *View) edit(ctx context.Context, d *document, input func() error) error {
	return v.watchInput(ctx, d, true, input)
}

func (v *View) watchInput(ctx context.Context, d *document, textOnly bool, input func() error) error {
	top, err := v.top(ctx)
	if err != nil {
		return err
	}
	a := v.begin()
	a.textOnly = textOnly
	defer v.end(a)
	for _, watched := range slices.Compact([]*document{top, cmp.Or(d, top)}) {
		if err := v.arm(ctx, a, watched); err != nil {
			return err
		}
	}
	if err := input(); errors.Is(err, errStuck) {
		return errStuckAfterInput
	} else if err != nil && !v.tookOver(err) {
		return err
	}
	return v.settle(ctx, a)
}

// tookOver reports whether an error only means that the input worked, and left no page to answer.
func (v *View) tookOver(err error) bool {
	return errors.Is(err, ErrDialog) || errors.Is(err, errNavigated) || errors.Is(err, ErrClosed)
}

func (v *View) arm(ctx context.Context, a *action, d *document) error {
	if !d.awake { // A tab that was hidden drops input until it has drawn twice.
		for range 2 {
			if err := d.call(ctx, "nextFrame", nil); err != nil {
				return err
			}
		}
		d.awake = true
	}
	if !d.tracked && v.options.SettleTimeout > 0 {
		object, err := d.inPageWorld(ctx, 0)
		if err != nil {
			return err
		}
		send(v.Page, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			ObjectID: object, FunctionDeclaration: timersScript(), Arguments: arguments(timerChannel), Silent: new(true),
		})
		d.tracked = true
	}
	a.watched = append(a.watched, d)
	a.interceptChoosers(d, true)
	watching := d.invoke("watch", timerChannel, v.options.SettleTimeout.Milliseconds())
	if a.textOnly {
		return nil
	}
	var before struct {
		Passwords []passwordField `json:"passwords"`
	}
	err := d.finish(ctx, watching, v.answerLimit(), &before)
	v.conceal(before.Passwords)
	return err
}

// interceptChoosers is on only during an action, so that the user's own click still opens the picker.
func (a *action) interceptChoosers(d *document, on bool) {
	if !a.textOnly {
		send(d.page, d.session, cdppage.SetInterceptFileChooserDialog, cdppage.SetInterceptFileChooserDialogParams{Enabled: on})
	}
}

func (v *View) end(a *action) {
	var dialog bool
	v.update(func() {
		v.network.endAction()
		if dialog = v.dialog != nil; dialog {
			v.dialog.interrupted = a.watched // What follows the answer belongs to the same action.
		}
	})
	if dialog {
		return
	}
	for _, d := range a.watched {
		d.invoke("unwatch")
		a.interceptChoosers(d, false)
	}
}

// settle waits for what an action set off. Running out of patience is no failure: the reply says what is still going on.
func (v *View) settle(ctx context.Context, a *action) error {
	err := v.settleRounds(ctx, a)
	switch {
	case errors.Is(err, ErrDialog), errors.Is(err, ErrClosed):
		return nil
	case errors.Is(err, errStuck):
		v.note("The page received this, and has been busy since. Do not send it again.")
		return nil
	case errors.Is(err, protocol.CodeDetached):
		return nil // The input was acknowledged. The reply attaches again, or says why it cannot.
	default:
		return err
	}
}

func (v *View) settleRounds(ctx context.Context, a *action) error {
	patience := settleSpans * v.options.SettleTimeout
	deadline := time.Now().Add(patience)
	for round := 0; ; round++ {
		before := locked(v.Page, func() int { return v.network.actionRequests })
		download, err := v.settleDocuments(ctx, a, time.Until(deadline))
		if err != nil {
			return err
		}
		navigated, err := v.awaitNavigation(ctx, a)
		if err != nil {
			return err
		}
		if navigated && round < maxRedirects {
			deadline = time.Now().Add(patience)
		}
		if download || locked(v.Page, v.network.takeDownloadHint) {
			_ = v.until(ctx, max(handOff, time.Until(deadline)), func() bool { return v.network.downloadsBegun > a.downloads })
		}
		busy := locked(v.Page, func() bool { return !v.quietSince(a) || v.network.actionRequests != before })
		if !busy && !navigated {
			return nil
		}
		err = v.until(ctx, time.Until(deadline), func() bool { return v.quietSince(a) || v.main.navigation.pending != none })
		if errors.Is(err, errTimeout) || time.Now().After(deadline) {
			if patience > 0 && locked(v.Page, func() bool { return !v.quietSince(a) }) {
				v.note("The page is still loading something; what arrives will show in the next reply.")
			}
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// maxRedirects bounds how often a page that keeps reloading itself can renew an action's patience.
const maxRedirects = 5

// settleDocuments waits for timers, animations and DOM changes, and reports whether a download was asked for.
func (v *View) settleDocuments(ctx context.Context, a *action, limit time.Duration) (download bool, err error) {
	documents := slices.DeleteFunc(slices.Clone(a.watched), func(d *document) bool { return locked(v.Page, d.interruption) != nil })
	if len(documents) == 0 && locked(v.Page, v.main.navigation.readable) {
		if d, err := v.look(ctx, v.allFrames()[0]); err == nil {
			documents = append(documents, d)
		}
	}
	for _, d := range slices.Backward(documents) {
		var outcome struct {
			Download  bool            `json:"download"`
			Passwords []passwordField `json:"passwords"`
		}
		limit = max(limit, time.Millisecond) // Even with no settling, one frame shows whether a navigation began.
		err := d.finish(ctx, d.invoke("settle", limit.Milliseconds()), limit+v.answerLimit(), &outcome)
		if err != nil && !errors.Is(err, errNavigated) {
			return false, err
		}
		v.conceal(outcome.Passwords)
		d.awake = d.awake || err == nil
		download = download || outcome.Download && locked(v.Page, func() bool { return v.network.downloadsBegun == a.downloads })
	}
	return download, locked(v.Page, v.blocked)
}

// awaitNavigation waits until the main frame's next document can be read, and reports whether it moved.
func (v *View) awaitNavigation(ctx context.Context, a *action) (bool, error) {
	n := locked(v.Page, func() *navigation { return &v.main.navigation })
	if locked(v.Page, func() bool { return n.since.Before(a.began) && n.moves == a.moves }) {
		return false, nil
	}
	var err error
	for deadline := time.Now().Add(v.options.NavigationTimeout); err == nil && !locked(v.Page, n.readable); {
		if errors.Is(v.until(ctx, handOff, func() bool { return n.pending != requested }), errTimeout) {
			v.update(func() { n.withdraw(navigationEvent{}) })
		}
		err = cmp.Or(locked(v.Page, v.blocked), ctx.Err(), v.until(ctx, time.Until(deadline), func() bool { return n.readable() || n.pending == requested }))
	}
	if errors.Is(err, errTimeout) {
		if locked(v.Page, func() bool { return n.pending == started }) {
			return false, v.giveUpLoading()
		}
		a.began, err = time.Now(), nil // The document never ends, but what there is can be read.
		v.note("The page is still loading.")
	}
	moves := locked(v.Page, func() int { return n.moves })
	moved := moves != a.moves
	a.moves = moves
	return moved, err
}

// giveUpLoading stops a navigation that gets no answer; while it lasts, the browser holds back every command.
func (v *View) giveUpLoading() error {
	send(v.Page, "", cdppage.StopLoading, cdp.Empty{})
	v.update(func() { v.main.navigation.pending = none })
	return fmt.Errorf("the site did not answer within the navigation timeout of %d ms, so loading was stopped; try again, or raise --timeout-navigation",
		v.options.NavigationTimeout.Milliseconds())
}

// quietSince reports whether the requests, frame loads and downloads that began during an action have ended.
func (p *Page) quietSince(a *action) bool {
	for _, f := range p.frames {
		if f.navigation.since.After(a.began) && !f.navigation.idle() && (f == p.main || f.navigation.pending != requested) {
			return false
		}
	}
	return len(p.network.awaited) == 0 && !slices.ContainsFunc(p.downloads, func(d *Download) bool { return !d.Ended && d.began.After(a.began) })
}
