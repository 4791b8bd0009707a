package main

import (
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	mcpextension "github.com/mcpextension/mcp-extension"
	"github.com/mcpextension/mcp-extension/internal/unpack"
	"github.com/mcpextension/mcp-extension/relay/config"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/server"
)

func serveCommand(launching bool) *cobra.Command {
	command := &cobra.Command{
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			c, err := load(command, launching)
			if err != nil {
				return err
			}
			if c.HTTP.Enabled {
				return server.ServeHTTP(command.Context(), c.Options, os.Stderr)
			}
			return server.ServeStdio(command.Context(), c.Options, os.Stdin, os.Stdout)
		},
	}
	config.AddFlags(command.Flags(), launching)
	return command
}

func addHiddenRelayFlags(flags *pflag.FlagSet) {
	config.AddFlags(flags, false)
	flags.VisitAll(func(flag *pflag.Flag) { flag.Hidden = true })
}

// workspaceOf returns the workspace of a client that names no roots.
func workspaceOf(c config.Config) []string {
	if c.Workspace != "" {
		return []string{c.Workspace}
	}
	return server.WorkingFolder()
}

// load reads the settings and sets up logging, which never touches stdout.
func load(command *cobra.Command, launching bool) (config.Config, error) {
	c, err := config.Load(command.Flags(), launching)
	if err != nil {
		return c, err
	}
	for _, warning := range c.Warnings {
		fmt.Fprintln(os.Stderr, "mcp-extension: warning:", warning)
	}
	if !launching {
		if err := unpack.Upgrade(command.Context(), c.Home); err != nil {
			fmt.Fprintf(os.Stderr, "mcp-extension: warning: the extension could not be upgraded (%v); run `mcp-extension install`\n", err)
		}
	}
	if !c.Debug {
		return c, nil
	}
	logs := files.Output{Dir: filepath.Join(c.Home, "logs"), MaxBytes: maxLogBytes}
	path, err := logs.Save(files.Stamped("relay", "log"), func(io.Writer) error { return nil })
	if err != nil {
		return c, err
	}
	log, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return c, err
	}
	fmt.Fprintln(os.Stderr, "mcp-extension: the debug log is", path)
	slog.SetDefault(slog.New(slog.NewTextHandler(log, &slog.HandlerOptions{Level: slog.LevelDebug})))
	slog.Debug("started", "version", mcpextension.Version, "launch", launching)
	return c, nil
}

// maxLogBytes is how much of earlier runs' debug logs is kept.
const maxLogBytes = 20 << 20
