package unpack

import (
	"os"
	"path/filepath"
)

// shortcutPath is a link in the user's home folder, because file pickers hide the state folder. A copy would not do:
// the agent may be able to write there, and what it writes through a link is refused like the state folder itself.
func shortcutPath() string {
	user, err := os.UserHomeDir()
	if err != nil {
		return ""
	}
	return filepath.Join(user, "mcp-extension-unpacked")
}

// FolderToPick returns the shortcut if it leads to this state folder's extension, or else that folder itself.
func FolderToPick(home string) string {
	if target, _ := os.Readlink(shortcutPath()); target == ExtensionDir(home) {
		return shortcutPath()
	}
	return ExtensionDir(home)
}

// AddShortcut does nothing if the name is taken or, as for most accounts on Windows, links are not allowed.
func AddShortcut(home string) { _ = os.Symlink(ExtensionDir(home), shortcutPath()) }

// RemoveShortcut undoes AddShortcut.
func RemoveShortcut(home string) error {
	if FolderToPick(home) == ExtensionDir(home) {
		return nil
	}
	return os.Remove(shortcutPath())
}
