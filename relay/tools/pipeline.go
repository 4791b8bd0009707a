package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"
	"sync/atomic"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/internal/reach"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// Options shape the tools and their replies.
type Options struct {
	Set           string // all, playwright or command
	Capabilities  []string
	SnapshotMode  string // diff, brief, full or none
	SnapshotBoxes bool
	MaxReplyBytes int
	Codegen       string // typescript, python, java, csharp or none
	ConsoleLevel  string
	Images        string // allow, omit or only
	AbsolutePaths bool
	SaveSession   bool
	WebMCP        bool
	InitPages     []string // the code of each module

	Home         string
	Output       files.Output
	OutputChosen bool // the user named the output folder, so downloads go there
	Unrestricted bool

	// Resolved is the configuration as browser_get_config shows it.
	Resolved map[string]any
}

// Runner runs one session's calls.
type Runner struct {
	Options    Options
	Session    *session.Session
	transcript transcript
	downloaded downloaded
	paused     atomic.Pointer[pausedScript]
}

// Request is a call as the client made it.
type Request struct {
	Tool      *Tool
	Arguments json.RawMessage
	Client    string
	// Roots returns the workspace folders; there is at least one.
	Roots func() []string
	// Queued is called once the call has its place in line.
	Queued   func()
	Progress func(message string)
}

// Result is a finished reply.
type Result struct {
	Text    string
	Images  []Image
	IsError bool
}

// Image is a picture for the model.
type Image struct {
	MIMEType string
	Data     []byte
	Path     string
}

// call is what a handler works with.
type call struct {
	*session.Call
	options    *Options
	workspace  files.Workspace
	downloaded *downloaded
	paused     *atomic.Pointer[pausedScript]
	progress   func(message string) // nil if the client wants none
	reply      reply
}

// Run takes a call through every step: check the arguments, wait for its turn, run its handler, describe the page, render.
func (r *Runner) Run(ctx context.Context, request Request) Result {
	tool := request.Tool
	args, err := tool.decode(request.Arguments)
	c := &call{options: &r.Options, downloaded: &r.downloaded, paused: &r.paused, progress: request.Progress}
	if err == nil {
		c.Call, err = r.Session.Enqueue(session.Request{
			Tool: tool.Name, Tab: args.tab, Exclusive: tool.exclusive, Progress: request.Progress, SetUp: c.initPage,
		})
	}
	if request.Queued != nil {
		request.Queued()
	}
	if err != nil {
		return Result{Text: "### Error\n" + plaintext.Defuse(err.Error()), IsError: true}
	}
	c.workspace = files.Workspace{
		Roots: request.Roots(), Output: r.Options.Output, Home: r.Options.Home, Unrestricted: r.Options.Unrestricted,
		Downloaded: r.downloaded.has,
	}
	if len(args.ignored) > 0 {
		c.reply.event("Arguments that %s does not have were ignored: %.200s", tool.Name, strings.Join(args.ignored, ", "))
	}
	roots := c.workspace.Roots
	who := session.Identity{Client: request.Client, Workspace: roots[0], Reach: string(reach.Of(roots, r.Options.Unrestricted))}
	if err = c.Start(ctx, who); err == nil {
		err = c.perform(ctx, tool, args.value)
	}
	defer c.End(err)
	var result Result
	if bug := safely.Call(func() error { result = c.render(err); return nil }); bug != nil {
		cause := plaintext.Defuse(c.Redact(bug.Error()))
		result = Result{Text: "### Error\nThe call ended, but its reply could not be written: " + cause, IsError: true}
	}
	if r.Options.SaveSession {
		r.transcript.add(c, tool, result.Text)
	}
	return result
}

