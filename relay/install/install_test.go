//go:build !windows

package install

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpextension/mcp-extension/internal/unpack"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/files"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newUser keeps a test away from the developer's own browsers, and returns a state folder.
func newUser(t *testing.T) string {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	return filepath.Join(t.TempDir(), "state")
}

func TestClientCommandsSurviveTheShell(t *testing.T) {
	const program, home = `/opt/it's "$here"/mcp-extension`, "/my state;*"
	t.Setenv("HOME", "/home/Ada L")
	const flags = "|--extension|--snapshot-mode=brief|--workspace|/home/Ada L/mcp-extension-files|"
	for name, start := range map[string]string{"claude-code": "claude|mcp|add|--scope|user|browser", "codex": "codex|mcp|add|browser"} {
		text, err := ClientConfig(name, program, home)
		must(t, err)
		_, command, _ := strings.Cut(text, "\n\n")
		got, err := exec.Command("sh", "-c", "printf '%s|' "+command).Output()
		if diff := cmp.Diff(start+"|--env|MCP_EXTENSION_HOME="+home+"|--|"+program+flags, string(got)); err != nil || diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", name, err, diff)
		}
	}
}

func TestInstallTwiceAndUninstall(t *testing.T) {
	home := newUser(t)
	found, named := Browsers()[1], Browser{DataDir: t.TempDir()}
	must(t, os.MkdirAll(found.DataDir, 0o700))
	for _, dataDir := range []string{"", named.DataDir} {
		_, err := Install(home, dataDir)
		must(t, err)
	}
	for _, b := range []Browser{found, named} {
		var m manifest
		must(t, files.ReadJSON(manifestPath(b), &m))
		if _, err := exec.LookPath(m.Path); err != nil || HomeOfHost(m.Path) != home ||
			!cmp.Equal(m.AllowedOrigins, []string{protocol.ExtensionOrigin + "/"}) {
			t.Errorf("%s: %+v, %v", b.DataDir, m, err)
		}
	}
	state, extension := filepath.Join(home, "state.db"), filepath.Join(ExtensionDir(home), "manifest.json")
	if !exists(extension) || exists(Browsers()[3].DataDir) {
		t.Error("there is no extension, or a browser that never ran got a folder")
	}

	foreign := Browsers()[2]
	must(t, errors.Join(register(foreign, "another state folder"), os.WriteFile(state, nil, 0o600), Uninstall(home, false)))
	for path, want := range map[string]bool{
		manifestPath(found): false, manifestPath(named): false, extension: false, unpack.HostPath(home): false,
		manifestPath(foreign): true, state: true,
	} {
		if exists(path) != want {
			t.Errorf("after uninstalling, %s exists: %v", path, !want)
		}
	}
	if must(t, Uninstall(home, true)); exists(state) {
		t.Error("purging kept the grants")
	}
}

func TestBorrowGivesTheRegistrationBack(t *testing.T) {
	home, b := newUser(t), Browser{DataDir: t.TempDir()}
	must(t, register(b, "own"))
	undo, err := Borrow(home, b.DataDir)
	must(t, err)
	var during, after manifest
	must(t, files.ReadJSON(manifestPath(b), &during))
	undo()
	must(t, files.ReadJSON(manifestPath(b), &after))
	if during.Path != unpack.HostPath(home) || after.Path != unpack.HostPath("own") {
		t.Errorf("the host was %s, and is %s", during.Path, after.Path)
	}
}
