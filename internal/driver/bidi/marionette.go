package bidi

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/mcpextension/mcp-extension/internal/wire"
	"github.com/mcpextension/mcp-extension/protocol"
)

// holdSession starts a session through Marionette, Firefox's older protocol, and returns its BiDi address. Such a session
// can be dialled again, and ends when hold is closed or this process dies. One that is made over BiDi does neither.
func holdSession(ctx context.Context, host string, capabilities object) (address string, hold io.Closer, err error) {
	conn, err := new(net.Dialer).DialContext(ctx, "tcp", host)
	if err != nil {
		return "", nil, unanswered(err)
	}
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	capabilities["webSocketUrl"] = true
	if address, err = newSession(conn, capabilities); err != nil {
		_ = conn.Close()
		return "", nil, cmp.Or(context.Cause(ctx), err)
	}
	return address, conn, nil
}

func newSession(conn io.ReadWriter, capabilities object) (address string, err error) {
	packets := bufio.NewReader(conn)
	switch err := readPacket(packets, &object{}); { // The greeting.
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return "", errTaken // Marionette hangs up on a second client.
	case err != nil:
		return "", unanswered(err)
	}
	command := wire.Encode([]any{0, 1, "WebDriver:NewSession", capabilities})
	if _, err := fmt.Fprintf(conn, "%d:%s", len(command), command); err != nil {
		return "", err
	}
	var response [4]wire.Raw // Its kind, its id, an error and a result.
	var failure struct {
		Error   protocol.Code `json:"error"`
		Message string        `json:"message"`
	}
	var session struct {
		Capabilities struct {
			Address any `json:"webSocketUrl"`
		} `json:"capabilities"`
	}
	if err := readPacket(packets, &response); err != nil {
		return "", err
	}
	if err := cmp.Or(wire.Decode(response[2], &failure), wire.Decode(response[3], &session)); err != nil {
		return "", err
	}
	if failure.Error != "" {
		return "", typed(&protocol.Error{Code: failure.Error, Message: failure.Message})
	}
	if address, _ = session.Capabilities.Address.(string); address == "" {
		return "", errors.New("this Firefox has --marionette but not --remote-debugging-port; start it with both")
	}
	return address, nil
}

// readPacket reads a length, a colon, and that much JSON.
func readPacket(from *bufio.Reader, into any) error {
	const maxPacketBytes = 1 << 20
	var length int
	if _, err := fmt.Fscanf(from, "%d:", &length); err != nil {
		return err
	}
	if length < 0 || length > maxPacketBytes {
		return errors.New("what answered is not Marionette")
	}
	packet := make([]byte, length)
	if _, err := io.ReadFull(from, packet); err != nil {
		return err
	}
	return wire.Decode(packet, into)
}
