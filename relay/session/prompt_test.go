package session

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAllTheWaitsOfACallFitAClientsMinute(t *testing.T) {
	for _, c := range []struct {
		age, ends int // in seconds
		patient   bool
	}{{0, 50, false}, {40, 50, false}, {55, 56, false}, {70, 120, false}, {40, 90, true}} {
		synctest.Test(t, func(t *testing.T) {
			s, began := New(Options{}), time.Now()
			defer s.Close()
			call, _ := s.Enqueue(Request{Patient: c.patient})
			time.Sleep(time.Duration(c.age) * time.Second)
			err := call.ask(t.Context(), "a site", func(ctx context.Context) error { <-ctx.Done(); return ctx.Err() })
			if !errors.Is(err, ErrWaiting) || time.Since(began) != time.Duration(c.ends)*time.Second {
				t.Errorf("%+v: %v after %v", c, err, time.Since(began))
			}
		})
	}
}
