// Package direct is the back end for --cdp-endpoint: a browser that someone else started, and that is never closed.
package direct

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/gorilla/websocket"

	"github.com/mcpextension/mcp-extension/internal/persona"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

const commandTimeout = 5 * time.Second

// Endpoint says where a browser's debugging port is.
type Endpoint struct {
	URL     string
	Headers http.Header
	Timeout time.Duration
	// Permissions are granted to every site for as long as the connection lasts.
	Permissions []persona.Permission
}

// Browser is one session's connection.
type Browser struct {
	socket      *browser.Socket
	observer    browser.Observer
	permissions []persona.Permission

	mu        sync.Mutex // guards the fields below
	tabs      map[target.ID]*tab
	owners    map[string]*tab // by CDP session, of the tab itself or of a frame in it
	downloads map[string]*tab // by GUID
	contexts  map[string]cdp.BrowserContextID
}

var _ browser.Browser = (*Browser)(nil)

// Connect attaches to a running browser.
func Connect(ctx context.Context, endpoint Endpoint, observer browser.Observer) (*Browser, error) {
	conn, err := dial(ctx, endpoint)
	if err != nil {
		return nil, fmt.Errorf("no browser answers at --cdp-endpoint (%w); start one with --remote-debugging-port", err)
	}
	b := &Browser{
		socket: browser.NewSocket(conn), observer: observer, permissions: endpoint.Permissions, tabs: map[target.ID]*tab{},
		owners: map[string]*tab{}, downloads: map[string]*tab{}, contexts: map[string]cdp.BrowserContextID{},
	}
	go b.socket.Serve(b.receive)
	if _, err := cdp.Call(ctx, b.root(), target.SetDiscoverTargets, target.SetDiscoverTargetsParams{Discover: true}); err != nil {
		b.Leave()
		return nil, err
	}
	if err := b.grantPermissions(ctx, ""); err != nil {
		b.Leave()
		return nil, err
	}
	b.followDownloads(ctx, "")
	return b, nil
}

func dial(ctx context.Context, endpoint Endpoint) (*websocket.Conn, error) {
	if endpoint.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, endpoint.Timeout)
		defer cancel()
	}
	address := endpoint.URL
	if strings.HasPrefix(address, "http") {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, strings.TrimSuffix(address, "/")+"/json/version", nil)
		if err != nil {
			return nil, err
		}
		request.Header, request.Close = endpoint.Headers, true
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return nil, errors.Unwrap(err) // The wrapper repeats the URL, which may hold a token.
		}
		defer response.Body.Close()
		var version struct{ WebSocketDebuggerURL string }
		if err := json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(&version); err != nil {
			return nil, fmt.Errorf("/json/version answered %s and no address", response.Status)
		}
		address = version.WebSocketDebuggerURL
	}
	// The browser does not take fragmented messages, so each must fit the buffer.
	dialer := websocket.Dialer{WriteBufferSize: 8 << 20, WriteBufferPool: &sync.Pool{}}
	conn, _, err := dialer.DialContext(ctx, address, endpoint.Headers) //nolint:bodyclose // The library owns the body.
	return conn, err
}

func (b *Browser) grantPermissions(ctx context.Context, jar cdp.BrowserContextID) error {
	for _, permission := range b.permissions {
		descriptor := &cdpbrowser.PermissionDescriptor{Name: permission.Name, Sysex: permission.Sysex}
		params := cdpbrowser.SetPermissionParams{Permission: descriptor, Setting: "granted", BrowserContextID: jar}
		if _, err := cdp.Call(ctx, b.root(), cdpbrowser.SetPermission, params); err != nil {
			return fmt.Errorf("the browser did not grant %s (%w); take it out of --grant-permissions", permission.Name, err)
		}
	}
	return nil
}

// followDownloads asks for download events, leaving the browser's own choice of folder alone.
func (b *Browser) followDownloads(ctx context.Context, jar cdp.BrowserContextID) {
	_, _ = cdp.Call(ctx, b.root(), cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: "default", BrowserContextID: jar, EventsEnabled: new(true)})
}

