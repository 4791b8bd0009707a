package driver

import (
	"errors"

	"github.com/mcpextension/mcp-extension/protocol"
)

// These three are matched with errors.Is. Fail makes one with a message.
const (
	// Detached means that the connection to the tab was lost. Attaching again may help.
	Detached = protocol.CodeDetached
	// TabGone means that the tab was closed or taken back.
	TabGone = protocol.CodeNotLeased
	// Restricted means that the tab's page cannot be used, but can be left.
	Restricted = protocol.CodeRestricted
)

// Fail returns an error of one of the kinds above.
func Fail(kind protocol.Code, message string) *protocol.Error {
	return &protocol.Error{Code: kind, Message: message}
}

var (
	// ErrGone means that a document no longer exists.
	ErrGone = errors.New("the document is gone")
	// ErrRemoved means that the element behind a handle has left its document.
	ErrRemoved = errors.New("the element is gone")
	// ErrAborted means that a navigation ended with no document.
	ErrAborted = errors.New("the navigation was aborted")
	// ErrUnresponsive means that a tab was attached, but does not answer.
	ErrUnresponsive = errors.New("the tab does not answer")
)

// LoadError is a navigation that ended on the browser's error page.
type LoadError struct{ Reason string }

func (e *LoadError) Error() string { return e.Reason }

// Thrown is an exception in the page.
type Thrown struct {
	Message string
	// Unstarted means that the code did not compile, so none of it ran.
	Unstarted bool
}

func (e *Thrown) Error() string { return e.Message }

// Unsupported is something that a browser's driver cannot do.
type Unsupported struct{ What string }

func (e *Unsupported) Error() string {
	return "this browser cannot " + e.What + "; use Chromium for that"
}

// As returns the optional interface T of a browser, tab or realm, or an error that names what is missing.
func As[T any](owner any, what string) (T, error) {
	able, ok := owner.(T)
	if !ok {
		return able, &Unsupported{what}
	}
	return able, nil
}
