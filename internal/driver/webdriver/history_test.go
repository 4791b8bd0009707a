package webdriver

import (
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"
)

// A tab that is seen on every page knows its history, but for a page replaced on the entry before the last, which looks like a new one.
func TestHistoryFollowsTheBrowser(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var h history
		urls, current := []string{blankURL}, 0
		h.arrive(blankURL, 1, false)
		moves := rapid.SampledFrom([]string{"push", "replace", "back", "forward", "own back"})
		for i, step := range rapid.SliceOfN(moves, 0, 30).Draw(t, "steps") {
			switch url := strconv.Itoa(i); {
			case step == "push":
				urls, current = append(urls[:current+1], url), current+1
			case step == "replace" && current != len(urls)-2:
				urls[current] = url
			case step == "back" && current > 0:
				current--
				h.expect(current)
			case step == "own back" && current > 0:
				current--
			case step == "forward" && current < len(urls)-1:
				current++
				h.expect(current)
			default:
				continue
			}
			if h.arrive(urls[current], len(urls), step == "own back"); h.current != current || !slices.Equal(h.urls, urls) {
				t.Fatalf("after %s: got %v at %d, want %v at %d", step, h.urls, h.current, urls, current)
			}
		}
	})
}
