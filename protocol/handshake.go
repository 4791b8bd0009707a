package protocol

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
)

// Hello opens the handshake, from the extension.
type Hello struct {
	Version int    `json:"version"`
	Nonce   string `json:"nonce"`
}

// Challenge answers Hello with the relay's proof, or with an error.
type Challenge struct {
	Version int    `json:"version"`
	Relay   string `json:"relay,omitzero"`
	Nonce   string `json:"nonce,omitzero"`
	Proof   string `json:"proof,omitzero"`
	Error   *Error `json:"error,omitzero"`
}

// Response ends the handshake. The extension says who it is only after the relay has proved itself.
type Response struct {
	Proof   string  `json:"proof"`
	Profile Profile `json:"profile"`
}

// Profile identifies the browser profile at the other end of a socket.
type Profile struct {
	ID      string `json:"id"`      // lasts as long as the extension is installed
	Run     string `json:"run"`     // changes whenever tab ids may have been reused
	Browser string `json:"browser"` // chrome, msedge, brave or chromium
	Release string `json:"release"` // the extension's version
}

// Role names the side that makes a proof, so that one side's proof cannot be echoed as the other's.
type Role string

// The two sides of the handshake.
const (
	RoleRelay     Role = "relay"
	RoleExtension Role = "extension"
)

// Prove shows knowledge of secret without revealing it.
func Prove(secret string, role Role, extensionNonce, relayNonce string) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write([]byte(string(role) + "\n" + extensionNonce + "\n" + relayNonce))
	return hex.EncodeToString(mac.Sum(nil))
}

// Verify checks a proof in constant time.
func Verify(proof, secret string, role Role, extensionNonce, relayNonce string) bool {
	return hmac.Equal([]byte(proof), []byte(Prove(secret, role, extensionNonce, relayNonce)))
}
