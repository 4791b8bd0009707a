// Package release says which build of mcp-extension is running.
package release

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"time"

	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"

	mcpextension "github.com/mcpextension/mcp-extension"
)

// Release is a build. One from a source archive or a tagged module knows only its version.
type Release struct {
	Version  string    `json:"version"`
	Commit   string    `json:"commit,omitzero"`
	Time     time.Time `json:"time,omitzero"` // of the commit
	Modified bool      `json:"modified,omitzero"`
}

// Running returns this program's release.
func Running() Release {
	info, _ := debug.ReadBuildInfo()
	return of(cmp.Or(info, &debug.BuildInfo{}))
}

func of(info *debug.BuildInfo) Release {
	r := Release{Version: mcpextension.Version}
	// `go install` of a commit sees no repository, but the module's version has the same facts.
	r.Commit, _ = module.PseudoVersionRev(info.Main.Version)
	r.Time, _ = module.PseudoVersionTime(info.Main.Version)
	for _, setting := range info.Settings {
		switch setting.Key {
		case "vcs.revision":
			r.Commit = setting.Value
		case "vcs.time":
			r.Time, _ = time.Parse(time.RFC3339, setting.Value)
		case "vcs.modified":
			r.Modified = setting.Value == "true"
		}
	}
	return r
}

func (r Release) String() string {
	if r.Commit == "" {
		return r.Version
	}
	text := fmt.Sprintf("%s (commit %.12s, %s", r.Version, r.Commit, r.Time.Format(time.DateOnly))
	if r.Modified {
		text += ", modified"
	}
	return text + ")"
}

// After reports whether r is known to be the later of the two.
func (r Release) After(other Release) bool {
	return cmp.Or(semver.Compare("v"+r.Version, "v"+other.Version), r.Time.Compare(other.Time)) > 0
}
