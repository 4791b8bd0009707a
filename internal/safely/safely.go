// Package safely keeps a panic within the piece of work that raised it, so that one bug does not end every session.
package safely

import (
	"fmt"
	"log/slog"
	"runtime/debug"
)

// Call runs work, and turns a panic into an error after logging it.
func Call(work func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("recovered from a panic", "stack", string(debug.Stack())) // The cause may quote a page.
			err = fmt.Errorf("mcp-extension hit a bug (%v); try again, and please report it", cause)
		}
	}()
	return work()
}

// Do is Call for work whose outcome nobody waits for.
func Do(work func()) {
	_ = Call(func() error {
		work()
		return nil
	})
}
