package install

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"

	"golang.org/x/sys/windows/registry"

	"github.com/mcpextension/mcp-extension/internal/unpack"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// A user data folder has no hosts of its own on Windows; every browser falls back on Chrome's key.
func keyPath(b Browser) string {
	return cmp.Or(b.RegistryKey, `Software\Google\Chrome\NativeMessagingHosts`) + `\` + protocol.HostName
}

// manifestPath is where a browser looks for the host's manifest, or "" if it has not been told of one.
func manifestPath(b Browser) string {
	key, err := registry.OpenKey(registry.CURRENT_USER, keyPath(b), registry.QUERY_VALUE)
	if err != nil {
		return ""
	}
	defer key.Close()
	path, _, _ := key.GetStringValue("")
	return path
}

func register(b Browser, home string) error {
	path := filepath.Join(unpack.HostDir(home), manifestName)
	if err := writeManifest(path, home); err != nil {
		return err
	}
	key, _, err := registry.CreateKey(registry.CURRENT_USER, keyPath(b), registry.SET_VALUE)
	if err != nil {
		return err
	}
	defer key.Close()
	return key.SetStringValue("", path)
}

func unregister(b Browser) error {
	if err := registry.DeleteKey(registry.CURRENT_USER, keyPath(b)); !errors.Is(err, registry.ErrNotExist) {
		return err
	}
	return nil
}

// lendHost makes sure that the account has a host of this release, which stays. Here a user data folder cannot have
// one of its own, so the launched browser tells that host of its state folder by unpack.LaunchVariable.
func lendHost(string, string) (undo func(), err error) {
	var b Browser
	home := filepath.Dir(filepath.Dir(manifestPath(b)))
	if _, missing := os.Stat(manifestPath(b)); missing != nil {
		if home, err = files.Home(); err != nil {
			return nil, err
		}
	}
	if unpack.IsCurrent(home) && manifestPath(b) != "" {
		return nil, nil
	}
	return nil, errors.Join(unpack.All(home), register(b, home))
}
