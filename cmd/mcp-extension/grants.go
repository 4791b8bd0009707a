package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/mcpextension/mcp-extension/internal/never"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/store"
)

func grantsCommand() *cobra.Command {
	command := &cobra.Command{
		Use: "grants", Short: "List, add and revoke what clients may use with no prompt", Args: cobra.NoArgs, RunE: inHome(listGrants),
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
		profile := cmp.Or(fmt.Sprintf("%.8s", g.Profile), "any")
		rows[i] = []string{g.ID, g.Client, g.Site, string(g.Level), profile, when(g.LastUsed), when(g.Expires)}
	}
	return printTable("No grants.", "ID\tCLIENT\tSITE\tLEVEL\tPROFILE\tLAST USED\tEXPIRES", rows)
}

func addGrantCommand() *cobra.Command {
	var client string
	var sites []string
	var readOnly, askEach bool
	var term string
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
			if askEach {
				level = store.Ask
			}
			expires, err := endOf(term)
			if err != nil {
				return err
			}
			if askEach && slices.Contains(sites, consent.Clipboard) {
				return errors.New("--ask is for sites; with no grant, the clipboard is asked about anyway")
			}
			ruledOut, err := never.In(home).Read()
			if err != nil {
				return err
			}
			for _, name := range sites {
				id, err := store.In(home).AddGrant(store.Grant{Client: client, Site: name, Level: level, Expires: expires})
				if err != nil {
					return err
				}
				fmt.Printf("Added grant %s for %s.\n", id, name)
				if ruledOut.Covers(site.Named(name)) {
					fmt.Println("It has no effect while that site is on the never-list; see `mcp-extension never`.")
				}
			}
			return nil
		}),
	}
	command.Flags().StringVar(&client, "client", "", "the name that the MCP client gives itself")
	command.Flags().StringArrayVar(&sites, "site", nil, "a site, in place of an argument")
	command.Flags().BoolVar(&readOnly, "read-only", false, "allow reading only")
	command.Flags().BoolVar(&askEach, "ask", false, "allow reading, and ask before each action")
	command.Flags().StringVar(&term, "for", "always", "how long it lasts: hour, day, a time such as 90m or 8h, or always")
	command.MarkFlagsMutuallyExclusive("read-only", "ask")
	return command
}

// endOf returns when a grant that is made now expires, which is the zero time for one that lasts.
func endOf(term string) (time.Time, error) {
	if term = strings.ToLower(term); term == "always" {
		return time.Time{}, nil
	}
	length, err := time.ParseDuration(cmp.Or(map[string]string{"hour": "1h", "day": "24h", "1d": "24h"}[term], term))
	if err != nil || length <= 0 {
		return time.Time{}, fmt.Errorf("--for takes hour, day, a time such as 90m or 8h, or always, and not %q", term)
	}
	return time.Now().Add(length), nil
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
	command.AddCommand(picturesCommand())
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
