// Package scripting runs Playwright-style scripts. The JavaScript runs in goja in a child process, which can be
// killed whatever it does, and which can do nothing but ask this process for the steps in steps.go.
//
// Nothing that the child says is trusted: a script can change the library that it shares a heap with.
package scripting

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/turns"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/session"
)

const (
	totalLimit = 5 * time.Minute
	pauseLimit = 30 * time.Minute
)

// Program is a function of page and args, and what it runs with.
type Program struct {
	Code string         `json:"code"`
	Args map[string]any `json:"args,omitzero"`
	// MayPause lets page.pause() stop it, for a caller that can resume it.
	MayPause bool `json:"mayPause"`
	// InitPage means that the code is a module for --init-page.
	InitPage bool `json:"initPage"`

	Tab              *session.Tab    `json:"-"` // by default the call's
	Workspace        files.Workspace `json:"-"`
	CollectDownloads bool            `json:"-"` // into the output folder
	Spare            *Spare          `json:"-"` // for one of a series
}

// Outcome is what a script returned and logged, so far.
type Outcome struct {
	Value   json.RawMessage // nil for undefined
	Console []string
	Threw   bool // the error is one of its own making, and no step's or the library's
	// Paused is set if it has not ended. It must be resumed or abandoned, and ends by itself after half an hour.
	Paused *Runner
	Line   int // at which it is paused
}

// Runner is the relay's side of one script.
type Runner struct {
	Program
	child *process
	name  string // of what it keeps in pages, and of the header that marks its own requests
	first *session.Call
	queue turns.Queue

	// Only the step whose turn it is uses these.
	call   *session.Call
	pages  map[string]*page
	known  map[string]bool // the tabs that the script has been told of, and whether they were there before it
	looked map[string]bool // what the present waits have asked

	routes *interception
	expiry *time.Timer // while it is paused
}

// Run runs a program within a call.
func Run(ctx context.Context, program Program, call *session.Call) (_ Outcome, err error) {
	if program.Tab == nil {
		if program.Tab, err = call.Tab(ctx); err != nil {
			return Outcome{}, err
		}
	}
	source, err := json.Marshal(struct {
		Program
		Tab     string   `json:"tab"`
		Secrets []string `json:"secrets"`
	}{program, program.Tab.Name, call.SecretNames()})
	if err != nil {
		return Outcome{}, fmt.Errorf("args must be JSON: %w", err)
	}
	r := &Runner{Program: program, name: "mcp-" + rand.Text(), first: call, pages: map[string]*page{}, looked: map[string]bool{}}
	if r.child, err = program.Spare.take(); err != nil {
		return Outcome{}, err
	}
	r.routes = &r.child.routes
	r.child.send(message{Type: "run", Value: source})
	return r.drive(ctx, call)
}

// InitPage runs the modules of --init-page in a tab.
func InitPage(ctx context.Context, modules []string, workspace files.Workspace, call *session.Call, tab *session.Tab) error {
	for _, code := range modules {
		if _, err := Run(ctx, Program{Code: code, InitPage: true, Tab: tab, Workspace: workspace}, call); err != nil {
			return fmt.Errorf("--init-page failed in this tab, and is not run there again: %w", err)
		}
	}
	return nil
}

// Until says where a script that is resumed should pause again. The zero value is at the next page.pause().
type Until struct {
	Step bool `json:"step"`
	Line int  `json:"line"`
}

// Resume goes on with a paused script, within another call.
func (r *Runner) Resume(ctx context.Context, call *session.Call, until Until) (Outcome, error) {
	if !r.expiry.Stop() {
		return Outcome{}, fmt.Errorf("the script was paused for over %v and has been stopped; run it again", pauseLimit)
	}
	r.child.tell("resume", until)
	return r.drive(ctx, call)
}

// Abandon ends a paused script.
func (r *Runner) Abandon() {
	if r.expiry.Stop() {
		_ = r.end() // Nobody is waiting for it.
	}
}

func (r *Runner) end() error {
	r.child.kill()
	for _, p := range r.pages {
		p.stopPreload()
	}
	return r.routes.drop(context.Background(), r.first)
}

// drive runs the script's steps side by side until it ends or pauses.
func (r *Runner) drive(ctx context.Context, call *session.Call) (Outcome, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, totalLimit, fmt.Errorf("the script ran for over %v and was stopped; split it up", totalLimit))
	defer cancel()
	defer context.AfterFunc(ctx, r.child.kill)() // A child that reads no more would hold up every step.
	defer call.Gather()
	r.call = call
	stepping, stop := context.WithCancelCause(ctx)
	var inputs, others sync.WaitGroup
	last := r.child.next(ctx)
	for ; last.Type == "step"; last = r.child.next(ctx) {
		request, group := last, &others
		if steps[request.Name].input {
			group = &inputs
		}
		turn, ctx := r.queue.Join(group == &inputs), r.child.cancellable(stepping, request.ID)
		group.Go(func() { turn.Run(ctx, func(ctx context.Context) { r.answer(ctx, request) }) })
	}
	if last.Error == "" { // Steps that were not awaited still happen.
		inputs.Wait()
		r.queue.Join(true).Run(ctx, func(context.Context) {})
	} else {
		r.child.kill()
	}
	stop(errors.New(cmp.Or(last.Error, "the script was paused meanwhile")))
	inputs.Wait()
	others.Wait()

	outcome, late := Outcome{Console: r.child.takeConsole()}, context.Cause(ctx)
	if last.Type == "pause" && r.MayPause && late == nil {
		outcome.Paused, outcome.Line = r, last.ID
		r.expiry = time.AfterFunc(pauseLimit, func() { _ = r.end() })
		return outcome, nil
	}
	r.leavePages(context.WithoutCancel(ctx))
	err := r.end()
	if outcome.Value = last.Value; last.Error != "" {
		err, outcome.Threw = errors.New(last.Error), last.Name == "thrown"
	}
	return outcome, cmp.Or(late, err)
}

// errorNames are for the errors that the library tells apart.
var errorNames = []struct {
	kind error
	name string
}{
	{fault.ErrTimedOut, "TimeoutError"}, {fault.ErrNoResult, "NoResult"}, {fault.ErrAmbiguous, "Ambiguous"},
	{fault.ErrGone, "Gone"}, {fault.ErrNoHistory, "NoHistory"}, {errBlocked, "Blocked"},
}

func (r *Runner) answer(ctx context.Context, request message) {
	reply := message{Type: "answer", ID: request.ID}
	err := safely.Call(func() error {
		result, err := r.perform(ctx, request)
		if _, none := result.(action.None); err == nil && result != nil && !none {
			reply.Value, err = json.Marshal(result)
		}
		return err
	})
	if err != nil {
		reply.Error = err.Error()
	}
	for _, known := range errorNames {
		if errors.Is(err, known.kind) {
			reply.Name = cmp.Or(reply.Name, known.name)
		}
	}
	r.child.finish(request)
	r.child.send(reply)
}
