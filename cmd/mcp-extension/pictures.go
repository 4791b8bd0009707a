package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/mcpextension/mcp-extension/internal/album"
)

func picturesCommand() *cobra.Command {
	return &cobra.Command{
		Use: "pictures [on|off|delete]", Short: "Keep a small picture of each step for the activity page, or delete them all",
		ValidArgs: []string{"on", "off", "delete"}, Args: cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: inHome(func(_ *cobra.Command, home string, args []string) (err error) {
			pictures := album.In(home)
			if len(args) == 1 && args[0] == "delete" {
				_, err = pictures.Clear()
			} else if len(args) == 1 {
				err = pictures.Turn(args[0] == "on")
			}
			if err == nil {
				fmt.Printf("Step pictures are %s. Kept: %d.\n", map[bool]string{true: "on", false: "off"}[pictures.On()], len(pictures.Prune()))
			}
			return err
		}),
	}
}
