// Package discovery owns the records in the state folder by which relays and browsers find each other.
package discovery

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// RunDir holds a record for each relay that is waiting for, or talking to, a browser.
func RunDir(home string) string { return filepath.Join(home, "run") }

func hostsDir(home string) string { return filepath.Join(home, "hosts") }

// AnnounceRelay publishes a relay until withdraw is called or the process dies.
func AnnounceRelay(home string, relay protocol.Relay) (withdraw func(), err error) {
	return announce(filepath.Join(RunDir(home), relay.ID), relay)
}

// Relays returns the live relays.
func Relays(home string) []protocol.Relay { return live[protocol.Relay](RunDir(home)) }

// AnnounceHost publishes a running native host, and with it the profile that started it.
func AnnounceHost(home, id string, presence protocol.Presence) (withdraw func(), err error) {
	return announce(filepath.Join(hostsDir(home), id), presence)
}

// Hosts returns the profiles whose native host is running.
func Hosts(home string) []protocol.Presence { return live[protocol.Presence](hostsDir(home)) }

// announce holds a lock beside the record. The system drops it when the process dies, which tells
// a dead owner from a live one more surely than a process id, since those are reused.
func announce(base string, record any) (func(), error) {
	data, err := json.Marshal(record)
	if err != nil {
		return nil, err
	}
	if err := os.MkdirAll(filepath.Dir(base), 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(base + ".lock")
	if err := lock.Lock(); err != nil {
		return nil, err
	}
	withdraw := func() { remove(base, lock) }
	if err := files.Replace(base+".json", bytes.NewReader(data), 0o600); err != nil {
		withdraw()
		return nil, err
	}
	return withdraw, nil
}

// live reads the records in dir and sweeps away those of dead processes.
func live[T any](dir string) []T {
	entries, _ := os.ReadDir(dir)
	var records []T
	for _, entry := range entries {
		name := entry.Name()
		if filepath.Ext(name) != ".json" {
			continue
		}
		base := filepath.Join(dir, name[:len(name)-len(".json")])
		lock := flock.New(base + ".lock")
		if free, _ := lock.TryRLock(); free {
			remove(base, lock)
			continue
		}
		var record T
		if data, err := os.ReadFile(base + ".json"); err == nil && json.Unmarshal(data, &record) == nil {
			records = append(records, record)
		}
	}
	return records
}

func remove(base string, lock *flock.Flock) {
	_ = os.Remove(base + ".json")
	_ = lock.Close()
	_ = os.Remove(lock.Path())
}
