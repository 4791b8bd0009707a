package scripting

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/mask"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// verdictLimit is how long a request waits for the script's handler before it goes on as it was.
const verdictLimit = 30 * time.Second

// interception is the one route by which a script sees requests. It does its own matching.
type interception struct {
	route *session.Route
	ended chan struct{}

	mu      sync.Mutex // guards the fields below
	waiting map[int]heldRequest
	lastID  int
}

type heldRequest struct {
	engine.Paused
	verdict chan json.RawMessage
}

func (r *Runner) intercept(ctx context.Context) error {
	if r.routes.route != nil {
		return nil
	}
	r.routes.ended = make(chan struct{})
	r.routes.route = &session.Route{
		Pattern: "**", Description: "a running script's", Matches: func(string) bool { return true }, Handle: r.judge,
	}
	return r.call.AddRoute(ctx, r.routes.route)
}

// ownHeader marks the script's own requests, which its routes must not see again.
func (r *Runner) ownHeader() string { return "x-" + strings.ToLower(r.name) }

func (r *Runner) judge(request engine.Paused) (engine.Verdict, bool) {
	if _, own := request.Headers[r.ownHeader()]; own {
		headers := maps.Clone(request.Headers)
		delete(headers, r.ownHeader())
		return engine.Verdict{Headers: headers}, true
	}
	id, answer := r.routes.hold(request)
	defer r.routes.take(id)
	r.child.tell("request", struct {
		ID                     int
		Tab, URL, Method, Type string
		Frame                  tabstate.FrameID
		RequestHeaders         map[string]string
		Body                   []byte
	}{
		id, r.first.NameOfTab(request), request.URL, request.Method, request.Type, request.Frame,
		tabstate.WithoutCredentials(request.Headers), mask.Passwords([]byte(request.Body), request.PasswordNames),
	})
	var verdict *engine.Verdict
	select {
	case raw := <-answer:
		_ = json.Unmarshal(raw, &verdict) // One that cannot be read leaves the request alone.
	case <-time.After(verdictLimit):
	case <-r.routes.ended:
	}
	if verdict == nil {
		return engine.Verdict{}, false
	}
	if verdict.Status == 0 && verdict.Headers != nil {
		keepCredentials(verdict.Headers, request.Headers)
	}
	if verdict.Status == 0 && cmp.Or(verdict.URL, request.URL) == request.URL {
		verdict.Body = mask.KeepPasswords(verdict.Body, []byte(request.Body))
	}
	return *verdict, true
}

func (i *interception) hold(request engine.Paused) (id int, verdict <-chan json.RawMessage) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.lastID++; i.waiting == nil {
		i.waiting = map[int]heldRequest{}
	}
	i.waiting[i.lastID] = heldRequest{request, make(chan json.RawMessage, 1)}
	return i.lastID, i.waiting[i.lastID].verdict
}

func (i *interception) held(id int) (request heldRequest, found bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	request, found = i.waiting[id]
	return request, found
}

func (i *interception) take(id int) (request heldRequest, found bool) {
	i.mu.Lock()
	defer i.mu.Unlock()
	request, found = i.waiting[id]
	delete(i.waiting, id)
	return request, found
}

func (i *interception) takeVerdict(m message) {
	if request, found := i.take(m.ID); found {
		request.verdict <- m.Value
	}
}

// drop ends the script's routes with the script, since their handlers live in its process.
func (i *interception) drop(ctx context.Context, call *session.Call) (err error) {
	if i.route != nil {
		close(i.ended)
		_, err = call.RemoveRoutes(ctx, func(route *session.Route) bool { return route == i.route })
	}
	return err
}

// fetch sends a request with the user's cookies. One made for a route gets back what the script was not shown of it.
func fetch(ctx context.Context, s *step) (any, error) {
	request := &s.Request
	if request.Headers == nil {
		request.Headers = map[string]string{}
	}
	if held, found := s.runner.routes.held(s.Number); found && held.URL == s.Text {
		if keepCredentials(request.Headers, held.Headers); request.Body == nil {
			request.Body = []byte(held.Body)
		}
		request.Body = mask.KeepPasswords(request.Body, []byte(held.Body))
	}
	if s.runner.routes.route != nil {
		request.Headers[s.runner.ownHeader()] = "1"
	}
	var answer struct {
		action.FileHead
		Body []byte `json:"body"`
	}
	receiver := action.Receiver{MaxBytes: maxFileBytes, Failures: true, Receive: func(head action.FileHead, content io.Reader) (err error) {
		answer.FileHead = head
		answer.Body, err = io.ReadAll(content)
		return err
	}}
	receiver.Patient = true // The script has its own timeout.
	err := s.call.Send(ctx, action.FetchArgs{URL: s.Text, Request: request, Receiver: receiver}, s.Steps)
	return answer, err
}

// keepCredentials puts back what the script could not see, and so did not mean to drop.
func keepCredentials(headers, original map[string]string) {
	for name, value := range original {
		if tabstate.IsCredential(name) && headers[name] == "" {
			headers[name] = value
		}
	}
}
