package tools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/plaintext"
	"github.com/mcpextension/mcp-extension/internal/schema"
	"github.com/mcpextension/mcp-extension/relay/command"
)

var commandTool = &Tool{
	Name: "browser_tool",
	Description: "Drive the browser with commands, several at once with ;. Example: fill @e1 ada@example.com; click @e3. " +
		"A batch stops after navigate, a click, back or forward, unless that has --continue. " +
		"Commands: " + verbList() + ". Send --help for their arguments.",
	handler: handle(runBatch),
}

// CommandTool returns browser_tool.
func CommandTool() *Tool { return commandTool }

func verbList() string {
	var names []string
	for _, spec := range command.Table[1:] {
		names = append(names, spec.Verb)
	}
	return strings.Join(names, ", ")
}

func runBatch(ctx context.Context, c *call, args struct {
	Command schema.Line `json:"command" doc:"A command line, or the words of one command"`
}) (err error) {
	batch := make([]command.Command, 1)
	if args.Command.Words != nil {
		batch[0], err = command.FromWords(args.Command.Words)
	} else {
		batch, err = command.Parse(args.Command.Text)
	}
	if err != nil {
		return err
	}
	c.reply.noCode = true
	for i, cmd := range batch {
		if c.flushDocument(); len(batch) > 1 {
			c.reply.result("> %s", echo(cmd))
		}
		err := verbs[cmd.Verb](ctx, c, cmd)
		if rest := batch[i+1:]; len(rest) > 0 && (err != nil || cmd.Stops && cmd.Options["continue"] == "" || c.holdsBack(ctx, rest[0])) {
			c.reply.result("The batch stopped after %s (%d of %d). Not run:", cmd.Verb, i+1, len(batch))
			for _, skipped := range rest {
				c.reply.result("- %s", echo(skipped))
			}
			batch = nil
		}
		if err != nil {
			c.reply.partlyDone = i > 0
			return err
		}
		if batch == nil {
			break
		}
	}
	return nil
}

// submitting are the verbs by which a form can be sent.
var submitting = strings.Fields("click click-at double-click drag drag-by drag-to evaluate key paste save-text select type upload")

// holdsBack reports whether what a batch has come to rules its next command out.
func (c *call) holdsBack(ctx context.Context, next command.Command) bool {
	submits := slices.Contains(submitting, next.Verb) || next.Options["next"] != ""
	return c.reply.inexact && submits || c.modals(ctx).Dialog != nil && next.Verb != "dialog"
}

// flushSnapshot moves an earlier command's snapshot into the results, so that the reply can end with what changed after it.
func (c *call) flushSnapshot() {
	if c.reply.snapshot != nil {
		c.reply.result("%s", c.reply.snapshot.Text)
		c.reply.snapshot, c.reply.offset = nil, 0
	}
}

// echo shows a command without the text that it enters, which may be a password.
func echo(cmd command.Command) string {
	switch cmd.Verb {
	case "fill", "type", "paste", "set-clipboard":
		return strings.Join(strings.Fields(fmt.Sprintf("%s %s …", cmd.Verb, cmd.Target)), " ")
	default:
		return plaintext.OneLine(cmd.Source, 200)
	}
}
