// Package action holds everything that can be done to a page, once, whichever front end asks for it.
//
// An action is a Spec and a function. One made by reading gets an engine.Reader, one made by acting gets an
// engine.Actor, and it has no other way to a page. Front ends run them with session.Do.
package action

import (
	"context"
	"reflect"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// Need is what a session must have before an action runs.
type Need int

// The needs.
const (
	// Reading is a tab on a site that may be seen; the user is asked if it is not.
	Reading Need = iota
	// Acting is a tab on a site that may be acted on.
	Acting
	// AnyTab is a tab on whichever site, for going elsewhere. Each document that the action uses still passes the gate.
	AnyTab
	// Glancing is the tab that the call has used, as it is: nothing is connected, opened or asked.
	Glancing
	// NoPage is nothing.
	NoPage
)

// Spec is what a session and a front end know of an action.
type Spec struct {
	Name string
	Need Need
	// Changes means that the page may look different afterwards, so the reply shows what changed.
	Changes bool
	// DuringDialog actions work while a dialog blocks the page.
	DuringDialog bool
	// Aside marks a look that only serves a reply. It is no step of the agent's, and is not journalled unless it is refused.
	Aside bool
	// Subject stands for the arguments of a step made by OfSession, for a user who is asked about it.
	Subject string
}

// Action takes arguments of type A and gives an R.
type Action[A, R any] struct {
	Spec
	run         func(context.Context, tools, A) (R, error)
	code        func(A, R) []locator.Call
	repeat      func(A, R) []locator.Call // see repeat.go
	destination func(A) (site.Site, error)
	timeout     *time.Duration
}

// tools makes the Reader or the Actor of one run.
type tools struct {
	page    *engine.Page
	gate    engine.Gate
	timeout *time.Duration
}

// None stands for no arguments, or no result.
type None struct{}

// reading defines an action that Read only allows.
func reading[A, R any](spec Spec, run func(context.Context, *engine.Reader, A) (R, error)) *Action[A, R] {
	return register(&Action[A, R]{Spec: spec, run: func(ctx context.Context, t tools, args A) (R, error) {
		r := engine.NewReader(t.page, t.gate)
		if t.timeout != nil {
			r = r.Within(*t.timeout)
		}
		return run(ctx, r, args)
	}})
}

// acting defines an action that takes a grant to act.
func acting[A, R any](spec Spec, run func(context.Context, *engine.Actor, A) (R, error)) *Action[A, R] {
	spec.Need = max(spec.Need, Acting)
	return register(&Action[A, R]{Spec: spec, run: func(ctx context.Context, t tools, args A) (R, error) {
		a := engine.NewActor(t.page, t.gate)
		if t.timeout != nil {
			a = a.Within(*t.timeout)
		}
		return run(ctx, a, args)
	}})
}

// done fits a function with no result to reading or acting.
func done[P, A any](run func(context.Context, P, A) error) func(context.Context, P, A) (None, error) {
	return func(ctx context.Context, page P, args A) (None, error) { return None{}, run(ctx, page, args) }
}

// OfSession makes a step of work on the session itself, such as its tabs or routes. It is given no page.
func OfSession(spec Spec, run func(context.Context) error) *Action[None, None] {
	return &Action[None, None]{Spec: spec, run: func(ctx context.Context, _ tools, _ None) (None, error) { return None{}, run(ctx) }}
}

// shownAs gives an action the Playwright calls that do the same.
func (a *Action[A, R]) shownAs(code func(A, R) []locator.Call) *Action[A, R] {
	a.code = code
	return a
}

// Run runs the action on a page, with no queue, no entering and no journal. Front ends call session.Do.
func (a *Action[A, R]) Run(ctx context.Context, page *engine.Page, gate engine.Gate, args A) (R, error) {
	return a.run(ctx, tools{page, gate, a.timeout}, args)
}

// Code returns the Playwright calls that do what a run did.
func (a *Action[A, R]) Code(args A, result R) []locator.Call {
	if a.code == nil {
		return nil
	}
	return a.code(args, result)
}

// Destination returns the site that the action will open, if it names one, so that a first approval can be for that.
func (a *Action[A, R]) Destination(args A) (site.Site, error) {
	if a.destination == nil {
		return site.Site{}, nil
	}
	return a.destination(args)
}

// Within returns the same action with its own limit on waiting, in place of the action timeout.
func (a Action[A, R]) Within(timeout time.Duration) *Action[A, R] {
	a.timeout = &timeout
	return &a
}

// AsAside returns the same action as a look that only serves a reply.
func (a Action[A, R]) AsAside() *Action[A, R] {
	a.Aside, a.Changes = true, false
	return &a
}

// Here returns the same action on the call's tab as it is, without asking about a site that the last step led to.
func (a Action[A, R]) Here() *Action[A, R] {
	a.Need = Glancing
	return &a
}

// AtAGlance is an aside that is made Here.
func (a *Action[A, R]) AtAGlance() *Action[A, R] { return a.Here().AsAside() }

// Registered is an action with its types erased, for what must hold of them all.
type Registered struct {
	*Action[any, any]
	Args reflect.Type
}

var registry []func() Registered

func register[A, R any](a *Action[A, R]) *Action[A, R] {
	registry = append(registry, func() Registered {
		return Registered{Args: reflect.TypeFor[A](), Action: &Action[any, any]{
			Spec:        a.Spec,
			run:         func(ctx context.Context, t tools, args any) (any, error) { return a.run(ctx, t, args.(A)) },
			code:        func(args, result any) []locator.Call { return a.Code(args.(A), result.(R)) },
			destination: func(args any) (site.Site, error) { return a.Destination(args.(A)) },
		}}
	})
	return a
}

// All returns every action that is given a page.
func All() (all []Registered) {
	for _, erase := range registry {
		all = append(all, erase())
	}
	return all
}

func onPage(method string, args ...any) []locator.Call { return on("", method, args...) }

func on(receiver, method string, args ...any) []locator.Call {
	return []locator.Call{{On: receiver, Method: method, Args: args}}
}
