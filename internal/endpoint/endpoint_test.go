package endpoint

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
)

// socket answers the first message.
func socket(answer string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		if _, _, err := conn.ReadMessage(); err == nil {
			_ = conn.WriteMessage(websocket.TextMessage, []byte(answer))
		}
	}
}

func TestIdentify(t *testing.T) {
	version := func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"webSocketDebuggerUrl": "ws://found"}`)
	}
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	bidi := socket(`{"type": "error", "id": 1, "error": "invalid session id"}`)
	for _, c := range []struct {
		given, served string
		serve         http.HandlerFunc
		protocol      Protocol
		address       string
		err           error
	}{
		{"http://HOST", "/json/version", version, CDP, "ws://found", nil},
		{"ws://HOST/", "/json/version", version, CDP, "ws://found", nil},
		{"ws://HOST/devtools/browser/1", "/", hangUp, CDP, "ws://HOST/devtools/browser/1", nil},
		{"ws://HOST/x?key=1", "/x", socket(`{"id": 1, "result": {"protocolVersion": "1.3"}}`), CDP, "ws://HOST/x?key=1", nil},
		{"http://HOST", "/session", bidi, BiDi, "ws://HOST/session", nil},
		{"ws://HOST/session", "/session", bidi, BiDi, "ws://HOST/session", nil},
		{"ws://HOST/x", "/x", socket(`{"id": 1, "error": {"error": {"message": "no guid"}}}`), 0, "", ErrOther},
		{"http://HOST", "/elsewhere", version, 0, "", ErrOther},
		{"http://HOST", "/", hangUp, 0, "", ErrSilent},
	} {
		routes := http.NewServeMux()
		routes.Handle(c.served, c.serve)
		server := httptest.NewServer(routes)
		here := strings.NewReplacer("HOST", server.Listener.Addr().String()).Replace
		given, _ := Parse(here(c.given))
		protocol, address, err := Identify(t.Context(), given, http.Header{})
		if protocol != c.protocol || address != here(c.address) || !errors.Is(err, c.err) {
			t.Errorf("%s with %s: got %v, %s, %v", c.given, c.served, protocol, address, err)
		}
		server.Close()
	}
}

func TestANameIsNoAddress(t *testing.T) {
	for _, text := range []string{"my-browser", "/tmp/browser.sock", "localhost:9222", "ftp://a.test", "//a.test"} {
		if _, err := Parse(text); !errors.Is(err, ErrNoAddress) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
