// Package compat holds today's code to what each release did. README.md says how to pin one.
package compat

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var (
	record = flag.String("record", "", "rewrite the pins of this release instead of checking")
	binary = flag.String("binary", "", "the program to run (default: built from this tree)")
)

const patience = time.Minute

func TestMain(m *testing.M) {
	if flag.Parse(); *binary == "" {
		dir := must(os.MkdirTemp("", "mcp-extension-compat-"))
		defer os.RemoveAll(dir)
		*binary = filepath.Join(dir, "mcp-extension")
		build := exec.Command("go", "build", "-trimpath", "-o", *binary, "../../cmd/mcp-extension")
		build.Env = append(os.Environ(), "CGO_ENABLED=0") // As a release is built.
		if output, err := build.CombinedOutput(); err != nil {
			log.Panicf("building: %v\n%s", err, output)
		}
	}
	m.Run()
}

// release is the folder of one release's pins.
type release string

func eachRelease(t *testing.T, test func(*testing.T, release)) {
	for _, entry := range must(os.ReadDir("testdata")) {
		if *record == "" || *record == entry.Name() {
			dir := must(filepath.Abs(filepath.Join("testdata", entry.Name())))
			t.Run(entry.Name(), func(t *testing.T) { test(t, release(dir)) })
		}
	}
}

func (r release) path(name string) string { return filepath.Join(string(r), name) }
func (r release) read(name string) []byte { return must(os.ReadFile(r.path(name))) }

func (r release) writeJSON(name string, value any) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", " ")
	check(encoder.Encode(value))
	check(os.WriteFile(r.path(name), text.Bytes(), 0o644))
}

// pinned returns what the release had in a file. When recording, that comes from observe.
func pinned[T any](r release, name string, observe func() T) (value T) {
	if *record != "" {
		r.writeJSON(name, observe())
	}
	check(json.Unmarshal(r.read(name), &value))
	return value
}

// keeps fails unless today's value, as JSON, has all that the released one had. Objects may have gained keys.
func keeps(t *testing.T, path string, released, today any) {
	t.Helper()
	var was, is any
	check(json.Unmarshal(must(json.Marshal(released)), &was))
	check(json.Unmarshal(must(json.Marshal(today)), &is))
	oldObject, wasObject := was.(map[string]any)
	newObject, isObject := is.(map[string]any)
	oldList, wasList := was.([]any)
	newList, isList := is.([]any)
	switch {
	case wasObject && isObject:
		for key, value := range oldObject {
			keeps(t, path+"."+key, value, newObject[key])
		}
	case wasList && isList && len(oldList) == len(newList):
		for i, value := range oldList {
			keeps(t, fmt.Sprintf("%s[%d]", path, i), value, newList[i])
		}
	case was == anyValue && is != nil:
	case !reflect.DeepEqual(was, is):
		t.Errorf("%s was %v, and is %v", path, was, is)
	}
}

// anyValue stands, in a pin, for a value that differs from run to run.
const anyValue = "$ANY"

// user is an account with a state folder and a workspace of its own.
type user struct {
	t               *testing.T
	home, workspace string
}

func newUser(t *testing.T) user { return user{t, scratch(t), scratch(t)} }

func (u user) command(args ...string) *exec.Cmd {
	command := exec.Command(*binary, args...)
	command.Dir, command.Env = u.workspace, append(os.Environ(), "MCP_EXTENSION_HOME="+u.home, "TZ=UTC")
	return command
}

func (u user) run(args ...string) string {
	u.t.Helper()
	output, err := u.command(args...).CombinedOutput()
	if err != nil {
		u.t.Fatalf("mcp-extension %s: %v\n%s", strings.Join(args, " "), err, output)
	}
	return string(output)
}

// relay starts a relay on stdio.
func (u user) relay(args ...string) *mcp.ClientSession {
	command := u.command(args...)
	command.Stderr = os.Stderr
	return connect(u.t, &mcp.CommandTransport{Command: command})
}

const clientName = "editor"

func connect(t *testing.T, transport mcp.Transport) *mcp.ClientSession {
	t.Helper()
	session, err := mcp.NewClient(&mcp.Implementation{Name: clientName}, nil).Connect(t.Context(), transport, nil)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { session.Close() })
	return session
}

// scratch is like t.TempDir, but lets a browser's last writes slip by.
func scratch(t *testing.T) string {
	dir := must(filepath.EvalSymlinks(must(os.MkdirTemp("", "mcp-extension-"))))
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
