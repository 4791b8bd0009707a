package native

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"go.uber.org/goleak"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/discovery"
	"github.com/mcpextension/mcp-extension/store"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// extension is the browser's end of a running host.
type extension struct {
	t    *testing.T
	home string
	in   *io.PipeWriter
	out  *io.PipeReader
	exit func() error // waits for the host to end
}

var hello = protocol.Message{Method: protocol.NativeHello, Params: []byte(`{"version": 1, "profile": {"id": "mine"}}`)}

func start(t *testing.T) extension {
	hostIn, in := io.Pipe()
	out, hostOut := io.Pipe()
	ended := make(chan error, 1)
	e := extension{t, t.TempDir(), in, out, sync.OnceValue(func() error { _, _ = io.Copy(io.Discard, out); return <-ended })}
	go func() { ended <- Serve(e.home, hostIn, hostOut); _ = hostOut.Close() }()
	watchdog := time.AfterFunc(30*time.Second, func() { _ = hostOut.CloseWithError(errors.New("the host fell silent")); _ = in.Close() })
	t.Cleanup(func() { _ = in.Close(); _ = e.exit(); watchdog.Stop() })
	must(t, protocol.WriteNative(in, hello))
	e.awaitRelays(protocol.Relays{Relays: []protocol.Relay{}}) // The extension cannot take null for a list.
	return e
}

func (e extension) awaitRelays(want protocol.Relays) {
	e.t.Helper()
	for got := (protocol.Relays{}); !cmp.Equal(want, got); {
		m, err := protocol.ReadNative(e.out)
		got = protocol.Relays{}
		must(e.t, errors.Join(err, json.Unmarshal(m.Params, &got)))
	}
}

func (e extension) ask(method, params string, result any) error {
	e.t.Helper()
	must(e.t, protocol.WriteNative(e.in, protocol.Message{ID: 7, Method: method, Params: []byte(params)}))
	reply, err := protocol.ReadNative(e.out)
	if err != nil || reply.ID != 7 {
		e.t.Fatalf("got %+v, %v", reply, err)
	}
	if reply.Error != nil {
		return reply.Error
	}
	return json.Unmarshal(reply.Result, result)
}

func TestRelaysAndUpgradesAreAnnounced(t *testing.T) {
	e, relay := start(t), protocol.Relay{ID: "r", Port: 1, Secret: "s"}
	withdraw, err := discovery.AnnounceRelay(e.home, relay)
	must(t, err)
	e.awaitRelays(protocol.Relays{Relays: []protocol.Relay{relay}})
	withdraw()
	e.awaitRelays(protocol.Relays{Relays: []protocol.Relay{}})
	must(t, os.WriteFile(BuildFile(e.home), []byte("new"), 0o600))
	e.awaitRelays(protocol.Relays{Relays: []protocol.Relay{}, Build: "new"})
}

func TestTheHostIsListedUntilTheBrowserHangsUp(t *testing.T) {
	e := start(t)
	if hosts := discovery.Hosts(e.home); len(hosts) != 1 || hosts[0].Profile.ID != "mine" {
		t.Errorf("while it runs: %+v", hosts)
	}
	must(t, errors.Join(e.in.Close(), e.exit()))
	if hosts := discovery.Hosts(e.home); hosts != nil {
		t.Errorf("afterwards: %+v", hosts)
	}
}

func TestTheHostEndsWhenItsFolderGoes(t *testing.T) {
	e := start(t)
	must(t, os.RemoveAll(discovery.RunDir(e.home)))
	if err := e.exit(); err == nil || !strings.Contains(err.Error(), "run folder was removed") {
		t.Errorf("it must end because it watches nothing: %v", err)
	}
}

func TestAProfileSeesAndRevokesItsGrants(t *testing.T) {
	e, ids := start(t), map[string]string{}
	for _, profile := range []string{"mine", "other", ""} {
		var err error
		ids[profile], err = store.In(e.home).AddGrant(store.Grant{Profile: profile})
		must(t, err)
	}
	var revoked int
	var listed struct{ Grants []store.Grant }
	must(t, e.ask(protocol.NativeRevoke, `{"text": "`+ids["mine"]+`"}`, &revoked))
	must(t, e.ask(protocol.NativeGrants, "{}", &listed))
	if revoked != 1 || len(listed.Grants) != 1 || listed.Grants[0].ID != ids[""] {
		t.Errorf("revoked %d, leaving %+v", revoked, listed.Grants)
	}
}

func TestFailedRequestsAreAnswered(t *testing.T) {
	e := start(t)
	must(t, os.WriteFile(filepath.Join(e.home, "state.db"), []byte("text"), 0o600))
	for method, want := range map[string]string{protocol.NativeGrants: "damaged", "future": "upgrade"} {
		if err := e.ask(method, "{}", nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", method, err, want)
		}
	}
}

func TestABadFrameEndsTheHost(t *testing.T) {
	for bad, want := range map[string]string{"\xff\xff\xff\xff": "over the limit", "\x01\x00": "unexpected EOF", "\x00\x00\x00\x00": "JSON"} {
		var in bytes.Buffer
		must(t, protocol.WriteNative(&in, hello))
		in.WriteString(bad)
		if err := Serve(t.TempDir(), &in, io.Discard); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", bad, err, want)
		}
	}
}

func TestAChangeWithNoNotificationIsFound(t *testing.T) {
	e, unwatched := start(t), filepath.Join(t.TempDir(), "build")
	must(t, os.WriteFile(unwatched, []byte("old"), 0o600))
	must(t, os.Link(unwatched, BuildFile(e.home)))
	e.awaitRelays(protocol.Relays{Relays: []protocol.Relay{}, Build: "old"})
	must(t, os.WriteFile(unwatched, []byte("new"), 0o600))
	e.awaitRelays(protocol.Relays{Relays: []protocol.Relay{}, Build: "new"})
}
