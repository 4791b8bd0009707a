package tools

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/internal/replay"
	"github.com/mcpextension/mcp-extension/internal/scripting"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/session"
)

var scriptTools = []*Tool{
	{
		Name:        "browser_evaluate",
		Description: "Run a JavaScript function in the page, or on an element, and return its result as JSON.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			optionalElement
			Function string `json:"function" doc:"() => … or (element) => …"`
			toFile
			Raw bool `json:"raw,omitzero" doc:"A string as text, not JSON"`
		}) error {
			return c.evaluate(ctx, args.Function, args.Target, args.toFile, args.Raw)
		}),
	},
	{
		Name:        "browser_run_code_unsafe",
		Description: "Run Playwright code for many steps in one call. It has no Node.",
		handler:     handle(runCode),
	},
}

func (c *call) evaluate(ctx context.Context, source, targetText string, to toFile, raw bool) error {
	target, err := c.optionalTarget(targetText)
	if err != nil {
		return err
	}
	result, err := do(ctx, c, action.Evaluate, engine.Script{Source: source, Target: target})
	if c.standsFor(codeOf(target), "evaluate", source); err != nil {
		return c.allowNoResult(err)
	}
	if raw && result == nil && to.Filename != "" {
		return errors.New("the code ran, but gave undefined, so no file was written; return the text")
	}
	if raw {
		return c.deliver("Result", to, plaintext.AsText(result))
	}
	return c.deliver("Result", to, plaintext.ReadableJSON(result))
}

// allowNoResult reports code that navigated or opened a dialog as what it is, which is no failure.
func (c *call) allowNoResult(err error) error {
	if !errors.Is(err, fault.ErrNoResult) {
		return err
	}
	c.reply.result("%s.", plaintext.Sentence(err.Error()))
	return nil
}

type codeArguments struct {
	Code     string         `json:"code,omitzero" doc:"async (page, args) => { … }"`
	Args     map[string]any `json:"args,omitzero" doc:"Data for it"`
	Filename string         `json:"filename,omitzero" doc:"Or a workspace file that holds it"`
	SaveAs   string         `json:"saveAs,omitzero" doc:"A workspace file for the text it returns"`
}

func runCode(ctx context.Context, c *call, args codeArguments) error {
	if args.Filename != "" {
		path, err := c.workspace.Readable(args.Filename)
		if err != nil {
			return err
		}
		text, err := files.ReadText(path)
		if err != nil {
			return err
		}
		args.Code = string(text)
		if err := checkArguments(args.Code, args.Args); err != nil {
			return err
		}
	}
	if args.Code == "" {
		return errors.New("one of code and filename is needed")
	}
	if err := run(ctx, c, action.Enter, action.None{}); err != nil {
		return err
	}
	c.reply.changed, c.reply.partlyDone, c.reply.noCode = true, true, true
	c.reply.code = []locator.Call{{Function: args.Code}}
	outcome, err := scripting.Run(ctx, scripting.Program{
		Code: args.Code, Args: args.Args, MayPause: slices.Contains(c.options.Capabilities, resumeTool.Capability),
		Workspace: c.workspace, CollectDownloads: c.options.OutputChosen,
	}, c.Call)
	return c.reportScript(ctx, args, outcome, err)
}

// initPage runs the modules of --init-page in a tab.
func (c *call) initPage(ctx context.Context, within *session.Call, tab *session.Tab) error {
	return scripting.InitPage(ctx, c.options.InitPages, c.workspace, within, tab)
}

func (c *call) reportScript(ctx context.Context, args codeArguments, outcome scripting.Outcome, err error) error {
	if outcome.Paused != nil {
		c.keepPaused(outcome, args)
	} else if args.SaveAs != "" && err == nil {
		err = c.deliver("Result", toFile{args.SaveAs}, plaintext.AsText(outcome.Value))
	}
	if outcome.Value != nil && (args.SaveAs == "" || err != nil) { // The steps have run, so their result must not be lost.
		c.reply.result("%s", outcome.Value)
	}
	if err != nil && args.Filename != "" { // Nobody may have read the file, or seen the page that it was written on.
		c.reply.result("%s", strings.Join(replay.Explain(ctx, c.Call, err), "\n"))
	}
	for _, line := range outcome.Console {
		c.reply.event("console: %s", line)
	}
	return err
}
