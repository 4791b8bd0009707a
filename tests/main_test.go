// Package tests drives the built binary, the real extension and a real Chromium.
package tests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

var (
	binary   string
	chromium string
	// measuring is set by the soak, whose figures the race detector or a second test would spoil.
	measuring bool
)

func TestMain(m *testing.M) {
	if err := run(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(m *testing.M) (err error) {
	if chromium, err = exec.LookPath("chromium"); err != nil {
		return fmt.Errorf("these tests need Chromium on the PATH (on Debian: apt install chromium): %w", err)
	}
	dir, err := os.MkdirTemp("", "mcp-extension-tests-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "mcp-extension")
	build := exec.Command("go", "build", fmt.Sprint("-race=", !measuring), "-o", binary, "../cmd/mcp-extension")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building: %w\n%s", err, output)
	}
	os.Setenv("GORACE", "halt_on_error=1 atexit_sleep_ms=0")
	if code := m.Run(); code != 0 {
		return fmt.Errorf("exit status %d", code)
	}
	return nil
}

const patience = 20 * time.Second

// eventually polls for something that gives no signal of its own.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// text is a reply or an output, to make claims about.
type text struct {
	t *testing.T
	s string
}

func (x text) has(parts ...string) text {
	x.t.Helper()
	for _, part := range parts {
		if !strings.Contains(x.s, part) {
			x.t.Errorf("missing %q in:\n%.3000s", part, x.s)
		}
	}
	return x
}

func (x text) lacks(parts ...string) text {
	x.t.Helper()
	for _, part := range parts {
		if strings.Contains(x.s, part) {
			x.t.Errorf("unwanted %q in:\n%.3000s", part, x.s)
		}
	}
	return x
}

// find returns the first group of a pattern.
func (x text) find(pattern string) string {
	x.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(x.s)
	if match == nil {
		x.t.Fatalf("no match for %s in:\n%.3000s", pattern, x.s)
	}
	return match[1]
}

// ref returns the ref on the first line that holds part.
func (x text) ref(part string) string {
	x.t.Helper()
	return x.find(regexp.QuoteMeta(part) + `.*?\[ref=(e\d+)\]`)
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func readFile(t *testing.T, path string) text {
	t.Helper()
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return text{t, string(content)}
}

// scratch is like t.TempDir, but lets a browser's last writes slip by.
func scratch(t *testing.T) string {
	dir := must(os.MkdirTemp("", "mcp-extension-"))
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}
