package server

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	firstProtocolWithoutBatches = "2025-06-18"
	maxBatch                    = 100
)

// batch gathers the replies to the calls of a JSON-RPC batch. The SDK is given those calls one by one,
// because it would run a batch's in any order, and hang up on a bad one.
type batch struct {
	awaited []jsonrpc.ID
	replies [][]byte
}

// lineWriter writes one message at a time, and holds back the replies of a batch until it has them all.
type lineWriter struct {
	mu      sync.Mutex // guards the fields below
	out     io.Writer
	batches []*batch
}

func (w *lineWriter) Write(line []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	b := w.claim(line)
	if b == nil {
		return w.out.Write(line)
	}
	b.replies = append(b.replies, bytes.Clone(bytes.TrimSpace(line)))
	return len(line), w.finish(b)
}

func (*lineWriter) Close() error { return nil }

// expect takes a batch whose calls are about to be served.
func (w *lineWriter) expect(b *batch) error {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.batches = append(w.batches, b)
	return w.finish(b)
}

// claim returns the batch that was waiting for a line, if one was.
func (w *lineWriter) claim(line []byte) *batch {
	if len(w.batches) == 0 {
		return nil
	}
	message, _ := jsonrpc.DecodeMessage(line)
	if reply, ok := message.(*jsonrpc.Response); ok {
		for _, b := range w.batches {
			if i := slices.Index(b.awaited, reply.ID); i >= 0 {
				b.awaited = slices.Delete(b.awaited, i, i+1)
				return b
			}
		}
	}
	return nil
}

// finish writes a batch if it is complete. One of notifications alone gets no reply.
func (w *lineWriter) finish(b *batch) (err error) {
	if len(b.awaited) > 0 {
		return nil
	}
	if w.batches = slices.DeleteFunc(w.batches, func(other *batch) bool { return other == b }); len(b.replies) > 0 {
		_, err = w.out.Write(slices.Concat([]byte("["), bytes.Join(b.replies, []byte(",")), []byte("]\n")))
	}
	return err
}

// split returns a batch's good messages, and the batch with its replies to the others.
func split(members []json.RawMessage) (messages [][]byte, b *batch) {
	b = &batch{}
	for _, member := range members {
		message, err := jsonrpc.DecodeMessage(member)
		request, _ := message.(*jsonrpc.Request)
		switch {
		case err != nil:
			b.replies = append(b.replies, refusal(member, jsonrpc.CodeInvalidRequest, "each member of a batch must be a JSON-RPC 2.0 message"))
			continue
		case request == nil || !request.IsCall():
		case slices.Contains(b.awaited, request.ID):
			b.replies = append(b.replies, refusal(nil, jsonrpc.CodeInvalidRequest, "each request of a batch needs an id of its own"))
			continue
		default:
			b.awaited = append(b.awaited, request.ID)
		}
		messages = append(messages, member)
	}
	return messages, b
}
