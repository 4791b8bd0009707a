// Command mcp-extension lets an MCP client work in the tabs that a user hands over.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/mcpextension/mcp-extension/internal/pdftext"
	"github.com/mcpextension/mcp-extension/internal/program"
	"github.com/mcpextension/mcp-extension/internal/release"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/config"
	"github.com/mcpextension/mcp-extension/relay/install"
	"github.com/mcpextension/mcp-extension/relay/native"
	"github.com/mcpextension/mcp-extension/relay/script"
)

// errReported ends the program with a failure whose cause has been printed already.
var errReported = errors.New("failed")

func main() {
	if err := run(os.Args[1:]); err != nil {
		if !errors.Is(err, errReported) {
			fmt.Fprintln(os.Stderr, "mcp-extension:", err)
		}
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) > 0 && strings.HasPrefix(args[0], protocol.ExtensionOrigin): // This is how a browser starts its native host.
		return native.Serve(install.HomeOfHost(os.Args[0]), os.Stdin, os.Stdout)
	case len(args) == 1 && args[0] == script.Subcommand:
		signal.Ignore(os.Interrupt) // A terminal sends it to the whole group, and it is for the relay to say when a script ends.
		return script.Child(os.Stdin, os.Stdout)
	case len(args) == 1 && args[0] == program.Subcommand:
		return program.Keep(os.Stdin)
	case len(args) == 2 && args[0] == pdftext.Subcommand:
		return pdftext.Child(args[1], os.Stdin, os.Stdout)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	root := rootCommand()
	if len(args) == 0 || args[0] != "do" { // Its words are commands, never more values of a list.
		args = config.JoinLists(args)
	}
	root.SetArgs(append([]string{}, args...))
	return root.ExecuteContext(ctx)
}

func rootCommand() *cobra.Command {
	root := serveCommand(false)
	root.Use = "mcp-extension"
	root.Short = "Let an MCP client work in the browser tabs that you hand over"
	root.Long = root.Short + ".\nWith no command it serves MCP, over stdio unless --port is given."
	root.Example = `  mcp-extension install                 set up, once
  mcp-extension --extension             what an MCP client runs
  mcp-extension do 'navigate example.com'
  mcp-extension doctor                  find out why it will not connect`
	root.Version = release.Running().String()
	root.Flags().BoolP("version", "V", false, "print the version and its commit")
	root.SilenceUsage, root.SilenceErrors = true, true
	root.SetFlagErrorFunc(func(command *cobra.Command, err error) error {
		return fmt.Errorf("%w; see `%s --help`", err, command.CommandPath())
	})

	launch := serveCommand(true)
	launch.Use = "launch"
	launch.Short = "Serve MCP through a browser of its own, with no prompts"
	launch.Example = "  mcp-extension launch --headless --isolated --viewport-size 1280x720"

	root.AddCommand(launch, doCommand(), runFlowCommand(), parseURLCommand(),
		installCommand(), uninstallCommand(), doctorCommand(), pairCommand(), grantsCommand(), neverCommand(), logCommand())
	groupHelp(root)
	return root
}
