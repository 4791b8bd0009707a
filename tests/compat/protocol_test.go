package compat

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/discovery"
)

// contract is the wire as a released relay uses it. Messages are plain JSON, so that they do not follow today's types.
type contract struct {
	Version      int
	Conversation []struct {
		Send   map[string]any `json:",omitempty"` // a request; it gets an id, the session and the tab
		Press  string         `json:",omitempty"` // the button that the user answers it with
		Answer map[string]any `json:",omitempty"`
		Event  string         `json:",omitempty"` // one that must have come by now, or soon
	}
	Forwarded struct{ Commands, Events []string }
}

// forwarded asks the extension's policy about every name that its words could make.
const forwarded = `
import { readFileSync } from 'node:fs';
import { checkCommand, forwardsEvent } from './extension/worker/policy.js';
const words = [...new Set(readFileSync('extension/worker/policy.js', 'utf8').match(/\w+/g))];
const names = [...new Set([...process.argv.slice(1), ...words.flatMap(domain => words.map(name => domain + '.' + name))])].sort();
Error.stackTraceLimit = 0;
const passes = name => { try { checkCommand(name, { url: 'https://a.test/' }); return true; } catch { return false; } };
console.log(JSON.stringify({ commands: names.filter(passes), events: names.filter(forwardsEvent) }));`

func (r release) contract() (c contract) {
	check(json.Unmarshal(r.read("protocol.json"), &c))
	return c
}

func TestForwardedMethods(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		today := r.contract()
		node := exec.Command("node", "--input-type=module", "--eval", forwarded)
		node.Args = append(append(node.Args, today.Forwarded.Commands...), today.Forwarded.Events...)
		node.Dir, node.Stderr = "../..", os.Stderr
		check(json.Unmarshal(must(node.Output()), &today.Forwarded))
		released := pinned(r, "protocol.json", func() contract { return today }).Forwarded
		if lost := missing(released.Commands, today.Forwarded.Commands); lost != nil {
			t.Errorf("the commands %q are no longer forwarded", lost)
		}
		if lost := missing(released.Events, today.Forwarded.Events); lost != nil {
			t.Errorf("the events %q are no longer forwarded", lost)
		}
	})
}

// wire is the relay's end of a socket to the extension.
type wire struct {
	*websocket.Conn
	t    *testing.T
	seen map[any]bool // the methods of events
}

func (w wire) read() (message map[string]any) {
	w.t.Helper()
	check(w.SetReadDeadline(time.Now().Add(patience)))
	if err := w.ReadJSON(&message); err != nil {
		w.t.Fatal(err)
	}
	w.seen[message["method"]] = true
	return message
}

// standIn announces a relay of the given version, and shakes hands with the extension that dials in.
func standIn(u user, version int) wire {
	const secret, nonce = "ABCDEFGHIJKLMNOPQRSTUVW234", "0123456789abcdef0123456789abcdef"
	sockets := make(chan *websocket.Conn, 10)
	upgrader := websocket.Upgrader{CheckOrigin: func(r *http.Request) bool { return r.Header.Get("Origin") == protocol.ExtensionOrigin }}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if socket, err := upgrader.Upgrade(w, r, nil); err == nil {
			sockets <- socket
		}
	}))
	u.t.Cleanup(server.Close)
	port := server.Listener.Addr().(*net.TCPAddr).Port
	relay := protocol.Relay{ID: "released", Port: port, Secret: secret, PID: os.Getpid(), Version: version}
	u.t.Cleanup(must(discovery.AnnounceRelay(u.home, relay)))
	w := wire{t: u.t, seen: map[any]bool{}}
	select {
	case w.Conn = <-sockets:
	case <-time.After(patience):
		u.t.Fatal("the extension did not dial in")
	}
	u.t.Cleanup(func() { w.Close() })
	hello := w.read()
	proof := func(role protocol.Role) string {
		return protocol.Prove(secret, role, fmt.Sprint(hello["nonce"]), nonce)
	}
	keeps(u.t, "hello", map[string]any{"version": version, "nonce": anyValue}, hello)
	check(w.WriteJSON(map[string]any{"version": version, "relay": relay.ID, "nonce": nonce, "proof": proof("relay")}))
	profile := map[string]any{"id": anyValue, "run": anyValue, "browser": "chromium", "release": anyValue}
	keeps(u.t, "the response", map[string]any{"proof": proof("extension"), "profile": profile}, w.read())
	return w
}

func TestTheExtensionServesAReleasedRelay(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		u, site := newUser(t), r.serve(t)
		var c contract
		check(json.Unmarshal(bytes.ReplaceAll(r.read("protocol.json"), []byte("$SITE"), []byte(site)), &c))
		browser := u.startBrowser()
		w := standIn(u, c.Version)
		var tab any
		for i, turn := range c.Conversation {
			id, method := float64(i+1), turn.Send["method"].(string)
			turn.Send["id"], turn.Send["session"], turn.Send["tab"] = id, "session", tab
			if check(w.WriteJSON(turn.Send)); turn.Press != "" {
				browser.press(turn.Press)
			}
			answer := w.read()
			for answer["id"] != id {
				answer = w.read()
			}
			if keeps(t, method, turn.Answer, answer); t.Failed() {
				t.Fatalf("the answer was %v", answer)
			}
			if opened, ok := answer["result"].(map[string]any); ok && method == "open" {
				tab = opened["id"]
			}
			for turn.Event != "" && !w.seen[turn.Event] {
				w.read()
			}
		}
	})
}
