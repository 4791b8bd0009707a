package webdriver

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

const maxReplyBytes = 256 << 20

// code is one of the protocol's error codes. A refusal matches its own with errors.Is.
type code string

func (c code) Error() string { return string(c) }

const (
	dialogOpen      code = "unexpected alert open"
	noDialog        code = "no such alert"
	noWindow        code = "no such window"
	noFrame         code = "no such frame"
	staleElement    code = "stale element reference"
	noSession       code = "invalid session id"
	scriptError     code = "javascript error"
	outOfBounds     code = "move target out of bounds"
	notInteractable code = "element not interactable"
)

// refusal is a command's failure, in the browser's words.
type refusal struct {
	Code    code   `json:"error"`
	Message string `json:"message"`
}

func (r *refusal) Error() string {
	return fmt.Sprintf("the browser answered: %s (%s)", r.Code, r.Message)
}

func (r *refusal) Is(target error) bool {
	switch r.Code {
	case target:
		return true
	case noWindow:
		return target == driver.TabGone
	case noFrame, staleElement:
		return target == driver.ErrGone
	case noSession:
		return target == errExited
	default:
		return false
	}
}

var errExited = errors.New("the browser has exited")

type object = map[string]any

// command is a request to the session. One with no body is a GET, unless it names a method.
type command struct {
	method, path string
	body         any
	result       any
	navigates    bool // which takes the session back to the main frame
}

// client speaks to one session of a WebDriver server.
type client struct {
	http *http.Client
	url  string
}

func (c client) do(ctx context.Context, cmd command) error {
	var body io.Reader
	if cmd.body != nil {
		cmd.method, body = http.MethodPost, bytes.NewReader(wire.Encode(cmd.body))
	}
	request, err := http.NewRequestWithContext(ctx, cmd.method, c.url+cmd.path, body)
	if err != nil {
		return err
	}
	request.Header.Set("Content-Type", "application/json")
	var data []byte
	response, err := c.http.Do(request)
	if err == nil {
		defer response.Body.Close()
		data, err = io.ReadAll(io.LimitReader(response.Body, maxReplyBytes))
	}
	if ctx.Err() != nil && err != nil {
		return context.Cause(ctx)
	} else if err != nil {
		return errExited // The cause would quote the session's id, which is all that guards the port.
	}
	var reply struct {
		Value wire.Raw `json:"value"`
	}
	if err := wire.Decode(data, &reply); err != nil {
		return fmt.Errorf("the WebDriver server's answer (%s) cannot be read: %w", response.Status, err)
	}
	if response.StatusCode != http.StatusOK {
		refused := &refusal{Code: code(response.Status)}
		_ = wire.Decode(reply.Value, refused) // The status stands for an error of another shape.
		return refused
	}
	if cmd.result == nil {
		return nil
	}
	return wire.Decode(reply.Value, cmd.result)
}
