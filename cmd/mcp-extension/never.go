package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcpextension/mcp-extension/internal/never"
)

func neverCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "never", Short: "List, add and remove the sites that no agent may use", Args: cobra.NoArgs, RunE: inHome(listNever),
		Long: "List, add and remove the sites that no agent may use, whatever its grants.\n" +
			"An entry covers its subdomains, http and https, and every port unless it names one.",
	}
	command.AddCommand(
		&cobra.Command{Use: "list", Short: "Print the never-list", Args: cobra.NoArgs, RunE: inHome(listNever)},
		&cobra.Command{
			Use: "add SITE...", Short: "Rule sites out at once, in running sessions too", Example: "  mcp-extension never add bank.example",
			Args: cobra.MinimumNArgs(1),
			RunE: inHome(func(_ *cobra.Command, home string, args []string) error { return setNever(home, args, true) }),
		},
		&cobra.Command{
			Use: "remove SITE...", Short: "Take sites off the never-list",
			Args: cobra.MinimumNArgs(1),
			RunE: inHome(func(_ *cobra.Command, home string, args []string) error { return setNever(home, args, false) }),
		},
	)
	return command
}

func listNever(_ *cobra.Command, home string, _ []string) error {
	list, err := never.In(home).Read()
	if err == nil && len(list) == 0 {
		fmt.Println("The never-list is empty.")
	}
	for _, entry := range list {
		fmt.Println(entry)
	}
	return err
}

func setNever(home string, sites []string, listed bool) (err error) {
	for i := range sites {
		if sites[i], err = never.Parse(sites[i]); err != nil {
			return err
		}
	}
	for _, entry := range sites {
		switch changed, err := never.In(home).Set(entry, listed); {
		case err != nil:
			return err
		case listed:
			fmt.Printf("No agent may use %s or its subdomains.\n", entry)
		case changed:
			fmt.Printf("Took %s off the never-list.\n", entry)
		default:
			return fmt.Errorf("%s is no entry of the never-list; see `mcp-extension never list`", entry)
		}
	}
	return nil
}
