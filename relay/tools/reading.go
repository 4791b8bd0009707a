package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/pattern"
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
	options := engine.SnapshotOptions{Mode: engine.Full, Depth: args.Depth, Boxes: *cmp.Or(args.Boxes, &c.options.SnapshotBoxes)}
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
	taken, err := do(ctx, c, action.Snapshot, engine.SnapshotOptions{Mode: engine.Peek, Boxes: boxes})
	// Redacted first, or searching would reveal a secret letter by letter.
	return strings.Split(c.Redact(taken.Text), "\n"), err
}

// withoutMarks lets a phrase be found although part of it is emphasised or struck out.
var withoutMarks = strings.NewReplacer("*", "", "~~", "", "++", "", "==", "", "__", "")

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
	lines, err := c.snapshotLines(ctx, false)
	if err != nil {
		return err
	}
	var hits []int
	for i, line := range lines {
		if wanted.MatchString(line) || wanted.MatchString(withoutMarks.Replace(line)) {
			hits = append(hits, i)
		}
	}
	if err := wanted.Err(); err != nil {
		return err
	}
	limit := cmp.Or(args.MaxResults, defaultMatches)
	if args.Filename != "" {
		limit = cmp.Or(args.MaxResults, len(hits))
	}
	return c.deliver("Matches", args.toFile, excerpt(lines, hits, limit))
}

// findWords ranks the lines that hold every word: those with a ref first, then the shortest.
func (c *call) findWords(ctx context.Context, text string) error {
	lines, err := c.snapshotLines(ctx, false)
	if err != nil {
		return err
	}
	words := strings.Fields(strings.ToLower(text))
	var hits []int
	for i, line := range lines {
		lower := strings.ToLower(line)
		if !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(lower, word) }) {
			hits = append(hits, i)
		}
	}
	cost := func(i int) int {
		if strings.Contains(lines[i], "[ref=") {
			return len(strings.TrimSpace(lines[i]))
		}
		return len(lines[i]) + 1<<20
	}
	slices.SortStableFunc(hits, func(a, b int) int { return cost(a) - cost(b) })
	c.reply.result("%s", countMatches(len(hits), defaultMatches))
	for _, i := range hits[:min(len(hits), defaultMatches)] {
		c.reply.result("%s", cut(strings.TrimSpace(lines[i]), lineLimit))
	}
	return nil
}

func countMatches(found, limit int) string {
	switch {
	case found == 0:
		return "No matches found."
	case found > limit:
		return fmt.Sprintf("Found %d matches; here are %d.", found, limit)
	default:
		return fmt.Sprintf("Found %d %s.", found, map[bool]string{true: "match", false: "matches"}[found == 1])
	}
}

// excerpt shows each hit with its ancestors and its nearest neighbours, where the control that it labels often is.
func excerpt(lines []string, hits []int, limit int) string {
	const neighbours = 2
	indent := func(i int) int { return len(lines[i]) - len(strings.TrimLeft(lines[i], " ")) }
	parents := make([]int, len(lines))
	for i := range lines {
		for parents[i] = i - 1; parents[i] >= 0 && indent(parents[i]) >= indent(i); {
			parents[i] = parents[parents[i]]
		}
	}
	shown := make([]bool, len(lines))
	for _, hit := range hits[:min(len(hits), limit)] {
		for near := max(0, hit-neighbours); near <= min(len(lines)-1, hit+neighbours); near++ {
			if parents[near] != hit && (parents[near] != parents[hit] || parents[hit] < 0 && near != hit) {
				continue
			}
			for i := near; i >= 0 && !shown[i]; i = parents[i] {
				shown[i] = true
			}
		}
	}
	kept := []string{countMatches(len(hits), limit)}
	for i, line := range lines {
		if shown[i] {
			kept = append(kept, line)
		}
	}
	return strings.Join(kept, "\n")
}
