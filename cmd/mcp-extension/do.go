package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"sync/atomic"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/command"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/session"
	"github.com/mcpextension/mcp-extension/relay/tools"
)

// terminalClient is the name under which `do` is approved.
const terminalClient = "mcp-extension do"

func doCommand() *cobra.Command {
	do := &cobra.Command{
		Use:   "do [COMMANDS]",
		Short: "Run browser commands from the terminal",
		Long: "Run commands in your browser, through the normal approval. With \"Always allow\", one run's tab and refs work in the next.\n" +
			"With no argument, each line of standard input is run. It also takes the relay's flags.\n\n" + command.Help(),
		Example: "  mcp-extension do 'navigate example.com'\n  mcp-extension do 'fill @e1 ada@example.com; click @e3'",
		RunE: func(cobraCommand *cobra.Command, args []string) error {
			c, err := load(cobraCommand, false)
			if err != nil {
				return err
			}
			c.Session.Stepwise, c.Tools.Images, c.Tools.AbsolutePaths = true, "omit", true
			t := terminal{&tools.Runner{Options: c.Tools, Session: session.New(c.Session)}, workspaceOf(c)}
			defer t.runner.Session.Close()
			switch len(args) {
			case 0:
				return t.runLines(cobraCommand.Context())
			case 1:
				return t.runCommand(cobraCommand.Context(), args[0])
			default:
				return t.runCommand(cobraCommand.Context(), args) // The shell has split the words already.
			}
		},
	}
	addHiddenRelayFlags(do.Flags())
	do.Flags().SetInterspersed(false)
	return do
}

// terminal is the client that `do` is.
type terminal struct {
	runner    *tools.Runner
	workspace []string
}

func (t terminal) runCommand(ctx context.Context, line any) error {
	var last atomic.Value
	tell := func(message string) {
		if last.Swap(message) != message {
			fmt.Fprintln(os.Stderr, strings.Replace(message, "the user to answer", "your answer", 1)+"…")
		}
	}
	result := t.runner.Run(ctx, tools.Request{
		Tool: tools.CommandTool(), Arguments: browser.Encode(map[string]any{"command": line}), Client: terminalClient,
		Roots: func() []string { return t.workspace }, Progress: tell,
	})
	if result.IsError {
		fmt.Fprintln(os.Stderr, result.Text)
		return errReported
	}
	fmt.Println(result.Text)
	return nil
}

// runLines stops at the first failure, unless a person is typing.
func (t terminal) runLines(ctx context.Context) error {
	const maxLine = 8 << 20
	interactive := term.IsTerminal(int(os.Stdin.Fd()))
	input := bufio.NewScanner(files.DecodeText(os.Stdin))
	if interactive {
		input = bufio.NewScanner(os.Stdin) // Looking for a byte order mark would wait for more than a short line.
	}
	input.Buffer(nil, maxLine)
	for {
		if interactive {
			fmt.Fprint(os.Stderr, "browser> ")
		}
		scanned := make(chan bool, 1)
		go func() { scanned <- input.Scan() }()
		select {
		case <-ctx.Done():
			return errReported
		case more := <-scanned:
			if !more {
				return input.Err()
			}
		}
		if line := strings.TrimSpace(input.Text()); line != "" && !strings.HasPrefix(line, "#") {
			if err := t.runCommand(ctx, line); err != nil && !interactive {
				return err
			}
		}
	}
}

func parseURLCommand() *cobra.Command {
	return &cobra.Command{
		Use: "parse-url URL", Short: "Print a URL's parts as JSON, as a browser would give them", Args: cobra.ExactArgs(1),
		Example: "  mcp-extension parse-url 'https://example.com/a?b=c'",
		RunE: func(_ *cobra.Command, args []string) error {
			parts, err := browser.ParseURL(args[0], "")
			if err != nil {
				return err
			}
			return printJSON(parts)
		},
	}
}

func printJSON(value any) error {
	encoder := json.NewEncoder(os.Stdout)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}
