package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/store"
)

func grantsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "grants", Short: `List, add and revoke what is "always allowed"`, Args: cobra.NoArgs, RunE: inHome(listGrants),
	}
	list := &cobra.Command{Use: "list", Short: "List the stored grants", Args: cobra.NoArgs, RunE: inHome(listGrants)}
	command.AddCommand(list, addGrantCommand(), revokeCommand())
	return command
}

func listGrants(_ *cobra.Command, home string, _ []string) error {
	grants, err := store.In(home).Grants()
	if err != nil {
		return err
	}
	rows := make([][]string, len(grants))
	for i, g := range grants {
		rows[i] = []string{g.ID, g.Client, g.Site, string(g.Level), cmp.Or(fmt.Sprintf("%.8s", g.Profile), "any"), when(g.LastUsed)}
	}
	return printTable("No grants.", "ID\tCLIENT\tSITE\tLEVEL\tPROFILE\tLAST USED", rows)
}

func addGrantCommand() *cobra.Command {
	var client string
	var sites []string
	var readOnly bool
	command := &cobra.Command{
		Use: "add --client NAME SITE...", Short: "Allow a client to use sites with no prompt, in every profile",
		Long: "Allow a client to use sites with no prompt, in every profile.\n" +
			"A site is an origin, https://*.example.com, * for all sites, or clipboard.",
		Example: "  mcp-extension grants add --client claude-code https://mail.example.com",
		RunE: inHome(func(_ *cobra.Command, home string, args []string) (err error) {
			if sites = append(sites, args...); strings.TrimSpace(client) == "" || len(sites) == 0 {
				return errors.New("a client and a site are needed, as in: mcp-extension grants add --client claude-code https://mail.example.com")
			}
			for i := range sites {
				if sites[i], err = consent.ParsePattern(sites[i]); err != nil {
					return err
				}
			}
			level := store.Act
			if readOnly {
				level = store.Read
			}
			for _, site := range sites {
				id, err := store.In(home).AddGrant(store.Grant{Client: client, Site: site, Level: level})
				if err != nil {
					return err
				}
				fmt.Printf("Added grant %s for %s.\n", id, site)
			}
			return nil
		}),
	}
	command.Flags().StringVar(&client, "client", "", "the name that the MCP client gives itself")
	command.Flags().StringArrayVar(&sites, "site", nil, "a site, in place of an argument")
	command.Flags().BoolVar(&readOnly, "read-only", false, "allow reading only")
	return command
}

func revokeCommand() *cobra.Command {
	var all bool
	command := &cobra.Command{
		Use: "revoke (ID | --all)", Short: "Revoke a grant at once, in running sessions too", Args: cobra.MaximumNArgs(1),
		RunE: inHome(func(_ *cobra.Command, home string, args []string) error {
			if all == (len(args) == 1) {
				return errors.New("give either an ID from `mcp-extension grants list`, or --all")
			}
			count, err := store.In(home).Revoke(func(g store.Grant) bool { return all || strings.EqualFold(g.ID, args[0]) })
			if err != nil {
				return err
			}
			if count == 0 && !all {
				return fmt.Errorf("there is no grant %q; see `mcp-extension grants list`", args[0])
			}
			fmt.Printf("Grants revoked: %d.\n", count)
			return nil
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "revoke every grant")
	return command
}

func logCommand() *cobra.Command {
	var lines uint
	command := &cobra.Command{
		Use: "log", Short: "Print what agents have done, newest last", Args: cobra.NoArgs,
		RunE: inHome(func(_ *cobra.Command, home string, _ []string) error {
			entries, err := store.In(home).Activity(int(min(lines, store.MaxActivity)))
			if err != nil {
				return err
			}
			rows := make([][]string, len(entries))
			for i, e := range entries {
				rows[i] = []string{when(e.Time), e.Client, cmp.Or(e.Session, "-"), cmp.Or(e.Site, "-"), e.Tool, e.Outcome, e.Step}
			}
			return printTable("No activity yet.", "TIME\tCLIENT\tSESSION\tSITE\tTOOL\tOUTCOME\tSTEP", rows)
		}),
	}
	command.Flags().UintVarP(&lines, "lines", "n", 200, "how many entries to print")
	return command
}

func when(t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.Local().Format(time.DateTime)
}

// printable keeps text from steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsPrint(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func printTable(empty, heading string, rows [][]string) error {
	if len(rows) == 0 {
		heading = empty
	}
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, heading)
	for _, row := range rows {
		for i := range row {
			row[i] = printable(row[i])
		}
		fmt.Fprintln(table, strings.Join(row, "\t"))
	}
	return table.Flush()
}
