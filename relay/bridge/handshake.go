package bridge

import (
	"crypto/rand"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/gorilla/websocket"

	"github.com/mcpextension/mcp-extension/protocol"
)

const (
	handshakeTimeout  = 5 * time.Second
	maxHandshakeBytes = 4096
)

var upgrader = websocket.Upgrader{
	ReadBufferSize:  64 << 10,
	WriteBufferSize: 64 << 10,
	CheckOrigin:     func(r *http.Request) bool { return r.Header.Get("Origin") == protocol.ExtensionOrigin },
}

// accept upgrades a request from the extension, and has each side prove that it knows the secret.
func accept(w http.ResponseWriter, r *http.Request, relay, secret string) (*websocket.Conn, protocol.Profile, error) {
	conn, err := upgrader.Upgrade(w, r, nil)
	if err != nil {
		return nil, protocol.Profile{}, err
	}
	conn.SetReadLimit(maxHandshakeBytes)
	_ = conn.NetConn().SetDeadline(time.Now().Add(handshakeTimeout))
	profile, err := shakeHands(conn, relay, secret)
	if err != nil {
		_ = conn.Close()
		return nil, profile, err
	}
	return conn, profile, conn.NetConn().SetDeadline(time.Time{})
}

func shakeHands(conn *websocket.Conn, relay, secret string) (none protocol.Profile, err error) {
	var hello protocol.Hello
	if err := conn.ReadJSON(&hello); err != nil {
		return none, err
	}
	if hello.Version != protocol.Version {
		refusal := &protocol.Error{Code: protocol.CodeVersion, Message: fmt.Sprintf(
			"The relay speaks protocol %d and the extension %d. Run `mcp-extension install` with the newest release, and restart the MCP client.",
			protocol.Version, hello.Version)}
		return none, errors.Join(refusal, conn.WriteJSON(protocol.Challenge{Version: protocol.Version, Error: refusal}))
	}
	nonce := rand.Text()
	proof := protocol.Prove(secret, protocol.RoleRelay, hello.Nonce, nonce)
	if err := conn.WriteJSON(protocol.Challenge{Version: protocol.Version, Relay: relay, Nonce: nonce, Proof: proof}); err != nil {
		return none, err
	}
	var response protocol.Response
	if err := conn.ReadJSON(&response); err != nil {
		return none, err
	}
	if !protocol.Verify(response.Proof, secret, protocol.RoleExtension, hello.Nonce, nonce) {
		return none, errors.New("the other side does not know the secret")
	}
	return response.Profile, nil
}
