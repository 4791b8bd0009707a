// Package program runs a browser, driver or display so that nothing of it outlives this process, even after kill -9.
//
// A program's parent is a keeper: this same binary, which holds a pipe from the process that started it. When the
// pipe closes, for whatever reason, the keeper ends the program's process group and removes what it was told to.
package program

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"time"
)

// Subcommand makes the binary a keeper. A test binary that starts programs must pass it on to Keep as well.
const Subcommand = "keep-program"

// Command is a program to run.
type Command struct {
	Path string
	Args []string
	Env  []string // added to this process's own
	// Remove lists the files and folders that go when the program has ended.
	Remove []string
	Stdout io.Writer `json:"-"` // nil for none
}

// Process is a running program.
type Process struct {
	leash  io.Closer
	exited chan struct{}
	stderr Tail
}

// Start runs a program. One that cannot be run exits at once, and Said tells why.
func Start(command Command) (*Process, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	p := &Process{exited: make(chan struct{})}
	keeper := exec.Command(self, Subcommand) //nolint:noctx // Its pipe ends it.
	keeper.Stdout, keeper.Stderr, keeper.WaitDelay = command.Stdout, &p.stderr, 100*time.Millisecond
	keeper.SysProcAttr = ownGroup() // A signal to this process's group must not take the keeper with it.
	leash, err := keeper.StdinPipe()
	if err == nil {
		err = keeper.Start()
	}
	if err != nil {
		return nil, fmt.Errorf("%s did not start: %w", command.Path, err)
	}
	p.leash = leash
	_ = json.NewEncoder(leash).Encode(command) // A keeper that is gone shows in Exited.
	go func() {
		defer close(p.exited)
		if keeper.Wait() != nil { // It may have been killed before it could.
			remove(command.Remove)
		}
	}()
	return p, nil
}

// Exited is closed once the program has ended and been cleaned up after.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Stop asks the program to end, kills it if it takes too long, and waits.
func (p *Process) Stop() {
	_ = p.leash.Close()
	<-p.exited
}

// Said returns the end of what the program wrote to stderr.
func (p *Process) Said() string { return p.stderr.String() }

// Tail keeps the end of what is written to it.
type Tail struct {
	mu   sync.Mutex // guards text
	text []byte
}

func (t *Tail) Write(data []byte) (int, error) {
	const kept = 600
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, data...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(data), nil
}

func (t *Tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.TrimSpace(string(t.text))
}
