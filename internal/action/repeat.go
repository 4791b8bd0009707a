package action

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// maxRepeatedSource bounds the code that one entry of the journal holds.
const maxRepeatedSource = 64 << 10

// Repeat returns the calls by which a flow does what a run did. Those are its code lines, unless init says otherwise.
func (a *Action[A, R]) Repeat(args A, result R) []locator.Call {
	switch {
	case a.repeat != nil:
		return a.withOwnTimeout(a.repeat(args, result))
	case a.code != nil:
		return slices.DeleteFunc(a.code(args, result), func(call locator.Call) bool { return !a.Changes && !call.Expect })
	case a.Changes && a.Need != Reading:
		return on(journal.ByHand, a.Name)
	default:
		return nil
	}
}

// withOwnTimeout lets a wait take as long as it was first allowed to.
func (a *Action[A, R]) withOwnTimeout(calls []locator.Call) []locator.Call {
	for i, call := range calls {
		if a.timeout == nil || !strings.HasPrefix(call.Method, "waitFor") {
			continue
		}
		last := len(call.Args) - 1
		if options, has := call.Args[last].(locator.Options); has {
			call.Args[last] = append(options, "timeout", a.timeout.Milliseconds())
		} else {
			calls[i].Args = append(calls[i].Args, locator.Options{"timeout", a.timeout.Milliseconds()})
		}
	}
	return calls
}

// A code line shows Playwright's nearest call. These are the actions for which a flow needs another, or more.
func init() {
	Click.repeat = func(args Pointing, _ None) []locator.Call {
		if args.Count == 2 {
			args.Count = 0
			return args.call("dblclick")
		}
		return args.call("click")
	}
	Fill.repeat = func(args FillArgs, filled Filled) []locator.Call {
		calls := Fill.code(args, filled)
		if filled.Differs && !filled.Reformatted { // As where a code is spread over several boxes.
			calls[0].Args = append(calls[0].Args, locator.Options{"mayDiffer", true})
		}
		return calls
	}
	Hover.repeat = func(args Pointing, _ None) []locator.Call { return args.call("hover") }
	Select.repeat = func(args SelectArgs, _ Selected) []locator.Call {
		if len(args.Options) == 1 {
			return args.Target.Call("selectOption", args.Options[0])
		}
		return args.Target.Call("selectOption", args.Options)
	}
	Scroll.repeat = func(args ScrollArgs, scrolled Scrolled) []locator.Call {
		if scrolled.Before == scrolled.After && scrolled.NeedsWheel == nil {
			return nil
		}
		if args.Target == nil {
			return on("mouse", "wheel", args.By.X, args.By.Y)
		}
		return append(args.Target.Call("hover"), on("mouse", "wheel", args.By.X, args.By.Y)...)
	}
	WheelOver.repeat = func(ScrollArgs, None) []locator.Call { return nil } // It only finishes a Scroll.

	DragBy.repeat = func(args DragByArgs, _ None) []locator.Call { return args.Target.Call("dragBy", args.By.X, args.By.Y) }
	Paste.repeat = func(text string, _ None) []locator.Call { return on("keyboard", "paste", text) }
	SelectWords.repeat = repeatSelection
	Evaluate.repeat = repeatScript
	RunInPage.repeat = func(call PageCall, _ Called) []locator.Call {
		if !call.Plain() {
			return on(journal.ByHand, "evaluate")
		}
		return repeatScript(call.Script, nil)
	}

	AnswerDialog.repeat = func(answer DialogAnswer, _ None) []locator.Call {
		switch {
		case !answer.Accept:
			return on(journal.OnDialog, "dismiss")
		case answer.Text == nil:
			return on(journal.OnDialog, "accept")
		default:
			return on(journal.OnDialog, "accept", *answer.Text)
		}
	}
	AnswerChooserWith.repeat = func(args UploadArgs, _ None) []locator.Call { return on(journal.OnChooser, "setFiles", args.Paths) }
	AnswerChooser.repeat = func(paths []string, _ None) []locator.Call { return on(journal.OnChooser, "setFiles", paths) }

	WaitForText.repeat = func(want TextState, code string) []locator.Call {
		shown := strings.TrimSuffix(cmp.Or(code, textCode(want.Text)), ".first()") + ".filter({ visible: true }).first()"
		return on(shown, "waitFor", locator.Options{"state", want.State()})
	}
	WaitForElement.repeat = func(target *locator.Target, _ None) []locator.Call {
		if target.Code == "" { // A ref's element is there already.
			return nil
		}
		return on(target.Code+".filter({ visible: true }).first()", "waitFor", locator.Options{"state", "visible"})
	}
	WaitForURL.repeat = func(want URLPart, _ None) []locator.Call {
		return onPage("waitForURL", journal.URLWith(want.Part))
	}
	WaitForNetworkIdle.repeat = func(None, None) []locator.Call { return onPage("waitForLoadState", "networkidle") }
	WaitForValue.repeat = func(FieldValue, None) []locator.Call { return nil }
	VerifyValue.repeat = func(want FieldValue, value string) []locator.Call {
		if value != want.Value || want.Secret != "" { // It is hidden, or was matched by its label.
			return nil
		}
		return expect(want.Target.Code, "toHaveValue", value)
	}
}

// call is a call on the target, with every option that is set.
func (p Pointing) call(method string) []locator.Call {
	var options locator.Options
	add := func(name string, value any, set bool) {
		if set {
			options = append(options, name, value)
		}
	}
	add("button", p.Button, p.Button != "" && p.Button != "left")
	add("clickCount", p.Count, p.Count > 1)
	add("modifiers", p.Modifiers, len(p.Modifiers) > 0)
	add("position", p.Position, p.Position != nil)
	add("delay", p.Delay.Milliseconds(), p.Delay > 0)
	add("force", true, p.Force)
	switch {
	case p.Trial:
		return nil
	case options == nil:
		return p.Target.Call(method)
	default:
		return p.Target.Call(method, options)
	}
}

func repeatSelection(words Words, _ None) []locator.Call {
	var options locator.Options
	if words.Within != nil {
		options = append(options, "within", locator.Code(words.Within.Code))
	}
	if words.Nth > 0 {
		options = append(options, "nth", words.Nth)
	}
	if words.Caret != "" {
		options = append(options, "caret", words.Caret)
	}
	if options == nil {
		return onPage("selectWords", words.Words)
	}
	return onPage("selectWords", words.Words, options)
}

func repeatScript(script engine.Script, _ json.RawMessage) []locator.Call {
	if len(script.Source)+len(script.Arg) > maxRepeatedSource {
		return on(journal.ByHand, "evaluate")
	}
	args := []any{journal.Source(script.Source)}
	if script.Arg != nil {
		args = append(args, script.Arg)
	}
	switch {
	case script.Target == nil:
		return onPage("evaluate", args...)
	case script.All:
		return script.Target.Call("evaluateAll", args...)
	default:
		return script.Target.Call("evaluate", args...)
	}
}
