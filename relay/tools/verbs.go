package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/relay/command"
	"github.com/mcpextension/mcp-extension/relay/page"
)

type cmd = command.Command

// verbs maps the commands of package command to the same code that the other tools run.
var verbs = map[string]verb{
	"--help": {run: func(_ context.Context, c *call, _ cmd) error { c.reply.result("%s", command.Help()); return nil }},

	"navigate": {run: func(ctx context.Context, c *call, cmd cmd) error { return c.navigate(ctx, cmd.Text) }},
	"back":     {run: func(ctx context.Context, c *call, _ cmd) error { return c.traverse(ctx, -1, "goBack") }},
	"forward":  {run: func(ctx context.Context, c *call, _ cmd) error { return c.traverse(ctx, 1, "goForward") }},
	"reload":   {access: acts, run: func(ctx context.Context, c *call, _ cmd) error { return c.view.Reload(ctx) }},

	"snapshot": {access: reads, run: func(ctx context.Context, c *call, cmd cmd) error {
		return snapshot(ctx, c, snapshotArguments{Offset: cmd.Count})
	}},
	"find":              {access: reads, run: func(ctx context.Context, c *call, cmd cmd) error { return c.findWords(ctx, cmd.Text) }},
	"screenshot":        {access: reads, run: screenshotVerb},
	"screenshot-region": {access: reads, run: screenshotVerb},
	"console":           {access: reads, duringDialog: true, run: consoleVerb},
	"network":           {access: reads, duringDialog: true, run: networkVerb},
	"wait":              {access: reads, run: waitVerb},
	"scroll":            {access: reads, run: scrollVerb},

	"click": {access: acts, run: clickVerb},
	"click-at": {access: acts, run: func(ctx context.Context, c *call, cmd cmd) error {
		return c.withFocus(ctx, func() error { return c.view.ClickAt(ctx, pointAt(cmd, 0), page.ClickOptions{}) })
	}},
	"drag": {access: acts, run: func(ctx context.Context, c *call, cmd cmd) error {
		return c.view.DragBetween(ctx, pointAt(cmd, 0), pointAt(cmd, 2))
	}},
	"fill": {access: acts, run: func(ctx context.Context, c *call, cmd cmd) error {
		return c.fill(ctx, cmd.Target, cmd.Text, page.FillOptions{})
	}},
	"type": {access: acts, run: func(ctx context.Context, c *call, cmd cmd) error {
		text, _ := c.Secret(cmd.Text)
		return c.withFocus(ctx, func() error { return c.view.TypeKeys(ctx, text, 0) })
	}},
	"key": {access: acts, run: func(ctx context.Context, c *call, cmd cmd) error {
		return c.withFocus(ctx, func() error { return c.press(ctx, strings.Join(cmd.Words, "+")) })
	}},
	"select": {access: acts, run: selectVerb},
	"upload": {access: acts, run: func(ctx context.Context, c *call, cmd cmd) error {
		paths, err := c.readable(cmd.Words)
		if err != nil {
			return err
		}
		return c.onTarget(cmd.Target, func(t *page.Target) error { return c.view.Upload(ctx, t, paths) }, "setInputFiles(%s)", js(paths))
	}},
	"evaluate": {access: acts, run: func(ctx context.Context, c *call, cmd cmd) error { return c.evaluate(ctx, cmd.Text, "", toFile{}) }},
	"dialog": {access: acts, duringDialog: true, run: func(ctx context.Context, c *call, cmd cmd) error {
		var text *string
		if cmd.Options["text"] != "" {
			text = &cmd.Text
		}
		return c.view.HandleDialog(ctx, cmd.Mode == "accept", text)
	}},
	"window-resize": {access: acts, run: func(ctx context.Context, c *call, cmd cmd) error {
		return c.resize(ctx, page.Size{Width: int(cmd.Numbers[0]), Height: int(cmd.Numbers[1])})
	}},

	"set-clipboard": {run: func(ctx context.Context, c *call, cmd cmd) error { return c.WriteClipboard(ctx, cmd.Text) }},
	"get-clipboard": {run: func(ctx context.Context, c *call, _ cmd) error {
		text, err := c.ReadClipboard(ctx)
		if err == nil {
			c.reply.result("%s", cmp.Or(text, "The clipboard holds no text."))
		}
		return err
	}},
	"paste": {access: acts, run: func(ctx context.Context, c *call, cmd cmd) error {
		if err := c.WriteClipboard(ctx, cmd.Text); err != nil {
			return err
		}
		return c.withFocus(ctx, func() error { return c.press(ctx, "ControlOrMeta+v") })
	}},

	"downloads": {run: downloadsVerb},
	"open":      {run: openVerb},
	"windows":   {run: func(ctx context.Context, c *call, _ cmd) error { return c.listTabs(ctx, standing) }},
	"focus":     {run: focusVerb},
	"hide":      {run: hideVerb},
	"release":   {run: leaveVerb},
	"close":     {run: leaveVerb},
}

