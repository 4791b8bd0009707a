package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/excerpt"
	"github.com/mcpextension/mcp-extension/internal/pattern"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
)

const defaultMatches = 20

var readingTools = []*Tool{
	{
		Name: "browser_snapshot",
		Description: "Read the page as an accessibility tree, with refs to act on. " +
			"Actions return what changed, so this is seldom needed after one.",
		ReadOnly: true,
		handler:  handle(snapshot),
	},
	{
		Name:        "browser_find",
		Description: "Search the snapshot, and return the matching lines beneath their ancestors. Cheaper than a snapshot of a long page.",
		ReadOnly:    true,
		handler:     handle(find),
	},
	readTool,
}

type snapshotArguments struct {
	Target string `json:"target,omitzero" doc:"Only this ref, selector or locator"`
	toFile
	Scope        string `json:"scope,omitzero" enum:"page viewport dialog"`
	ControlsOnly bool   `json:"controlsOnly,omitzero"`
	Depth        int    `json:"depth,omitzero" doc:"Levels below the top"`
	Boxes        *bool  `json:"boxes,omitzero" doc:"Add [box=x,y,width,height] in viewport pixels"`
	Offset       int    `json:"offset,omitzero" doc:"Where a truncated snapshot goes on"`
}

func snapshot(ctx context.Context, c *call, args snapshotArguments) (err error) {
	if args.Depth < 0 || args.Offset < 0 {
		return errors.New("depth and offset cannot be negative")
	}
	options := action.SnapshotOptions{Mode: engine.Full, Depth: args.Depth, Boxes: *cmp.Or(args.Boxes, &c.options.SnapshotBoxes)}
	if options.ControlsOnly = args.ControlsOnly; args.Scope != "page" {
		options.Scope = args.Scope
	}
	if args.Filename != "" {
		options.Mode = engine.Peek
	}
	if options.Target, err = c.optionalTarget(args.Target); err != nil {
		return err
	}
	taken, err := do(ctx, c, action.Snapshot, options)
	switch {
	case err != nil:
		return err
	case args.Filename != "":
		return c.deliver("Snapshot", args.toFile, taken.Text+"\n")
	case args.Offset > len(taken.Text):
		return fmt.Errorf("the offset is past the end of the snapshot, which is now %d bytes; start again without one", len(taken.Text))
	}
	if c.reply.snapshot, c.reply.offset = &taken, args.Offset; options.Target == nil {
		c.reply.about = taken.About
	}
	return nil
}

func (c *call) snapshotLines(ctx context.Context, boxes bool) ([]string, error) {
	taken, err := do(ctx, c, action.Snapshot, action.SnapshotOptions{Mode: engine.Peek, Boxes: boxes})
	// Redacted first, or searching would reveal a secret letter by letter.
	return strings.Split(c.Redact(taken.Text), "\n"), err
}

func find(ctx context.Context, c *call, args struct {
	Text       string `json:"text,omitzero" doc:"Text to find, in any case"`
	Regex      string `json:"regex,omitzero" doc:"Or a regular expression, such as /total/i"`
	MaxResults int    `json:"maxResults,omitzero"`
	toFile
}) error {
	if (args.Text == "") == (args.Regex == "") || args.MaxResults < 0 {
		return errors.New("exactly one of text and regex is needed, and maxResults cannot be negative")
	}
	wanted, err := pattern.Compile(cmp.Or(args.Regex, "(?i)"+strings.ReplaceAll(regexp.QuoteMeta(args.Text), `"`, `\\?"`)))
	if err != nil {
		return err
	}
	lines, err := c.searchable(ctx)
	if err != nil {
		return err
	}
	hits := excerpt.Matching(lines, wanted.MatchString)
	if err := wanted.Err(); err != nil {
		return err
	}
	limit := cmp.Or(args.MaxResults, defaultMatches)
	if args.Filename != "" {
		limit = cmp.Or(args.MaxResults, len(hits))
	}
	return c.deliver("Matches", args.toFile, excerpt.Around(lines, hits, limit))
}

func (c *call) findWords(ctx context.Context, text string) error {
	lines, err := c.searchable(ctx)
	if err != nil {
		return err
	}
	hits := excerpt.WithWords(lines, text)
	c.reply.result("%s", excerpt.Count(len(hits), defaultMatches))
	for _, i := range hits[:min(len(hits), defaultMatches)] {
		c.reply.result("%s", plaintext.Cut(strings.TrimSpace(lines[i]), lineLimit))
	}
	return nil
}
