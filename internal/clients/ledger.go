package clients

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"github.com/mcpextension/mcp-extension/relay/files"
)

// ledgerPath lists a state folder's additions, so that uninstalling takes out those and no server that the user wrote.
func ledgerPath(home string) string { return filepath.Join(home, "clients.json") }

func additions(home string) (all []Addition) {
	_ = files.ReadJSON(ledgerPath(home), &all) // Often there are none.
	return all
}

func keep(home string, all []Addition) error {
	if len(all) == 0 {
		return os.RemoveAll(ledgerPath(home))
	}
	data, err := json.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	return files.Replace(ledgerPath(home), bytes.NewReader(data), 0o600)
}

// Remember notes an addition for UndoAll.
func Remember(home string, added Addition) error {
	others := slices.DeleteFunc(additions(home), func(a Addition) bool { return a.File == added.File && a.Name == added.Name })
	return keep(home, append(others, added))
}

// UndoAll undoes the remembered additions, and returns those that it took out. One that fails is kept for another try.
func UndoAll(home string) (undone []Addition, err error) {
	var failed []Addition
	for _, added := range additions(home) {
		if removed, cause := added.Undo(); cause != nil {
			failed, err = append(failed, added), errors.Join(err, cause)
		} else if removed {
			undone = append(undone, added)
		}
	}
	return undone, errors.Join(err, keep(home, failed))
}
