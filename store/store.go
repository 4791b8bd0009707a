// Package store keeps grants, remembered tabs, profile names and the activity log in one bbolt file.
// Many relays share the file, so it is opened for each transaction and never held.
package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"sync"
	"time"

	"go.etcd.io/bbolt"
	bolterrors "go.etcd.io/bbolt/errors"
)

// SchemaVersion is the layout that this release writes. A file with a higher one is left alone.
const SchemaVersion = 1

const lockTimeout = 1500 * time.Millisecond

const (
	metaBucket     = "meta"
	grantsBucket   = "grants"
	placesBucket   = "places"
	profilesBucket = "profiles"
	activityBucket = "activity"
	versionKey     = "version"
)

// Store is the state file in one folder. The file is created by the first write.
type Store struct {
	path string
	// mu orders this process's transactions, which spares them bbolt's 50 ms polling for the file lock.
	mu sync.RWMutex
}

// In returns the store of a state folder.
func In(home string) *Store { return &Store{path: filepath.Join(home, "state.db")} }

// Dir returns the state folder.
func (s *Store) Dir() string { return filepath.Dir(s.path) }

// Check reports whether the file can be read.
func (s *Store) Check() error {
	return s.view(func(tx *bbolt.Tx) error {
		_, err := allGrants(tx)
		return err
	})
}

// view runs read on the stored state, if there is any.
func (s *Store) view(read func(*bbolt.Tx) error) error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if info, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	return s.transact(true, read)
}

func (s *Store) update(write func(*bbolt.Tx) error) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return err
	}
	return s.transact(false, func(tx *bbolt.Tx) error {
		return errors.Join(put(tx, metaBucket, versionKey, SchemaVersion), write(tx))
	})
}

func (s *Store) transact(readOnly bool, run func(*bbolt.Tx) error) (err error) {
	// bbolt panics on damaged pages, and faults on a truncated file because it maps it.
	var file *os.File
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			unlock(file)
			_ = file.Close()
			err = fmt.Errorf("%v", cause)
		}
		err = s.explain(err)
	}()
	db, err := bbolt.Open(s.path, 0o600, &bbolt.Options{
		ReadOnly: readOnly,
		Timeout:  lockTimeout,
		OpenFile: func(name string, flag int, mode os.FileMode) (opened *os.File, err error) {
			file, err = os.OpenFile(name, flag, mode)
			return file, err
		},
	})
	if err != nil {
		return err
	}
	defer db.Close()
	checked := func(tx *bbolt.Tx) error {
		version, err := get[int](tx, metaBucket, versionKey)
		if err != nil {
			return err
		}
		if version > SchemaVersion {
			return errNewer
		}
		return run(tx)
	}
	if readOnly {
		return db.View(checked)
	}
	return db.Update(checked)
}

var errNewer = errors.New("was written by a newer mcp-extension; upgrade this one")

func (s *Store) explain(err error) error {
	var pathErr *fs.PathError
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errNewer):
		return fmt.Errorf("the state file %s %w", s.path, err)
	case errors.Is(err, bolterrors.ErrTimeout):
		return fmt.Errorf("the state file %s is locked by another process; end that process or try again", s.path)
	case errors.As(err, &pathErr):
		return fmt.Errorf("the state file cannot be used (%w); check its permissions and the free disk space", err)
	default:
		return fmt.Errorf("the state file %s is damaged (%w); it was left as it is, and moving it away starts a new one", s.path, err)
	}
}

func get[T any](tx *bbolt.Tx, bucket, key string) (value T, err error) {
	if b := tx.Bucket([]byte(bucket)); b != nil {
		if data := b.Get([]byte(key)); data != nil {
			err = json.Unmarshal(data, &value)
		}
	}
	return value, err
}

func all[T any](tx *bbolt.Tx, bucket string) (values []T, err error) {
	b := tx.Bucket([]byte(bucket))
	if b == nil {
		return nil, nil
	}
	err = b.ForEach(func(_, data []byte) error {
		values = append(values, *new(T))
		return json.Unmarshal(data, &values[len(values)-1])
	})
	return values, err
}

func put(tx *bbolt.Tx, bucket, key string, value any) error {
	b, err := tx.CreateBucketIfNotExists([]byte(bucket))
	if err != nil {
		return err
	}
	data, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return b.Put([]byte(key), data)
}
