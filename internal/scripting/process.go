package scripting

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/safely"
)

// Subcommand is the argument that makes the binary run Child.
const Subcommand = "script-engine"

const (
	maxMessageBytes = 32 << 20
	maxOpenSteps    = 1000
	maxConsoleLines = 100
)

// message is one line between the two processes.
type message struct {
	// Type is run, answer, tabs, news, request or resume from the relay; step, cancel, verdict, log, pause or done from the child.
	Type  string          `json:"type"`
	ID    int             `json:"id,omitzero"`
	Name  string          `json:"name,omitzero"` // of a step, or of an answer's kind of error
	Value json.RawMessage `json:"value,omitzero"`
	Error string          `json:"error,omitzero"`
}

// process is the child, as the relay sees it.
type process struct {
	kill   func()
	inbox  chan message // the steps, and then a pause or the end
	routes interception

	writing sync.Mutex // guards toChild; read never takes it, or two full pipes would wait for each other
	toChild *json.Encoder

	mu        sync.Mutex // guards the fields below
	console   []string
	cancels   map[int]context.CancelFunc
	open      int // steps that have no answer yet
	openBytes int
}

// Spare starts each script's process while the script before it runs. The zero value is ready, and the last ends with this process.
type Spare struct{ next *process }

func (s *Spare) take() (taken *process, err error) {
	if s == nil {
		return startProcess()
	}
	if taken = s.next; taken == nil {
		taken, err = startProcess()
	}
	s.next, _ = startProcess() // The next script tries again, and says why not.
	return taken, err
}

func startProcess() (*process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.Background())
	child := exec.CommandContext(life, self, Subcommand)
	child.Env = []string{}
	in, inErr := child.StdinPipe()
	out, outErr := child.StdoutPipe()
	if err := errors.Join(inErr, outErr, child.Start()); err != nil {
		end()
		return nil, fmt.Errorf("the script engine did not start: %w", err)
	}
	p := &process{toChild: json.NewEncoder(in), inbox: make(chan message, maxOpenSteps), cancels: map[int]context.CancelFunc{}}
	p.kill = sync.OnceFunc(func() {
		end()
		_ = child.Wait() // It was just killed.
	})
	pass := func(m message) {
		select {
		case p.inbox <- m:
		case <-life.Done():
		}
	}
	go safely.Do(func() { pass(p.read(out, pass)) })
	return p, nil
}

func (p *process) send(m message) {
	p.writing.Lock()
	defer p.writing.Unlock()
	_ = p.toChild.Encode(m) // If the child is gone, read says so.
}

func (p *process) tell(kind string, value any) {
	encoded, _ := json.Marshal(value) // It is plain data.
	p.send(message{Type: kind, Value: encoded})
}

// read passes messages on for as long as the child lives, and returns why it stopped, in case it has not said.
func (p *process) read(from io.Reader, pass func(message)) message {
	lines := bufio.NewScanner(from)
	lines.Buffer(nil, maxMessageBytes)
	for lines.Scan() {
		var m message
		if err := json.Unmarshal(lines.Bytes(), &m); err != nil {
			break
		}
		switch m.Type {
		case "step":
			if !p.admit(m) {
				return message{Error: fmt.Sprintf("the script started over %d steps, or %d MB of them, without awaiting them, and was stopped",
					maxOpenSteps, 2*maxMessageBytes>>20)}
			}
			pass(m)
		case "pause", "cancel", "done": // Verdicts on the requests of steps that were not awaited come after the end.
			pass(m)
		case "verdict":
			p.routes.takeVerdict(m)
		case "log":
			p.log(m.Name)
		}
	}
	const stopped = "the script was stopped: it used too much memory, or passed on a value of over %d MB"
	return message{Error: fmt.Sprintf(stopped, maxMessageBytes>>20)}
}

// next returns a step, or else the pause or the end.
func (p *process) next(ctx context.Context) message {
	for {
		select {
		case m := <-p.inbox:
			if m.Type != "cancel" {
				return m
			}
			p.cancel(m.ID)
		case <-ctx.Done():
			return message{Error: context.Cause(ctx).Error()}
		}
	}
}

func (p *process) admit(step message) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open, p.openBytes = p.open+1, p.openBytes+len(step.Value)
	return p.open <= maxOpenSteps && p.openBytes <= 2*maxMessageBytes
}

// cancellable returns a context that ends if the script aborts the step.
func (p *process) cancellable(ctx context.Context, step int) context.Context {
	p.mu.Lock()
	defer p.mu.Unlock()
	ctx, p.cancels[step] = context.WithCancel(ctx)
	return ctx
}

func (p *process) cancel(step int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if cancel := p.cancels[step]; cancel != nil {
		cancel()
		delete(p.cancels, step)
	}
}

func (p *process) finish(step message) {
	p.cancel(step.ID)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.open, p.openBytes = p.open-1, p.openBytes-len(step.Value)
}

func (p *process) log(line string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.console) < maxConsoleLines {
		p.console = append(p.console, fmt.Sprintf("%.1000s", line))
	}
}

func (p *process) takeConsole() (lines []string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	lines, p.console = p.console, nil
	return lines
}
