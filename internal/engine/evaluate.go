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
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/turns"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

// perHandle is the time that handing one element to the page may take.
const perHandle = 20 * time.Millisecond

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

// Evaluate runs a script with the elements behind some handles, and returns its result as JSON, or nil for undefined.
func (a *Actor) Evaluate(ctx context.Context, d *Document, script Script, handles []int) (result json.RawMessage, err error) {
	evaluate := func() (err error) {
		result, err = d.evaluate(ctx, script, handles)
		return err
	}
	if !script.Quiet {
		err = a.ActForResult(ctx, d, evaluate)
	} else if err = a.require(ctx, d.site); err == nil {
		if err = evaluate(); errors.Is(err, fault.ErrNavigated) { // It may have run, so it must not be tried again.
			err = fmt.Errorf("%w: %w", fault.ErrNoResult, fault.Sealed(err))
		}
	}
	return result, err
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
			return nil, fault.BeforeInput(err)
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
		return fault.ErrNavigated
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
		if !errors.Is(err, fault.ErrStuck) {
			return answer, err
		}
		if errors.Is(p.ping(ctx, d.process, p.answerLimit()-slice), fault.ErrStuck) && d.Interruption() == nil {
			return nil, d.interrupt(ctx)
		}
	}
}

func (d *Document) interrupt(ctx context.Context) error {
	interrupter, able := d.page.tab.(driver.Interrupter)
	if !able || d.page.wait(ctx, func(ctx context.Context) error { return interrupter.Interrupt(ctx, d.process) }) != nil {
		return fault.ErrStuck
	}
	return fmt.Errorf("the script kept the page busy for over %d ms and was stopped", d.page.answerLimit().Milliseconds())
}
