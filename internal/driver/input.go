package driver

import "github.com/mcpextension/mcp-extension/internal/keys"

// Input is a Key, Text, Pointer or Wheel. Each carries all that the browser needs, so a driver keeps no state for it.
type Input interface{ input() }

// Key is a key going down or up.
type Key struct {
	keys.Key // as it is under Held
	Down     bool
	Repeat   bool // it was down already
	Held     keys.Modifiers
	System   keys.System
}

// Text goes in at the caret, as from an input method.
type Text string

// Motion is what a pointer does.
type Motion int

// The motions.
const (
	Move Motion = iota
	Press
	Release
	// CancelDrag ends an HTML drag with no drop. The button is still down afterwards.
	CancelDrag
)

// Pointer is an event of the mouse.
type Pointer struct {
	Motion Motion
	At     Point
	Button string   // left, right or middle: the one that changes, or that is down during a move
	Down   []string // the buttons that are, once this has happened
	Count  int      // of clicks in a row
	Held   keys.Modifiers
	// MayDrag is set on a press and a release that have moves between them.
	// An HTML drag must then follow these events, and not the user's real pointer.
	MayDrag bool
}

// Wheel is a turn of the mouse wheel.
type Wheel struct {
	At, By Point
	Held   keys.Modifiers
}

func (Key) input()     {}
func (Text) input()    {}
func (Pointer) input() {}
func (Wheel) input()   {}
