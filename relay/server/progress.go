package server

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// progressInterval is the longest that a call stays silent. Many clients start their timeout again when they hear of progress.
const progressInterval = 5 * time.Second

// progress returns how a call tells its client what it is at, which is nil if the client did not ask. Nothing is sent after stop.
func progress(ctx context.Context, request *mcp.CallToolRequest) (tell func(string), stop func()) {
	token := request.Params.GetProgressToken()
	if token == nil {
		return nil, func() {}
	}
	var mu sync.Mutex // guards the variables below, and keeps notifications in order
	var silence *time.Timer
	count, stopped, began := 0.0, false, time.Now()
	tell = func(message string) {
		mu.Lock()
		defer mu.Unlock()
		if stopped {
			return
		}
		count++
		// A client that has gone cancels the call.
		_ = request.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: count, Message: message})
		silence.Reset(progressInterval)
	}
	mu.Lock()
	defer mu.Unlock()
	silence = time.AfterFunc(progressInterval, func() { tell(fmt.Sprintf("Still at work after %.0f s", time.Since(began).Seconds())) })
	return tell, func() {
		mu.Lock()
		defer mu.Unlock()
		stopped = true
		silence.Stop()
	}
}
