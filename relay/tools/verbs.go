package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/picture"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/relay/command"
)

type cmd = command.Command

// verb runs one command.
type verb func(ctx context.Context, c *call, cmd cmd) error

// running is a verb that is one action, with arguments made from the command.
func running[A, R any](a *action.Action[A, R], args func(cmd) A) verb {
	return func(ctx context.Context, c *call, cmd cmd) error { return run(ctx, c, a, args(cmd)) }
}

// ofSession is a verb that works on the session's tabs or downloads, as one step.
func ofSession(v verb) verb {
	return func(ctx context.Context, c *call, cmd cmd) error {
		return c.onSession(ctx, cmd.Verb, action.NoPage, func(ctx context.Context) error { return v(ctx, c, cmd) })
	}
}

// withFocus is a verb that also reports where the focus was and is: on a canvas there is little else to go by.
func withFocus(v verb) verb {
	return func(ctx context.Context, c *call, cmd cmd) error {
		before, err := do(ctx, c, action.FocusSummary, action.None{})
		if err != nil {
			return err
		}
		if err := v(ctx, c, cmd); err != nil {
			return err
		}
		if after, _ := do(ctx, c, action.FocusSummary.AtAGlance(), action.None{}); after != "" && after != before {
			c.reply.result("Focus: %s → %s", before, after)
		} else if after != "" {
			c.reply.result("Focus: %s", after)
		}
		return nil
	}
}

func textOf(cmd cmd) string { return cmd.Text }

func pointAt(cmd cmd, i int) engine.Point {
	return engine.Point{X: cmd.Numbers[i], Y: cmd.Numbers[i+1]}
}

func strokeOf(cmd cmd) action.Stroke {
	return action.Stroke{From: pointAt(cmd, 0), To: pointAt(cmd, 2)}
}

