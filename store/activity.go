package store

import (
	"fmt"
	"time"

	"go.etcd.io/bbolt"
)

// MaxActivity is how many entries the log keeps.
const MaxActivity = 2000

// Activity is one step of a tool call, or a call that had none. It never holds arguments, paths or queries.
type Activity struct {
	Time    time.Time `json:"time"`
	Client  string    `json:"client"`
	Site    string    `json:"site"`
	Tool    string    `json:"tool"`
	Outcome string    `json:"outcome"`
	Grant   string    `json:"-"` // the stored grant that the call used, if any

	// An entry that release 0.1.0 wrote has none of these.
	Session string `json:"session,omitzero"`
	Step    string `json:"step,omitzero"`    // what was done to what
	Picture string `json:"picture,omitzero"` // the name of the step's picture, if one was kept
}

// Activity returns the newest entries, oldest first.
func (s *Store) Activity(limit int) (entries []Activity, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		entries, err = all[Activity](tx, activityBucket)
		return err
	})
	return entries[max(0, len(entries)-limit):], err
}

// Record appends to the log and notes the use of each entry's grant.
func (s *Store) Record(entries []Activity) error {
	return s.update(func(tx *bbolt.Tx) error {
		for _, entry := range entries {
			if err := appendActivity(tx, entry); err != nil {
				return err
			}
			if err := changeGrant(tx, entry.Grant, func(g *Grant) { g.LastUsed = entry.Time }); err != nil {
				return err
			}
		}
		return nil
	})
}

func appendActivity(tx *bbolt.Tx, entry Activity) error {
	key := func(n uint64) string { return fmt.Sprintf("%016x", n) }
	log, err := tx.CreateBucketIfNotExists([]byte(activityBucket))
	if err != nil {
		return err
	}
	n, err := log.NextSequence()
	if err == nil && n > MaxActivity {
		err = log.Delete([]byte(key(n - MaxActivity)))
	}
	if err != nil {
		return err
	}
	return put(tx, activityBucket, key(n), entry)
}
