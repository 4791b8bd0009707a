package main

import (
	"fmt"

	"github.com/spf13/pflag"

	"github.com/mcpextension/mcp-extension/internal/reach"
	"github.com/mcpextension/mcp-extension/relay/config"
)

// fileReport is what doctor says about the files that an agent can reach. A wide reach is a warning, and no broken link.
type fileReport struct {
	Reach  reach.Reach `json:"reach,omitzero"`
	Detail string      `json:"detail"`
	Fix    string      `json:"fix,omitzero"`
}

// reportFiles describes a relay that is started in this folder, with this environment and these flags.
func reportFiles(flags *pflag.FlagSet) fileReport {
	c, err := config.Load(flags, false)
	if err != nil {
		return fileReport{Detail: "a relay would not start with these settings", Fix: err.Error()}
	}
	roots, subject := workspaceOf(c), "the agent"
	if c.Workspace == "" {
		subject = "if a client starts the relay in this folder and names no roots, the agent"
	}
	report := fileReport{Reach: reach.Of(roots, c.Tools.Unrestricted)}
	files := "the files in " + roots[0]
	switch report.Reach {
	case reach.Disk:
		files, report.Fix = "any of your files on this computer", "Give the relay a narrow folder with --workspace"
	case reach.Home:
		files, report.Fix = "any file in your home folder", "Give the relay a narrow folder with --workspace"
	}
	if c.Tools.Unrestricted {
		subject, report.Fix = "the agent", "Leave out --allow-unrestricted-file-access"
	}
	report.Detail = fmt.Sprintf("%s can upload and overwrite %s, except keys and credentials", subject, files)
	return report
}

func (r fileReport) print() {
	if r.Fix == "" {
		fmt.Printf("ok      files: %s\n", printable(r.Detail))
	} else {
		fmt.Printf("WARNING files: %s\n        %s.\n", printable(r.Detail), printable(r.Fix))
	}
}
