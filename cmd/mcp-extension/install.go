package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/mcpextension/mcp-extension/internal/clients"
	"github.com/mcpextension/mcp-extension/internal/unpack"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/discovery"
	"github.com/mcpextension/mcp-extension/relay/install"
)

// installation is one run of install.
type installation struct {
	dataDir, client string
	write           bool
	wait            time.Duration

	home     string
	account  clients.Account
	relay    clients.Relay
	keyboard *bufio.Reader // nil unless a person is there to answer
}

func installCommand() *cobra.Command {
	var i installation
	command := &cobra.Command{
		Use: "install", Short: "Set up your browsers and your MCP client", Args: cobra.NoArgs,
		Long: "Write the extension, register its native host with your browsers, and offer to add the relay to the MCP clients that you have.\n" +
			"A config keeps its comments and other servers, and gets a backup beside it. It is safe to run again.",
		Example: "  mcp-extension install\n  mcp-extension install --client claude-code --write",
		RunE: inHome(func(command *cobra.Command, home string, _ []string) error {
			if term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd())) {
				i.keyboard = bufio.NewReader(os.Stdin)
			} else if !command.Flags().Changed("wait") {
				i.wait = 0
			}
			i.home, i.account = home, clients.Current()
			return i.run(command.Context())
		}),
	}
	flags := command.Flags()
	flags.StringVar(&i.client, "client", "", "only this MCP client: "+strings.Join(install.Clients, ", "))
	flags.BoolVar(&i.write, "write", false, "edit the config of that client, or of all that are found, without asking")
	flags.DurationVar(&i.wait, "wait", 10*time.Minute, "how long to wait for the extension; outside a terminal, only if given")
	flags.StringVar(&i.dataDir, "user-data-dir", "", "register only with the browser that uses this folder")
	_ = command.RegisterFlagCompletionFunc("client", cobra.FixedCompletions(install.Clients, cobra.ShellCompDirectiveNoFileComp))
	return command
}

func (i *installation) run(ctx context.Context) error {
	program, err := lastingPath()
	if err == nil && i.dataDir != "" {
		i.dataDir, err = filepath.Abs(i.dataDir)
	}
	if err != nil {
		return err
	}
	i.relay = i.account.Relay(program, i.home)
	chosen := i.account.Found()
	if i.client != "" {
		client, err := clients.Named(i.client)
		if err != nil {
			return err
		}
		chosen = []clients.Client{client}
	} else if i.write && len(chosen) == 0 {
		return fmt.Errorf("no MCP client was found; name one with --client: %s", strings.Join(install.Clients, ", "))
	}
	if err := i.setUpBrowsers(ctx); err != nil {
		return err
	}
	failure := i.setUpClients(ctx, chosen)
	fmt.Printf("\nThe agent can upload and overwrite the files in its --workspace folder. Name another in the config if you like.\n\n")
	return errors.Join(failure, i.awaitExtension(ctx))
}

// lastingPath is the program as it was called. A package manager's link outlives an upgrade, and what it points to does not.
func lastingPath() (string, error) {
	if called, err := exec.LookPath(os.Args[0]); err == nil {
		return filepath.Abs(called)
	}
	return os.Executable()
}

func (i *installation) setUpBrowsers(ctx context.Context) error {
	_ = unpack.Upgrade(ctx, i.home) // It lets a running extension reload. If it fails, so does Install, which says why.
	browsers, err := install.Install(i.home, i.dataDir)
	if err != nil {
		return err
	}
	for _, b := range browsers {
		fmt.Printf("Registered the native host with %s (%s).\n", b.Name, b.DataDir)
	}
	if len(browsers) == 0 {
		fmt.Println("No browser was found. Start yours once and run this again, or see --user-data-dir and `mcp-extension pair`.")
		i.wait = 0
	}
	if os.Getenv("MCP_EXTENSION_HOME") == "" {
		unpack.AddShortcut(i.home)
	}
	return nil
}

