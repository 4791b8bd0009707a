package scripts

import (
	"strings"
	"testing"
)

// Linking panics on a circle of imports, and on a name that no module exports.
func TestEveryScriptLinks(t *testing.T) {
	helper, _ := Helper()
	recorder, _ := Recorder()
	for wanted, source := range map[string]string{
		"function snapshot(": helper, "trackTimers(": TrackTimers(), "evaluateToJSON(": EvaluateToJSON(),
		"function watchUser(": recorder,
	} {
		if !strings.Contains(source, wanted) {
			t.Errorf("%s is missing", wanted)
		}
	}
}
