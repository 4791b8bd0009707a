package config

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// workspace returns the real path of --workspace, if that is given. It makes the folder, but not its parent, which is more likely a slip.
func (v *values) workspace() (string, error) {
	named := v.text("workspace")
	if named == "" {
		if v.flags.Changed("workspace") { // An unset variable in a client's config must not widen the workspace.
			return "", errors.New("--workspace is empty; name a folder")
		}
		return "", nil
	}
	folder, err := makeFolder(named)
	if err != nil {
		return "", fmt.Errorf("--workspace %q cannot be used: %w; name a folder", named, err)
	}
	return folder, nil
}

// fromHome expands a leading ~, as a config has no shell to do it.
func fromHome(path string) string {
	home, err := os.UserHomeDir()
	if first, rest, _ := strings.Cut(filepath.ToSlash(path), "/"); first == "~" && err == nil {
		return filepath.Join(home, rest)
	}
	return path
}

func makeFolder(path string) (_ string, err error) {
	if path, err = filepath.Abs(fromHome(path)); err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		if _, err := os.Stat(filepath.Dir(path)); err != nil {
			return "", err
		}
		if err := os.MkdirAll(path, 0o700); err != nil {
			return "", err
		}
	}
	return filepath.EvalSymlinks(path)
}
