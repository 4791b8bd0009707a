package server

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpextension/mcp-extension/relay/session"
)

// caller stands for a session, in the protocols that have none. It is the caller's own claim, so the token must vouch for it.
type caller struct {
	client string
	window string // the address's ?session=, by which two windows of one client keep apart
}

// regular is what the relay keeps for a caller between its requests.
type regular struct {
	handler http.Handler
	leave   context.CancelFunc
	busy    int // requests under way
	expiry  *time.Timer
}

// stateless serves the protocols that have no session.
type stateless struct {
	*httpServer
	mu       sync.Mutex // guards regulars, and their fields
	regulars map[caller]*regular
}

// or serves the requests that are its own, and passes the others on. Without a token, any account could claim a client's
// name and so its tabs; unless all share them anyway, clients are then offered only the protocols that have sessions.
func (s *stateless) or(ctx context.Context, withSessions http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get(protocolHeader) < firstStatelessProtocol || s.options.HTTP.Token == "" && s.shared == nil {
			withSessions.ServeHTTP(w, r)
			return
		}
		body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxRequestBytes))
		if err != nil {
			http.Error(w, fmt.Sprintf("A message may have at most %d MB.", maxRequestBytes>>20), http.StatusRequestEntityTooLarge)
			return
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		who := caller{client: clientName(claimIn(body)), window: r.URL.Query().Get("session")}
		known := s.enter(ctx, who)
		if known == nil {
			http.Error(w, fmt.Sprintf("The relay serves at most %d clients; try again later.", maxClients), http.StatusServiceUnavailable)
			return
		}
		defer s.exit(who, known)
		known.handler.ServeHTTP(w, r)
	})
}

func claimIn(body []byte) *mcp.Implementation {
	var request struct {
		Params struct {
			Meta struct {
				Client *mcp.Implementation `json:"io.modelcontextprotocol/clientInfo"`
			} `json:"_meta"`
		} `json:"params"`
	}
	_ = json.Unmarshal(body, &request) // The SDK refuses what cannot be read.
	return request.Params.Meta.Client
}

// enter returns nil if there are too many clients.
func (s *stateless) enter(ctx context.Context, who caller) *regular {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := s.regulars[who]
	if known == nil {
		if int(s.clients.Load())+len(s.regulars) >= maxClients {
			return nil
		}
		known = s.welcome(ctx)
		s.regulars[who] = known
	}
	if known.busy++; known.expiry != nil {
		known.expiry.Stop()
		known.expiry = nil
	}
	return known
}

func (s *stateless) welcome(ctx context.Context) *regular {
	c := newClient(s.options, nil)
	if c.runner.Session = s.shared; s.shared == nil {
		c.runner.Session = session.New(s.options.Session)
	}
	ctx, leave := context.WithCancel(ctx)
	s.running.Go(func() {
		if c.followPageTools(ctx.Done()); s.shared == nil {
			c.runner.Session.Close()
		}
	})
	return &regular{leave: leave, handler: mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return c.server },
		&mcp.StreamableHTTPOptions{
			Stateless: true, PropagateRequestCancellation: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: maxRequestBytes,
		})}
}

func (s *stateless) exit(who caller, known *regular) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if known.busy--; known.busy > 0 || s.options.HTTP.SessionTimeout == 0 {
		return
	}
	var expiry *time.Timer
	expiry = time.AfterFunc(s.options.HTTP.SessionTimeout, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if known.expiry == expiry {
			delete(s.regulars, who)
			known.leave()
		}
	})
	known.expiry = expiry
}
