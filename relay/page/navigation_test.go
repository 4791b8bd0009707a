package page

import (
	"flag"
	"maps"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The same cases on every run, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

var navigationEvents = map[string]func(*navigation){
	"request":       func(n *navigation) { n.request(navigationEvent{Disposition: "currentTab"}) },
	"request-popup": func(n *navigation) { n.request(navigationEvent{Disposition: "newTab"}) },
	"withdraw":      func(n *navigation) { n.withdraw(navigationEvent{}) },
	"start-a":       func(n *navigation) { n.start(navigationEvent{LoaderID: "a"}) },
	"start-b":       func(n *navigation) { n.start(navigationEvent{LoaderID: "b"}) },
	"start-within":  func(n *navigation) { n.start(navigationEvent{LoaderID: "c", Type: "historySameDocument"}) },
	"fail-a":        func(n *navigation) { n.fail("a") },
	"move":          func(n *navigation) { n.moveWithinDocument(navigationEvent{}) },
	"commit":        func(n *navigation) { n.commit(false) },
	"restore":       func(n *navigation) { n.commit(true) },
	"parse":         func(n *navigation) { n.parse() },
	"stop":          func(n *navigation) { n.stop(navigationEvent{}) },
}

// stories are what a browser sends for each kind of navigation. The page is readable after a step with a ! and only then.
var stories = map[string]string{
	"a link":                       "request start-a withdraw commit parse! stop!",
	"a link to a new tab":          "request-popup!",
	"a cancelled request":          "request withdraw!",
	"a 204 or a download":          "request start-a withdraw fail-a! stop!",
	"one that overtakes another":   "start-a request start-b fail-a commit parse! stop!",
	"a redirect by script":         "start-a commit request parse start-b commit parse! stop!",
	"back within the document":     "start-within move!",
	"pushState during a fetch":     "start-a move commit parse! stop!",
	"a page that Back restores":    "start-a stop restore!",
	"a load that the user stopped": "start-a commit stop! parse!",
}

func play(t rapid.TB, n *navigation, name string) {
	for i, step := range strings.Fields(stories[name]) {
		event, readable := strings.CutSuffix(step, "!")
		if navigationEvents[event](n); n.readable() != readable {
			t.Fatalf("%s: after step %d (%s), readable is %v", name, i+1, event, n.readable())
		}
	}
	if !n.idle() {
		t.Fatalf("%s does not end idle: %+v", name, n)
	}
}

func TestNavigations(t *testing.T) {
	for name := range stories {
		play(t, new(navigation), name)
	}
}

func TestNoOrderOfEventsWedgesAFrame(t *testing.T) {
	events := rapid.SliceOf(rapid.SampledFrom(slices.Sorted(maps.Keys(navigationEvents))))
	rapid.Check(t, func(t *rapid.T) {
		var n navigation
		moves := 0
		for _, event := range events.Draw(t, "events") {
			if navigationEvents[event](&n); event == "move" || event == "commit" || event == "restore" {
				moves++
			}
			if n.moves != moves || n.idle() && !n.readable() {
				t.Fatalf("after %s and %d moves: %+v", event, moves, n)
			}
		}
		play(t, &n, rapid.SampledFrom([]string{"a link", "a page that Back restores"}).Draw(t, "recovery"))
		play(t, &n, rapid.SampledFrom(slices.Sorted(maps.Keys(stories))).Draw(t, "next"))
	})
}
