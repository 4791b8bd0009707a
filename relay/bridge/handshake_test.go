package bridge

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"go.uber.org/goleak"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/discovery"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// patience only keeps a failing test from hanging.
const patience = 30 * time.Second

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// relay is a hub that listens, with the record that a native host would pass on.
type relay struct {
	*Hub
	protocol.Relay
	t       *testing.T
	release func()
}

func listen(t *testing.T, home string) relay {
	hub := NewHub(home)
	release, err := hub.Hold()
	must(t, err)
	t.Cleanup(release)
	return relay{hub, discovery.Relays(home)[0], t, release}
}

func (r relay) dial(origin string) (*websocket.Conn, error) {
	header := http.Header{"Origin": strings.Fields(origin)}
	conn, response, err := websocket.DefaultDialer.Dial(fmt.Sprintf("ws://127.0.0.1:%d/", r.Port), header)
	if err != nil {
		return nil, err
	}
	r.t.Cleanup(func() { _ = conn.Close() })
	return conn, errors.Join(response.Body.Close(), conn.SetReadDeadline(time.Now().Add(patience)))
}

func (r relay) greet(version int) (conn *websocket.Conn, challenge protocol.Challenge) {
	conn, err := r.dial(protocol.ExtensionOrigin)
	must(r.t, err)
	must(r.t, errors.Join(conn.WriteJSON(protocol.Hello{Version: version, Nonce: "nonce"}), conn.ReadJSON(&challenge)))
	return conn, challenge
}

// connect shakes hands as the extension does.
func (r relay) connect(run string) (*websocket.Conn, *Link) {
	conn, challenge := r.greet(protocol.Version)
	if !protocol.Verify(challenge.Proof, r.Secret, protocol.RoleRelay, "nonce", challenge.Nonce) {
		r.t.Fatalf("the relay did not prove itself: %+v", challenge)
	}
	profile := protocol.Profile{ID: "profile", Run: run}
	proof := protocol.Prove(r.Secret, protocol.RoleExtension, "nonce", challenge.Nonce)
	must(r.t, conn.WriteJSON(protocol.Response{Proof: proof, Profile: profile}))
	link := r.Await(r.t.Context(), patience, func(p protocol.Profile) bool { return p == profile })
	if link == nil {
		r.t.Fatal("the browser was not admitted")
	}
	return conn, link
}

func checkHungUp(t *testing.T, conn *websocket.Conn) {
	t.Helper()
	if _, data, err := conn.ReadMessage(); err == nil || os.IsTimeout(err) {
		t.Errorf("the relay did not hang up: %q, %v", data, err)
	}
}

func TestOtherOriginsAreTurnedAway(t *testing.T) {
	r := listen(t, t.TempDir())
	for _, origin := range []string{"https://a.test", fmt.Sprint("http://127.0.0.1:", r.Port), "null", "", protocol.ExtensionOrigin + "a"} {
		if _, err := r.dial(origin); !errors.Is(err, websocket.ErrBadHandshake) {
			t.Errorf("%q: %v", origin, err)
		}
	}
}

func TestAnotherVersionIsToldWhatToDo(t *testing.T) {
	conn, challenge := listen(t, t.TempDir()).greet(protocol.Version + 1)
	if e := challenge.Error; e == nil || e.Code != protocol.CodeVersion ||
		!strings.Contains(e.Message, "mcp-extension install") || challenge.Proof != "" {
		t.Errorf("got %+v", challenge)
	}
	checkHungUp(t, conn)
}

func TestWrongProofsAreTurnedAway(t *testing.T) {
	r := listen(t, t.TempDir())
	_, earlier := r.greet(protocol.Version)
	for name, prove := range map[string]func(protocol.Challenge) string{
		"none": func(protocol.Challenge) string { return "" },
		"another secret": func(c protocol.Challenge) string {
			return protocol.Prove("other", protocol.RoleExtension, "nonce", c.Nonce)
		},
		"an echo": func(c protocol.Challenge) string { return c.Proof },
		"a replay": func(protocol.Challenge) string {
			return protocol.Prove(r.Secret, protocol.RoleExtension, "nonce", earlier.Nonce)
		},
	} {
		conn, challenge := r.greet(protocol.Version)
		must(t, conn.WriteJSON(protocol.Response{Proof: prove(challenge)}))
		checkHungUp(t, conn)
		if links, _ := r.Links(); len(links) > 0 || strings.Contains(fmt.Sprint(challenge), r.Secret) {
			t.Errorf("%s: %d links after the challenge %+v", name, len(links), challenge)
		}
	}
}

func TestAnOversizedHelloIsTurnedAway(t *testing.T) {
	conn, err := listen(t, t.TempDir()).dial(protocol.ExtensionOrigin)
	must(t, err)
	_ = conn.WriteJSON(protocol.Hello{Version: protocol.Version, Nonce: strings.Repeat("n", maxHandshakeBytes)})
	checkHungUp(t, conn)
}

func TestAProfileHasOneSocket(t *testing.T) {
	r := listen(t, t.TempDir())
	old, _ := r.connect("first")
	_, link := r.connect("second")
	checkHungUp(t, old)
	if links, _ := r.Links(); len(links) != 1 || links[0] != link {
		t.Errorf("got %v", links)
	}
}

func TestTheHubListensUntilItsLastHolderLeaves(t *testing.T) {
	r := listen(t, t.TempDir())
	last, err := r.Hold()
	must(t, err)
	r.release()
	r.release()
	conn, _ := r.connect("run")
	last()
	checkHungUp(t, conn)
	if records := discovery.Relays(r.home); records != nil {
		t.Errorf("still announced: %+v", records)
	}
}