func (c *call) perform(ctx context.Context, tool *Tool, args any) (err error) {
	defer func() {
		if cause := recover(); cause != nil { // One broken call must not take the user's other work down with it.
			slog.Error("tool panicked", "tool", tool.Name, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s hit a bug in mcp-extension (%v); take a snapshot to see where things stand, and please report it", tool.Name, cause)
		}
	}()
	err = tool.run(ctx, c, args)
	if errors.Is(err, fault.ErrDetached) {
		err = fmt.Errorf("%w; take a snapshot to see where things stand before you try again", err)
	}
	c.describe(ctx, err)
	return err
}

// do runs an action, and has the reply show what it changed.
func do[A, R any](ctx context.Context, c *call, a *action.Action[A, R], args A) (R, error) {
	if c.reply.changed = c.reply.changed || a.Changes; a.Changes && a.Need != action.Reading {
		c.flushSnapshot()
	}
	return session.Do(ctx, c.Call, a, args)
}

// run is do for an action whose result is of no use.
func run[A, R any](ctx context.Context, c *call, a *action.Action[A, R], args A) error {
	_, err := do(ctx, c, a, args)
	return err
}

// onSession runs work on the session itself as a step. With action.Acting, the tab's site must allow acting first.
func (c *call) onSession(ctx context.Context, name string, need action.Need, work func(context.Context) error) error {
	return run(ctx, c, action.OfSession(action.Spec{Name: name, Need: need}, work), action.None{})
}

// modals returns none if the call has no page.
func (c *call) modals(ctx context.Context) engine.Modals {
	modals, _ := do(ctx, c, action.Modals, action.None{})
	return modals
}

// describe adds the state that a call leaves behind: downloads, tabs, the page, and what changed on it.
func (c *call) describe(ctx context.Context, failure error) {
	if ctx.Err() != nil {
		return
	}
	c.describePage(ctx, failure)
	c.reply.modals = c.modals(ctx)
	c.syncDownloads(ctx)
	if c.reply.tabs == nil && !c.reply.tabsListed {
		c.reply.tabs = c.ChangedTabs(ctx)
	}
	for _, note := range c.Notes() {
		c.reply.event("%s", note)
	}
}

func (c *call) describePage(ctx context.Context, failure error) {
	r := &c.reply
	if c.modals(ctx).Dialog != nil || failure != nil && !r.partlyDone || !r.changed && r.snapshot == nil {
		return
	}
	var snapshot action.Snapshotted
	var err error
	wanted := r.snapshot == nil && c.options.SnapshotMode != "none"
	if wanted {
		options := action.SnapshotOptions{Mode: engine.SnapshotMode(c.options.SnapshotMode), Boxes: c.options.SnapshotBoxes}
		if options.Brief = options.Mode == "brief"; options.Brief {
			options.Mode = engine.Diff
		}
		snapshot, err = do(ctx, c, action.Snapshot.AtAGlance(), options)
		r.about = snapshot.About
	} else if r.about.URL == "" || r.changed {
		r.about, err = do(ctx, c, action.About.AtAGlance(), action.None{})
	}
	var withheld *fault.WithheldError
	switch {
	case errors.As(err, &withheld):
		r.about, r.snapshot = engine.About{URL: withheld.Site}, nil
		r.event("The tab is now on %s, which the user has not approved. The next call there will ask them.", withheld.Site)
	case errors.Is(err, fault.ErrDialog), errors.Is(err, fault.ErrClosed), errors.Is(err, session.ErrNoPage):
	case err != nil:
		r.event("The page could not be read afterwards: %v", err)
	case wanted:
		r.snapshot = &snapshot
	}
}

func (c *call) syncDownloads(ctx context.Context) {
	c.AskAboutDownloads(ctx, false)
	all, changed := c.Downloads(ctx, c.options.Output, c.options.OutputChosen)
	c.downloaded.add(all)
	for _, d := range changed {
		c.reply.event("%s", c.downloadLine(d))
	}
}

func (c *call) downloadLine(d session.Download) string {
	switch {
	case d.Failure != "":
		return fmt.Sprintf("The download of %s failed: %s", d.Name, d.Failure)
	case d.SavePath == "":
		return fmt.Sprintf("Downloading %s; a later reply will give its path", d.Name)
	default:
		return fmt.Sprintf("Downloaded %s (%d bytes), savePath: %s", d.Name, d.Size, c.shownPath(d.SavePath))
	}
}
