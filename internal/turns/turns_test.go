package turns

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

func TestStepsNeverOverlapAndInputKeepsItsOrder(t *testing.T) {
	type step struct {
		Input bool
		Rests []bool // its waits
	}
	rapid.Check(t, func(t *rapid.T) {
		var (
			q               Queue
			all             sync.WaitGroup
			running, faults int
			owner           = -1
			inputs          []int
		)
		for i, s := range rapid.SliceOfN(rapid.Make[step](), 1, 12).Draw(t, "steps") {
			turn := q.Join(s.Input)
			work := func(freesInput bool) {
				if running++; running > 1 || s.Input && owner >= 0 && owner != i {
					faults++
				}
				if runtime.Gosched(); s.Input && freesInput {
					owner = -1
				} else if s.Input {
					owner = i
				}
				running--
			}
			all.Go(func() {
				turn.Run(context.Background(), func(ctx context.Context) {
					if s.Input {
						inputs = append(inputs, i)
					}
					for _, rests := range s.Rests {
						work(rests)
						away(ctx, rests, func() { Rest(ctx, runtime.Gosched) })
					}
					work(true)
				})
			})
		}
		if all.Wait(); faults > 0 || !slices.IsSorted(inputs) {
			t.Fatalf("%d overlaps; input began in the order %v", faults, inputs)
		}
	})
}

func TestAWaitingStepLetsTheOneThatItNeedsGoOn(t *testing.T) {
	for name, c := range map[string]struct {
		wait        func(context.Context, func())
		secondSends bool
	}{"Wait": {Wait, false}, "Rest": {Rest, true}} {
		t.Run(name, func(t *testing.T) {
			var q Queue
			first, second, done := q.Join(true), q.Join(c.secondSends), make(chan struct{})
			go second.Run(t.Context(), func(context.Context) { close(done) })
			first.Run(t.Context(), func(ctx context.Context) { c.wait(ctx, func() { <-done }) })
		})
	}
}
