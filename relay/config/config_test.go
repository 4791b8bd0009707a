package config

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/pflag"
)

// sandbox gives a test an empty working folder, and none of the developer's own settings.
func sandbox(t *testing.T, files map[string]string) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); strings.HasPrefix(name, "MCP_EXTENSION_") || strings.HasPrefix(name, "PLAYWRIGHT_MCP_") {
			t.Setenv(name, "")
		}
	}
	t.Chdir(t.TempDir())
	t.Setenv("MCP_EXTENSION_HOME", "home")
	for name, content := range files {
		write(t, name, content)
	}
}

func write(t *testing.T, name, content string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
}

// program stands in for a browser. Loading only checks that it exists.
var program, _ = filepath.Abs(os.Args[0])

// load takes a command line, which may start with variables and then with "launch".
func load(t *testing.T, line string) (Config, error) {
	args := strings.Fields(line)
	for ; len(args) > 0 && args[0][0] != '-' && args[0] != "launch"; args = args[1:] {
		name, value, _ := strings.Cut(args[0], "=")
		t.Setenv(name, value)
		defer t.Setenv(name, "")
	}
	launching := len(args) > 0 && args[0] == "launch"
	if launching {
		args[0] = "--executable-path=" + program
	}
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	AddFlags(flags, launching)
	if err := flags.Parse(JoinLists(args)); err != nil {
		return Config{}, err
	}
	return Load(flags, launching)
}

func mustLoad(t *testing.T, line string) Config {
	t.Helper()
	c, err := load(t, line)
	if err != nil {
		t.Fatalf("%s: %v", line, err)
	}
	return c
}

func checkRefused(t *testing.T, line, want string) {
	t.Helper()
	if _, err := load(t, line); err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("%s: got %v, want %q", line, err, want)
	}
}

func TestFlagsBeatTheEnvironmentWhichBeatsTheFile(t *testing.T) {
	sandbox(t, map[string]string{"c.json": `{"timeouts": {"action": 1}, "capabilities": ["pdf"], "tabGroup": false,
		"browser": {"launchOptions": {"channel": "msedge"}}}`})
	type result struct {
		Action        time.Duration
		Caps, Browser string
		Group         bool
	}
	const theirs = "PLAYWRIGHT_MCP_CONFIG=c.json PLAYWRIGHT_MCP_TIMEOUT_ACTION=2 PLAYWRIGHT_MCP_CAPS=vision,pdf " +
		"PLAYWRIGHT_MCP_TAB_GROUP=TRUE PLAYWRIGHT_MCP_BROWSER=brave "
	const ours = "MCP_EXTENSION_TIMEOUT_ACTION=3 MCP_EXTENSION_NO_TAB_GROUP=1 "
	for line, want := range map[string]result{
		"":                {5000, "", "", true},
		"--config c.json": {1, "pdf", "msedge", false},
		theirs:            {2, "vision pdf", "brave", true},
		theirs + ours:     {3, "vision pdf", "brave", false},
		theirs + ours + "--caps Storage network --timeout-action 5000 --no-tab-group=false --browser Chrome": {
			5000, "storage network", "chrome", true,
		},
	} {
		c := mustLoad(t, line)
		caps := strings.Join(c.Tools.Capabilities, " ")
		got := result{c.Session.Page.ActionTimeout / time.Millisecond, caps, c.Session.Browser, c.Session.Group}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", line, diff)
		}
	}
	if mustLoad(t, "PLAYWRIGHT_MCP_SANDBOX=true launch --no-sandbox").Tools.Resolved["sandbox"] != false {
		t.Error("the variable of --sandbox beat --no-sandbox")
	}
}

func TestOnlyAHeadlessBrowserOfItsOwnIdlesByDefault(t *testing.T) {
	sandbox(t, nil)
	for line, want := range map[string]time.Duration{
		"": 0, "launch": 0, "launch --headless": time.Hour, "launch --headless --idle-timeout 0": 0, "--idle-timeout 1000": time.Second,
	} {
		if got := mustLoad(t, line).Session.IdleTimeout; got != want {
			t.Errorf("%q: got %v, want %v", line, got, want)
		}
	}
}

func TestMistakesAreNamed(t *testing.T) {
	sandbox(t, nil)
	for line, want := range map[string]string{
		"--headless --caps pdf vision":        "mcp-extension launch --caps=pdf --caps=vision --headless",
		"launch --extension":                  "running already",
		"--browser firefox":                   "firefox is not supported",
		"--browser opera":                     `not "opera"`,
		"--caps pdf,video":                    `no "video"`,
		"--codegen ruby":                      "one of typescript, python",
		"--timeout-action=-5":                 "between 0 and",
		"--viewport-size 1280":                "1280x720",
		"--max-reply-bytes 10":                "at least",
		"--host localhost":                    "add --port",
		"--port 0 --host 0.0.0.0":             "needs --token",
		"--cdp-timeout 5":                     "need --cdp-endpoint",
		"--cdp-endpoint localhost:1":          "http or ws URL",
		"--extension --cdp-endpoint ws://x":   "leave one out",
		"launch --isolated --user-data-dir d": "leave one out",
		"--allowed-origins chrome://settings": "not an origin",
		"--init-script missing.js":            "missing.js",
		"--config missing.json":               "missing.json",
		"PLAYWRIGHT_MCP_PORT=eighty":          "PLAYWRIGHT_MCP_PORT must be a whole number",
		"MCP_EXTENSION_DEBUG=maybe":           "MCP_EXTENSION_DEBUG must be true or false",
	} {
		checkRefused(t, line, want)
	}
}

func TestStoredGrantsNeedATokenOverHTTP(t *testing.T) {
	sandbox(t, nil)
	for line, want := range map[string]bool{"": false, "--port 0": true, "--port 0 --token t": false} {
		if got := mustLoad(t, line).Session.Anonymous; got != want {
			t.Errorf("%q: anonymous is %v", line, got)
		}
	}
}