// verbs maps the commands of package command to the same actions that the other tools run.
var verbs = map[string]verb{
	"--help": func(_ context.Context, c *call, _ cmd) error { c.reply.result("%s", command.Help()); return nil },

	"navigate": running(action.Navigate, textOf),
	"back":     running(action.Traverse, func(cmd) int { return -1 }),
	"forward":  running(action.Traverse, func(cmd) int { return 1 }),
	"reload":   running(action.Reload, func(cmd) action.None { return action.None{} }),

	"snapshot": func(ctx context.Context, c *call, cmd cmd) error {
		return snapshot(ctx, c, snapshotArguments{
			Target: cmd.Target, Scope: cmd.Mode, ControlsOnly: cmd.Options["controls"] != "", Offset: cmd.Count,
		})
	},
	"find":              func(ctx context.Context, c *call, cmd cmd) error { return c.findWords(ctx, cmd.Text) },
	"read":              readVerb,
	"screenshot":        screenshotVerb,
	"screenshot-region": screenshotVerb,
	"console":           consoleVerb,
	"network":           networkVerb,
	"wait":              waitVerb,
	"scroll":            scrollVerb,
	"request": func(ctx context.Context, c *call, cmd cmd) error {
		return networkRequest(ctx, c, requestArguments{Index: int(cmd.Numbers[0]), Part: cmd.Mode})
	},
	"video":    videoVerb,
	"trace":    traceVerb,
	"annotate": func(ctx context.Context, c *call, _ cmd) error { return annotate(ctx, c, none{}) },
	"har": func(ctx context.Context, c *call, cmd cmd) error {
		return c.exportHAR(ctx, cmd.Options["all"] != "", cmd.Text, func(tabstate.Request) bool { return true })
	},

	"click":        clickVerb,
	"double-click": pointing(action.Click, action.ClickOptions{Count: 2}),
	"right-click":  pointing(action.Click, action.ClickOptions{Button: "right"}),
	"hover":        pointing(action.Hover, action.ClickOptions{}),
	"drag-to":      dragToVerb,
	"drag-by":      dragByVerb,
	"select-text":  selectWordsVerb,
	"caret":        selectWordsVerb,
	"click-at":     withFocus(running(action.ClickAt, func(cmd cmd) action.ClickAtArgs { return action.ClickAtArgs{At: pointAt(cmd, 0)} })),
	"drag":         running(action.DragBetween, strokeOf),
	"fill": func(ctx context.Context, c *call, cmd cmd) error {
		return c.fill(ctx, cmd.Target, cmd.Text, action.FillOptions{})
	},
	"type": withFocus(func(ctx context.Context, c *call, cmd cmd) error {
		return run(ctx, c, action.Type, action.TypeArgs{Text: c.text(cmd.Text)})
	}),
	"key": withFocus(func(ctx context.Context, c *call, cmd cmd) error {
		return c.press(ctx, strings.Join(cmd.Words, "+"), cmd.Count)
	}),
	"select": selectVerb,
	"upload": func(ctx context.Context, c *call, cmd cmd) error {
		files, err := c.filesFor(cmd.Target, cmd.Words)
		if err != nil {
			return err
		}
		return run(ctx, c, action.Upload, files)
	},
	"evaluate": func(ctx context.Context, c *call, cmd cmd) error {
		return c.evaluate(ctx, cmd.Text, "", toFile{}, false)
	},
	"save-text": func(ctx context.Context, c *call, cmd cmd) error {
		return c.evaluate(ctx, cmd.Text, "", toFile{cmd.Words[0]}, true)
	},
	"dialog": running(action.AnswerDialog, func(cmd cmd) action.DialogAnswer {
		answer := action.DialogAnswer{Accept: cmd.Mode == "accept"}
		if cmd.Options["text"] != "" {
			answer.Text = &cmd.Text
		}
		return answer
	}),
	"window-resize": func(ctx context.Context, c *call, cmd cmd) error {
		return c.resize(ctx, engine.Size{Width: int(cmd.Numbers[0]), Height: int(cmd.Numbers[1])})
	},

	"set-clipboard": running(action.WriteClipboard, textOf),
	"get-clipboard": func(ctx context.Context, c *call, _ cmd) error {
		text, err := do(ctx, c, action.ReadClipboard, action.None{})
		if err == nil {
			c.reply.result("%s", cmp.Or(text, "The clipboard holds no text."))
		}
		return err
	},
	"paste": withFocus(running(action.Paste, textOf)),

	"save":      saveVerb,
	"save-flow": saveFlowVerb,
	"downloads": ofSession(downloadsVerb),
	"open":      ofSession(openVerb),
	"windows":   ofSession(func(ctx context.Context, c *call, _ cmd) error { return c.listTabs(ctx, standing) }),
	"focus":     ofSession(focusVerb),
	"hide":      ofSession(hideVerb),
	"release":   ofSession(leaveVerb),
	"close":     ofSession(leaveVerb),
}

func clickVerb(ctx context.Context, c *call, cmd cmd) error {
	before, err := do(ctx, c, action.Where, action.None{})
	if err == nil {
		err = c.point(ctx, action.Click, cmd.Target, action.ClickOptions{})
	}
	switch {
	case err != nil || c.modals(ctx).Dialog != nil:
		return err
	case cmd.Mode == "navigation":
		err = run(ctx, c, action.WaitForNavigation.Within(cmd.Timeout).Here(), before.Moves)
	case cmd.Mode == "network-idle":
		err = run(ctx, c, action.WaitForNetworkIdle.Within(cmd.Timeout).Here(), action.None{})
	}
	if err != nil {
		return fmt.Errorf("the click was made, but %w", err)
	}
	c.reply.result("Clicked %s.", cmd.Target)
	if moves, err := do(ctx, c, action.Moves, action.None{}); err == nil && moves != before.Moves {
		c.reply.result("URL before: %s", plaintext.OneLine(before.URL, lineLimit))
	}
	return nil
}

