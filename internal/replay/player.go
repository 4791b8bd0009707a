// Package replay runs a flow with no model: once, or for each row of a list.
package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/flow"
	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/scripting"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// Player runs one flow in a session.
type Player struct {
	Source    string
	InitPages []string
	Session   *session.Session
	Who       session.Identity
	Workspace files.Workspace
	// CollectDownloads moves them to the workspace's output folder.
	CollectDownloads bool
	Spare            *scripting.Spare
	// Waiting is told while a step waits for the user.
	Waiting func(message string)
}

// Run is how one run went. Its texts have their secrets masked.
type Run struct {
	Value  string // a string as it is, anything else as JSON
	Events []string
	Err    error
	// Begun is false if no step can have reached a page, and the flow did not turn its arguments down either.
	Begun bool
	// Halted means that the browser or the user's consent is gone, so that no further run can work.
	Halted bool
}

// Play runs the flow.
func (p *Player) Play(ctx context.Context, args map[string]any) (run Run) {
	setUp := func(ctx context.Context, c *session.Call, tab *session.Tab) error {
		return scripting.InitPage(ctx, p.InitPages, p.Workspace, c, tab)
	}
	c, err := p.Session.Enqueue(session.Request{Tool: "run", Exclusive: true, Patient: true, Progress: p.Waiting, SetUp: setUp})
	if err != nil {
		return Run{Err: err, Halted: true}
	}
	defer func() { c.End(run.Err) }()
	if err := c.Start(ctx, p.Who); err != nil {
		return Run{Err: err, Halted: true}
	}
	home, err := enter(ctx, c, p.Source)
	if err == nil && len(p.InitPages) > 0 {
		_, err = session.Do(ctx, c, action.Enter, action.None{})
	}
	if err != nil {
		return Run{Err: err, Halted: true}
	}
	program := scripting.Program{Code: p.Source, Args: args, Workspace: p.Workspace, CollectDownloads: p.CollectDownloads, Spare: p.Spare}
	outcome, err := scripting.Run(ctx, program, c)
	if modals, _ := session.Do(ctx, c, action.Modals, action.None{}); err == nil && modals.Dialog != nil {
		err = fmt.Errorf("the page opened a dialog that the flow does not answer: %.200q", modals.Dialog.Message)
	}
	downloaded, unsaved := p.downloads(ctx, c)
	steps := c.Steps()
	err = cmp.Or(err, unsaved)
	run.Value, run.Begun = c.Redact(asText(outcome.Value)), outcome.Threw || slices.ContainsFunc(steps, mayHaveReachedPage)
	if err != nil {
		run.Err = errors.New(c.Redact(strings.Join(append([]string{err.Error()}, Explain(ctx, c, err)...), "\n")))
		run.Halted = !run.Begun || slices.ContainsFunc(steps, wasRefused) || isCutOff(ctx, c)
	}
	for _, line := range slices.Concat(outcome.Console, downloaded) {
		run.Events = append(run.Events, c.Redact(line))
	}
	if err == nil {
		returnTo(ctx, c, home)
	}
	return run
}

// enter gets the session a tab. The first approval is for the site that the flow opens, if it says which.
func enter(ctx context.Context, c *session.Call, source string) (home []session.TabInfo, err error) {
	if err := c.Expect(flow.FirstAddress(source)); err != nil {
		return nil, err
	}
	for {
		if home, err = c.Tabs(ctx); !errors.Is(err, session.ErrWaiting) {
			return home, err
		}
	}
}

// returnTo closes the tabs that a run opened, which would pile up over many rows.
func returnTo(ctx context.Context, c *session.Call, home []session.TabInfo) {
	now, _ := c.Tabs(ctx) // The next run reports what is wrong.
	for _, tab := range now {
		if !tab.Lent && !slices.ContainsFunc(home, func(old session.TabInfo) bool { return old.Tab == tab.Tab }) {
			_ = c.CloseTab(ctx, tab.Tab)
		}
	}
	if i := slices.IndexFunc(home, func(tab session.TabInfo) bool { return tab.Current }); i >= 0 && len(now) > 1 {
		_ = c.Select(ctx, home[i].Tab)
	}
}

func wasRefused(step journal.Entry) bool {
	return step.Outcome != journal.OK && step.Outcome != journal.Failed
}

func mayHaveReachedPage(step journal.Entry) bool { return step.Tab != "" && !wasRefused(step) }

func isCutOff(ctx context.Context, c *session.Call) bool {
	if ctx.Err() != nil || !c.Connected() {
		return true
	}
	_, err := c.Tab(ctx)
	return err != nil
}

// downloads waits for the files that the run has asked for, since a row is not done without them.
func (p *Player) downloads(ctx context.Context, c *session.Call) (lines []string, err error) {
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	c.AskAboutDownloads(ctx, false)
	for {
		all, changed := c.Downloads(ctx, p.Workspace.Output, p.CollectDownloads)
		for _, d := range changed {
			if d.Failure != "" {
				err = fmt.Errorf("the download of %s failed: %s", d.Name, d.Failure)
			} else if d.SavePath != "" {
				lines = append(lines, "Downloaded "+d.SavePath)
			}
		}
		at := slices.IndexFunc(all, func(d session.Download) bool { return !d.Ended() })
		if at < 0 {
			return lines, err
		}
		if engine.Sleep(ctx, 30*time.Millisecond) != nil {
			return lines, fmt.Errorf("the download of %s has not ended", all[at].Name)
		}
	}
}

func asText(value json.RawMessage) (text string) {
	if json.Unmarshal(value, &text) != nil {
		return string(value)
	}
	return text
}

// Explain tells where a script stopped, and what is there now. It asks the user nothing.
func Explain(ctx context.Context, c *session.Call, failure error) (lines []string) {
	steps := c.Steps()
	if len(steps) == 0 {
		return nil
	}
	if last := steps[len(steps)-1]; last.Outcome == journal.Failed {
		lines = append(lines, fmt.Sprintf("That was step %d (%s). No later step was run.", flow.Count(steps)+1, last.Action))
	} else if done := flow.Count(steps); done > 0 {
		lines = append(lines, fmt.Sprintf("That was after step %d. No later step was run.", done))
	}
	if modals, _ := session.Do(ctx, c, action.Modals, action.None{}); modals.Dialog != nil {
		return append(lines, fmt.Sprintf("A dialog is open: %.200q", modals.Dialog.Message))
	}
	snapshot, err := session.Do(ctx, c, action.Snapshot.AtAGlance(), action.SnapshotOptions{Mode: engine.Peek})
	if err != nil {
		return lines
	}
	nearest := flow.Nearest(c.Redact(snapshot.Text), failure.Error())
	if len(nearest) == 0 {
		return append(lines, fmt.Sprintf("The page, %s, is empty.", snapshot.About.URL))
	}
	return slices.Concat(lines, []string{fmt.Sprintf("The page, %s, now has:", snapshot.About.URL)}, nearest)
}
