// Package install sets mcp-extension up on a machine, takes it off again, and finds what is broken.
package install

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	mcpextension "github.com/mcpextension/mcp-extension"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/files"
	"github.com/mcpextension/mcp-extension/relay/native"
)

const manifestName = protocol.HostName + ".json"

// ExtensionDir is the folder that the user loads unpacked.
func ExtensionDir(home string) string { return filepath.Join(home, "extension") }

func hostDir(home string) string { return filepath.Join(home, "host") }

// hostPath is the copy of the binary that browsers start. Being a copy, it works when the original is moved;
// and its own path tells it the state folder, since browsers do not have MCP_EXTENSION_HOME.
func hostPath(home string) string {
	return filepath.Join(hostDir(home), "mcp-extension-host"+executableSuffix)
}

// HomeOfHost returns the state folder of a host that was started as program.
func HomeOfHost(program string) string { return filepath.Dir(filepath.Dir(program)) }

// dataDirsPath lists the user data folders that were named on the command line, for doctor and uninstall.
func dataDirsPath(home string) string { return filepath.Join(hostDir(home), "user-data-dirs.json") }

// Install writes the extension and the host, and registers the host with the browsers that it finds,
// or with the one whose user data folder is dataDir. It may be run again at any time.
func Install(home, dataDir string) ([]Browser, error) {
	browsers := targets(Browsers())
	if dataDir != "" {
		browsers = []Browser{{Name: "the browser", DataDir: dataDir}}
	}
	if err := errors.Join(os.MkdirAll(home, 0o700), os.Chmod(home, 0o700), copyHost(home)); err != nil {
		return nil, fmt.Errorf("the state folder cannot be written (%w); set MCP_EXTENSION_HOME to one that can", err)
	}
	for _, b := range browsers {
		if err := register(b, home); err != nil {
			return nil, fmt.Errorf("the native host could not be registered with %s: %w", b.Name, err)
		}
	}
	if dirs := namedDataDirs(home); dataDir != "" && !slices.Contains(dirs, dataDir) {
		if err := writeJSON(dataDirsPath(home), append(dirs, dataDir)); err != nil {
			return nil, err
		}
	}
	return browsers, writeExtension(home)
}

// Borrow sets a user data folder up for as long as this process runs its browser, and returns how to undo that.
func Borrow(home, dataDir string) (undo func(), err error) {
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
		os.RemoveAll(hostDir(home)), os.MkdirAll(hostDir(home), 0o700), os.Symlink(self, hostPath(home)), register(b, home), writeExtension(home),
	)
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
	if executableSuffix != "" { // Windows lets a running program be renamed, but not replaced.
		_ = os.Remove(hostPath(home) + ".old")
		_ = os.Rename(hostPath(home), hostPath(home)+".old")
	}
	return files.Replace(hostPath(home), binary, 0o700)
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

// writeExtension writes the digest last: the running extension reloads when it sees a new one.
func writeExtension(home string) error {
	err := eachExtensionFile(func(name string, content []byte) error {
		return files.Replace(filepath.Join(ExtensionDir(home), name), bytes.NewReader(content), 0o600)
	})
	if err != nil {
		return err
	}
	return files.Replace(native.BuildFile(home), strings.NewReader(Build()), 0o600)
}

type manifest struct {
	Name           string   `json:"name"`
	Description    string   `json:"description"`
	Path           string   `json:"path"`
	Type           string   `json:"type"`
	AllowedOrigins []string `json:"allowed_origins"`
}

func writeManifest(path, home string) error {
	return writeJSON(path, manifest{
		Name: protocol.HostName, Description: "Tells the mcp-extension extension where relays listen", Path: hostPath(home),
		Type: "stdio", AllowedOrigins: []string{protocol.ExtensionOrigin + "/"},
	})
}

func writeJSON(path string, value any) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return files.Replace(path, bytes.NewReader(data), 0o600)
}

func namedDataDirs(home string) (dirs []string) {
	_ = files.ReadJSON(dataDirsPath(home), &dirs) // Usually there are none.
	return dirs
}

// registered returns the browsers that would start this state folder's host.
func registered(home string) []Browser {
	browsers := Browsers()
	for _, dir := range namedDataDirs(home) {
		browsers = append(browsers, Browser{Name: dir, DataDir: dir})
	}
	return slices.DeleteFunc(browsers, func(b Browser) bool {
		var m manifest
		return files.ReadJSON(manifestPath(b), &m) != nil || m.Path != hostPath(home) ||
			!slices.Contains(m.AllowedOrigins, protocol.ExtensionOrigin+"/")
	})
}

// Uninstall undoes Install. With purge, the grants, the log and the pairing go as well; saved files always stay.
func Uninstall(home string, purge bool) (err error) {
	for _, b := range registered(home) {
		err = errors.Join(err, unregister(b))
	}
	names := []string{"extension", "host", "hosts", "run"}
	if purge {
		names = append(names, "state.db", "pairing.json", "logs", "launch")
	}
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(home, name)))
	}
	return err
}
