package scripts

import (
	"strings"
	"testing"
)

// Linking panics on a circle of imports, and on a name that no module exports.
func TestEveryScriptLinks(t *testing.T) {
	helper, _ := Helper()
	for wanted, source := range map[string]string{
		"function snapshot(": helper, "trackTimers(": TrackTimers(), "evaluateToJSON(": EvaluateToJSON(),
	} {
		if !strings.Contains(source, wanted) {
			t.Errorf("%s is missing", wanted)
		}
	}
}
