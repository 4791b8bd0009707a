// Command demo is an MCP client that adds and ticks todos through the real extension, and prints each exchange.
package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

//go:embed todos.html
var todos []byte

func main() {
	if err := demo(context.Background(), os.Args[1]); err != nil {
		log.Fatal(err)
	}
}

func demo(ctx context.Context, program string) error {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(todos) }))
	defer site.Close()
	home, err := os.MkdirTemp("", "mcp-extension-demo")
	if err != nil {
		return err
	}
	defer os.RemoveAll(home)

	relay, pause := exec.Command(program, "launch", "--isolated"), time.Second
	if runtime.GOOS == "linux" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") == "" {
		relay.Args, pause = append(relay.Args, "--headless"), 0
	}
	relay.Env, relay.Stderr = append(os.Environ(), "MCP_EXTENSION_HOME="+home), os.Stderr
	session, err := mcp.NewClient(&mcp.Implementation{Name: "demo"}, nil).Connect(ctx, &mcp.CommandTransport{Command: relay}, nil)
	if err != nil {
		return err
	}
	defer session.Close()

	a := agent{session: session, pause: pause}
	field := refOf("textbox", a.call(ctx, "browser_navigate", map[string]any{"url": site.URL}))
	var box string
	for _, todo := range []string{"Buy groceries", "Walk the dog", "Water the plants"} {
		box = refOf("checkbox", a.call(ctx, "browser_type", map[string]any{"target": field, "text": todo, "submit": true}))
	}
	if reply := a.call(ctx, "browser_click", map[string]any{"target": box}); a.err == nil && !strings.Contains(reply, "2 left") {
		return errors.New("the todo was not ticked")
	}
	return a.err
}

// agent makes calls until one fails.
type agent struct {
	session *mcp.ClientSession
	pause   time.Duration // for the person watching
	err     error
}

func (a *agent) call(ctx context.Context, tool string, arguments map[string]any) string {
	if a.err != nil {
		return ""
	}
	began := time.Now()
	result, err := a.session.CallTool(ctx, &mcp.CallToolParams{Name: tool, Arguments: arguments})
	if a.err = err; err != nil {
		return ""
	}
	text := result.Content[0].(*mcp.TextContent).Text
	shown, _ := json.Marshal(arguments)
	fmt.Printf("→ %s %s (%d ms)\n%s\n\n", tool, shown, time.Since(began).Milliseconds(), text)
	if result.IsError {
		a.err = errors.New(tool + " failed")
	}
	time.Sleep(a.pause)
	return text
}

func refOf(role, reply string) string {
	if match := regexp.MustCompile(`- ` + role + `.*\[ref=(\w+)\]`).FindStringSubmatch(reply); match != nil {
		return match[1]
	}
	return ""
}
