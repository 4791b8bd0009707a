package refs

import (
	"flag"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The same cases on every run, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestRefsStaySmallForOneLookAtATime(t *testing.T) {
	refs := New("", 0)
	for _, want := range []int{1, 11, 21} {
		first, usedUpTo := refs.Reserve()
		if usedUpTo(first + 10); first != want {
			t.Errorf("got %d, want %d", first, want)
		}
	}
}

func TestOverlappingLooksNeverShareANumber(t *testing.T) {
	type look struct {
		first, next int
		finish      func(int)
	}
	rapid.Check(t, func(t *rapid.T) {
		refs := New("", rapid.IntRange(0, 5).Draw(t, "start"))
		var open, all []look
		t.Repeat(map[string]func(*rapid.T){
			"begin": func(t *rapid.T) {
				first, finish := refs.Reserve()
				l := look{first, first + rapid.SampledFrom([]int{0, 1, 50, refsPerLook - 1}).Draw(t, "used"), finish}
				for _, other := range all {
					if max(l.first, other.first) < min(l.next, other.next) {
						t.Fatalf("%d to %d overlaps %d to %d", l.first, l.next, other.first, other.next)
					}
				}
				open, all = append(open, l), append(all, l)
			},
			"finish": func(t *rapid.T) {
				if len(open) > 0 {
					i := rapid.IntRange(0, len(open)-1).Draw(t, "which")
					open[i].finish(open[i].next)
					open = slices.Delete(open, i, i+1)
				}
			},
			"": func(t *rapid.T) {
				if slices.ContainsFunc(all, func(l look) bool { return l.next > l.first && l.next > refs.Next() }) {
					t.Fatalf("a later process would reuse %d", refs.Next())
				}
			},
		})
	})
}
