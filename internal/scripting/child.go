package scripting

import (
	"bufio"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"

	"github.com/mcpextension/mcp-extension/internal/bundle"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/wire"
	"github.com/mcpextension/mcp-extension/relay/session"
)

const (
	maxHeapBytes = 256 << 20
	maxTurn      = 5 * time.Second
	maxCallDepth = 2000
)

//go:embed playwright/*.js
var library embed.FS

type interpreter struct {
	vm     *goja.Runtime
	timers chan int
	// turnBegan is when the running piece of JavaScript began, or 0 between pieces.
	turnBegan atomic.Int64

	mu  sync.Mutex // guards out
	out io.Writer
}

// Child is the script's process. It ends when the script does, when in closes, or when a limit is passed.
func Child(in io.Reader, out io.Writer) error {
	e := &interpreter{vm: goja.New(), timers: make(chan int), out: out}
	e.vm.SetMaxCallStackSize(maxCallDepth)
	go e.guard()
	hooks, err := e.load()
	if err != nil {
		return err
	}
	lines := make(chan string)
	go func() {
		reader := bufio.NewReader(in)
		for line, err := reader.ReadString('\n'); err == nil; line, err = reader.ReadString('\n') {
			lines <- line
		}
		os.Exit(0) // The relay is gone, and the script may be in a loop.
	}()
	for err == nil {
		select {
		case line := <-lines:
			err = e.turn(hooks.Get("receive"), line)
		case id := <-e.timers:
			err = e.turn(hooks.Get("fireTimer"), id)
		}
	}
	e.fail("%v", err)
	return nil
}

func (e *interpreter) load() (*goja.Object, error) {
	compiled, err := e.vm.RunScript("playwright", "(native => "+bundle.MustLink(library, "playwright/main.js")+")")
	if err != nil {
		return nil, err
	}
	install, _ := goja.AssertFunction(compiled)
	hooks, err := install(goja.Undefined(), e.vm.ToValue(map[string]any{
		"send": e.write,
		"startTimer": func(id int, ms float64) {
			time.AfterFunc(time.Duration(ms*float64(time.Millisecond)), func() { e.timers <- id })
		},
		"encode": encode,
		"decode": func(text, encoding string) goja.ArrayBuffer { return e.vm.NewArrayBuffer(decode(text, encoding)) },
		"glob": func(glob string) (string, error) {
			pattern, err := session.CompileGlob(glob)
			return fmt.Sprint(pattern), err
		},
		"compile": func(code string) (goja.Value, error) { return e.vm.RunScript("script", code) },
		"line":    e.line,
		"parseURL": func(text, base string) (string, error) {
			parts, err := site.ParseURL(text, base)
			return string(wire.Encode(parts)), err
		},
	}))
	if err != nil {
		return nil, err
	}
	return hooks.ToObject(e.vm), nil
}

// line returns the line of the script that is being run, or 0 within the library alone.
func (e *interpreter) line() int {
	for _, frame := range e.vm.CaptureCallStack(maxCallDepth, nil) {
		if frame.SrcName() == "script" {
			return frame.Position().Line
		}
	}
	return 0
}

func (e *interpreter) turn(hook goja.Value, argument any) error {
	e.turnBegan.Store(time.Now().UnixNano())
	defer e.turnBegan.Store(0)
	run, _ := goja.AssertFunction(hook)
	_, err := run(goja.Undefined(), e.vm.ToValue(argument))
	if overflow := (*goja.StackOverflowError)(nil); errors.As(err, &overflow) {
		return errors.New("RangeError: the script recursed too deeply")
	}
	return err
}

func (e *interpreter) write(line string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	_, _ = io.WriteString(e.out, line+"\n") // If the relay is gone, so is stdin, and that ends this process.
}

func (e *interpreter) fail(format string, args ...any) {
	line, _ := json.Marshal(message{Type: "done", Error: fmt.Sprintf(format, args...)})
	e.write(string(line))
}

// guard ends the whole process, because goja cannot cap memory and cannot interrupt a regular expression.
func (e *interpreter) guard() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	for range time.Tick(10 * time.Millisecond) {
		metrics.Read(heap)
		switch began := e.turnBegan.Load(); {
		case heap[0].Value.Uint64() > maxHeapBytes:
			e.fail("the script used over %d MB of memory and was stopped", maxHeapBytes>>20)
		case began != 0 && time.Since(time.Unix(0, began)) > maxTurn:
			e.fail("the script ran for %v without waiting for the page, and was stopped; look for an endless loop", maxTurn)
		default:
			continue
		}
		os.Exit(1)
	}
}
