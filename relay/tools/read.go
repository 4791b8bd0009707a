package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/markdown"
	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/internal/rows"
)

var readTool = &Tool{
	Name:        "browser_read",
	Description: "Read the main content or a PDF as Markdown, or a table or list as CSV or JSON.",
	handler:     handle(read),
}

type readArguments struct {
	Target   string `json:"target,omitzero"`
	Format   string `json:"format,omitzero" enum:"markdown csv json"`
	All      bool   `json:"all,omitzero" doc:"Whole page"`
	Links    bool   `json:"links,omitzero"`
	Scroll   bool   `json:"scroll,omitzero" doc:"Scroll for all rows"`
	Next     string `json:"next,omitzero" doc:"Target to click for more rows"`
	MaxRows  int    `json:"maxRows,omitzero"`
	Offset   int    `json:"offset,omitzero"`
	Filename string `json:"filename,omitzero"`
}

func read(ctx context.Context, c *call, args readArguments) error {
	tabular := args.Format == "csv" || args.Format == "json"
	if args.Offset < 0 || args.MaxRows < 0 {
		return errors.New("offset and maxRows cannot be negative")
	}
	if found, err := c.withPDF(ctx, args.Target, func(path string) error { return c.deliverPDF(ctx, path, args) }); found {
		return err
	}
	switch {
	case tabular && args.All:
		return errors.New("all is for Markdown; for every row of a table, pass scroll or next")
	case tabular:
		return c.readRows(ctx, args)
	case args.Scroll || args.Next != "" || args.MaxRows > 0:
		return errors.New("scroll, next and maxRows are for rows; pass format csv or json with them")
	default:
		return c.readMarkdown(ctx, args)
	}
}

func (c *call) readMarkdown(ctx context.Context, args readArguments) error {
	target, err := c.optionalTarget(args.Target)
	if err != nil {
		return err
	}
	content, err := do(ctx, c, action.ReadContent, target)
	if err != nil {
		return err
	}
	options := markdown.Options{All: args.All || target != nil, Links: args.Links, Redact: c.Redact}
	text, leftOut, err := markdown.Convert(content.Nodes, options)
	if err != nil {
		return fmt.Errorf("the page cannot be written as Markdown (%w); use browser_snapshot", err)
	}
	const worthSaying = 200
	if leftOut > worthSaying && args.Offset == 0 {
		c.reply.result("This is the main content; all adds %s bytes around it.", rows.Grouped(leftOut))
	}
	if content.Waiting > worthSaying {
		c.reply.result("Left out: %s characters that stay hidden until they are scrolled to or pointed at.", rows.Grouped(content.Waiting))
	}
	return c.deliverText(text, args)
}

// deliverText saves a long text, or shows as much of it as fits, from the offset on. The text must be redacted already.
func (c *call) deliverText(text string, args readArguments) error {
	switch {
	case args.Offset > len(text):
		return fmt.Errorf("the offset is past the end of the text, which is now %d bytes; start again without one", len(text))
	case text == "":
		c.reply.result("There is no text to be seen. The page may be loading, or drawn as a picture: take a snapshot or a screenshot.")
		return nil
	case args.Filename != "":
		rest, _ := plaintext.Window(text, args.Offset, len(text))
		_, err := c.save("Text", args.Filename, "", []byte(rest+"\n"))
		return err
	}
	part, next := plaintext.Window(text, args.Offset, c.documentRoom())
	if next > 0 {
		c.reply.result("Truncated: %d more bytes. Go on with offset: %d, or pass filename for all of it.", len(text)-next, next)
	}
	c.quote("markdown", part)
	return nil
}

func readVerb(ctx context.Context, c *call, cmd cmd) error {
	has := func(option string) bool { return cmd.Options[option] != "" }
	return read(ctx, c, readArguments{
		Target: cmd.Target, Format: cmd.Mode, All: has("all"), Links: has("links"), Scroll: has("scroll"),
		Next: cmd.Options["next"], MaxRows: int(cmd.Numbers[0]), Offset: int(cmd.Numbers[1]), Filename: cmd.Options["filename"],
	})
}
