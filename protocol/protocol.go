// Package protocol is the wire contract between the relay, the native host and the extension.
// docs/protocol.md describes it; testdata/ holds the fixtures that the Go and JS tests share.
package protocol

import "encoding/json"

const (
	// Version rises only when a side that speaks the previous one could no longer be served.
	Version = 1

	// ExtensionID follows from the key in manifest.json.
	ExtensionID = "haiboehnnobifibekfcdjnnlegiodnjk"
	// ExtensionOrigin is the only Origin that may open the WebSocket.
	ExtensionOrigin = "chrome-extension://" + ExtensionID
	// HostName is the name under which browsers know the native host.
	HostName = "io.github.mcp_extension"

	// MaxMessageBytes bounds one WebSocket message after the handshake.
	MaxMessageBytes = 128 << 20
)

// Message is the envelope of a request (ID, Method), its response (ID, Result or Error) or an event
// (Method alone). A method with a dot in its name is CDP; the others are listed in operations.go.
type Message struct {
	ID      int64           `json:"id,omitzero"`
	Method  string          `json:"method,omitzero"`
	Session string          `json:"session,omitzero"`
	Tab     int             `json:"tab,omitzero"`
	Target  string          `json:"target,omitzero"` // the CDP session of an out-of-process frame
	Params  json.RawMessage `json:"params,omitzero"`
	Result  json.RawMessage `json:"result,omitzero"`
	Error   *Error          `json:"error,omitzero"`
}

// Code says what kind of failure an Error is. Codes are stable; messages are not.
type Code string

// The error codes.
const (
	CodeVersion    Code = "version"    // the two sides share no protocol version
	CodeNotLeased  Code = "not_leased" // the session holds no lease on the tab
	CodeForbidden  Code = "forbidden"  // the method or URL is never forwarded
	CodeStopped    Code = "stopped"    // the user pressed Stop or Cancel
	CodePaused     Code = "paused"     // the user has the tab for now
	CodeRestricted Code = "restricted" // the tab shows a page that cannot be debugged
	CodeDetached   Code = "detached"   // the debugger or the socket went away
	CodeBrowser    Code = "browser"    // the browser refused; the message is its own
)

// Error is a failed request.
type Error struct {
	Code    Code   `json:"code"`
	Message string `json:"message"`
	// Fate, with CodeDetached, is "unsent" if the command never reached the browser, "taken" if it did, and empty if that is not known.
	Fate string `json:"fate,omitzero"`
}

func (e *Error) Error() string { return e.Message }

// Is makes errors.Is compare codes.
func (e *Error) Is(target error) bool {
	code, ok := target.(Code)
	return ok && code == e.Code
}

func (c Code) Error() string { return string(c) }
