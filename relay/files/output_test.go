package files

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func save(t *testing.T, o Output, name string, size int) string {
	t.Helper()
	path, err := o.Save(name, func(w io.Writer) error { _, err := w.Write(make([]byte, size)); return err })
	if err != nil {
		t.Fatal(err)
	}
	return path
}

func checkFolder(t *testing.T, dir string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if diff := cmp.Diff(want, got, cmpopts.SortSlices(strings.Compare)); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%s", err, diff)
	}
}

func TestNamesFromSitesStayInTheFolder(t *testing.T) {
	o := Output{Dir: filepath.Join(t.TempDir(), "output")}
	for _, c := range [][2]string{
		{"report.pdf", "report.pdf"}, {"report.pdf", "report (1).pdf"}, {"report.pdf", "report (2).pdf"}, {"résumé 履歴.txt", "résumé 履歴.txt"},
		{"../up", "_up"}, {`C:\a`, "C__a"}, {".bashrc", "bashrc"}, {"a\nb\u202e.txt", "a_b_.txt"}, {"..", "download"}, {"", "download (1)"},
	} {
		path := save(t, o, c[0], 1)
		if path != filepath.Join(o.Dir, c[1]) {
			t.Errorf("%q: got %s, want %s", c[0], path, c[1])
		}
		checkOwnerOnly(t, path)
	}
	checkOwnerOnly(t, o.Dir)
}

func TestEvictionTakesOnlyTheProductsOldestFiles(t *testing.T) {
	o := Output{Dir: t.TempDir(), MaxBytes: 25}
	names := []string{"theirs.pdf", Stamped("old", "png"), Stamped("middle", "png"), Stamped("new", "png")}
	for i, name := range names {
		if err := os.Chtimes(save(t, o, name, 10), time.Time{}, time.Unix(int64(1000+i), 0)); err != nil {
			t.Fatal(err)
		}
	}
	checkFolder(t, o.Dir, names[0], names[2], names[3])
	huge := filepath.Base(save(t, o, Stamped("huge", "png"), 100))
	checkFolder(t, o.Dir, names[0], huge)
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	dir := t.TempDir()
	path := write(t, filepath.Join(dir, "kept"), "old")
	if _, err := (Output{Dir: dir}).Save("half", func(io.Writer) error { return io.ErrShortWrite }); !errors.Is(err, io.ErrShortWrite) {
		t.Error("Save hid the failure")
	}
	if err := Replace(path, iotest.TimeoutReader(strings.NewReader("new")), 0o600); !errors.Is(err, iotest.ErrTimeout) {
		t.Error("Replace hid the failure")
	}
	if content, _ := os.ReadFile(path); string(content) != "old" {
		t.Errorf("the file now holds %q", content)
	}
	checkFolder(t, dir, "kept")
}

func TestReadTextHasALimit(t *testing.T) {
	path := write(t, filepath.Join(t.TempDir(), "big"), "")
	if err := os.Truncate(path, MaxTextBytes+1); err != nil {
		t.Fatal(err)
	}
	if _, err := ReadText(path); err == nil || !strings.Contains(err.Error(), "16 MB") {
		t.Errorf("got %v", err)
	}
}
