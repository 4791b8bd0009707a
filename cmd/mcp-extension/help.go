package main

import (
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mcpextension/mcp-extension/relay/config"
)

const helpWidth = 110

// flagHeadings gives each heading by the first of its settings. It holds for those that follow in config's table.
var flagHeadings = []struct{ first, title string }{
	{"extension", "Browser and session"},
	{"allowed-origins", "What the agent may reach"},
	{"tools", "Tools and replies"},
	{"timeout-action", "Pages and waiting"},
	{"port", "HTTP"},
	{"cdp-endpoint", "A browser's own debugging port"},
	{"debug", otherFlags},
	{"headless", "The launched browser"},
}

const otherFlags = "Other flags"

// groupHelp puts the commands, and the relay's many flags, under headings.
func groupHelp(root *cobra.Command) {
	const setUp, work, review = "Set up:", "Work in a browser:", "See and limit what agents do:"
	groups := map[string]string{
		"install": setUp, "uninstall": setUp, "doctor": setUp, "pair": setUp,
		"grants": review, "never": review, "log": review,
	}
	for _, title := range []string{setUp, work, review} {
		root.AddGroup(&cobra.Group{ID: title, Title: title})
	}
	for _, command := range root.Commands() {
		if group, listed := groups[command.Name()]; listed {
			command.GroupID = group
		} else if command.Flags().Lookup("workspace") != nil {
			command.GroupID = work
		}
	}
	plain := root.UsageFunc()
	root.SetUsageFunc(func(command *cobra.Command) error {
		if flag := command.Flags().Lookup("workspace"); flag == nil || flag.Hidden {
			return plain(command)
		}
		grouped := groupedFlags(command.LocalFlags())
		command.LocalFlags().VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
		err := plain(command)
		command.Print(grouped)
		return err
	})
}

func groupedFlags(flags *pflag.FlagSet) string {
	sets := map[string]*pflag.FlagSet{}
	var titles []string
	add := func(title string, flag *pflag.Flag) {
		if sets[title] == nil {
			sets[title], titles = &pflag.FlagSet{}, append(titles, title)
		}
		sets[title].AddFlag(flag)
	}
	title, placed := otherFlags, map[string]bool{}
	for _, setting := range config.Describe() {
		for _, heading := range flagHeadings {
			if heading.first == setting.Name {
				title = heading.title
			}
		}
		if flag := flags.Lookup(setting.Name); flag != nil && !flag.Hidden && title != otherFlags {
			add(title, flag)
			placed[flag.Name] = true
		}
	}
	flags.VisitAll(func(flag *pflag.Flag) {
		if !placed[flag.Name] {
			add(otherFlags, flag)
		}
	})
	var text strings.Builder
	for _, title := range titles {
		text.WriteString("\n" + title + ":\n" + sets[title].FlagUsagesWrapped(helpWidth))
	}
	return text.String()
}
