// Package scripts holds the JavaScript that the engine runs in pages. The helper is in every document that a
// session uses; the functions in mainworld/ are for what can be done only among the page's own scripts.
package scripts

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/bundle"
)

//go:embed helper/*.js mainworld/*.js recorder/*.js
var modules embed.FS

// Helper returns the source of helper/helper.js, and a name that changes with it.
var Helper = sync.OnceValues(func() (source, name string) {
	source = "globalThis.mcpHelper ??= " + bundle.MustLink(modules, "helper/helper.js") + ".helper"
	return source, fmt.Sprintf("mcp-extension-%.6x", sha256.Sum256([]byte(source)))
})

// Recorder is Helper for recorder/recorder.js, which follows the user's own steps.
var Recorder = sync.OnceValues(func() (source, name string) {
	source = "globalThis.mcpRecorder ??= " + bundle.MustLink(modules, "recorder/recorder.js") + ".recorder"
	return source, fmt.Sprintf("mcp-extension-recorder-%.6x", sha256.Sum256([]byte(source)))
})

// Each of these evaluates to one function.
var (
	TrackTimers    = function("mainworld/timers.js", "trackTimers")
	GuardSurfaces  = function("mainworld/surfaces.js", "guardSurfaces")
	EvaluateToJSON = function("mainworld/evaluate.js", "evaluateToJSON")
)

func function(module, name string) func() string {
	return sync.OnceValue(func() string { return bundle.MustLink(modules, module) + "." + name })
}
