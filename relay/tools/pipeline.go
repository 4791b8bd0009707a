package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/reach"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/relay/session"
	"github.com/mcpextension/mcp-extension/store"
)

// Options shape the tools and their replies.
type Options struct {
	Set           string // all, playwright or command
	Capabilities  []string
	SnapshotMode  string // diff, full or none
	SnapshotBoxes bool
	MaxReplyBytes int
	Codegen       string // typescript or none
	ConsoleLevel  string
	Images        string // allow, omit or only
	AbsolutePaths bool
	SaveSession   bool
	WebMCP        bool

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
	view       *page.View // set unless the tool manages
	reply      reply
}

// Run takes a call through every step: check the arguments, wait for its turn, pass the gate, run, describe the page, render.
func (r *Runner) Run(ctx context.Context, request Request) Result {
	tool := request.Tool
	args, err := tool.decode(request.Arguments)
	var queued *session.Call
	if err == nil {
		queued, err = r.Session.Enqueue(session.Request{Tool: tool.Name, Tab: args.tab, Exclusive: tool.exclusive, Progress: request.Progress})
	}
	if request.Queued != nil {
		request.Queued()
	}
	if err != nil {
		return Result{Text: "### Error\n" + defuse(err.Error()), IsError: true}
	}
	c := &call{Call: queued, options: &r.Options, downloaded: &r.downloaded, workspace: files.Workspace{
		Roots: request.Roots(), Output: r.Options.Output, Home: r.Options.Home, Unrestricted: r.Options.Unrestricted,
		Downloaded: r.downloaded.has,
	}}
	if len(args.ignored) > 0 {
		c.reply.event("Arguments that %s does not have were ignored: %.200s", tool.Name, strings.Join(args.ignored, ", "))
	}
	roots := c.workspace.Roots
	who := session.Identity{Client: request.Client, Workspace: roots[0], Reach: string(reach.Of(roots, r.Options.Unrestricted))}
	if err = c.Start(ctx, who); err == nil {
		err = c.perform(ctx, tool, args.value)
	}
	defer c.End(err)
	result := c.render(err)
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
	attempt := func() error {
		if tool.access != manages {
			if err := c.enter(ctx, tool.level(), tool.duringDialog); err != nil {
				return err
			}
		}
		c.reply.changed = tool.access == acts && !tool.silent
		return tool.run(ctx, c, args)
	}
	// Reading twice does no harm, so a read that lost its connection is made again.
	if err = attempt(); tool.access == reads && errors.Is(err, protocol.CodeDetached) {
		err = attempt()
	}
	if errors.Is(err, protocol.CodeDetached) {
		err = fmt.Errorf("%w; take a snapshot to see where things stand before you try again", err)
	}
	c.describe(ctx, err)
	return err
}

// enter gets the call's page through the gate.
func (c *call) enter(ctx context.Context, level store.Level, duringDialog bool) (err error) {
	if c.view, err = c.Page(ctx, level); err != nil {
		return err
	}
	if dialog, _ := c.view.Modal(); dialog != nil && !duringDialog {
		return page.ErrDialog
	}
	return nil
}

// describe adds the state that a call leaves behind: downloads, tabs, the page, and what changed on it.
func (c *call) describe(ctx context.Context, failure error) {
	if ctx.Err() != nil {
		return
	}
	view := c.Glance(ctx)
	if view != nil {
		c.describePage(ctx, view, failure)
	}
	c.syncDownloads(ctx)
	if c.reply.tabs == nil && !c.reply.tabsListed {
		c.reply.tabs = c.ChangedTabs(ctx)
	}
	for _, note := range c.Notes() {
		c.reply.event("%s", note)
	}
}

func (c *call) describePage(ctx context.Context, view *page.View, failure error) {
	r := &c.reply
	defer func() { r.dialog, r.choosing = view.Modal() }()
	if dialog, _ := view.Modal(); dialog != nil || failure != nil && !r.partlyDone || !r.changed && r.snapshot == nil {
		return
	}
	var snapshot page.Snapshot
	var err error
	wanted := r.snapshot == nil && c.options.SnapshotMode != "none"
	if wanted {
		snapshot, err = view.Snapshot(ctx, page.SnapshotOptions{Mode: page.SnapshotMode(c.options.SnapshotMode), Boxes: c.options.SnapshotBoxes})
		r.about = snapshot.About
	} else if r.about.URL == "" || r.changed {
		r.about, err = view.About(ctx)
	}
	var withheld *page.WithheldError
	switch {
	case errors.As(err, &withheld):
		r.about, r.snapshot = page.About{URL: withheld.Site}, nil
		r.event("The tab is now on %s, which the user has not approved. The next call there will ask them.", withheld.Site)
	case errors.Is(err, page.ErrDialog), errors.Is(err, page.ErrClosed):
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
