// Package turns lets the steps of one call run side by side on code that is written for one at a time.
//
// A step runs alone until it has to wait, and then lets the others go on. The steps that send input
// also keep out of each other's way from the moment that one is sent until what it set off has settled.
package turns

import (
	"context"
	"slices"
	"sync"
)

// Queue hands out turns in the order in which they were asked for. The zero value is empty.
type Queue struct {
	mu      sync.Mutex // guards the fields below
	waiting []*Turn
	running *Turn
	input   *Turn // the one that may send input, whether it runs or waits
}

// Turn is one step's place in a queue.
type Turn struct {
	queue      *Queue
	sendsInput bool
	granted    chan struct{}
}

type turnKey struct{}

// Join takes a place at the end of the queue. Run must be called.
func (q *Queue) Join(sendsInput bool) *Turn {
	t := &Turn{queue: q, sendsInput: sendsInput, granted: make(chan struct{}, 1)}
	t.line()
	return t
}

// Run waits for the turn, and runs step with a context for Wait and Rest.
func (t *Turn) Run(ctx context.Context, step func(context.Context)) {
	<-t.granted
	defer t.leave(true)
	step(context.WithValue(ctx, turnKey{}, t))
}

// Wait runs wait, which must use nothing that the steps share, and lets those that send no input go on meanwhile.
// Outside a turn it only runs wait.
func Wait(ctx context.Context, wait func()) { away(ctx, false, wait) }

// Rest is Wait for a step that has no input under way, so that any other may go on.
func Rest(ctx context.Context, wait func()) { away(ctx, true, wait) }

func away(ctx context.Context, freeInput bool, wait func()) {
	if t, inTurn := ctx.Value(turnKey{}).(*Turn); inTurn && t.leave(freeInput) {
		defer func() {
			t.line()
			<-t.granted
		}()
	}
	wait()
}

func (t *Turn) line() {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	q.waiting = append(q.waiting, t)
	q.grant()
}

// leave reports whether the step was running. Within a wait it is not.
func (t *Turn) leave(freeInput bool) bool {
	q := t.queue
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.running != t {
		return false
	}
	if q.running = nil; freeInput && q.input == t {
		q.input = nil
	}
	q.grant()
	return true
}

func (q *Queue) grant() {
	next := slices.IndexFunc(q.waiting, func(t *Turn) bool { return !t.sendsInput || q.input == nil || q.input == t })
	if q.running != nil || next < 0 {
		return
	}
	q.running = q.waiting[next]
	if q.waiting = slices.Delete(q.waiting, next, next+1); q.running.sendsInput {
		q.input = q.running
	}
	q.running.granted <- struct{}{}
}
