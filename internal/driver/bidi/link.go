package bidi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"

	"github.com/gorilla/websocket"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/wire"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// object is the parameters of a command, or a part of them.
type object = map[string]any

// The errors of WebDriver that the driver acts on.
const (
	noSuchFrame       protocol.Code = "no such frame"
	noSuchHandle      protocol.Code = "no such handle"
	noSuchNode        protocol.Code = "no such node"
	noSuchAlert       protocol.Code = "no such alert"
	outOfBounds       protocol.Code = "move target out of bounds"
	sessionNotCreated protocol.Code = "session not created"
)

var errTaken = errors.New("another client has Firefox's one remote session, or one that was killed left it taken. " +
	"Close that client, or restart Firefox; with --marionette and a marionette:// endpoint, a killed relay leaves nothing taken")

// link is one socket to Firefox's session.
type link struct {
	socket *browser.Socket
	// rejoin is where the session can be dialled again. One that was made over BiDi itself has no such address.
	rejoin string
	// hold is the Marionette connection, if that is what the session lives by.
	hold io.Closer
	// own means that the session was made over this socket, and stays taken unless it is ended.
	own bool
}

// CheckAddress says why an address cannot be an Options.Address, if it cannot.
func CheckAddress(address string) error {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || !slices.Contains([]string{"ws", "wss", "marionette"}, parsed.Scheme) {
		return errors.New("must be a ws or marionette URL, such as ws://127.0.0.1:9222 or marionette://127.0.0.1:2828")
	}
	return nil
}

// openLink starts a session, or joins the one that the address names.
func openLink(ctx context.Context, options Options, receive func(message)) (*link, error) {
	capabilities := object{
		"acceptInsecureCerts": options.IgnoreHTTPSErrors,
		// Dialogs wait for the agent's answer. A file picker could get none, so the browser only tells of it.
		"unhandledPromptBehavior": object{"default": "ignore", "beforeUnload": "ignore", "file": "dismiss"},
	}
	address, err := url.Parse(options.Address)
	if err != nil {
		return nil, err
	}
	l := &link{}
	switch {
	case address.Scheme == "marionette":
		if l.rejoin, l.hold, err = holdSession(ctx, address.Host, capabilities); err != nil {
			return nil, err
		}
	case strings.HasPrefix(address.Path, "/session/") && address.Path != "/session/":
		l.rejoin = options.Address
	default:
		address.Path = "/session"
		if err := l.dial(ctx, address.String(), receive); err != nil {
			return nil, err
		}
		err = l.send("session.new", object{"capabilities": object{"alwaysMatch": capabilities}}).done(ctx)
		l.own = err == nil
	}
	if l.socket == nil {
		err = l.dial(ctx, l.rejoin, receive)
	}
	if err != nil {
		l.close(ctx)
		return nil, err
	}
	return l, nil
}

// message is a reply or an event.
type message struct {
	ID      int64           `json:"id"`
	Method  string          `json:"method"`
	Params  wire.Raw        `json:"params"`
	Result  json.RawMessage `json:"result"`
	Error   protocol.Code   `json:"error"`
	Message string          `json:"message"`
}

// dial gives the link its socket. receive takes the events in their order, and must not block.
func (l *link) dial(ctx context.Context, address string, receive func(message)) error {
	conn, _, err := new(websocket.Dialer).DialContext(ctx, address, nil) //nolint:bodyclose // The library owns the body.
	if err != nil {
		return unanswered(err)
	}
	socket := browser.NewSocket(conn)
	l.socket = socket
	go socket.Serve(func(data []byte) {
		acknowledge(conn.NetConn())
		var m message
		switch err := wire.Decode(data, &m); {
		case err != nil:
		case m.Error != "":
			socket.Finish(m.ID, nil, &protocol.Error{Code: m.Error, Message: m.Message})
		case m.ID != 0:
			socket.Finish(m.ID, m.Result, nil)
		default:
			receive(m)
		}
	})
	return nil
}

func unanswered(err error) error {
	return fmt.Errorf("no Firefox answers at its address (%w); start one with --remote-debugging-port, "+
		"and with --marionette too for a marionette:// address", err)
}

// close gives the session up, so that the next client can have it.
func (l *link) close(ctx context.Context) {
	if l.own {
		_ = l.send("session.end", object{}).done(ctx) // If the socket is gone, nothing can end it.
	}
	if l.socket != nil {
		l.socket.Close()
	}
	if l.hold != nil {
		_ = l.hold.Close()
	}
}

// reply is a command under way.
type reply struct{ call *browser.Call }

// send starts a command without waiting for it, so that several can share one round trip.
func (l *link) send(method string, params object) reply {
	return reply{l.socket.Start(func(id int64) any { return object{"id": id, "method": method, "params": params} })}
}

func (r reply) into(ctx context.Context, result any) error { return typed(r.call.Wait(ctx, result)) }

func (r reply) done(ctx context.Context) error { return r.into(ctx, nil) }

func typed(err error) error {
	switch failure, _ := errors.AsType[*protocol.Error](err); {
	case errors.Is(err, noSuchFrame), errors.Is(err, noSuchHandle):
		return driver.ErrGone
	case errors.Is(err, noSuchNode):
		return driver.ErrRemoved
	case errors.Is(err, sessionNotCreated) && strings.Contains(failure.Message, "Maximum number"):
		return errTaken
	default:
		return err
	}
}
