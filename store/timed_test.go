package store

import (
	"testing"
	"time"

	"go.etcd.io/bbolt"
)

// checkLasting counts the grants in the one bucket that release 0.1.0 reads.
func checkLasting(t *testing.T, s *Store, want int) {
	t.Helper()
	must(t, s.view(func(tx *bbolt.Tx) error {
		got, err := all[Grant](tx, "grants")
		if len(got) != want {
			t.Errorf("an older release would see %+v", got)
		}
		return err
	}))
}

func TestAnOlderReleaseNeverSeesATimedGrant(t *testing.T) {
	s := In(t.TempDir())
	lasting, timed := Grant{Site: "*", Level: Act}, Grant{Site: "*", Level: Act, Expires: time.Now().Add(time.Hour)}
	add(t, s, lasting)
	checkLasting(t, s, 1)
	id := add(t, s, timed)
	timed.LastUsed = time.Now()
	must(t, s.Record([]Activity{{Grant: id, Time: timed.LastUsed}}))
	checkGrants(t, s, timed)
	checkLasting(t, s, 0)
	add(t, s, lasting)
	checkGrants(t, s, lasting)
}

func TestAGrantEndsWhenItsTimeIsUp(t *testing.T) {
	s := In(t.TempDir())
	running := Grant{Client: "a", Expires: time.Now().Add(time.Hour)}
	add(t, s, running)
	add(t, s, Grant{Client: "b", Expires: time.Now().Add(-time.Second)})
	checkGrants(t, s, running)
	if count, err := s.Revoke(func(Grant) bool { return true }); count != 1 || err != nil {
		t.Errorf("revoked %d, %v", count, err)
	}
}