// Existing takes those of the open web pages whose tab ids are wanted.
func (b *Browser) Existing(ctx context.Context, wanted func(id int) bool) ([]browser.Tab, error) {
	found, err := cdp.Call(ctx, b.root(), target.GetTargets, target.GetTargetsParams{})
	if err != nil {
		return nil, err
	}
	var tabs []browser.Tab
	for _, info := range found.TargetInfos {
		if info.Type == "page" && wanted(tabID(info.TargetID)) && (browser.SiteOf(info.URL) != "" || info.URL == "about:blank") {
			tabs = append(tabs, b.add(info.TargetID, true))
		}
	}
	return tabs, nil
}

// tabID is the same on every connection, so that a session finds its tab again after idling.
func tabID(id target.ID) int { return int(crc32.ChecksumIEEE([]byte(id))) }

func (b *Browser) add(id target.ID, lent bool) *tab {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.tabs[id] == nil { // A popup may be in the list of open pages as well.
		b.tabs[id] = &tab{browser: b, id: tabID(id), target: id, lent: lent}
	}
	return b.tabs[id]
}

// Open implements browser.Browser.
func (b *Browser) Open(ctx context.Context, foreground bool, isolatedContext string) (browser.Tab, error) {
	b.mu.Lock()
	jar := b.contexts[isolatedContext]
	b.mu.Unlock()
	if isolatedContext != "" && jar == "" {
		made, err := cdp.Call(ctx, b.root(), target.CreateBrowserContext, target.CreateBrowserContextParams{DisposeOnDetach: new(true)})
		if err != nil {
			return nil, err
		}
		jar = made.BrowserContextID
		if err := b.grantPermissions(ctx, jar); err != nil {
			return nil, err
		}
		b.followDownloads(ctx, jar)
		b.mu.Lock()
		b.contexts[isolatedContext] = jar
		b.mu.Unlock()
	}
	made, err := cdp.Call(ctx, b.root(), target.CreateTarget,
		target.CreateTargetParams{URL: "about:blank", Background: new(!foreground), BrowserContextID: jar})
	if err != nil {
		return nil, err
	}
	return b.add(made.TargetID, false), nil
}

// CopyDownload implements browser.Browser.
func (b *Browser) CopyDownload(context.Context, io.Writer, string) error {
	return errors.New("the file is on the browser's machine, out of the relay's reach")
}

// Revive implements browser.Browser. A lost connection is never taken up again; the session makes a new one.
func (b *Browser) Revive(context.Context) (bool, error) {
	if b.socket.Alive() {
		return false, nil
	}
	return true, browser.ErrRestarted
}

// Leave implements browser.Browser.
func (b *Browser) Leave() { b.socket.Close() }

type message struct {
	ID      int64           `json:"id,omitzero"`
	Session string          `json:"sessionId,omitzero"`
	Method  string          `json:"method,omitzero"`
	Params  json.RawMessage `json:"params,omitzero"`
	Result  json.RawMessage `json:"result,omitzero"`
	Error   *struct {
		Message string `json:"message"`
	} `json:"error,omitzero"`
}

// channel is a CDP session, or the browser itself, for commands that are not pipelined.
type channel struct {
	cdp.Session // Nothing here subscribes.
	socket      *browser.Socket
	id          string
}

func (b *Browser) root() channel { return channel{socket: b.socket} }

func (c channel) send(method string, params json.RawMessage) *browser.Call {
	return c.socket.Start(func(id int64) any { return message{ID: id, Session: c.id, Method: method, Params: params} })
}

func (c channel) Call(ctx context.Context, method string, params, result any) error {
	ctx, cancel := context.WithTimeoutCause(ctx, commandTimeout, errors.New("the browser did not answer "+method))
	defer cancel()
	return c.send(method, browser.Encode(params)).Wait(ctx, result)
}

func (b *Browser) receive(data []byte) {
	var m message
	switch err := browser.Decode(data, &m); {
	case err != nil:
	case m.Error != nil:
		b.socket.Finish(m.ID, nil, &protocol.Error{Code: protocol.CodeBrowser, Message: m.Error.Message})
	case m.ID != 0:
		b.socket.Finish(m.ID, m.Result, nil)
	case m.Session == "":
		b.browserEvent(m)
	default:
		b.tabEvent(m)
	}
}
