// Package driver is the seam between the page engine and a browser. A driver does what it is told and
// reports what happens; it knows nothing of consent, refs or waiting.
//
// Every driver has what this file lists. The rest is in optional.go. No method sets a deadline for the page:
// the engine ends the context when the page takes too long, or a dialog blocks it.
package driver

import (
	"context"
	"encoding/json"
	"time"

	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/protocol"
)

// Browser is one session's share of a browser.
type Browser interface {
	// Open makes a blank tab, in a separate cookie jar if isolatedContext names one.
	Open(ctx context.Context, foreground bool, isolatedContext string) (Tab, error)
	// Revive makes sure of the connection. It reports whether it had to be made again.
	Revive(ctx context.Context) (bool, error)
	// Leave lets go of every tab and leaves the pages as they are.
	Leave()
}

// Window is a tab as its user sees it. None of this touches the page.
type Window interface {
	ID() int
	Info(ctx context.Context) (protocol.Tab, error)
	Show(ctx context.Context) error
	Hide(ctx context.Context) error
	Release(ctx context.Context) error
	Close(ctx context.Context) error
}

// Tab is a tab that the session holds.
type Tab interface {
	Window

	// Attach takes the tab afresh. It reports tabstate.Attached, then every frame.
	// The note, if any, tells the agent what that took.
	Attach(ctx context.Context, to Follower, setup Setup) (note string, err error)
	// ListFrames reports a process's frames again.
	ListFrames(ctx context.Context, process tabstate.ProcessID) error
	// Ping returns once a process's thread is free.
	Ping(ctx context.Context, process tabstate.ProcessID) error

	// Realm starts the helper in a frame's present document, out of the page's reach if the browser has a way.
	Realm(ctx context.Context, frame Frame, helper Helper) (Realm, error)

	// Navigate returns once the site has answered. about:blank works even in a tab that cannot be attached.
	Navigate(ctx context.Context, url string) error
	// Reload returns once the browser has taken the order.
	Reload(ctx context.Context) error
	StopLoading()

	// Input starts an event. Events arrive in order, so a run of them needs only one wait.
	Input(event Input) Pending
	AnswerDialog(ctx context.Context, accept bool, text string) error

	Layout(ctx context.Context) (Layout, error)
	Screenshot(ctx context.Context, shot Shot) ([]byte, error)
}

// Follower is the engine, as a driver sees it. Its methods do not block, and may be called from any goroutine.
type Follower interface {
	// Report takes events in the order in which they happened.
	Report(event tabstate.Event)
	SiteOf(frame tabstate.FrameID) site.Site
	Processes() []tabstate.ProcessID
	// Emulation and Rules hold for every process, those that start later too.
	Emulation() Emulation
	Rules(process tabstate.ProcessID) Rules
}

// Setup holds for as long as a tab is attached.
type Setup struct {
	InitScripts          []string
	BypassServiceWorkers bool
	// Patience bounds the waits that a driver begins by itself.
	Patience time.Duration
}

// Frame is a frame, and the process that it is in.
type Frame struct {
	ID      tabstate.FrameID
	Process tabstate.ProcessID
	Main    bool // it is known to be the tab's own
}

// Helper is the script that the engine keeps in each document.
type Helper struct {
	// Source evaluates to an object with the methods call(...args), element(handle) and hosts(everywhere).
	Source string
	// Name differs between releases, whose helpers must not meet in one world.
	Name string
}

// Realm is the helper in one document. It dies with that document, and then fails with ErrGone,
// so a call that was meant for one site can never land on the next.
type Realm interface {
	// Call starts the helper's call with plain values. Calls keep their order, but not with input.
	Call(args ...any) Answer
	// CallWithNode is Call with a node after the values.
	CallWithNode(ctx context.Context, node tabstate.Node, args ...any) (Answer, error)
	// CallInPage starts a function among the page's own scripts, with the elements behind the helper's handles.
	// An error means that it was not started.
	CallInPage(ctx context.Context, function string, handles []int) (Answer, error)
	// FrameIn returns the frame that an element holds, or "" if it holds none.
	FrameIn(ctx context.Context, handle int) (tabstate.FrameID, error)
	// OwnerOf returns the element that holds a child frame.
	OwnerOf(ctx context.Context, child tabstate.FrameID) (tabstate.Node, error)
	Release()
}

// Pending waits for something that has been sent. Waiting is optional, and may be repeated.
type Pending func(ctx context.Context) error

// Answer is a Pending with a result. Other calls may be made to its realm while it is waited for.
type Answer func(ctx context.Context) (json.RawMessage, error)

// Point is in CSS pixels from the top left of a viewport.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Box is a rectangle in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
}

// Size is in CSS pixels.
type Size struct{ Width, Height int }

// Layout is how far the page is scrolled, and how large it is.
type Layout struct {
	Scroll        Point
	Width, Height float64
	Zoom          float64
}

// Shot is a part of the page to capture.
type Shot struct {
	Format         string // png, jpeg or webp
	Quality        int64
	Area           Box     // from the top left of the page
	Scale          float64 // 1 for the screen's own pixels
	Zoom           float64 // as in Layout
	BeyondViewport bool
}
