package store

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"time"

	"go.etcd.io/bbolt"
)

// Level is how much a grant allows.
type Level string

// The levels. Act includes Read.
const (
	Read Level = "read"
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
}

// Grants returns every stored grant.
func (s *Store) Grants() (grants []Grant, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		grants, err = all[Grant](tx, grantsBucket)
		return err
	})
	if err != nil {
		return nil, err
	}
	return grants, nil
}

// AddGrant stores a grant in place of any for the same client, profile and site, and returns its id.
func (s *Store) AddGrant(g Grant) (string, error) {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q%q%q", g.Client, g.Profile, g.Site))
	g.ID, g.Created = hex.EncodeToString(sum[:6]), time.Now()
	return g.ID, s.update(func(tx *bbolt.Tx) error { return put(tx, grantsBucket, g.ID, g) })
}

// Revoke removes the grants that match, and counts them.
func (s *Store) Revoke(matches func(Grant) bool) (count int, err error) {
	err = s.update(func(tx *bbolt.Tx) error {
		grants, err := all[Grant](tx, grantsBucket)
		for _, g := range grants {
			if err == nil && matches(g) {
				err = tx.Bucket([]byte(grantsBucket)).Delete([]byte(g.ID))
				count++
			}
		}
		return err
	})
	return count, err
}
