package store

import (
	"bytes"
	"compress/gzip"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.etcd.io/bbolt"
)

// version1 is a file as release 0.1.0 wrote it. Users have such files, so it must never be written anew.
func version1(t *testing.T) []byte {
	t.Helper()
	packed, err := os.ReadFile("testdata/version1.db.gz")
	must(t, err)
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	must(t, err)
	content, err := io.ReadAll(reader)
	must(t, err)
	return content
}

func holding(t *testing.T, content []byte) *Store {
	t.Helper()
	s := In(t.TempDir())
	must(t, os.WriteFile(s.path, content, 0o600))
	return s
}

func TestVersion1StillOpens(t *testing.T) {
	s, used := holding(t, version1(t)), time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	grant := Grant{Client: "editor", Profile: "p1", Site: "https://*.example.com", Level: Read, LastUsed: used}
	checkGrants(t, s, grant)
	place, _ := s.Place("editor", "/project")
	profile, _ := s.ProfileNamed("Work")
	log, _ := s.Activity(10)
	want := []any{
		Place{Profile: "p1", Run: "r1", Tab: 7, RefSpace: "s1", NextRef: 42}, "p1",
		[]Activity{{Time: used, Client: "editor", Site: "https://example.com", Tool: "browser_snapshot", Outcome: "ok"}},
	}
	if diff := cmp.Diff(want, []any{place, profile, log}); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	grant.Level = Act
	add(t, s, grant) // It replaces the old one only as long as ids are made the same way.
	checkGrants(t, s, grant)
}

func TestAnEmptyFileIsANewOne(t *testing.T) {
	s := holding(t, nil)
	checkGrants(t, s)
	add(t, s, Grant{Client: "a"})
	checkGrants(t, s, Grant{Client: "a"})
}

func checkRefusedAndUntouched(t *testing.T, s *Store, want string) {
	t.Helper()
	before, _ := os.ReadFile(s.path)
	grants, readErr := s.Grants()
	_, writeErr := s.AddGrant(Grant{Client: "new"})
	for _, err := range []error{readErr, writeErr, s.Check()} {
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), s.path) {
			t.Errorf("got %v, want %q and the path", err, want)
		}
	}
	if after, _ := os.ReadFile(s.path); grants != nil || !bytes.Equal(before, after) {
		t.Errorf("the file gave %d grants; unchanged: %v", len(grants), bytes.Equal(before, after))
	}
}

func TestADamagedFileIsKept(t *testing.T) {
	good := version1(t)
	const metaPages = 2 * 4096
	for name, content := range map[string][]byte{
		"short text":  []byte("not a database"),
		"long text":   bytes.Repeat([]byte("not a database"), 3000),
		"truncated":   good[:metaPages],
		"overwritten": slices.Concat(good[:metaPages], bytes.Repeat([]byte{0xff}, len(good)-metaPages)),
	} {
		t.Run(name, func(t *testing.T) { checkRefusedAndUntouched(t, holding(t, content), "is damaged") })
	}
}

func TestANewerFileIsKept(t *testing.T) {
	s := holding(t, version1(t))
	must(t, s.transact(false, func(tx *bbolt.Tx) error { return put(tx, metaBucket, versionKey, SchemaVersion+1) }))
	checkRefusedAndUntouched(t, s, "newer mcp-extension")
}

func TestALockedFileIsKeptAndWorksAfterwards(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := holding(t, version1(t))
		holder, err := bbolt.Open(s.path, 0o600, nil)
		must(t, err)
		checkRefusedAndUntouched(t, s, "locked by another process")
		must(t, holder.Close())
		must(t, s.Check())
	})
}
