package server

import (
	"context"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/session"
)

const (
	pingInterval   = 3 * time.Second
	maxClients     = 100
	protocolHeader = "Mcp-Protocol-Version"
)

// HTTPOptions configure --port.
type HTTPOptions struct {
	Enabled        bool
	Host           string
	Port           int
	AllowedHosts   []string
	Token          string
	Shared         bool          // all clients share one session
	PingTimeout    time.Duration // zero for no heartbeat
	SessionTimeout time.Duration // after which a silent client's session expires
}

type httpServer struct {
	options Options
	shared  *session.Session
	clients atomic.Int32
	running sync.WaitGroup
}

// ServeHTTP serves Streamable HTTP at /mcp and /, and SSE at /sse, until ctx ends. It writes the address to announce.
func ServeHTTP(ctx context.Context, options Options, announce io.Writer) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", net.JoinHostPort(options.HTTP.Host, strconv.Itoa(options.HTTP.Port)))
	if err != nil {
		return fmt.Errorf("%w; choose another --port", err)
	}
	h := &httpServer{options: options}
	if options.HTTP.Shared {
		h.shared = session.New(options.Session)
		defer h.shared.Close()
	}
	// The SDK also asks for a server just to check the protocol version of a request in a known session.
	probe := newClient(options, sessionProtocols()).server
	serverFor := func(r *http.Request) *mcp.Server {
		if r.Header.Get("Mcp-Session-Id") != "" {
			return probe
		}
		return h.newServer(ctx)
	}
	mux := http.NewServeMux()
	withSessions := mcp.NewStreamableHTTPHandler(serverFor, &mcp.StreamableHTTPOptions{
		SessionTimeout: options.HTTP.SessionTimeout, DisableLocalhostProtection: true, MaxRequestBodyBytes: maxRequestBytes,
		EventStore: newReplies(),
	})
	streamable := (&stateless{httpServer: h, regulars: map[caller]*regular{}}).or(ctx, withRetry(withSessions))
	mux.Handle("/mcp", streamable)
	mux.Handle("/{$}", streamable)
	sse := mcp.NewSSEHandler(func(*http.Request) *mcp.Server { return h.newServer(ctx) }, &mcp.SSEOptions{DisableLocalhostProtection: true})
	mux.Handle("/sse", http.MaxBytesHandler(sse, maxRequestBytes))
	server := &http.Server{Handler: h.guard(mux), ReadHeaderTimeout: 10 * time.Second}
	defer context.AfterFunc(ctx, func() { _ = server.Close() })()

	address := "http://" + net.JoinHostPort(options.HTTP.Host, strconv.Itoa(listener.Addr().(*net.TCPAddr).Port))
	_, _ = fmt.Fprintf(announce, "Listening on %s\nStreamable HTTP is at %s/mcp, and SSE at %s/sse.\n", address, address, address)
	if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	h.running.Wait()
	return nil
}

// sessionProtocols leaves out the protocols that have no session; see stateless.
func sessionProtocols() []string {
	return slices.DeleteFunc(mcp.SupportedProtocolVersions(), func(version string) bool { return version >= firstStatelessProtocol })
}

// newServer makes a client's server. Its session begins with the client's first message and ends with its connection.
func (h *httpServer) newServer(ctx context.Context) *mcp.Server {
	if h.clients.Load() >= maxClients {
		return nil
	}
	c := newClient(h.options, sessionProtocols())
	var once sync.Once
	c.server.AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(callCtx context.Context, method string, request mcp.Request) (mcp.Result, error) {
			once.Do(func() {
				if c.runner.Session = h.shared; h.shared == nil {
					c.runner.Session = session.New(h.options.Session)
				}
				h.running.Go(func() { h.attend(ctx, c, request.GetSession().(*mcp.ServerSession)) })
			})
			return next(callCtx, method, request)
		}
	})
	return c.server
}

func (h *httpServer) attend(ctx context.Context, c *client, connection *mcp.ServerSession) {
	h.clients.Add(1)
	defer h.clients.Add(-1)
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	go func() {
		defer cancel()
		_ = connection.Wait()
	}()
	go c.followPageTools(ctx.Done())
	heartbeat(ctx, connection, h.options.HTTP.PingTimeout)
	if h.shared == nil {
		c.runner.Session.Close()
	}
	go func() { _ = connection.Close() }() // It waits for calls under way, which closing the session has just ended.
}

// heartbeat returns when ctx ends or a ping goes unanswered. A ping that cannot be sent,
// because the client keeps no stream open, says nothing about the client.
func heartbeat(ctx context.Context, connection *mcp.ServerSession, limit time.Duration) {
	for limit > 0 {
		select {
		case <-ctx.Done():
			return
		case <-time.After(min(pingInterval, limit)):
		}
		pingCtx, cancel := context.WithTimeout(ctx, limit)
		err := connection.Ping(pingCtx, nil)
		if cancel(); errors.Is(err, context.DeadlineExceeded) {
			return
		}
	}
	<-ctx.Done()
}

// guard keeps web pages out, by Origin and, against DNS rebinding, by Host; and checks the token.
func (h *httpServer) guard(next http.Handler) http.Handler {
	options := h.options.HTTP
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		origin, err := url.Parse(r.Header.Get("Origin"))
		scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
		switch {
		case !options.allowsHost(r.Host):
			http.Error(w, "This Host is not allowed; add it to --allowed-hosts.", http.StatusForbidden)
		case r.Header.Get("Origin") != "" && (err != nil || origin.Host != r.Host),
			r.Header.Get("Sec-Fetch-Site") == "cross-site", r.Header.Get("Sec-Fetch-Site") == "same-site":
			http.Error(w, "Web pages may not use this server.", http.StatusForbidden)
		case options.Token != "" &&
			(!strings.EqualFold(scheme, "Bearer") || subtle.ConstantTimeCompare([]byte(token), []byte(options.Token)) != 1):
			w.Header().Set("WWW-Authenticate", "Bearer")
			http.Error(w, "Send the relay's --token as Authorization: Bearer TOKEN.", http.StatusUnauthorized)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func (o HTTPOptions) allowsHost(header string) bool {
	name := (&url.URL{Host: header}).Hostname()
	if len(o.AllowedHosts) == 0 {
		return browser.IsLoopback(name) || strings.EqualFold(name, o.Host)
	}
	return slices.ContainsFunc(o.AllowedHosts, func(allowed string) bool {
		return allowed == "*" || strings.EqualFold(allowed, header) || strings.EqualFold(allowed, name)
	})
}
