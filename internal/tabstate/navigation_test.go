package tabstate

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"
)

// The same cases on every run, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func stage(s Stage, loader RequestID) func(*Navigation) {
	return func(n *Navigation) { n.reach(s, loader, time.Time{}) }
}

var navigationEvents = map[string]func(*Navigation){
	"request":      stage(Requested, ""),
	"withdraw":     stage(Withdrawn, ""),
	"start-a":      stage(Started, "a"),
	"start-b":      stage(Started, "b"),
	"start-within": stage(StartedWithin, "c"),
	"move":         stage(MovedWithin, ""),
	"parse":        stage(Parsed, ""),
	"stop":         stage(Stopped, ""),
	"fail-a":       func(n *Navigation) { n.fail("a") },
	"commit":       func(n *Navigation) { n.commit(false) },
	"restore":      func(n *Navigation) { n.commit(true) },
}

// stories are what a browser sends for each kind of navigation. The page is readable after a step with a ! and only then.
var stories = map[string]string{
	"a link":                       "request start-a withdraw commit parse! stop!",
	"a cancelled request":          "request withdraw!",
	"a 204 or a download":          "request start-a withdraw fail-a! stop!",
	"one that overtakes another":   "start-a request start-b fail-a commit parse! stop!",
	"a redirect by script":         "start-a commit request parse start-b commit parse! stop!",
	"back within the document":     "start-within move!",
	"pushState during a fetch":     "start-a move commit parse! stop!",
	"a page that Back restores":    "start-a stop restore!",
	"a load that the user stopped": "start-a commit stop! parse!",
}

func play(t rapid.TB, n *Navigation, name string) {
	for i, step := range strings.Fields(stories[name]) {
		event, readable := strings.CutSuffix(step, "!")
		if navigationEvents[event](n); n.Readable() != readable {
			t.Fatalf("%s: after step %d (%s), readable is %v", name, i+1, event, n.Readable())
		}
	}
	if !n.Idle() {
		t.Fatalf("%s does not end idle: %+v", name, n)
	}
}

func TestNavigations(t *testing.T) {
	for name := range stories {
		play(t, new(Navigation), name)
	}
}

func TestNoOrderOfEventsWedgesAFrame(t *testing.T) {
	events := rapid.SliceOf(rapid.SampledFrom(slices.Sorted(maps.Keys(navigationEvents))))
	rapid.Check(t, func(t *rapid.T) {
		var n Navigation
		moves := 0
		for _, event := range events.Draw(t, "events") {
			if navigationEvents[event](&n); event == "move" || event == "commit" || event == "restore" {
				moves++
			}
			if n.Moves != moves || n.Idle() && !n.Readable() {
				t.Fatalf("after %s and %d moves: %+v", event, moves, n)
			}
		}
		play(t, &n, rapid.SampledFrom([]string{"a link", "a page that Back restores"}).Draw(t, "recovery"))
		play(t, &n, rapid.SampledFrom(slices.Sorted(maps.Keys(stories))).Draw(t, "next"))
	})
}
