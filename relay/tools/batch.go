package tools

import (
	"context"
	"fmt"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/command"
	"github.com/mcpextension/mcp-extension/store"
)

var commandTool = &Tool{
	Name: "browser_tool",
	Description: "Drive the browser with commands, several at once with ;. Example: fill @e1 ada@example.com; click @e3. " +
		"A batch stops after navigate, click, back or forward. Commands: " + verbList() + ". Send --help for their arguments.",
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

// verb is what a command does, and what it needs first.
type verb struct {
	access       access
	duringDialog bool
	run          func(ctx context.Context, c *call, cmd command.Command) error
}

func runBatch(ctx context.Context, c *call, args struct {
	Command line `json:"command" doc:"A command line, or the words of one command"`
}) (err error) {
	batch := make([]command.Command, 1)
	if args.Command.words != nil {
		batch[0], err = command.FromWords(args.Command.words)
	} else {
		batch, err = command.Parse(args.Command.text)
	}
	if err != nil {
		return err
	}
	defer func() { c.reply.codeLines = nil }()
	for i, cmd := range batch {
		if len(batch) > 1 {
			c.reply.result("> %s", echo(cmd))
		}
		err := c.runCommand(ctx, cmd)
		dialog := c.dialogOpen()
		if rest := batch[i+1:]; len(rest) > 0 && (err != nil || cmd.Stops || c.reply.inexact && verbs[rest[0].Verb].access == acts && rest[0].Verb != "fill" || dialog && rest[0].Verb != "dialog") {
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

func (c *call) dialogOpen() bool {
	if c.view == nil {
		return false
	}
	dialog, _ := c.view.Modal()
	return dialog != nil
}

func (c *call) runCommand(ctx context.Context, cmd command.Command) error {
	v := verbs[cmd.Verb]
	if v.access != manages {
		level := map[access]store.Level{reads: store.Read, acts: store.Act}[v.access]
		if err := c.enter(ctx, level, v.duringDialog); err != nil {
			return err
		}
	}
	if v.access == acts || cmd.Stops {
		c.reply.changed = true
		c.flushSnapshot()
	}
	return v.run(ctx, c, cmd)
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
		return oneLine(cmd.Source, 200)
	}
}
