package protocol

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"io"
)

// MaxNativeBytes is the largest native message that a browser accepts; it bounds both directions.
const MaxNativeBytes = 1 << 20

// Native messages use the Message envelope. The extension asks, and the host sends NativeRelays unasked.
const (
	NativeHello  = "hello"  // Presence
	NativeGrants = "grants" // → the profile's grants, the never-list and the newest activity
	NativeRevoke = "revoke" // Text, a grant's id
	NativeLevel  = "level"  // {id, level}: changes what a grant allows
	NativeNever  = "never"  // {site, listed}: puts a site on the never-list, or takes it off
	NativeRelays = "relays" // Relays

	NativeActivity = "activity" // {before} → a page of the log, newest first
	NativePictures = "pictures" // {read: name} → a JPEG; {keep: bool}; or {clear: true}
)

// Presence tells the native host which extension it serves.
type Presence struct {
	Version int     `json:"version"`
	Profile Profile `json:"profile"`
}

// Relay is where a waiting relay listens.
type Relay struct {
	ID      string `json:"id"`
	Port    int    `json:"port"`
	Secret  string `json:"secret"`
	PID     int    `json:"pid"`
	Version int    `json:"version"`
}

// Relays is the host's view of the state folder.
type Relays struct {
	Relays []Relay `json:"relays"`
	// Build identifies the installed extension files, so that the extension notices an upgrade.
	Build string `json:"build"`
}

// ReadNative reads one length-prefixed native message.
func ReadNative(r io.Reader) (Message, error) {
	var size uint32
	if err := binary.Read(r, binary.NativeEndian, &size); err != nil {
		return Message{}, err
	}
	if size > MaxNativeBytes {
		return Message{}, fmt.Errorf("a native message of %d bytes is over the limit of %d", size, MaxNativeBytes)
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(r, body); err != nil {
		return Message{}, err
	}
	var m Message
	err := json.Unmarshal(body, &m)
	return m, err
}

// WriteNative writes one length-prefixed native message.
func WriteNative(w io.Writer, m Message) error {
	body, err := json.Marshal(m)
	if err != nil {
		return err
	}
	if len(body) > MaxNativeBytes {
		return fmt.Errorf("a native message of %d bytes is over the limit of %d", len(body), MaxNativeBytes)
	}
	_, err = w.Write(append(binary.NativeEndian.AppendUint32(nil, uint32(len(body))), body...))
	return err
}
