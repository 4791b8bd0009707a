package server

import (
	"context"
	"errors"
	"io"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	firstPrimingProtocol = "2025-11-25"
	maxReplayBytes       = 4 << 20
	retryField           = "retry: 1000\n" // ms until a client comes back for the rest of a broken stream
)

// replies keeps the newest events of calls' streams, so that a client whose connection broke can fetch its reply.
// With a store, the SDK also begins each such stream with a priming event.
type replies struct{ *mcp.MemoryEventStore }

func newReplies() replies {
	store := mcp.NewMemoryEventStore(nil)
	store.SetMaxBytes(maxReplayBytes)
	return replies{store}
}

// Append keeps nothing of the stream that belongs to no call. A kept ping would count as sent, and a client without that stream as dead.
func (r replies) Append(ctx context.Context, session, stream string, data []byte) error {
	if stream == "" {
		return errors.New("the client has no stream open")
	}
	return r.MemoryEventStore.Append(ctx, session, stream, data)
}

// withRetry adds the retry field to the first event of each stream. The SDK sends one only when it closes a stream itself.
func withRetry(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(protocolHeader) >= firstPrimingProtocol {
			w = &retrying{ResponseWriter: w}
		}
		next.ServeHTTP(w, r)
	})
}

type retrying struct {
	http.ResponseWriter
	begun bool
}

func (w *retrying) Write(data []byte) (int, error) {
	if !w.begun && w.Header().Get("Content-Type") == "text/event-stream" {
		w.begun = true
		if _, err := io.WriteString(w.ResponseWriter, retryField); err != nil {
			return 0, err
		}
	}
	return w.ResponseWriter.Write(data)
}

// Unwrap lets the SDK flush.
func (w *retrying) Unwrap() http.ResponseWriter { return w.ResponseWriter }
