// Package reach says how much of the disk a workspace opens to the agent, so that the user can be told.
package reach

import (
	"os"
	"path/filepath"
	"slices"
)

// Reach is a value of the protocol's field of that name.
type Reach string

// From narrow to wide.
const (
	Folder  Reach = "folder"
	Folders Reach = "folders"
	Home    Reach = "home" // one of the folders holds the user's home folder
	Disk    Reach = "disk"
)

// Of measures a workspace.
func Of(roots []string, unrestricted bool) Reach {
	home, err := os.UserHomeDir()
	switch {
	case unrestricted || slices.ContainsFunc(roots, isTop):
		return Disk
	case err == nil && slices.ContainsFunc(roots, func(root string) bool { return holds(root, home) }):
		return Home
	case len(roots) > 1:
		return Folders
	default:
		return Folder
	}
}

func isTop(folder string) bool { return filepath.Dir(resolved(folder)) == resolved(folder) }

func holds(folder, path string) bool {
	outer, err := os.Stat(folder)
	for path = resolved(path); err == nil && filepath.Dir(path) != path; path = filepath.Dir(path) {
		if info, err := os.Stat(path); err == nil && os.SameFile(outer, info) {
			return true
		}
	}
	return false
}

func resolved(path string) string {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	return filepath.Clean(path)
}
