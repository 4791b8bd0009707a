// Package flow writes steps of the journal as a script that does them again, and tells what such a script needs.
package flow

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// ErrEmpty means that no step is left to write.
var ErrEmpty = errors.New("there is no step to save: looks and failed steps are left out. Do the chore first")

// Options say which steps to write, and how.
type Options struct {
	// Last keeps only so many steps, if it is not 0. A dialog's answer counts with the step that opened the dialog.
	Last int
	// Partial means that the session had steps before these, which the journal has dropped.
	Partial bool
	// Parameters gives names to values that were typed or chosen.
	Parameters map[string]string
	// Redact masks secrets, as in replies.
	Redact func(string) string
	// HasSecret reports whether --secrets holds a name.
	HasSecret func(name string) bool
	// Workspace is the folder that uploaded files are named from.
	Workspace string
}

// Flow is a script for browser_run_code_unsafe.
type Flow struct {
	Source  string
	Steps   int
	Secrets []string // the names that it needs in --secrets
	Notes   []string // where it differs from what was done
}

// step is a step that is kept, with what it set off.
type step struct {
	journal.Entry
	answers []locator.Call // to the dialogs and file choosers that it opened, in order
	popups  []string       // the tabs that it opened, and that later steps use
}

// setUp names the steps that change the session and not a page. A flow leaves them to whoever runs it.
var setUp = []string{"add route", "set offline", "set cookies", "delete cookies", "restore storage", "write clipboard", "request help"}

// Write makes a flow of the steps that worked and changed something.
func Write(entries journal.Steps, options Options) (Flow, error) {
	entries = slices.Clone(entries)
	slices.SortStableFunc(entries, func(a, b journal.Entry) int { return a.Start.Compare(b.Start) })
	steps := keep(entries)
	switch {
	case len(steps) == 0:
		return Flow{}, ErrEmpty
	case options.Last < 0 || options.Last > len(steps):
		return Flow{}, fmt.Errorf("steps must be between 1 and %d, which is how many there are without looks and failed ones", len(steps))
	case options.Last == 0 && options.Partial:
		return Flow{}, fmt.Errorf("the session is too long to save whole; pass steps, for up to its last %d", len(steps))
	}
	whole, advice := options.Last == 0 || options.Last == len(steps), "Give the whole value, as it was entered"
	if !whole {
		advice = fmt.Sprintf("It may lie before the last %d of the %d steps, of which each field is one. ", options.Last, len(steps)) + advice
		steps = steps[len(steps)-options.Last:]
	}
	w, err := newWriter(options, steps)
	if err != nil {
		return Flow{}, err
	}
	for _, entry := range entries {
		if entry.Outcome == journal.OK && slices.Contains(setUp, entry.Action) && (whole || entry.Start.After(steps[0].Start)) {
			w.note("The step %q is not in the flow.", entry.Action)
		}
	}
	findOpeners(steps)
	for i, s := range steps {
		w.enterTab(s, origin(entries, s), i > 0 || whole || s.Replay.Taught)
		w.step(s)
	}
	for _, name := range slices.Sorted(maps.Keys(options.Parameters)) {
		if !w.used[name] {
			return Flow{}, fmt.Errorf("no step typed or chose the value of the parameter %q, so nothing was saved. "+
				"%s. One for a checkbox is named after its label, and a password comes from --secrets instead", name, advice)
		}
	}
	return Flow{Source: w.source(), Steps: len(steps), Secrets: w.secrets, Notes: w.notes}, nil
}

func keep(entries journal.Steps) (steps []*step) {
	for _, entry := range entries {
		calls := entry.Replay.Calls
		if entry.Outcome != journal.OK || len(calls) == 0 || isLook(calls[0]) {
			continue
		}
		if calls[0].On != journal.OnDialog && calls[0].On != journal.OnChooser {
			steps = append(steps, &step{Entry: entry})
		} else if opener := latest(steps, func(s *step) bool { return s.Tab == entry.Tab && !s.waits() }); opener != nil {
			opener.answers = append(opener.answers, calls[0])
		}
	}
	return steps
}

func isLook(call locator.Call) bool {
	if len(call.Args) == 0 {
		return false
	}
	source, is := call.Args[0].(journal.Source)
	return is && strings.HasPrefix(call.Method, "evaluate") && onlyLooks(string(source))
}

// waits reports whether the step sends nothing, and so cannot be what opened a dialog or a tab.
func (s *step) waits() bool {
	call := s.Replay.Calls[0]
	return call.Expect || strings.HasPrefix(call.Method, "waitFor")
}

func latest(steps []*step, fits func(*step) bool) *step {
	for _, s := range slices.Backward(steps) {
		if fits(s) {
			return s
		}
	}
	return nil
}

// findOpeners gives each popup to the step that was the last in its opener's tab when it appeared.
func findOpeners(steps []*step) {
	seen := map[string]bool{}
	for i, s := range steps {
		if seen[s.Tab] {
			continue
		}
		seen[s.Tab] = true
		opened := func(o *step) bool { return o.Tab == s.Replay.Opener && o.Start.Before(s.Replay.Opened) && !o.waits() }
		if opener := latest(steps[:i], opened); opener != nil {
			opener.popups = append(opener.popups, s.Tab)
		}
	}
}

// origin returns the address that a step's tab had before the session changed it, if that is known.
func origin(entries journal.Steps, s *step) (address string) {
	for _, entry := range entries {
		if entry.Tab == s.Tab && !entry.Start.After(s.Start) {
			address = cmp.Or(entry.Replay.From, address)
		}
	}
	return address
}

// Count returns how many steps a flow of these entries has.
func Count(entries journal.Steps) int { return len(keep(entries)) }
