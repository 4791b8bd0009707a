package files

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAFolderIsKnownUnderAnotherCase(t *testing.T) {
	top := t.TempDir()
	write(t, filepath.Join(top, "config", "state", "state.db"), "")
	ignoringCase := func(path string) (fs.FileInfo, error) {
		if rest, inside := strings.CutPrefix(path, top); inside {
			path = top + strings.ToLower(rest)
		}
		return os.Stat(path)
	}
	for _, c := range []struct {
		folder, path string
		want         bool
	}{
		{"config/state", "CONFIG/State/state.db", true},
		{"config/state", "config/STATE/new/file", true},
		{"Config/State", "config/state", true},
		{"config/state", "config/state-2/file", false},
		{"config/state", "config", false},
		{"config/not/yet-é", "Config/NOT/Yet-E\u0301/state.db", true},
		{"config/not/yet", "config/not/yet-2/file", false},
		{"config/not/yet", "config/state/state.db", false},
	} {
		if got := mayContain(ignoringCase, filepath.Join(top, c.folder), filepath.Join(top, c.path)); got != c.want {
			t.Errorf("%s in %s: got %t", c.path, c.folder, got)
		}
	}
}

func TestTheStateFolderCannotBeMadeUnderAnotherCase(t *testing.T) {
	top := t.TempDir()
	w := Workspace{Roots: []string{top}, Home: filepath.Join(top, "state")}
	if _, err := w.Write("STATE/pairing.json", strings.NewReader("{}")); err == nil || !strings.Contains(err.Error(), "sensitive") {
		t.Errorf("got %v", err)
	}
}
