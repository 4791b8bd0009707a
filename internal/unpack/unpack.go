// Package unpack puts what the browser runs, the extension and the native host, into the state folder, and keeps it up to date.
package unpack

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	mcpextension "github.com/mcpextension/mcp-extension"
	"github.com/mcpextension/mcp-extension/internal/private"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/native"
)

// LaunchVariable names the state folder of a launched browser. The browser passes it on to its native host.
const LaunchVariable = "MCP_EXTENSION_LAUNCHED_IN"

// ExtensionDir is the folder that the user loads unpacked.
func ExtensionDir(home string) string { return filepath.Join(home, "extension") }

// HostDir holds the native host.
func HostDir(home string) string { return filepath.Join(home, "host") }

// HostPath is the copy of the binary that browsers start. Being a copy, it works when the original is moved;
// and its own path tells it the state folder, since browsers do not have MCP_EXTENSION_HOME.
func HostPath(home string) string {
	if runtime.GOOS == "windows" {
		return filepath.Join(HostDir(home), "mcp-extension-host.exe")
	}
	return filepath.Join(HostDir(home), "mcp-extension-host")
}

// All writes the host and the extension, and notes which program they came from.
func All(home string) error {
	if err := private.Folder(home); err != nil {
		return err
	}
	if err := copyHost(home); err != nil {
		return err
	}
	if err := Extension(home); err != nil {
		return err
	}
	return running().save(home)
}

func copyHost(home string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	binary, err := os.Open(self)
	if err != nil {
		return err
	}
	defer binary.Close()
	if runtime.GOOS == "windows" { // It lets a running program be renamed, but not replaced.
		_ = os.Rename(HostPath(home), HostPath(home)+"."+rand.Text()+".old")
		retired, _ := fs.Glob(os.DirFS(HostDir(home)), "*.old")
		for _, name := range retired {
			_ = os.Remove(filepath.Join(HostDir(home), name)) // One that still runs goes at the next upgrade.
		}
	}
	return files.Replace(HostPath(home), binary, 0o700)
}

// Build returns a digest of the embedded extension.
func Build() string {
	digest := sha256.New()
	_ = eachExtensionFile(func(name string, content []byte) error {
		_, err := fmt.Fprintf(digest, "%q%q", name, content)
		return err
	})
	return hex.EncodeToString(digest.Sum(nil))
}

// IsCurrent reports whether the extension in the state folder is the embedded one.
func IsCurrent(home string) bool {
	build, _ := os.ReadFile(native.BuildFile(home))
	return string(build) == Build()
}

func eachExtensionFile(visit func(name string, content []byte) error) error {
	return fs.WalkDir(mcpextension.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := mcpextension.Files.ReadFile(name)
		if err != nil {
			return err
		}
		return visit(filepath.FromSlash(name), content)
	})
}

// Extension writes the extension, and its digest last: the running extension reloads when it sees a new one.
func Extension(home string) error {
	err := eachExtensionFile(func(name string, content []byte) error {
		return files.Replace(filepath.Join(ExtensionDir(home), name), bytes.NewReader(content), 0o600)
	})
	if err != nil {
		return err
	}
	return files.Replace(native.BuildFile(home), strings.NewReader(Build()), 0o600)
}
