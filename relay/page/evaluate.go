package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/relay/browser"
)

// Script is JavaScript to run in the page's own world.
type Script struct {
	// Source is a function, which is called, or any other expression.
	Source string
	// Target, if set, is the function's first argument; with All, every match is, as an array.
	// A target that ends in a frame runs the function there, with no such argument.
	Target *Target
	All    bool
	Arg    json.RawMessage // the last argument, if any
	// Quiet skips waiting for what the script sets off, for one that only reads.
	Quiet bool
}

// ErrNoResult means that code was started in the page, but something took over before it returned.
var ErrNoResult = errors.New("it was started, but gave no result")

// actForResult is act for input whose answer is wanted.
func (v *View) actForResult(ctx context.Context, d *document, input func() error) error {
	var interruption error
	err := v.act(ctx, d, func() error {
		interruption = input()
		return interruption
	})
	if err == nil && interruption != nil {
		return fmt.Errorf("%w: %s", ErrNoResult, interruption.Error())
	}
	return err
}

// maxHandles bounds the elements that one script can be given.
const maxHandles = 5000

// Evaluate runs a script and returns its result as JSON, or nil for undefined.
func (v *View) Evaluate(ctx context.Context, script Script) (result json.RawMessage, err error) {
	run := func(d *document, handles []int) error {
		evaluate := func() (err error) {
			result, err = v.evaluate(ctx, d, script, handles)
			return err
		}
		if !script.Quiet {
			return v.actForResult(ctx, d, evaluate)
		}
		err := evaluate()
		if errors.Is(err, errNavigated) { // It may have run, so it must not be tried again.
			return fmt.Errorf("%w: %s", ErrNoResult, err.Error())
		}
		return err
	}
	inFrame := script.Target != nil && len(script.Target.Steps) > 0 && script.Target.Steps[len(script.Target.Steps)-1].Kind == "frame"
	if script.Target != nil && !script.All && !inFrame {
		err = v.withElement(ctx, "evaluate on", script.Target, func(e Element) error { return run(e.document, []int{e.handle}) })
		return result, err
	}
	err = v.retry(ctx, v.timeout, func() error {
		d, handles, err := v.scope(ctx, script)
		if err != nil {
			return err
		}
		return run(d, handles)
	})
	return result, err
}

func (v *View) scope(ctx context.Context, script Script) (*document, []int, error) {
	if script.Target == nil {
		d, err := v.top(ctx)
		return d, nil, err
	}
	found, err := v.locate(ctx, script.Target.Steps, wanted{Handles: maxHandles})
	switch {
	case err != nil:
		return nil, nil, err
	case !script.All && found.Count == 0:
		return nil, nil, notYet("the frame is not there")
	case !script.All:
		return found.in, nil, nil
	case found.Count > maxHandles:
		return nil, nil, fmt.Errorf("%d matches are over the limit of %d; use querySelectorAll in the page", found.Count, maxHandles)
	}
	return found.in, found.Handles, nil
}

func (v *View) evaluate(ctx context.Context, d *document, script Script, handles []int) (json.RawMessage, error) {
	defer d.releaseScratch()
	self, err := d.inPageWorld(ctx, 0)
	if err != nil {
		return nil, notSent(err)
	}
	var values []any
	for _, handle := range handles {
		object, err := d.inPageWorld(ctx, handle)
		if err != nil {
			return nil, notSent(err)
		}
		values = append(values, object)
	}
	args := "...arguments,"
	if script.All {
		args = "[...arguments],"
	}
	if script.Arg != nil {
		args += "JSON.parse(" + Literal(string(script.Arg)) + ")"
	}
	call := func(expression string) (runtime.CallFunctionOnResult, error) {
		return v.awaitScript(ctx, d, send(v.Page, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			ObjectID: self, Arguments: arguments(values...), ReturnByValue: new(true), AwaitPromise: new(true),
			FunctionDeclaration: "async function () { return (" + evaluateScript() + ")((" + expression + "\n), [" + args + "]) }",
		}))
	}
	answer, err := call(strings.TrimRight(script.Source, "; \t\r\n"))
	// An error from running it comes as a rejection. Any other means that nothing ran: it is statements, not an expression.
	if details := answer.ExceptionDetails; details != nil && !strings.Contains(details.Text, "in promise") {
		answer, err = call("(0, eval)(" + Literal(script.Source) + ")")
	}
	if err = cmp.Or(err, thrown(answer.ExceptionDetails)); err != nil {
		return nil, err
	}
	var result struct {
		JSON  string       `json:"json"`
		Value jsonv2.Value `json:"value"`
	}
	if err := browser.Decode(answer.Result.Value, &result); err != nil || result.JSON == "" {
		return json.RawMessage(result.Value), err
	}
	return json.RawMessage(result.JSON), nil
}

// awaitScript lets a promise take as long as a navigation may, but gives up on a script that hogs the page.
func (v *View) awaitScript(ctx context.Context, d *document, sent reply[runtime.CallFunctionOnResult]) (runtime.CallFunctionOnResult, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, v.options.NavigationTimeout,
		fmt.Errorf("the script's promise did not settle within %d ms", v.options.NavigationTimeout.Milliseconds()))
	defer cancel()
	slice := v.answerLimit() / 5
	for {
		answer, err := sent.waitUnless(ctx, slice, func() error {
			if d.frame.document != d {
				return errNavigated
			}
			return v.blocked()
		})
		if !errors.Is(err, errStuck) {
			return answer, d.failed(err)
		}
		if errors.Is(v.ping(ctx, d.session, v.answerLimit()-slice), errStuck) && locked(v.Page, d.interruption) == nil {
			// Browsers do not let an extension do this.
			if _, err := send(v.Page, d.session, runtime.TerminateExecution, cdp.Empty{}).wait(ctx); err != nil {
				return answer, errStuck
			}
			return answer, fmt.Errorf("the script kept the page busy for over %d ms and was stopped", v.answerLimit().Milliseconds())
		}
	}
}