func pointAt(cmd cmd, i int) page.Point { return page.Point{X: cmd.Numbers[i], Y: cmd.Numbers[i+1]} }

// withFocus reports where the focus was and is: on a canvas there is little else to go by.
func (c *call) withFocus(ctx context.Context, act func() error) error {
	before, _ := c.view.Focused(ctx)
	if err := act(); err != nil {
		return err
	}
	if after, err := c.view.Focused(ctx); err == nil && after.Summary != before.Summary {
		c.reply.result("Focus: %s → %s", before.Summary, after.Summary)
	} else if err == nil {
		c.reply.result("Focus: %s", after.Summary)
	}
	return nil
}

func clickVerb(ctx context.Context, c *call, cmd cmd) error {
	before, _ := c.view.About(ctx)
	moves := c.view.Moves()
	err := click(ctx, c, clickArguments{element: element{Target: cmd.Target}})
	switch {
	case err != nil || c.dialogOpen():
		return err
	case cmd.Mode == "navigation":
		err = c.view.WaitForNavigation(ctx, moves, cmd.Timeout)
	case cmd.Mode == "network-idle":
		err = c.view.WaitForNetworkIdle(ctx, cmd.Timeout)
	}
	if err != nil {
		return fmt.Errorf("the click was made, but %w", err)
	}
	if c.reply.result("Clicked %s.", cmd.Target); c.view.Moves() != moves {
		c.reply.result("URL before: %s", oneLine(before.URL, lineLimit))
	}
	return nil
}

func selectVerb(ctx context.Context, c *call, cmd cmd) error {
	target, err := c.target(cmd.Target)
	if err != nil {
		return err
	}
	before, err := c.view.Value(ctx, target)
	if err != nil {
		return err
	}
	selected, err := c.choose(ctx, cmd.Target, cmd.Text)
	if err != nil || c.dialogOpen() {
		return err
	}
	if wanted, given := cmd.Options["assert-value"]; given {
		err = c.view.WaitFor(ctx, fmt.Sprintf("the value %q", wanted), cmd.Timeout, func() (bool, error) {
			_, err := c.checkValue(ctx, target, wanted)
			return err == nil, nil
		})
	}
	if wanted, given := cmd.Options["assert-text"]; given && err == nil {
		err = c.awaitText(ctx, wanted, true, cmd.Timeout)
	}
	if err != nil {
		return fmt.Errorf("the option was picked, but %w", err)
	}
	after, gone := c.view.Within(0).Value(ctx, target)
	c.reply.result("Selected %q.", cmd.Text)
	asserted := cmd.Options["assert-text"]+cmd.Options["assert-value"] != ""
	if !selected.Changed || !asserted && gone == nil && after == before {
		c.reply.result("Warning: nothing changed; the control still shows %.100q.", before)
	}
	return nil
}

func scrollVerb(ctx context.Context, c *call, cmd cmd) error {
	px := float64(cmd.Count)
	s, err := c.view.Scroll(ctx, map[string]page.Point{"up": {Y: -px}, "down": {Y: px}, "left": {X: -px}, "right": {X: px}}[cmd.Mode])
	if err != nil {
		return err
	}
	c.reply.changed = true
	c.reply.result("Scroll position of %s: (%v, %v) → (%v, %v), of at most (%v, %v).", s.Area, s.Before.X, s.Before.Y, s.After.X, s.After.Y, s.Limit.X, s.Limit.Y)
	if s.Before == s.After {
		c.reply.result("It did not move: it is at the end already.")
	}
	return nil
}

