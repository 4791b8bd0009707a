package store

import (
	"fmt"

	"go.etcd.io/bbolt"
)

// Place is where a client last worked from one workspace.
type Place struct {
	Profile string `json:"profile"`
	Run     string `json:"run"` // tab ids are reused after the browser restarts
	Tab     int    `json:"tab"`
	// RefSpace and NextRef let a later process go on numbering elements where this one left off.
	RefSpace string `json:"refSpace"`
	NextRef  int    `json:"nextRef"`
}

func placeKey(client, workspace string) string { return fmt.Sprintf("%q%q", client, workspace) }

// Place returns the zero Place if none is remembered.
func (s *Store) Place(client, workspace string) (place Place, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		place, err = get[Place](tx, placesBucket, placeKey(client, workspace))
		return err
	})
	return place, err
}

// Remember stores where a client works.
func (s *Store) Remember(client, workspace string, place Place) error {
	return s.update(func(tx *bbolt.Tx) error { return put(tx, placesBucket, placeKey(client, workspace), place) })
}

// ProfileNamed returns the id of the profile with that name, or "".
func (s *Store) ProfileNamed(name string) (id string, err error) {
	err = s.view(func(tx *bbolt.Tx) error {
		id, err = get[string](tx, profilesBucket, name)
		return err
	})
	return id, err
}

// NameProfile gives a profile a name.
func (s *Store) NameProfile(name, id string) error {
	return s.update(func(tx *bbolt.Tx) error { return put(tx, profilesBucket, name, id) })
}
