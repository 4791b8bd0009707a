package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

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

func installCommand() *cobra.Command {
	var dataDir, client string
	command := &cobra.Command{
		Use: "install", Short: "Write the extension, and register the native host with your browsers", Args: cobra.NoArgs,
		Example: "  mcp-extension install --client claude-code",
		RunE: inHome(func(_ *cobra.Command, home string, _ []string) error {
			program, err := os.Executable()
			if err == nil && dataDir != "" {
				dataDir, err = filepath.Abs(dataDir)
			}
			if err != nil {
				return err
			}
			chosenHome := ""
			if os.Getenv("MCP_EXTENSION_HOME") != "" {
				chosenHome = home
			}
			clientConfig, err := install.ClientConfig(client, program, chosenHome)
			if err != nil {
				return err
			}
			browsers, err := install.Install(home, dataDir)
			if err != nil {
				return err
			}
			for _, b := range browsers {
				fmt.Printf("Registered the native host with %s (%s).\n", b.Name, b.DataDir)
			}
			fmt.Printf("\n1. The first time only: open chrome://extensions, turn on Developer mode, press Load unpacked, "+
				"and choose\n\n%s\n\n2. %s\n\n"+
				"3. Ask your agent for something. If it does not connect, run `mcp-extension doctor`.\n\n"+
				"The agent can upload and overwrite the files in the --workspace folder. Name another there if you like.\n",
				install.ExtensionDir(home), clientConfig)
			return nil
		}),
	}
	command.Flags().StringVar(&dataDir, "user-data-dir", "", "register only with the browser that uses this folder")
	command.Flags().StringVar(&client, "client", "", "print the config for this MCP client: "+strings.Join(install.Clients, ", "))
	_ = command.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(install.Clients, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func uninstallCommand() *cobra.Command {
	var purge bool
	command := &cobra.Command{
		Use: "uninstall", Short: "Undo install, keeping your grants", Args: cobra.NoArgs,
		RunE: inHome(func(_ *cobra.Command, home string, _ []string) error {
			if err := install.Uninstall(home, purge); err != nil {
				return err
			}
			fmt.Println("Uninstalled. Remove the extension at chrome://extensions, and the server from your MCP client.")
			if !purge {
				fmt.Printf("Your grants are still in %s; --purge deletes them.\n", home)
			}
			return nil
		}),
	}
	command.Flags().BoolVar(&purge, "purge", false, "also delete grants, logs, the pairing and launch's profiles")
	return command
}

func doctorCommand() *cobra.Command {
	var asJSON bool
	command := &cobra.Command{
		Use: "doctor", Short: "Find the first broken link between here and your browser", Args: cobra.NoArgs,
		Long: "Find the first broken link between here and your browser, and say which files an agent can reach.\n" +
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
