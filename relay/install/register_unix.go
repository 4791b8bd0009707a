//go:build !windows

package install

import (
	"os"
	"path/filepath"
)

// manifestPath is where a browser looks for the host's manifest, or "" if it has not been told of one.
func manifestPath(b Browser) string {
	return filepath.Join(b.DataDir, hostsFolder, manifestName)
}

func register(b Browser, home string) error { return writeManifest(manifestPath(b), home) }

func unregister(b Browser) error { return os.RemoveAll(manifestPath(b)) }
