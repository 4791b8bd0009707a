// Package fault holds the ways in which a step fails, as the engine and all above it tell them apart.
package fault

import (
	"errors"
	"fmt"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

var (
	// ErrDialog interrupts whatever needs the page while a dialog blocks it.
	ErrDialog = errors.New("a dialog is open and blocks the page; answer it with browser_handle_dialog")
	// ErrClosed is what a call gets when its tab goes away.
	ErrClosed = driver.Fail(driver.TabGone, "the tab was closed or taken back; see browser_tabs for the ones that are left")
	// ErrDetached matches any loss of the connection to the tab.
	ErrDetached error = driver.Detached
	// ErrTimedOut matches any error that says that a wait ran out.
	ErrTimedOut = errors.New("timed out")
	// ErrAmbiguous matches the error for a target that names more than one element.
	ErrAmbiguous = errors.New("it matches more than one element")
	// ErrGone matches the error for a frame or a document that was named, and is no longer there.
	ErrGone = errors.New("it is gone")
	// ErrNoHistory refuses a step beyond the first or the last page of a tab's history.
	ErrNoHistory = errors.New("there is no page in that direction in the tab's history; use browser_navigate")
	// ErrNoResult means that code was started in the page, but something took over before it returned.
	ErrNoResult = errors.New("it was started, but gave no result")
	// ErrOutcomeUnknown marks input that may or may not have reached the page. It is never sent again.
	ErrOutcomeUnknown = errors.New("the connection to the tab was lost while input was under way, so it may or may not have arrived. " +
		"It was not sent again: take a snapshot to see")
	// ErrNoSite is a gate's answer to the zero site.
	ErrNoSite = errors.New("it cannot be told which site this belongs to; take a snapshot, or navigate to a web page")
	// ErrStuck means that the page's thread was not free in time.
	ErrStuck = errors.New("the page is not responding; it may be busy or in an endless loop. " +
		"Wait and take a snapshot, or navigate away to recover. If it has the browser's print dialog open, ask the user to close that")
	// ErrStuckAfterInput is ErrStuck for input that has been sent.
	ErrStuckAfterInput = errors.New("this was sent, but the page is not responding; it may be busy with it, or in an endless loop. " +
		"Do not send it again: wait and take a snapshot, or navigate away to recover")
	// ErrDropped is the loss of the tab during a call.
	ErrDropped = driver.Fail(driver.Detached, "the browser dropped the connection to the tab during the call")
	// ErrUnreachable means that the tab could not be attached.
	ErrUnreachable = driver.Fail(driver.Restricted, "the tab does not answer: a dialog may have been open "+
		"before it was handed over, or its page is stuck. Ask the user to close the dialog, or navigate away")
	// ErrCrashed stands until a call needs the page. Leaving it must not reload it: it may crash as it loads.
	ErrCrashed = driver.Fail(driver.Restricted, "the page crashed. "+
		"The next call on it reloads it; if it crashes again, navigate elsewhere or go back")
	// ErrNavigated means that the document is no longer the frame's.
	ErrNavigated = NotYet("the page was replaced by another")
)

// WithheldError says that content belongs to a site with no grant.
type WithheldError struct{ Site string }

func (e *WithheldError) Error() string { return e.Site + " is not approved" }

// Obstacle is why an element cannot be used.
type Obstacle struct {
	Reason  string
	Passing bool  // it may pass by itself, so the attempt is made again
	Kind    error // ErrTimedOut if it did not, ErrAmbiguous, ErrGone or nil
}

func (o *Obstacle) Error() string { return o.Reason }

// Is matches the obstacle's kind.
func (o *Obstacle) Is(target error) bool { return target == o.Kind }

// NotYet returns an obstacle that may pass.
func NotYet(format string, args ...any) error {
	return &Obstacle{Reason: fmt.Sprintf(format, args...), Passing: true}
}

// Refuse returns an obstacle that will not pass.
func Refuse(format string, args ...any) error { return &Obstacle{Reason: fmt.Sprintf(format, args...)} }

// sealed hides the kind of an error, except that a wait ran out, or that a target named too much or something that is gone.
type sealed struct{ cause error }

func (s sealed) Error() string { return s.cause.Error() }

func (s sealed) Is(target error) bool {
	return (target == ErrTimedOut || target == ErrAmbiguous || target == ErrGone) && errors.Is(s.cause, target)
}

// Sealed keeps an error's words and hides its kind, so that it is neither tried again nor taken for a sign that input worked.
func Sealed(err error) error { return sealed{err} }

// TookOver reports whether an error only means that input worked, and left no page to answer.
func TookOver(err error) bool {
	return errors.Is(err, ErrDialog) || errors.Is(err, ErrNavigated) || errors.Is(err, ErrClosed)
}

// BeforeInput marks an error from before any input was sent, which Act would otherwise take for the input's doing.
func BeforeInput(err error) error {
	switch {
	case errors.Is(err, ErrNavigated):
		return NotYet("the page was replaced before the input")
	case TookOver(err), errors.Is(err, ErrStuck):
		return Sealed(err)
	default:
		return err
	}
}
