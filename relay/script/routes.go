package script

import (
	"context"
	"encoding/json"
	"maps"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// verdictLimit is how long a request waits for the script's handler before it goes on as it was.
const verdictLimit = 30 * time.Second

// route sends every request that the gate lets routes see to the script, which does its own matching.
func (r *runner) route(ctx context.Context) error {
	if r.intercepting != nil {
		return nil
	}
	r.intercepting = &session.Route{
		Pattern: "**", Description: "a running script's", Matches: func(string) bool { return true },
		Handle: func(request engine.Paused) (engine.Verdict, bool) { return r.askScript(ctx, request) },
	}
	return r.call.AddRoute(ctx, r.intercepting)
}

func (r *runner) askScript(ctx context.Context, request engine.Paused) (engine.Verdict, bool) {
	answer := make(chan json.RawMessage, 1)
	r.mu.Lock()
	r.lastID++
	id := r.lastID
	r.verdicts[id] = answer
	r.mu.Unlock()
	headers := request.Headers
	request.Headers = withoutCredentials(headers)
	value, _ := json.Marshal(request)
	r.send(message{Type: "request", ID: id, Value: value})

	var verdict *struct {
		engine.Verdict
		Text string
	}
	select {
	case raw := <-answer:
		_ = json.Unmarshal(raw, &verdict) // One that cannot be read leaves the request alone.
	case <-time.After(verdictLimit):
	case <-ctx.Done():
	}
	if verdict == nil {
		return engine.Verdict{}, false
	}
	verdict.Body = []byte(verdict.Text)
	if verdict.Text == "" {
		verdict.Body = nil
	}
	for name, value := range headers { // What the script could not see, it did not mean to drop.
		if verdict.Status == 0 && verdict.Headers != nil && isCredential(name) && verdict.Headers[name] == "" {
			verdict.Headers[name] = value
		}
	}
	return verdict.Verdict, true
}

func (r *runner) takeVerdict(m message) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if answer := r.verdicts[m.ID]; answer != nil {
		answer <- m.Value
		delete(r.verdicts, m.ID)
	}
}

// dropRoutes ends the script's routes with the script, since their handlers live in its process.
func (r *runner) dropRoutes(ctx context.Context) (err error) {
	if r.intercepting != nil {
		_, err = r.call.RemoveRoutes(ctx, func(route *session.Route) bool { return route == r.intercepting })
	}
	return err
}

func withoutCredentials(headers map[string]string) map[string]string {
	kept := maps.Clone(headers)
	maps.DeleteFunc(kept, func(name, _ string) bool { return isCredential(name) })
	return kept
}

func isCredential(header string) bool {
	return strings.HasSuffix(header, "cookie") || strings.HasSuffix(header, "authorization")
}