func selectVerb(ctx context.Context, c *call, cmd cmd) error {
	target, err := c.target(cmd.Target)
	if err != nil {
		return err
	}
	before, err := do(ctx, c, action.Value.AsAside(), target)
	if err != nil {
		return err
	}
	selected, err := c.choose(ctx, cmd.Target, cmd.Text)
	if err != nil || c.modals(ctx).Dialog != nil {
		return err
	}
	if wanted, given := cmd.Options["assert-value"]; given {
		err = run(ctx, c, action.WaitForValue.Within(cmd.Timeout), action.FieldValue{Target: target, Text: c.text(wanted)})
	}
	if wanted, given := cmd.Options["assert-text"]; given && err == nil {
		err = c.awaitText(ctx, action.WaitForText.Within(cmd.Timeout), action.TextState{Text: wanted, Shown: true})
	}
	if err != nil {
		return fmt.Errorf("the option was picked, but %w", err)
	}
	after, gone := do(ctx, c, action.Value.Within(0).AtAGlance(), target)
	c.reply.result("Selected %q.", cmd.Text)
	asserted := cmd.Options["assert-text"]+cmd.Options["assert-value"] != ""
	if !selected.Changed || !asserted && gone == nil && after == before && before != "" {
		c.reply.result("Warning: nothing changed; the control still shows %.100q.", before)
	}
	return nil
}

func screenshotVerb(ctx context.Context, c *call, cmd cmd) (err error) {
	format := "jpeg"
	if cmd.Options["png"] != "" {
		format = "png"
	}
	options := engine.ScreenshotOptions{Format: format, Padding: float64(cmd.Count)}
	if options.Target, err = c.optionalTarget(cmd.Target); err != nil {
		return err
	}
	if n := cmd.Numbers; len(n) == 4 {
		options.Region = &engine.Box{X: n[0], Y: n[1], Width: n[2], Height: n[3]}
	}
	annotated := cmd.Options["annotated"] != ""
	if annotated {
		options.Format = "png"
	}
	data, err := do(ctx, c, action.Screenshot, options)
	var lines []string
	if err == nil && annotated {
		if lines, err = c.snapshotLines(ctx, true); err == nil {
			data, lines, err = picture.Label(data, format, lines)
		}
	}
	if err == nil {
		_, err = c.show(data, format, "")
	}
	for _, line := range lines {
		c.reply.result("%s", plaintext.Cut(strings.TrimSpace(line), 200))
	}
	return err
}

func consoleVerb(ctx context.Context, c *call, cmd cmd) error {
	return c.consoleList(ctx, cmd.Options["all"] != "", toFile{}, cmd.Count, func(m tabstate.Message) bool {
		return cmd.Mode == "" || cmd.Mode == m.Type || cmd.Mode != "info" && strings.HasPrefix(m.Level(), cmd.Mode)
	})
}

func networkVerb(ctx context.Context, c *call, cmd cmd) error {
	return c.requestList(ctx, cmd.Options["all"] != "", toFile{}, cmd.Count, func(r tabstate.Request) bool {
		return cmd.Mode == "" || cmd.Mode == "failed" && r.Failed() || cmd.Mode == fmt.Sprint(r.Status/100, "xx")
	})
}

func waitVerb(ctx context.Context, c *call, cmd cmd) (err error) {
	what := fmt.Sprintf("the %s %q", cmd.Mode, cmd.Text)
	switch cmd.Mode {
	case "text":
		return c.awaitText(ctx, action.WaitForText.Within(cmd.Timeout), action.TextState{Text: cmd.Text, Shown: true})
	case "url":
		err = run(ctx, c, action.WaitForURL.Within(cmd.Timeout), action.URLPart{Part: cmd.Text, Redact: c.Redact})
	case "selector":
		var target *locator.Target
		if target, err = c.target(cmd.Text); err == nil {
			err = run(ctx, c, action.WaitForElement.Within(cmd.Timeout), target)
		}
	default:
		what, err = "the network to be idle", run(ctx, c, action.WaitForNetworkIdle.Within(cmd.Timeout), action.None{})
	}
	if err == nil {
		c.reply.result("Done waiting for %s.", what)
	}
	return err
}
