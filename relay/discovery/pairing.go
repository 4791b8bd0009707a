package discovery

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/mcpextension/mcp-extension/relay/files"
)

// DefaultPairingPort is where a paired relay listens unless the user picks another port.
const DefaultPairingPort = 47613

// Pairing is a fixed port and secret, for a browser that cannot start the native host.
type Pairing struct {
	Port   int    `json:"port"`
	Secret string `json:"secret"`
}

// Code is what the user pastes into the extension.
func (p Pairing) Code() string { return fmt.Sprintf("%d-%s", p.Port, p.Secret) }

func pairingPath(home string) string { return filepath.Join(home, "pairing.json") }

// Pair makes a pairing in place of any earlier one.
func Pair(home string, port int) (Pairing, error) {
	pairing := Pairing{Port: port, Secret: rand.Text()}
	data, err := json.Marshal(pairing)
	if err != nil {
		return pairing, err
	}
	return pairing, files.Replace(pairingPath(home), bytes.NewReader(data), 0o600)
}

// Paired returns the pairing, or nil if there is none.
func Paired(home string) (*Pairing, error) {
	var pairing Pairing
	err := files.ReadJSON(pairingPath(home), &pairing)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, nil
	case err != nil || pairing.Secret == "":
		return nil, fmt.Errorf("%s cannot be read; run `mcp-extension pair` again, or `mcp-extension pair --revoke`", pairingPath(home))
	}
	return &pairing, nil
}

// Unpair revokes the pairing.
func Unpair(home string) error { return os.RemoveAll(pairingPath(home)) }
