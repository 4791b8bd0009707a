// Package script runs Playwright-style scripts. The JavaScript runs in goja in a child process, which can
// be killed whatever it does, and which can do nothing but ask this process for the steps in steps.go.
package script

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// Subcommand is the argument that makes the binary run Child.
const Subcommand = "script-engine"

const (
	totalLimit      = 5 * time.Minute
	maxMessageBytes = 32 << 20
	maxQueuedSteps  = 1000
	maxConsoleLines = 100
)

// message is one line between the two processes.
type message struct {
	// Type is run, answer or request from the relay; step, verdict, log or done from the child.
	Type  string          `json:"type"`
	ID    int             `json:"id,omitzero"`
	Name  string          `json:"name,omitzero"`
	Value json.RawMessage `json:"value,omitzero"`
	Error string          `json:"error,omitzero"`
	// ErrorName is the name of the JavaScript error that stands for Error, where a script may want to tell it from others.
	ErrorName string `json:"errorName,omitzero"`
}

// Outcome is what a script returned and logged.
type Outcome struct {
	Value   json.RawMessage // nil for undefined
	Console []string
}

// runner is the relay's side of one script.
type runner struct {
	call         *session.Call
	workspace    files.Workspace
	intercepting *session.Route

	console     []string     // only read adds to it
	queuedBytes atomic.Int64 // of the steps that wait for their turn

	writing sync.Mutex // guards toChild; read never takes it, or two full pipes would wait for each other
	toChild *json.Encoder

	mu       sync.Mutex // guards the fields below
	verdicts map[int]chan json.RawMessage
	lastID   int
}

// Program is a function of page and args, and the data that it gets as args.
type Program struct {
	Code string         `json:"code"`
	Args map[string]any `json:"args,omitzero"`
}

// Run runs code, a function of page, within a call.
func Run(ctx context.Context, code string, call *session.Call, workspace files.Workspace) (Outcome, error) {
	return RunWith(ctx, Program{Code: code}, call, workspace)
}

// RunWith is Run for a program with arguments.
func RunWith(ctx context.Context, program Program, call *session.Call, workspace files.Workspace) (Outcome, error) {
	source, err := json.Marshal(program)
	if err != nil {
		return Outcome{}, fmt.Errorf("args must be JSON: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, totalLimit, fmt.Errorf("the script ran for over %v and was stopped; split it up", totalLimit))
	defer cancel()
	self, err := os.Executable()
	if err != nil {
		return Outcome{}, err
	}
	child := exec.CommandContext(ctx, self, Subcommand)
	child.Env = []string{}
	in, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	if err := errors.Join(inErr, outErr, child.Start()); err != nil {
		return Outcome{}, fmt.Errorf("the script engine did not start: %w", err)
	}
	r := &runner{call: call, workspace: workspace, toChild: json.NewEncoder(in), verdicts: map[int]chan json.RawMessage{}}
	r.send(message{Type: "run", Value: source})

	stepping, stop := context.WithCancelCause(ctx)
	steps, ended := make(chan message, maxQueuedSteps), make(chan message, 1)
	go func() {
		defer close(steps)
		last := r.read(out, steps)
		if ended <- last; last.Error != "" {
			stop(errors.New(last.Error))
		}
	}()
	for step := range steps {
		if r.queuedBytes.Add(-int64(len(step.Value))); stepping.Err() == nil {
			r.answer(stepping, step)
		}
	}
	stop(nil)
	last, late := <-ended, context.Cause(ctx)
	cancel()
	_ = child.Wait() // It was just killed.
	err = r.dropRoutes(context.WithoutCancel(ctx))
	if last.Error != "" {
		err = errors.New(last.Error)
	}
	return Outcome{last.Value, r.console}, cmp.Or(late, err)
}

func (r *runner) send(m message) {
	r.writing.Lock()
	defer r.writing.Unlock()
	_ = r.toChild.Encode(m) // If the child is gone, read says so.
}

// read passes steps on, and returns the child's last word.
func (r *runner) read(from io.Reader, steps chan<- message) message {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxMessageBytes)
	for lines.Scan() {
		var m message
		if err := json.Unmarshal(lines.Bytes(), &m); err != nil {
			break
		}
		switch m.Type {
		case "step":
			if len(steps) == maxQueuedSteps || r.queuedBytes.Add(int64(len(m.Value))) > 2*maxMessageBytes {
				return message{Error: fmt.Sprintf("the script started over %d steps, or %d MB of them, without awaiting them, and was stopped",
					maxQueuedSteps, 2*maxMessageBytes>>20)}
			}
			steps <- m
		case "verdict":
			r.takeVerdict(m)
		case "log":
			if len(r.console) < maxConsoleLines {
				r.console = append(r.console, fmt.Sprintf("%.1000s", m.Name))
			}
		default:
			return m
		}
	}
	const stopped = "the script was stopped: it used too much memory, or passed on a value of over %d MB"
	return message{Error: fmt.Sprintf(stopped, maxMessageBytes>>20)}
}

func (r *runner) answer(ctx context.Context, request message) {
	reply := message{Type: "answer", ID: request.ID}
	result, err := r.perform(ctx, request)
	if _, none := result.(action.None); err == nil && result != nil && !none {
		reply.Value, err = json.Marshal(result)
	}
	if err != nil {
		reply.Error = err.Error()
	}
	if errors.Is(err, engine.ErrTimedOut) {
		reply.ErrorName = "TimeoutError"
	} else if errors.Is(err, engine.ErrNoResult) {
		reply.ErrorName = "NoResultError"
	}
	r.send(reply)
}
