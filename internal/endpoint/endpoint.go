// Package endpoint finds out which protocol the browser at an address speaks.
package endpoint

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/gorilla/websocket"
)

const (
	patience    = 10 * time.Second
	answerBytes = 1 << 20
)

// Protocol is a way to speak to a browser.
type Protocol int

// The protocols.
const (
	CDP Protocol = iota + 1
	BiDi
)

// The errors never repeat the address, which may hold a token.
var (
	ErrNoAddress = errors.New("--endpoint must be the http or ws address of a browser's CDP or WebDriver BiDi port. " +
		"A browser that Playwright has bound to a name speaks only Playwright's own protocol; start it with --remote-debugging-port")
	ErrSilent = errors.New("nothing answers at --endpoint; start the browser with --remote-debugging-port, and pass that port's address")
	ErrOther  = errors.New("what answers at --endpoint speaks neither CDP nor WebDriver BiDi. A Playwright server has a protocol " +
		"of its own; start its browser with --remote-debugging-port, and pass that port's address")
)

// Parse checks the form of an address.
func Parse(address string) (*url.URL, error) {
	parsed, err := url.Parse(strings.TrimSpace(address))
	if err != nil || parsed.Host == "" || !slices.Contains([]string{"http", "https", "ws", "wss"}, parsed.Scheme) {
		return nil, ErrNoAddress
	}
	return parsed, nil
}

// Identify returns the protocol at an address, and the address to dial for it. It starts no session there.
func Identify(ctx context.Context, address *url.URL, headers http.Header) (Protocol, string, error) {
	if strings.Contains(address.Path, "/devtools/browser") {
		return CDP, address.String(), nil
	}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	socket, web := *address, *address
	socket.Scheme, web.Scheme = strings.Replace(address.Scheme, "http", "ws", 1), strings.Replace(address.Scheme, "ws", "http", 1)
	candidates, failure := []*url.URL{&socket}, ErrSilent
	if socket.Path == "" || socket.Path == "/" {
		socket.Path, web.Path = "/", "/"
		candidates = append(candidates, socket.JoinPath("session"))
	}
	if len(candidates) > 1 || web.Scheme == address.Scheme {
		if found, answered := debuggerURL(ctx, web.JoinPath("json/version"), headers); found != "" {
			return CDP, found, nil
		} else if answered {
			failure = ErrOther
		}
	}
	for _, candidate := range candidates {
		if protocol, answered := ask(ctx, candidate, headers); protocol != 0 {
			return protocol, candidate.String(), nil
		} else if answered {
			failure = ErrOther
		}
	}
	return 0, "", failure
}

func debuggerURL(ctx context.Context, version *url.URL, headers http.Header) (found string, answered bool) {
	request := (&http.Request{URL: version, Header: headers, Close: true}).WithContext(ctx)
	response, err := http.DefaultTransport.RoundTrip(request)
	if err != nil {
		return "", false
	}
	defer response.Body.Close()
	var about struct{ WebSocketDebuggerURL string }
	_ = json.NewDecoder(io.LimitReader(response.Body, answerBytes)).Decode(&about) // Any other answer names no address.
	return about.WebSocketDebuggerURL, true
}

// ask sends a command of CDP's, which BiDi refuses in a form of its own.
func ask(ctx context.Context, address *url.URL, headers http.Header) (protocol Protocol, answered bool) {
	conn, response, err := websocket.DefaultDialer.DialContext(ctx, address.String(), headers) //nolint:bodyclose // The library owns the body.
	if err != nil {
		return 0, response != nil
	}
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.Close() })()
	conn.SetReadLimit(answerBytes)
	var answer struct {
		Type   string
		Result struct{ ProtocolVersion string }
	}
	switch {
	case conn.WriteJSON(map[string]any{"id": 1, "method": "Browser.getVersion", "params": struct{}{}}) != nil, conn.ReadJSON(&answer) != nil:
	case answer.Result.ProtocolVersion != "":
		protocol = CDP
	case answer.Type == "error":
		protocol = BiDi
	}
	return protocol, true
}
