package release

import (
	"runtime/debug"
	"testing"
	"time"

	mcpextension "github.com/mcpextension/mcp-extension"
)

func TestEachWayOfBuildingNamesItsCommit(t *testing.T) {
	for want, info := range map[string]debug.BuildInfo{
		"":                                   {Main: debug.Module{Version: "(devel)"}},
		" (commit 0123456789ab, 2026-03-04)": {Main: debug.Module{Version: "v0.0.0-20260304050607-0123456789ab"}},
		" (commit abcdefabcdef, 2026-05-06, modified)": {Settings: []debug.BuildSetting{
			{Key: "vcs.revision", Value: "abcdefabcdefabcdef"}, {Key: "vcs.time", Value: "2026-05-06T01:02:03Z"},
			{Key: "vcs.modified", Value: "true"},
		}},
	} {
		if got := of(&info).String(); got != mcpextension.Version+want {
			t.Errorf("got %q, want %q", got, mcpextension.Version+want)
		}
	}
}

func TestReleasesAreOrderedByVersionAndThenByTime(t *testing.T) {
	ordered := []Release{{}, {Version: "0.9.0", Time: time.Unix(1, 0)}, {Version: "0.9.0", Time: time.Unix(2, 0)}, {Version: "0.10.0"}}
	for i, a := range ordered {
		for j, b := range ordered {
			if a.After(b) != (i > j) {
				t.Errorf("%+v after %+v: %v", a, b, i <= j)
			}
		}
	}
}
