// Package tabstate is what is known about a tab, as state machines that a driver's events move.
// It does no I/O, reads no clock and takes no lock.
package tabstate

import (
	"strings"
	"time"
)

// Event is something that happened in a tab, in words that no protocol owns.
type Event interface {
	apply(t *Tab, now time.Time)
}

// Tab is the state of one tab.
type Tab struct {
	Attached    bool
	Attachments int
	Crashed     bool // since it was last attached
	// Steered means that the session has sent the tab somewhere, so a blank page in it is no opener's work.
	Steered bool
	Popups  int // windows that the page has tried to open

	Frames    Frames
	Requests  Requests
	Streams   Streams
	Modals    Modals
	Console   Console
	Downloads Downloads
	Tools     Tools
}

// New returns the state of a tab that has never been attached.
func New() *Tab { return &Tab{Frames: newFrames()} }

// Apply takes an event. While the tab is not attached, only the end of a download still counts.
func (t *Tab) Apply(event Event, now time.Time) {
	switch event.(type) {
	case Attached, DownloadEnded:
	default:
		if !t.Attached {
			return
		}
	}
	event.apply(t, now)
}

// Attached starts the tab's frames afresh. Its logs stay.
type Attached struct{}

func (Attached) apply(t *Tab, _ time.Time) {
	t.endProcess(MainProcess)
	t.Attached, t.Crashed, t.Frames = true, false, newFrames()
	t.Attachments++
	t.Modals.clear()
}

// Detached means that the driver has lost the tab.
type Detached struct{}

func (Detached) apply(t *Tab, _ time.Time) {
	t.Attached = false
	t.Modals.clear()
}

// Crashed leaves the tab attached: the browser still answers for it, and says when it has a page again.
type Crashed struct{ Process ProcessID }

func (e Crashed) apply(t *Tab, _ time.Time) {
	t.Crashed = t.Crashed || e.Process == MainProcess
	t.endProcess(e.Process)
}

// PopupOpened means that the page has tried to open a window.
type PopupOpened struct{}

func (PopupOpened) apply(t *Tab, _ time.Time) { t.Popups++ }

// QuietSince reports whether the requests, frame loads and downloads that began after a time have ended.
func (t *Tab) QuietSince(began time.Time) bool {
	for _, f := range t.Frames.byID {
		if n := &f.Navigation; n.Since.After(began) && !n.Idle() && (f == t.Frames.Main || !n.Requested()) {
			return false
		}
	}
	return len(t.Requests.awaited) == 0 && !t.Downloads.runningSince(began)
}

// Busy reports whether a dialog or a file chooser is open, or a navigation or a download under way.
func (t *Tab) Busy() bool {
	return t.Modals.Dialog != nil || t.Modals.Chooser != nil || t.Frames.Main.Navigation.Pending() || t.Downloads.runningSince(time.Time{})
}

// Clip bounds text, and lets go of the memory behind the rest.
func Clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// appendBounded drops the oldest item of a full list.
func appendBounded[T any](list []T, item T, limit int) []T {
	return append(list[max(0, len(list)+1-limit):], item)
}
