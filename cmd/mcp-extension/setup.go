package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcpextension/mcp-extension/internal/private"
	"github.com/mcpextension/mcp-extension/relay/discovery"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/install"
)

// inHome gives a command the state folder.
func inHome(run func(command *cobra.Command, home string, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		home, err := files.Home()
		if err != nil {
			return err
		}
		return run(command, home, args)
	}
}

func doctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "doctor", Short: "Find the first broken link between here and your browser", Args: cobra.NoArgs,
		Long: "Find the first broken link between here and your browser, and say which files an agent can reach.\n" +
			"The last check opens a blank tab for a moment, and attaches to it.\n" +
			"It also takes the relay's flags, such as --workspace.",
		RunE: inHome(func(command *cobra.Command, home string, _ []string) (err error) {
			checks := install.Doctor(command.Context(), home)
			last, reachable := checks[len(checks)-1], reportFiles(command.Flags())
			if asJSON {
				err = printJSON(map[string]any{"ok": last.OK, "checks": checks, "files": reachable})
			} else {
				reachable.print()
				printChecks(checks)
			}
			if err == nil && !last.OK {
				return errReported
			}
			return err
		}),
	}
	addHiddenRelayFlags(command.Flags())
	command.Flags().BoolVar(&asJSON, "json", false, "print the checks as JSON")
	return command
}

func printChecks(checks []install.Check) {
	for _, check := range checks {
		if check.OK {
			fmt.Printf("ok      %s: %s\n", check.Name, printable(check.Detail))
		} else {
			fmt.Printf("BROKEN  %s: %s\n        %s.\n", check.Name, printable(check.Detail), check.Fix)
		}
	}
}

func pairCommand() *cobra.Command {
	var port int
	var revoke bool
	command := &cobra.Command{
		Use: "pair", Short: "Pair with a browser that cannot start the native host: WSL, containers, SSH, snap or Flatpak", Args: cobra.NoArgs,
		Example: "  mcp-extension pair --port 47613\n  mcp-extension pair --revoke",
		RunE: inHome(func(_ *cobra.Command, home string, _ []string) error {
			if revoke {
				if err := discovery.Unpair(home); err != nil {
					return err
				}
				fmt.Println("The pairing is revoked.")
				return nil
			}
			if port < 1 || port > 65535 {
				return errors.New("--port must be between 1 and 65535")
			}
			if err := private.Folder(home); err != nil {
				return err
			}
			pairing, err := discovery.Pair(home, port)
			if err != nil {
				return err
			}
			fmt.Printf("Pairing code: %s\n\nPaste it into the extension: toolbar button, Grants and activity, Paired relays.\n"+
				"The browser's 127.0.0.1:%d must reach the same address here; over SSH, use -L %d:127.0.0.1:%d.\n"+
				"Keep the code to yourself. It replaces any earlier one.\n", pairing.Code(), port, port, port)
			return nil
		}),
	}
	command.Flags().IntVar(&port, "port", discovery.DefaultPairingPort, "loopback port for the relay to listen on")
	command.Flags().BoolVar(&revoke, "revoke", false, "end the pairing")
	return command
}
