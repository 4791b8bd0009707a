package store

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"time"

	"go.etcd.io/bbolt"
)

// Level is how much a grant allows.
type Level string

// The levels, each of which includes those before it. A release that does not know Ask takes it for Read.
const (
	Read Level = "read"
	Ask  Level = "ask" // each action needs the user's word
	Act  Level = "act"
)

// Grant lets a client use a site in a browser profile.
type Grant struct {
	ID       string    `json:"id"`
	Client   string    `json:"client"`
	Profile  string    `json:"profile"` // empty for every profile
	Site     string    `json:"site"`    // a pattern of package consent
	Level    Level     `json:"level"`
	Created  time.Time `json:"created"`
	LastUsed time.Time `json:"lastUsed,omitzero"`
	Expires  time.Time `json:"expires,omitzero"` // zero for never
}

// Grants that expire have a bucket of their own, where a release that would take them for lasting ones does not look.
const timedBucket = "timedGrants"

func (g Grant) bucket() string {
	if g.Expires.IsZero() {
		return grantsBucket
	}
	return timedBucket
}

func (g Grant) expired() bool { return !g.Expires.IsZero() && !time.Now().Before(g.Expires) }

func allGrants(tx *bbolt.Tx) ([]Grant, error) {
	lasting, lastingErr := all[Grant](tx, grantsBucket)
	timed, timedErr := all[Grant](tx, timedBucket)
	return append(lasting, timed...), errors.Join(lastingErr, timedErr)
}

// Grants returns every stored grant that has not expired.
func (s *Store) Grants() (grants []Grant, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		grants, err = allGrants(tx)
		return err
	})
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(grants, Grant.expired), nil
}

// AddGrant stores a grant in place of any for the same client, profile and site, and returns its id.
func (s *Store) AddGrant(g Grant) (string, error) {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%q", g.Client, g.Profile, g.Site))
	g.ID, g.Created = hex.EncodeToString(sum[:6]), time.Now()
	return g.ID, s.update(func(tx *bbolt.Tx) error {
		if _, err := removeGrants(tx, func(old Grant) bool { return old.ID == g.ID }); err != nil {
			return err
		}
		return put(tx, g.bucket(), g.ID, g)
	})
}

// Revoke removes the grants that match, and counts them.
func (s *Store) Revoke(matches func(Grant) bool) (count int, err error) {
	err = s.update(func(tx *bbolt.Tx) error {
		count, err = removeGrants(tx, matches)
		return err
	})
	return count, err
}

// removeGrants also clears the expired ones away, which it does not count.
func removeGrants(tx *bbolt.Tx, matches func(Grant) bool) (count int, err error) {
	grants, err := allGrants(tx)
	for _, g := range grants {
		if over := g.expired(); err == nil && (over || matches(g)) {
			if err = tx.Bucket([]byte(g.bucket())).Delete([]byte(g.ID)); !over {
				count++
			}
		}
	}
	return count, err
}

// changeGrant does nothing if the grant has been revoked.
func changeGrant(tx *bbolt.Tx, id string, change func(*Grant)) error {
	for _, bucket := range []string{grantsBucket, timedBucket} {
		g, err := get[Grant](tx, bucket, id)
		if err == nil && g.ID != "" && !g.expired() {
			change(&g)
			err = put(tx, bucket, id, g)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