func screenshotVerb(ctx context.Context, c *call, cmd cmd) (err error) {
	format := "jpeg"
	if cmd.Options["png"] != "" {
		format = "png"
	}
	options := page.ScreenshotOptions{Format: format, Padding: float64(cmd.Count)}
	if options.Target, err = c.optionalTarget(cmd.Target); err != nil {
		return err
	}
	if n := cmd.Numbers; len(n) == 4 {
		options.Region = &page.Box{X: n[0], Y: n[1], Width: n[2], Height: n[3]}
	}
	annotated := cmd.Options["annotated"] != ""
	if annotated {
		options.Format = "png"
	}
	data, err := c.view.Screenshot(ctx, options)
	var lines []string
	if err == nil && annotated {
		if lines, err = c.snapshotLines(ctx, true); err == nil {
			data, lines, err = annotate(data, format, lines)
		}
	}
	if err == nil {
		err = c.show(data, format, "")
	}
	for _, line := range lines {
		c.reply.result("%s", cut(strings.TrimSpace(line), 200))
	}
	return err
}

func consoleVerb(ctx context.Context, c *call, cmd cmd) error {
	return c.consoleList(ctx, false, toFile{}, cmd.Count, func(m page.Message) bool {
		return cmd.Mode == "" || cmd.Mode == m.Type || cmd.Mode != "info" && strings.HasPrefix(levelOf(m), cmd.Mode)
	})
}

func networkVerb(_ context.Context, c *call, cmd cmd) error {
	return c.requestList(false, toFile{}, cmd.Count, func(r page.Request) bool {
		return cmd.Mode == "" || cmd.Mode == "failed" && failed(r) || cmd.Mode == fmt.Sprint(r.Status/100, "xx")
	})
}

func waitVerb(ctx context.Context, c *call, cmd cmd) (err error) {
	c.reply.changed = true
	what := fmt.Sprintf("the %s %q", cmd.Mode, cmd.Text)
	switch cmd.Mode {
	case "text":
		return c.awaitText(ctx, cmd.Text, true, cmd.Timeout)
	case "url":
		err = c.view.WaitFor(ctx, what, cmd.Timeout, func() (bool, error) {
			about, err := c.view.About(ctx)
			if withheld := (*page.WithheldError)(nil); errors.As(err, &withheld) { // A login flow may pass through it.
				about.URL, err = withheld.Site, nil
			}
			return strings.Contains(c.Redact(about.URL), cmd.Text), err
		})
	case "selector":
		var target *page.Target
		if target, err = c.target(cmd.Text); err != nil {
			return err
		}
		err = c.view.WaitFor(ctx, what, cmd.Timeout, func() (bool, error) { return c.view.ShowsElement(ctx, target.Steps) })
	default:
		what, err = "the network to be idle", c.view.WaitForNetworkIdle(ctx, cmd.Timeout)
	}
	if err == nil {
		c.reply.result("Done waiting for %s.", what)
	}
	return err
}

func downloadsVerb(ctx context.Context, c *call, cmd cmd) error {
	if _, err := c.Tab(ctx); err != nil {
		return err
	}
	if err := c.RefuseReadOnly(); err != nil {
		return err
	}
	for deadline := time.Now().Add(cmd.Timeout); ; {
		c.AskAboutDownloads(ctx, true)
		all, _ := c.Downloads(ctx, c.options.Output, c.options.OutputChosen)
		if cmd.Mode != "wait" {
			for _, d := range all[max(0, len(all)-cmd.Count):] {
				c.reply.result("- %s", oneLine(c.downloadLine(d), lineLimit))
			}
			c.reply.result("Downloads in this session: %d.", len(all))
			return nil
		}
		if d, found := c.TakeDownload(); found && d.Failure != "" {
			return errors.New(c.downloadLine(d))
		} else if found {
			c.reply.result("%s", oneLine(c.downloadLine(d), lineLimit))
			return nil
		}
		if time.Now().After(deadline) {
			return fmt.Errorf("no new download finished within %d ms; start one, or wait longer", cmd.Timeout.Milliseconds())
		}
		if err := page.Sleep(ctx, 50*time.Millisecond); err != nil {
			return err
		}
	}
}
