package server

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// ServeStdio serves one client until it goes away or ctx ends.
func ServeStdio(ctx context.Context, options Options, in io.Reader, out io.Writer) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	c := newClient(options, nil)
	c.runner.Session = session.New(options.Session)
	defer c.runner.Session.Close()
	go c.followPageTools(ctx.Done())

	writer := &lineWriter{out: out}
	reader := &lineReader{in: bufio.NewReaderSize(in, 64<<10), replies: writer, queued: make(chan struct{}, 1)}
	c.queued = func() {
		select {
		case reader.queued <- struct{}{}:
		default:
		}
	}
	// Calls under way end with the relay, so that nothing holds up its exit.
	c.server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(callCtx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			callCtx, stop := context.WithCancel(callCtx)
			defer stop()
			defer context.AfterFunc(ctx, stop)()
			return next(callCtx, method, request)
		}
	})
	transport := &mcp.IOTransport{Reader: io.NopCloser(reader), Writer: writer, MaxLineLength: 2 * maxRequestBytes}
	connection, err := c.server.Connect(ctx, transport, nil)
	if err != nil {
		return err
	}
	go func() {
		defer cancel()
		_ = connection.Wait() // However the client left, there is nobody to tell.
	}()
	<-ctx.Done()
	return nil
}

// lineReader feeds the SDK one message at a time. It answers a bad line itself, where the SDK would hang up.
// And since the SDK starts each call on a goroutine of its own, it holds the next line back until
// the call before it has its place in the session's queue.
type lineReader struct {
	in        *bufio.Reader
	replies   *lineWriter
	queued    chan struct{}
	protocol  string   // that the client asked for in initialize
	batched   [][]byte // the messages of a batch that have yet to be passed on
	rest      []byte
	afterCall bool
}

// queuePatience covers calls that the SDK turns down itself, and which so never reach the queue.
const queuePatience = 200 * time.Millisecond

func (r *lineReader) Read(p []byte) (int, error) {
	for len(r.rest) == 0 {
		if r.afterCall {
			select {
			case <-r.queued:
			case <-time.After(queuePatience):
			}
		}
		if err := r.next(); err != nil {
			return 0, err
		}
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

func (r *lineReader) next() error {
	if r.afterCall = false; len(r.batched) > 0 {
		line := r.batched[0]
		r.batched = r.batched[1:]
		return r.pass(line)
	}
	line, err := r.readLine()
	if line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))); len(line) == 0 {
		return err
	}
	if len(line) > maxRequestBytes {
		reason := fmt.Sprintf("a message may have at most %d MB; put large content in a file", maxRequestBytes>>20)
		return r.refuse(line, jsonrpc.CodeInvalidRequest, reason)
	}
	if members := []json.RawMessage{}; line[0] == '[' && json.Unmarshal(line, &members) == nil {
		return r.takeBatch(members)
	}
	return r.pass(line)
}

func (r *lineReader) takeBatch(members []json.RawMessage) error {
	switch {
	case r.protocol == "" || r.protocol >= firstProtocolWithoutBatches:
		return r.refuse(nil, jsonrpc.CodeInvalidRequest, "batches need an initialize with protocol 2025-03-26; send each message on its own line")
	case len(members) == 0 || len(members) > maxBatch:
		return r.refuse(nil, jsonrpc.CodeInvalidRequest, fmt.Sprintf("a batch must have 1 to %d messages", maxBatch))
	}
	messages, b := split(members)
	r.batched = messages
	return r.replies.expect(b)
}

func (r *lineReader) pass(line []byte) error {
	message, err := jsonrpc.DecodeMessage(line)
	if err != nil || !json.Valid(line) { // DecodeMessage overlooks text after the message, but the SDK's reader does not.
		return r.refuse(line, jsonrpc.CodeParseError, "each line must be one JSON-RPC 2.0 message and nothing else")
	}
	request, _ := message.(*jsonrpc.Request)
	if request != nil && request.Method == "initialize" && r.protocol == "" {
		var params mcp.InitializeParams
		_ = json.Unmarshal(request.Params, &params) // The SDK refuses those that cannot be read.
		r.protocol = params.ProtocolVersion
	}
	line = append(line, '\n')
	r.rest, r.afterCall = line, request != nil && request.Method == "tools/call"
	return nil
}

// readLine keeps no more of a line than it takes to see that it is too long.
func (r *lineReader) readLine() (line []byte, err error) {
	for {
		part, err := r.in.ReadSlice('\n')
		if len(line) <= maxRequestBytes {
			line = append(line, part...)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return line, err
		}
	}
}

var leadingID = regexp.MustCompile(`^\{[^{]*"id"\s*:\s*(0\b|[1-9]\d*|"[\w-]*")`)

func (r *lineReader) refuse(line []byte, code int64, message string) error {
	_, err := r.replies.Write(append(refusal(line, code, message), '\n'))
	return err
}

// refusal names the request's id if that comes before its parameters, so that the client's call does not hang.
func refusal(line []byte, code int64, message string) []byte {
	id := json.RawMessage("null")
	if match := leadingID.FindSubmatch(line[:min(len(line), 500)]); match != nil {
		id = match[1]
	}
	return browser.Encode(map[string]any{"jsonrpc": "2.0", "id": id, "error": jsonrpc.Error{Code: code, Message: message}})
}
