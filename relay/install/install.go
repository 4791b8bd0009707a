// Package install sets mcp-extension up on a machine, takes it off again, and finds what is broken.
package install

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/unpack"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/files"
)

const (
	manifestName = protocol.HostName + ".json"
	hostsFolder  = "NativeMessagingHosts"
)

// ExtensionDir is the folder that the user loads unpacked.
func ExtensionDir(home string) string { return unpack.ExtensionDir(home) }

// Build returns a digest of the embedded extension.
func Build() string { return unpack.Build() }

// HomeOfHost returns the state folder of a host that was started as program.
func HomeOfHost(program string) string {
	return cmp.Or(os.Getenv(unpack.LaunchVariable), filepath.Dir(filepath.Dir(program)))
}

// dataDirsPath lists the user data folders that were named on the command line, for doctor and uninstall.
func dataDirsPath(home string) string {
	return filepath.Join(unpack.HostDir(home), "user-data-dirs.json")
}

// Install writes the extension and the host, and registers the host with the browsers that it finds,
// or with the one whose user data folder is dataDir. It may be run again at any time.
func Install(home, dataDir string) ([]Browser, error) {
	browsers := present(runtime.GOOS, Browsers())
	if dataDir != "" {
		browsers = []Browser{{Name: "the browser", DataDir: dataDir}}
	}
	if err := unpack.All(home); err != nil {
		return nil, fmt.Errorf("the state folder cannot be written (%w); set MCP_EXTENSION_HOME to one that can", err)
	}
	for _, b := range withChrome(runtime.GOOS, browsers, Browsers()) {
		if err := register(b, home); err != nil {
			return nil, fmt.Errorf("the native host could not be registered with %s: %w", b.Name, err)
		}
	}
	if dirs := namedDataDirs(home); dataDir != "" && !slices.Contains(dirs, dataDir) {
		if err := writeJSON(dataDirsPath(home), append(dirs, dataDir)); err != nil {
			return nil, err
		}
	}
	return browsers, nil
}

// Borrow sets a user data folder up for as long as this process runs its browser, and returns how to undo that.
func Borrow(home, dataDir string) (undo func(), err error) {
	undo, err = lendHost(home, dataDir)
	return undo, errors.Join(err, unpack.Extension(home))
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
		Name: protocol.HostName, Description: "Tells the mcp-extension extension where relays listen", Path: unpack.HostPath(home),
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
		return files.ReadJSON(manifestPath(b), &m) != nil || m.Path != unpack.HostPath(home) ||
			!slices.Contains(m.AllowedOrigins, protocol.ExtensionOrigin+"/")
	})
}

// Uninstall undoes Install. With purge, the grants, the log and the pairing go as well; saved files always stay.
func Uninstall(home string, purge bool) (err error) {
	for _, b := range registered(home) {
		err = errors.Join(err, unregister(b))
	}
	err = errors.Join(err, unpack.RemoveShortcut(home))
	names := []string{"extension", "host", "hosts", "run"}
	if purge {
		names = append(names, "state.db", "pairing.json", "logs", "launch", "pictures", "cache")
	}
	for _, name := range names {
		err = errors.Join(err, remove(filepath.Join(home, name)))
	}
	return err
}

// remove tries again. A running host that sees a folder change may put a lock file into it,
// and on Windows its files can go only once it has seen that the extension is gone, and has ended.
func remove(path string) (err error) {
	const patience = 8 * time.Second
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		if err = os.RemoveAll(path); err == nil || time.Since(began) > patience {
			return err
		}
	}
}
