package files

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

func write(t *testing.T, path, content string) string {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		t.Fatal(err)
	}
	return path
}

func checkOwnerOnly(t *testing.T, path string) {
	t.Helper()
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		t.Errorf("%s is not owner-only: %v", path, err)
	}
}

// newWorkspace returns a workspace whose first root is reached through a link, as on macOS, and the folder around it.
func newWorkspace(t *testing.T) (Workspace, string) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	at := func(name string) string { return filepath.Join(top, name) }
	for _, name := range []string{
		"work/a.txt", "work/sub/b.txt", "work/..c", "work/environment.md", "second/d.txt", "work-other/e.txt", "outside/f.txt", "home/state.db",
		"home/output/g.png", "work/.env", "work/.ENV.local", "work/.git/config", "work/tls/site.PEM", "outside/.ssh/known_hosts",
		"work/profile/Local State", "work/profile/Default/History",
	} {
		write(t, at(name), name)
	}
	write(t, at("work/notes.txt"), "a note\n-----BEGIN OPENSSH PRIVATE KEY-----\n")
	for link, target := range map[string]string{
		"root": "work", "work/inner": "work/a.txt", "work/file": "outside/f.txt",
		"work/folder": "outside", "work/plain": "work/.env", "work/dangling": "outside/new",
	} {
		if err := os.Symlink(at(target), at(link)); err != nil {
			t.Fatal(err)
		}
	}
	return Workspace{Roots: []string{at("root"), at("second")}, Home: at("home"), Output: Output{Dir: at("home/output")}}, top
}

// absolute puts top before a name that starts with a slash, without cleaning it.
func absolute(top, name string) string {
	if strings.HasPrefix(name, "/") {
		return top + filepath.FromSlash(name)
	}
	return name
}

func TestReadable(t *testing.T) {
	w, top := newWorkspace(t)
	for name, want := range map[string]string{
		"a.txt": "work/a.txt", "sub/../sub/b.txt": "work/sub/b.txt", "..c": "work/..c", "inner": "work/a.txt", "/work/a.txt": "work/a.txt",
		"environment.md": "work/environment.md", "/second/d.txt": "second/d.txt", "/home/output/g.png": "home/output/g.png",
	} {
		if got, err := w.Readable(absolute(top, name)); err != nil || got != filepath.Join(top, want) {
			t.Errorf("%s: got %s, %v; want %s", name, got, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	w, top := newWorkspace(t)
	for want, names := range map[string][]string{
		"outside the workspace": {
			"../outside/f.txt", "/outside/f.txt", "/work-other/e.txt", "file", "folder/f.txt", "folder/new/deep.txt", "/work/missing/../file",
		},
		"sensitive": {
			".env", ".ENV.local", ".git/config", ".git/hooks/pre-commit", "tls/site.PEM", "plain",
			"profile/Default/History", "/work/missing/../plain",
		},
		"link to nothing":    {"dangling"},
		"not a regular file": {"sub", ""},
	} {
		for _, name := range names {
			_, readErr := w.Readable(absolute(top, name))
			_, writeErr := w.Write(absolute(top, name), strings.NewReader("new"))
			for _, err := range []error{readErr, writeErr} {
				if err == nil || !strings.Contains(err.Error(), want) {
					t.Errorf("%s: got %v, want %q", name, err, want)
				}
			}
		}
	}
	if _, err := os.Stat(filepath.Join(top, "outside", "new")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a refused write left something outside: %v", err)
	}
	if _, err := w.Readable("missing.txt"); err == nil || !strings.Contains(err.Error(), w.Roots[0]) {
		t.Errorf("a missing file must name where paths start: %v", err)
	}
}

func TestUnrestrictedStillRefusesSensitiveFiles(t *testing.T) {
	w, top := newWorkspace(t)
	w.Unrestricted = true
	if _, err := w.Readable("../outside/f.txt"); err != nil {
		t.Error(err)
	}
	for _, name := range []string{"/outside/.ssh/known_hosts", "/home/state.db", "notes.txt"} {
		if _, err := w.Readable(absolute(top, name)); err == nil || !strings.Contains(err.Error(), "sensitive") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestWrite(t *testing.T) {
	w, top := newWorkspace(t)
	for _, name := range []string{"a.txt", "new/deep/state.json"} {
		path, err := w.Write(name, strings.NewReader("new"))
		if content, _ := os.ReadFile(path); err != nil || path != filepath.Join(top, "work", name) || string(content) != "new" {
			t.Errorf("%s: got %q in %s, %v", name, content, path, err)
		}
		checkOwnerOnly(t, path)
	}
}