// setUpClients goes on after a config that cannot be edited, and says how to do that one by hand.
func (i *installation) setUpClients(ctx context.Context, chosen []clients.Client) (failure error) {
	if len(chosen) == 0 || !i.write && i.client != "" {
		return i.printConfig(i.client)
	}
	if !i.write && i.keyboard == nil {
		fmt.Println("\nTo add it to an MCP client that you have, run:")
		for _, client := range chosen {
			fmt.Printf("  mcp-extension install --client %s --write\n", client.Name)
		}
		return i.printConfig("")
	}
	added := false
	for _, client := range chosen {
		if !i.write && !i.confirm(ctx, "Add it to "+client.Title+"?") {
			continue
		}
		added = true
		if err := i.addTo(client); err != nil {
			fmt.Fprintf(os.Stderr, "\n%s. Mend that and run this again, or do it by hand.\n", printable(err.Error()))
			failure = errors.Join(errReported, i.printConfig(client.Name))
		}
	}
	if !added {
		return i.printConfig("")
	}
	return failure
}

func (i *installation) printConfig(client string) error {
	text, err := install.ClientConfig(client, i.relay.Program, i.home)
	fmt.Printf("\n%s\n", text)
	return err
}

// confirm takes an interrupt or the end of input for a no.
func (i *installation) confirm(ctx context.Context, question string) bool {
	if ctx.Err() != nil {
		return false
	}
	fmt.Printf("%s [Y/n] ", question)
	agreed := make(chan bool, 1)
	go func() {
		line, err := i.keyboard.ReadString('\n')
		agreed <- err == nil && slices.Contains([]string{"", "y", "yes"}, strings.ToLower(strings.TrimSpace(line)))
	}()
	select {
	case yes := <-agreed:
		return yes
	case <-ctx.Done():
		return false
	}
}

func (i *installation) addTo(client clients.Client) error {
	for _, file := range i.account.Files(client) {
		outcome, err := clients.Add(client, file, i.relay)
		if err == nil && outcome.Added != nil {
			err = clients.Remember(i.home, *outcome.Added)
		}
		switch {
		case err != nil:
			return err
		case !outcome.Changed:
			fmt.Printf("%s has the server %q already (%s).\n", client.Title, outcome.Name, file)
		default:
			fmt.Printf("Wrote the server %q to %s. Restart %s if it is running.\n", outcome.Name, file, client.Title)
		}
		if outcome.Backup != "" {
			fmt.Printf("  The file as it was: %s\n", outcome.Backup)
		}
	}
	return nil
}

func (i *installation) awaitExtension(ctx context.Context) error {
	if len(discovery.Hosts(i.home)) == 0 {
		fmt.Printf("The first time only: open chrome://extensions, turn on Developer mode, press Load unpacked, and choose\n\n%s\n\n",
			unpack.FolderToPick(i.home))
		if i.wait <= 0 {
			fmt.Println("Then ask your agent for something. If it does not connect, run `mcp-extension doctor`.")
			return nil
		}
		if checks := install.Doctor(ctx, i.home); checks[len(checks)-1].Name == "policies" {
			printChecks(checks[len(checks)-1:])
			return errReported
		}
		fmt.Println("Waiting for the extension… Ctrl-C stops the wait, and undoes nothing.")
		waiting, cancel := context.WithTimeout(ctx, i.wait)
		defer cancel()
		if unpack.AwaitHosts(waiting, i.home, func(hosts []protocol.Presence) bool { return len(hosts) > 0 }); ctx.Err() != nil {
			return nil
		}
	}
	if i.wait > 0 {
		if checks := install.Doctor(ctx, i.home); !checks[len(checks)-1].OK {
			printChecks(checks[len(checks)-1:])
			return errReported
		}
	}
	fmt.Println("The extension has connected. Ask your agent for something, and pick the tab that it may have.")
	return nil
}

func uninstallCommand() *cobra.Command {
	var purge bool
	command := &cobra.Command{
		Use: "uninstall", Short: "Undo install, keeping your grants", Args: cobra.NoArgs,
		RunE: inHome(func(_ *cobra.Command, home string, _ []string) error {
			undone, err := clients.UndoAll(home)
			for _, server := range undone {
				fmt.Printf("Took the server %q out of %s.\n", server.Name, server.File)
			}
			if err := errors.Join(err, install.Uninstall(home, purge)); err != nil {
				return err
			}
			fmt.Println("Uninstalled. Remove the extension at chrome://extensions, and the server from any config that you edited yourself.")
			if !purge {
				fmt.Printf("Your grants are still in %s; --purge deletes them.\n", home)
			}
			return nil
		}),
	}
	command.Flags().BoolVar(&purge, "purge", false, "also delete grants, logs, the pairing and launch's profiles")
	return command
}
