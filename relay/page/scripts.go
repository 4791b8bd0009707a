package page

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/bundle"
)

//go:embed injected/*.js mainworld/*.js
var scripts embed.FS

// agentScript evaluates to the agent of injected/agent.js. Its world is named after its content:
// a world outlives the debugger, and another release must not pick up this one's agent.
var agentScript = sync.OnceValues(func() (source, world string) {
	source = "globalThis.mcpAgent ??= " + bundle.MustLink(scripts, "injected/agent.js") + ".agent"
	return source, fmt.Sprintf("mcp-extension-%.6x", sha256.Sum256([]byte(source)))
})

// Each of these evaluates to one function.
var (
	timersScript   = sync.OnceValue(func() string { return bundle.MustLink(scripts, "mainworld/timers.js") + ".trackTimers" })
	evaluateScript = sync.OnceValue(func() string { return bundle.MustLink(scripts, "mainworld/evaluate.js") + ".evaluateToJSON" })
	previewScript  = sync.OnceValue(func() string { return bundle.MustLink(scripts, "mainworld/preview.js") + ".previewObjects" })
)
