package contract

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/engine/scripts"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const patience = 40 * time.Second

// clause is one promise. Its tab is attached, and has loaded page.
type clause struct {
	name  string
	page  string
	check func(*trial)
}

// trial is a clause being tried. It follows its tab as the engine would.
type trial struct {
	*testing.T
	ctx      context.Context //nolint:containedctx // It bounds the whole clause.
	browser  driver.Browser
	observer *observer
	tab      driver.Tab
	url      string

	mu    sync.Mutex // guards the fields below
	state *tabstate.Tab
	rules driver.Rules
}

func hold(t *testing.T, b driver.Browser, seen *observer, clauses []clause) {
	for _, c := range clauses {
		t.Run(c.name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("Content-Type", "text/html")
				if io.WriteString(w, `<!doctype html><link rel="icon" href="data:,">`); r.URL.Path == "/" {
					io.WriteString(w, strings.ReplaceAll(c.page, "$OTHER", "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)))
				} else {
					io.WriteString(w, "<p>At "+r.URL.Path)
				}
			}))
			defer server.Close()
			defer server.CloseClientConnections()
			ctx, cancel := context.WithTimeout(t.Context(), patience)
			defer cancel()
			x := &trial{T: t, ctx: ctx, browser: b, observer: seen, url: server.URL, state: tabstate.New()}
			x.tab = must(b.Open(ctx, true, ""))(t)
			defer x.tab.Close(ctx) //nolint:errcheck // A clause may have closed it.
			must(x.tab.Attach(ctx, x, driver.Setup{Patience: patience}))(t)
			x.visit("/")
			c.check(x)
		})
	}
}

func (x *trial) Report(event tabstate.Event) {
	x.with(func(s *tabstate.Tab) { s.Apply(event, time.Now()) })
}

func (x *trial) SiteOf(frame tabstate.FrameID) (of site.Site) {
	x.with(func(s *tabstate.Tab) { of = s.Frames.SiteOf(frame) })
	return of
}

func (x *trial) Processes() (all []tabstate.ProcessID) {
	x.with(func(s *tabstate.Tab) { all = s.Frames.Processes() })
	return all
}

func (*trial) Emulation() driver.Emulation { return driver.Emulation{} }

func (x *trial) Rules(tabstate.ProcessID) (rules driver.Rules) {
	x.with(func(*tabstate.Tab) { rules = x.rules })
	return rules
}

func (x *trial) with(use func(*tabstate.Tab)) {
	x.mu.Lock()
	defer x.mu.Unlock()
	use(x.state)
}

func (x *trial) poll() {
	if poller, polled := x.tab.(driver.Poller); polled {
		poller.Poll(x.ctx)
	}
}

// until waits for the driver's reports to add up to something.
func (x *trial) until(what string, reached func(*tabstate.Tab) bool) {
	x.Helper()
	eventually(x.T, what, func() (done bool) {
		x.poll()
		x.with(func(s *tabstate.Tab) { done = reached(s) })
		return done
	})
}

func (x *trial) main() (f tabstate.Frame) {
	x.with(func(s *tabstate.Tab) { f = *s.Frames.Main })
	return f
}

// moving runs a navigation, and waits until another document has loaded.
func (x *trial) moving(navigate func() error) {
	x.Helper()
	before := x.main().Generation
	x.ok(navigate())
	x.until("a new document loads", func(s *tabstate.Tab) bool {
		return s.Frames.Main.Generation != before && s.Frames.Main.Site.OnWeb() && s.Frames.Main.Navigation.Idle()
	})
}

func (x *trial) visit(path string) {
	x.Helper()
	x.moving(func() error { return x.tab.Navigate(x.ctx, x.url+path) })
}

func (x *trial) realmIn(f tabstate.Frame) driver.Realm {
	x.Helper()
	source, name := scripts.Helper()
	return must(x.tab.Realm(x.ctx, driver.Frame{ID: f.ID, Process: f.Process}, driver.Helper{Source: source, Name: name}))(x.T)
}

func (x *trial) realm() driver.Realm { x.Helper(); return x.realmIn(x.main()) }

// address is what the helper says of where its document is.
func (x *trial) address(answer driver.Answer) string {
	x.Helper()
	var about struct{ Value struct{ URL string } }
	x.ok(json.Unmarshal(must(answer(x.ctx))(x.T), &about))
	return about.Value.URL
}

// handle finds an element by CSS.
func (x *trial) handle(r driver.Realm, css string) int {
	x.Helper()
	var found struct{ Value struct{ Handles []int } }
	answer := r.Call(false, "locate", must(locator.Parse(css, ""))(x.T).Steps, map[string]int{"handles": 1})
	if x.ok(json.Unmarshal(must(answer(x.ctx))(x.T), &found)); len(found.Value.Handles) == 0 {
		x.Fatalf("the helper finds no %s", css)
	}
	return found.Value.Handles[0]
}

// inPage returns the JSON of what a function gives among the page's own scripts.
func (x *trial) inPage(r driver.Realm, function string, handles ...int) (string, error) {
	answer, err := r.CallInPage(x.ctx, function, handles)
	if err != nil {
		return "", err
	}
	result, err := answer(x.ctx)
	return string(result), err
}

func (x *trial) ok(err error) {
	x.Helper()
	if err != nil {
		x.Fatal(err)
	}
}

func (x *trial) same(what string, got, want any) {
	x.Helper()
	if got != want {
		x.Errorf("%s is %v, want %v", what, got, want)
	}
}

// optional returns an optional interface of a tab or a realm. A driver that lacks it must say so by name, and is done.
func optional[T any](x *trial, owner any) (T, bool) {
	able, err := driver.As[T](owner, "do this")
	if err != nil {
		x.same("the refusal", strings.Contains(err.Error(), "cannot do this"), true)
	}
	return able, err == nil
}

func must[T any](value T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(patience); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("never happened: %s", what)
		}
	}
}
