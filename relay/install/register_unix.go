//go:build !windows

package install

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"

	"github.com/mcpextension/mcp-extension/internal/unpack"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// manifestPath is where a browser looks for the host's manifest, or "" if it has not been told of one.
func manifestPath(b Browser) string {
	return filepath.Join(b.DataDir, hostsFolder, manifestName)
}

func register(b Browser, home string) error { return writeManifest(manifestPath(b), home) }

func unregister(b Browser) error { return os.RemoveAll(manifestPath(b)) }

// lendHost gives one user data folder a host of its own, in place of any that it has.
func lendHost(home, dataDir string) (undo func(), err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	b := Browser{DataDir: dataDir}
	previous, _ := os.ReadFile(manifestPath(b))
	undo = func() {
		if _ = unregister(b); previous != nil {
			_ = files.Replace(manifestPath(b), bytes.NewReader(previous), 0o600)
		}
	}
	return undo, errors.Join(
		os.RemoveAll(unpack.HostDir(home)), os.MkdirAll(unpack.HostDir(home), 0o700), os.Symlink(self, unpack.HostPath(home)), register(b, home),
	)
}
