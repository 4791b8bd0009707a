// Package files decides which paths an agent may read and write, and names the files that the product makes.
package files

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

// Workspace confines the paths that an agent names.
type Workspace struct {
	Roots        []string // relative paths start from the first
	Output       Output
	Home         string // the state folder, of which only Output is open
	Unrestricted bool   // lifts the confinement, but not the refusal of sensitive files
	// Downloaded, if set, reports whether the session downloaded a file. That one may be read wherever the browser put it.
	Downloaded func(path string) bool
}

// Readable returns the real path of a regular file that the agent may read.
func (w Workspace) Readable(name string) (string, error) {
	path, err := w.resolve(name)
	switch {
	case err != nil:
	case w.Downloaded == nil || !w.Downloaded(path):
		err = w.confine(name, path)
	case hasSensitiveName(path):
		err = sensitiveError(name)
	}
	if err != nil {
		return "", err
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("there is no file %q; relative paths start from %s", name, w.Roots[0])
	case err != nil:
		return "", err
	case !info.Mode().IsRegular():
		return "", fmt.Errorf("%q is not a regular file; name a file", name)
	case holdsPrivateKey(path):
		return "", sensitiveError(name)
	}
	return path, nil
}

// Write saves an owner-only file under a name that the agent chose, and returns its path.
func (w Workspace) Write(name string, content io.Reader) (string, error) {
	path, err := w.Writable(name)
	if err != nil {
		return "", err
	}
	return path, Replace(path, content, 0o600)
}

// Writable returns the real path of a file that the agent may write.
func (w Workspace) Writable(name string) (string, error) {
	path, err := w.resolve(name)
	if err == nil {
		err = w.confine(name, path)
	}
	if err != nil {
		return "", err
	}
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return "", fmt.Errorf("%q is not a regular file; choose another name", name)
	}
	return path, nil
}

func (w Workspace) resolve(name string) (string, error) {
	named := filepath.Clean(name) // Else a ".." after a missing folder would hide a link from realPath.
	if !filepath.IsAbs(named) {
		named = filepath.Join(w.Roots[0], name)
	}
	path, err := realPath(named)
	if err != nil {
		return "", fmt.Errorf("the path %q cannot be used: %w", name, err)
	}
	return path, nil
}

func (w Workspace) confine(name, path string) error {
	inside := contains(w.Output.Dir, path) || slices.ContainsFunc(w.Roots, func(root string) bool { return contains(root, path) })
	switch {
	case !w.Unrestricted && !inside:
		return fmt.Errorf("%q is outside the workspace (%s); use a path inside it, "+
			"or start the relay with another --workspace or with --allow-unrestricted-file-access", name, w.Roots[0])
	case isSensitive(path), mayContain(os.Stat, w.Home, path) && !contains(filepath.Join(w.Home, "output"), path):
		return sensitiveError(name)
	}
	return nil
}

// realPath follows every symlink in the part of path that exists.
func realPath(path string) (string, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if !errors.Is(err, fs.ErrNotExist) || filepath.Dir(path) == path {
		return resolved, err
	}
	if _, err := os.Lstat(path); err == nil {
		return "", errors.New("it is a link to nothing")
	}
	parent, err := realPath(filepath.Dir(path))
	return filepath.Join(parent, filepath.Base(path)), err
}

func contains(folder, path string) bool {
	resolved, err := realPath(folder)
	if folder == "" || err != nil {
		return false
	}
	relative, err := filepath.Rel(resolved, path)
	return err == nil && filepath.IsLocal(relative)
}
