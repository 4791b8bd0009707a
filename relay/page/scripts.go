package page

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
	"sync"
)

// The scripts are ES modules so that they can be type-checked. CDP evaluates only classic scripts,
// so they are joined into one scope here; top-level names must therefore be unique across a folder.
//
//go:embed injected/*.js mainworld/*.js
var scripts embed.FS

var moduleSyntax = regexp.MustCompile(`(?m)^import [^;]*;|^export |^\s*//.*|^\s*/\*\*(?s:.*?)\*/|^ +`)

func classic(pattern string) string {
	names, _ := fs.Glob(scripts, pattern)
	var joined strings.Builder
	for _, name := range names {
		if source, _ := scripts.ReadFile(name); !strings.HasSuffix(name, "/agent.js") {
			joined.Write(moduleSyntax.ReplaceAll(source, nil))
		}
	}
	return joined.String()
}

// agentScript evaluates to the agent of injected/agent.js. Its world is named after its content:
// a world outlives the debugger, and another release must not pick up this one's agent.
var agentScript = sync.OnceValues(func() (source, world string) {
	entry, _ := scripts.ReadFile("injected/agent.js")
	source = "globalThis.mcpAgent ??= (() => {'use strict';" + classic("injected/*.js") + string(moduleSyntax.ReplaceAll(entry, nil)) + "return agent})()"
	return source, fmt.Sprintf("mcp-extension-%.6x", sha256.Sum256([]byte(source)))
})

// Each of these is one function declaration.
var (
	timersScript   = sync.OnceValue(func() string { return classic("mainworld/timers.js") })
	evaluateScript = sync.OnceValue(func() string { return classic("mainworld/evaluate.js") })
	previewScript  = sync.OnceValue(func() string { return classic("mainworld/preview.js") })
)
