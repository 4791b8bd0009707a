package discovery

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpextension/mcp-extension/protocol"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func checkOwnerOnly(t *testing.T, path string) {
	t.Helper()
	if info, err := os.Stat(path); err != nil || runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		t.Errorf("%s is not owner-only: %v", path, err)
	}
}

func TestOnlyLiveRelaysAreListed(t *testing.T) {
	home, relay := t.TempDir(), protocol.Relay{ID: "live", Port: 1, Secret: "secret", PID: 2, Version: 3}
	withdraw, err := AnnounceRelay(home, relay)
	must(t, err)
	checkOwnerOnly(t, RunDir(home))
	checkOwnerOnly(t, filepath.Join(RunDir(home), "live.json"))

	// A killed relay leaves its files unlocked, and its process id may be in use again.
	dead, err := json.Marshal(protocol.Relay{ID: "dead", PID: os.Getpid()})
	must(t, err)
	for name, content := range map[string][]byte{"dead.json": dead, "dead.lock": nil, "garbled.json": []byte("{"), "build": nil} {
		must(t, os.WriteFile(filepath.Join(RunDir(home), name), content, 0o600))
	}
	for range 2 { // Looking must not disturb the live one.
		if diff := cmp.Diff([]protocol.Relay{relay}, Relays(home)); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
	withdraw()
	if left, _ := os.ReadDir(RunDir(home)); len(left) != 1 || left[0].Name() != "build" {
		t.Errorf("left in the run folder: %v", left)
	}
}

func TestPairing(t *testing.T) {
	home := t.TempDir()
	first, err := Pair(home, 1)
	must(t, err)
	second, err := Pair(home, 2)
	must(t, err)
	checkOwnerOnly(t, pairingPath(home))
	if got, err := Paired(home); err != nil || !cmp.Equal(got, &second) || second.Secret == first.Secret {
		t.Errorf("paired %v and then %v, but got %v, %v", first, second, got, err)
	}
	for _, damaged := range []string{"", `{"port": 2}`} {
		must(t, os.WriteFile(pairingPath(home), []byte(damaged), 0o600))
		if got, err := Paired(home); got != nil || err == nil || !strings.Contains(err.Error(), "mcp-extension pair") {
			t.Errorf("%q: got %v, %v", damaged, got, err)
		}
	}
	must(t, errors.Join(Unpair(home), Unpair(home)))
	if got, err := Paired(home); got != nil || err != nil {
		t.Errorf("after revoking: %v, %v", got, err)
	}
}

func TestCodeIsWhatTheExtensionReads(t *testing.T) {
	var contract struct {
		Pairing struct {
			Code, Secret string
			Port         int
		}
	}
	data, err := os.ReadFile("../../protocol/testdata/contract.json")
	must(t, errors.Join(err, json.Unmarshal(data, &contract)))
	want := contract.Pairing
	pairing, err := Pair(t.TempDir(), want.Port)
	must(t, err)
	if got := strings.Replace(pairing.Code(), pairing.Secret, want.Secret, 1); got != want.Code || len(pairing.Secret) != len(want.Secret) {
		t.Errorf("%s is not of the form %s", pairing.Code(), want.Code)
	}
}
