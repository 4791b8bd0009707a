package reach

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestOf(t *testing.T) {
	users, elsewhere := t.TempDir(), t.TempDir()
	home, link := filepath.Join(users, "ada"), filepath.Join(elsewhere, "link")
	project := filepath.Join(home, "shop")
	if err := errors.Join(os.MkdirAll(project, 0o700), os.Symlink(home, link)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("HOME", home)
	t.Setenv("USERPROFILE", home)
	for want, workspaces := range map[Reach][][]string{
		Folder:  {{project}, {home + "-missing"}},
		Folders: {{project, elsewhere}},
		Home:    {{home}, {users}, {link}, {project, home + "/"}},
		Disk:    {{"/"}, {home, "/"}},
	} {
		for _, roots := range workspaces {
			if got := Of(roots, false); got != want || Of(roots, true) != Disk {
				t.Errorf("%q: got %s, want %s; unrestricted, got %s", roots, got, want, Of(roots, true))
			}
		}
	}
}
