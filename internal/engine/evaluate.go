package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/engine/scripts"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/turns"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

const (
	// perHandle is the time that handing one element to the page may take.
	perHandle = 20 * time.Millisecond
	// maxHandles bounds the elements that one script can be given.
	maxHandles = 5000
)

// Script is JavaScript to run among the page's own scripts.
type Script struct {
	// Source is a function, which is called, or any other expression.
	Source string
	// Target, if set, is the function's first argument; with All, every match is, as an array.
	// A target that ends in a frame runs the function there, with no such argument.
	Target *locator.Target
	All    bool
	Arg    json.RawMessage // the last argument, if any
	// Quiet skips waiting for what the script sets off, for one that only reads.
	Quiet bool
}

// Evaluate runs a script and returns its result as JSON, or nil for undefined.
func (a *Actor) Evaluate(ctx context.Context, script Script) (result json.RawMessage, err error) {
	run := func(d *Document, handles []int) error {
		evaluate := func() (err error) {
			result, err = d.evaluate(ctx, script, handles)
			return err
		}
		if !script.Quiet {
			return a.ActForResult(ctx, d, evaluate)
		}
		err := evaluate()
		if errors.Is(err, errNavigated) { // It may have run, so it must not be tried again.
			return fmt.Errorf("%w: %w", ErrNoResult, Sealed(err))
		}
		return err
	}
	target := script.Target
	inFrame := target != nil && len(target.Steps) > 0 && target.Steps[len(target.Steps)-1].Kind == "frame"
	if target != nil && !script.All && !inFrame {
		err = a.WithElement(ctx, "evaluate on", target, func(e Element) error { return run(e.in, []int{e.handle}) })
		return result, err
	}
	err = a.Retry(ctx, a.timeout, func() error {
		d, handles, err := a.scope(ctx, script)
		if err != nil {
			return err
		}
		return run(d, handles)
	})
	return result, err
}

func (a *Actor) scope(ctx context.Context, script Script) (*Document, []int, error) {
	if script.Target == nil {
		d, err := a.Top(ctx)
		return d, nil, err
	}
	found, err := a.Locate(ctx, script.Target.Steps, Wanted{Handles: maxHandles})
	switch {
	case err != nil:
		return nil, nil, err
	case !script.All && found.Count == 0:
		return nil, nil, NotYet("the frame is not there")
	case !script.All:
		return found.in, nil, nil
	case found.Count > maxHandles:
		return nil, nil, fmt.Errorf("%d matches are over the limit of %d; use querySelectorAll in the page", found.Count, maxHandles)
	}
	return found.in, found.Handles, nil
}

func (d *Document) startInPage(ctx context.Context, function string, handles []int) (started driver.Answer, err error) {
	limit := max(d.page.answerLimit(), time.Duration(len(handles))*perHandle)
	err = d.waitUnless(ctx, limit, d.interruption, func(ctx context.Context) (err error) {
		started, err = d.realm.CallInPage(ctx, function, handles)
		return err
	})
	return started, err
}

func (d *Document) evaluate(ctx context.Context, script Script, handles []int) (json.RawMessage, error) {
	args := "...arguments,"
	if script.All {
		args = "[...arguments],"
	}
	if script.Arg != nil {
		args += "JSON.parse(" + locator.Literal(string(script.Arg)) + ")"
	}
	call := func(expression string) (json.RawMessage, error) {
		started, err := d.startInPage(ctx, "async function () { return "+scripts.EvaluateToJSON()+"(("+expression+"\n), ["+args+"]) }", handles)
		if err != nil {
			return nil, BeforeInput(err)
		}
		return d.awaitScript(ctx, started)
	}
	answer, err := call(strings.TrimRight(script.Source, "; \t\r\n"))
	if thrown, is := errors.AsType[*driver.Thrown](err); is && thrown.Unstarted { // It is statements, not an expression.
		answer, err = call("(0, eval)(" + locator.Literal(script.Source) + ")")
	}
	if err != nil {
		return nil, err
	}
	var result struct {
		JSON  string   `json:"json"`
		Value wire.Raw `json:"value"`
	}
	if err := wire.Decode(answer, &result); err != nil || result.JSON == "" {
		return json.RawMessage(result.Value), err
	}
	return json.RawMessage(result.JSON), nil
}

// replaced is interruption for code that may go on while the next page is being fetched. The caller holds the page's lock.
func (d *Document) replaced() error {
	if !d.current() {
		return errNavigated
	}
	return d.page.blocked()
}

// awaitScript lets a promise take as long as a navigation may, but gives up on a script that hogs the page.
func (d *Document) awaitScript(ctx context.Context, started driver.Answer) (answer json.RawMessage, err error) {
	p := d.page
	ctx, cancel := context.WithTimeoutCause(ctx, p.options.NavigationTimeout,
		fmt.Errorf("the script's promise did not settle within %d ms", p.options.NavigationTimeout.Milliseconds()))
	defer cancel()
	for slice := p.answerLimit() / 5; ; {
		err := d.waitUnless(ctx, slice, d.replaced, func(ctx context.Context) (err error) {
			turns.Wait(ctx, func() { answer, err = started(ctx) })
			return err
		})
		if !errors.Is(err, ErrStuck) {
			return answer, err
		}
		if errors.Is(p.ping(ctx, d.process, p.answerLimit()-slice), ErrStuck) && d.Interruption() == nil {
			return nil, d.interrupt(ctx)
		}
	}
}

func (d *Document) interrupt(ctx context.Context) error {
	interrupter, able := d.page.tab.(driver.Interrupter)
	if !able || d.page.wait(ctx, func(ctx context.Context) error { return interrupter.Interrupt(ctx, d.process) }) != nil {
		return ErrStuck
	}
	return fmt.Errorf("the script kept the page busy for over %d ms and was stopped", d.page.answerLimit().Milliseconds())
}
