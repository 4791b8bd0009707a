package tests

import (
	"bytes"
	"context"
	"fmt"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

type args = map[string]any

const allCaps = "--caps=storage,network,vision,testing,pdf,config,devtools"

// agent is an MCP client of a relay.
type agent struct {
	t *testing.T
	*relay
}

type relay struct {
	session     *mcp.ClientSession
	process     *exec.Cmd
	workspace   string
	protocol    string // empty for the newest
	progress    atomic.Int32
	listChanges atomic.Int32
}

func (r *relay) connect(name string, transport mcp.Transport) (err error) {
	client := mcp.NewClient(&mcp.Implementation{Name: name}, &mcp.ClientOptions{
		ProgressNotificationHandler: func(context.Context, *mcp.ProgressNotificationClientRequest) { r.progress.Add(1) },
		ToolListChangedHandler:      func(context.Context, *mcp.ToolListChangedRequest) { r.listChanges.Add(1) },
	})
	r.session, err = client.Connect(context.Background(), transport, &mcp.ClientSessionOptions{ProtocolVersion: r.protocol})
	return err
}

func startRelay(program, name, home, workspace string, flags ...string) *relay {
	r := &relay{process: exec.Command(program, flags...), workspace: workspace}
	r.process.Dir, r.process.Stderr, r.process.Env = workspace, os.Stderr, append(os.Environ(), "MCP_EXTENSION_HOME="+home)
	r.start(name)
	return r
}

func (r *relay) start(name string) {
	must(0, r.connect(name, &mcp.CommandTransport{Command: r.process}))
}

func launchFlags(flags ...string) []string {
	always := []string{"launch", "--headless", "--isolated", "--background", "--viewport-size=1280x720", "--executable-path=" + chromium}
	return slices.Concat(always, flags)
}

// launch starts a relay with a browser of its own.
func launch(t *testing.T, flags ...string) agent {
	runBesideOthers(t)
	a := agent{t, startRelay(binary, "tests", scratch(t), scratch(t), launchFlags(flags...)...)}
	t.Cleanup(func() { a.session.Close() })
	browserOf.Store(t, a)
	return a
}

// visit serves pages and opens "/" in a hidden tab, the second of a new browser.
func visit(t *testing.T, content pages) (agent, *site) {
	t.Helper()
	a, s := launch(t, allCaps, "--timeout-action=2500"), serve(t, content)
	a.call("tabs", args{"action": "list"})
	a.call("tabs", args{"action": "new", "url": s.url})
	return a, s
}

type result struct {
	text
	failed bool
	images [][]byte
}

// echoedCode repeats a test's own script, in which a check on the reply would find whatever the script mentions.
var echoedCode = regexp.MustCompile("(?s)### Ran Playwright code\n```js\n.*?\n```\n?")

func (a agent) tryNamed(name string, arguments args) result {
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	defer cancel()
	params := &mcp.CallToolParams{Name: name, Arguments: arguments}
	params.SetProgressToken(name)
	reply, err := a.session.CallTool(ctx, params)
	if err != nil {
		return result{text: text{a.t, "protocol error: " + err.Error()}, failed: true}
	}
	r := result{text: text{t: a.t}, failed: reply.IsError}
	for _, content := range reply.Content {
		switch part := content.(type) {
		case *mcp.TextContent:
			r.s += part.Text
		case *mcp.ImageContent:
			r.images = append(r.images, part.Data)
		}
	}
	if name == "browser_evaluate" || name == "browser_run_code_unsafe" {
		r.s = echoedCode.ReplaceAllString(r.s, "")
	}
	return r
}

func (a agent) try(tool string, arguments args) result { return a.tryNamed("browser_"+tool, arguments) }

func (r result) ok() result {
	r.t.Helper()
	if r.failed {
		r.t.Fatalf("the call failed:\n%s", r.s)
	}
	return r
}

func (r result) refused() result {
	r.t.Helper()
	if !r.failed {
		r.t.Fatalf("the call should have failed:\n%.2000s", r.s)
	}
	return r
}

func (r result) picture() image.Image {
	r.t.Helper()
	if len(r.images) != 1 {
		r.t.Fatalf("%d images in: %s", len(r.images), r.s)
	}
	picture, _, err := image.Decode(bytes.NewReader(r.images[0]))
	return must(picture, err)
}

func (a agent) call(tool string, arguments args) result {
	a.t.Helper()
	return a.try(tool, arguments).ok()
}

func (a agent) fails(tool string, arguments args) result {
	a.t.Helper()
	return a.try(tool, arguments).refused()
}

// start makes a call that will wait for the user, and returns a function that waits for its result.
func (a agent) start(tool string, arguments args) func() result {
	done := make(chan result, 1)
	go func() { done <- a.try(tool, arguments) }()
	return func() result { return <-done }
}

func (a agent) open(url string) result { a.t.Helper(); return a.call("navigate", args{"url": url}) }
func (a agent) snapshot() result       { a.t.Helper(); return a.call("snapshot", nil) }

func (a agent) eval(function string) result {
	a.t.Helper()
	return a.call("evaluate", args{"function": function})
}

func (a agent) do(format string, values ...any) result {
	a.t.Helper()
	return a.call("tool", args{"command": fmt.Sprintf(format, values...)})
}

// at returns arguments that target the first snapshot line which holds line.
func (a agent) at(line string, more ...any) args {
	a.t.Helper()
	arguments := args{"target": a.snapshot().ref(line)}
	for pair := range slices.Chunk(more, 2) {
		arguments[pair[0].(string)] = pair[1]
	}
	return arguments
}

func (a agent) click(line string) result { a.t.Helper(); return a.call("click", a.at(line)) }

func (a agent) fill(line, value string) result {
	a.t.Helper()
	return a.call("type", a.at(line, "text", value))
}

// colorAt names the colour of a pixel, if it is a pure one.
func colorAt(picture image.Image, x, y int) string {
	r, g, b, _ := picture.At(x, y).RGBA()
	names := map[[3]bool]string{
		{true, false, false}: "red", {false, true, false}: "lime", {false, false, true}: "blue", {true, true, true}: "white",
	}
	return names[[3]bool{r > 0xe000, g > 0xe000, b > 0xe000}]
}

func (r result) has(parts ...string) result   { r.t.Helper(); r.text.has(parts...); return r }
func (r result) lacks(parts ...string) result { r.t.Helper(); r.text.lacks(parts...); return r }
