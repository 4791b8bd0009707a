package store

import (
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func add(t *testing.T, s *Store, g Grant) string {
	t.Helper()
	id, err := s.AddGrant(g)
	must(t, err)
	return id
}

func checkGrants(t *testing.T, s *Store, want ...Grant) {
	t.Helper()
	got, err := s.Grants()
	must(t, err)
	byOwner := cmpopts.SortSlices(func(a, b Grant) bool { return a.Client+"/"+a.Profile < b.Client+"/"+b.Profile })
	if diff := cmp.Diff(want, got, byOwner, cmpopts.IgnoreFields(Grant{}, "ID", "Created")); diff != "" {
		t.Errorf("grants (-want +got):\n%s", diff)
	}
}

func TestTheFirstWriteMakesAnOwnerOnlyFile(t *testing.T) {
	home := filepath.Join(t.TempDir(), "home")
	s := In(home)
	checkGrants(t, s)
	if _, err := os.Stat(home); !os.IsNotExist(err) {
		t.Error("reading made the folder")
	}
	add(t, s, Grant{})
	for _, path := range []string{home, s.path} {
		if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s is not owner-only: %v", path, err)
		}
	}
}

func TestGrantsAreReplacedUsedAndRevoked(t *testing.T) {
	s, used := In(t.TempDir()), time.Unix(1000, 0)
	mine, other := Grant{Client: "a", Profile: "bc", Site: "*", Level: Act}, Grant{Client: "ab", Profile: "c", Site: "*", Level: Act}
	add(t, s, mine)
	add(t, s, other)
	mine.Level = Read
	id := add(t, s, mine)
	must(t, s.Record([]Activity{{Time: used, Grant: id}}))
	mine.LastUsed = used
	checkGrants(t, s, mine, other)

	if count, err := s.Revoke(func(g Grant) bool { return g.ID == id }); count != 1 || err != nil {
		t.Errorf("revoked %d, %v", count, err)
	}
	must(t, s.Record([]Activity{{Time: used, Grant: id}})) // A call that was under way must not bring it back.
	checkGrants(t, s, other)
}

func TestPlacesAreKeptByClientAndWorkspace(t *testing.T) {
	s := In(t.TempDir())
	must(t, s.Remember("a", "bc", Place{Tab: 1}))
	for key, want := range map[[2]string]int{{"a", "bc"}: 1, {"ab", "c"}: 0, {"a", "d"}: 0, {"d", "bc"}: 0} {
		if place, err := s.Place(key[0], key[1]); err != nil || place.Tab != want {
			t.Errorf("%q: got %+v, %v", key, place, err)
		}
	}
}

func TestTheLogKeepsTheNewest(t *testing.T) {
	s, entries := In(t.TempDir()), make([]Activity, MaxActivity+300)
	for i := range entries {
		entries[i].Tool = strconv.Itoa(i)
	}
	must(t, s.Record(entries[:MaxActivity-1]))
	must(t, s.Record(entries[MaxActivity-1:]))
	for limit, count := range map[int]int{3: 3, len(entries): MaxActivity} {
		got, err := s.Activity(limit)
		must(t, err)
		if diff := cmp.Diff(entries[len(entries)-count:], got, cmpopts.EquateComparable(Activity{})); diff != "" {
			t.Errorf("limit %d (-want +got):\n%.1000s", limit, diff)
		}
	}
}

// Each Store takes the file lock for itself, as another relay would.
func TestManyOpenersLoseNothing(t *testing.T) {
	home := t.TempDir()
	var want []Grant
	var group sync.WaitGroup
	for i := range 8 {
		g := Grant{Client: strconv.Itoa(i)}
		want = append(want, g)
		group.Go(func() {
			s := In(home)
			_, addErr := s.AddGrant(g)
			if checkErr := s.Check(); addErr != nil || checkErr != nil {
				t.Error(addErr, checkErr)
			}
		})
	}
	group.Wait()
	checkGrants(t, In(home), want...)
}
