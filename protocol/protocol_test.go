package protocol

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/google/go-cmp/cmp"

	mcpextension "github.com/mcpextension/mcp-extension"
)

func load(t *testing.T, path string, value any) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err = errors.Join(err, json.Unmarshal(data, value)); err != nil {
		t.Fatal(err)
	}
}

func TestContract(t *testing.T) {
	type contract struct {
		Version    int
		HostName   string
		Codes      []Code
		Operations []string
	}
	var want contract
	load(t, "testdata/contract.json", &want)
	got := contract{
		Version, HostName,
		[]Code{CodeVersion, CodeNotLeased, CodeForbidden, CodeStopped, CodePaused, CodeRestricted, CodeDetached, CodeBrowser},
		[]string{
			OpBegin, OpEnd, OpAsk, OpDismiss, OpResume, OpOpen, OpAttach, OpDetach, OpInfo, OpBlank, OpShow, OpHide, OpRelease, OpClose,
			OpReadClipboard, OpWriteClipboard, OpReadDownload,
		},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-fixture +code):\n%s", diff)
	}
}

func TestManifestHasTheSameIDAndRelease(t *testing.T) {
	var manifest struct {
		Key     []byte
		Version string
	}
	load(t, "../manifest.json", &manifest)
	var id []byte
	sum := sha256.Sum256(manifest.Key)
	for _, b := range sum[:16] {
		id = append(id, 'a'+b>>4, 'a'+b&15)
	}
	if string(id) != ExtensionID || manifest.Version != mcpextension.Version {
		t.Errorf("the manifest is of %s, release %s", id, manifest.Version)
	}
}

func TestProofs(t *testing.T) {
	var cases []struct{ Secret, ExtensionNonce, RelayNonce, Relay, Extension string }
	load(t, "testdata/proofs.json", &cases)
	for _, c := range cases {
		if got := Prove(c.Secret, RoleRelay, c.ExtensionNonce, c.RelayNonce); got != c.Relay {
			t.Errorf("%+v: the relay's proof is %s", c, got)
		}
		for _, proof := range []string{c.Extension, c.Relay, c.Extension[:32], ""} {
			if got := Verify(proof, c.Secret, RoleExtension, c.ExtensionNonce, c.RelayNonce); got != (proof == c.Extension) {
				t.Errorf("%+v: Verify(%q) = %v", c, proof, got)
			}
		}
	}
}

// checkCarries fails if the type of value would drop, add or rename anything in data.
func checkCarries(t *testing.T, value any, data json.RawMessage) {
	t.Helper()
	if data == nil || value == nil {
		return
	}
	var want, got any
	decodeErr := json.Unmarshal(data, value)
	again, encodeErr := json.Marshal(value)
	err := errors.Join(decodeErr, encodeErr, json.Unmarshal(data, &want), json.Unmarshal(again, &got))
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%T: %v (-fixture +code):\n%s", value, err, diff)
	}
}

// The extension's tests play the same requests, and must get the same replies.
func TestTypesCarryTheExchange(t *testing.T) {
	var steps []struct{ Request, Reply json.RawMessage }
	load(t, "testdata/exchange.json", &steps)
	for _, step := range steps {
		var request, reply Message
		checkCarries(t, &request, step.Request)
		checkCarries(t, &reply, step.Reply)
		types := map[string][2]any{
			OpBegin: {new(Identity), new(Leases)}, OpResume: {new(Resume), new(Resumed)}, OpOpen: {new(Open), new(Tab)},
		}[request.Method]
		checkCarries(t, types[0], request.Params)
		checkCarries(t, types[1], reply.Result)
	}
}

func TestErrorsMatchByCode(t *testing.T) {
	err := fmt.Errorf("wrapped: %w", &Error{Code: CodePaused, Message: "stopped"})
	if !errors.Is(err, CodePaused) || errors.Is(err, CodeStopped) {
		t.Error("errors.Is does not go by the code")
	}
}

func frame(size int, body string) []byte {
	return append(binary.NativeEndian.AppendUint32(nil, uint32(size)), body...)
}

func TestNativeFraming(t *testing.T) {
	var wire bytes.Buffer
	m := Message{ID: 1, Method: "é"}
	err := errors.Join(WriteNative(&wire, m), WriteNative(&wire, m))
	if want := bytes.Repeat(frame(22, `{"id":1,"method":"é"}`), 2); err != nil || !bytes.Equal(wire.Bytes(), want) {
		t.Fatalf("wrote %q, %v", wire.Bytes(), err)
	}
	for range 2 {
		if got, err := ReadNative(iotest.OneByteReader(&wire)); err != nil || !cmp.Equal(m, got) {
			t.Errorf("read %+v, %v", got, err)
		}
	}
	if _, err := ReadNative(&wire); !errors.Is(err, io.EOF) {
		t.Errorf("at the end: %v", err)
	}
}

func TestNativeLimit(t *testing.T) {
	var wire bytes.Buffer
	largest := strings.Repeat("a", MaxNativeBytes-len(`{"method":""}`))
	err := WriteNative(&wire, Message{Method: largest + "a"})
	if err == nil || !strings.Contains(err.Error(), "over the limit") || wire.Len() > 0 {
		t.Errorf("one byte over the limit: wrote %d bytes, %v", wire.Len(), err)
	}
	writeErr := WriteNative(&wire, Message{Method: largest})
	if _, err := ReadNative(&wire); writeErr != nil || err != nil {
		t.Errorf("at the limit: %v, %v", writeErr, err)
	}
	if _, err := ReadNative(bytes.NewReader(frame(MaxNativeBytes+1, ""))); err == nil || !strings.Contains(err.Error(), "over the limit") {
		t.Errorf("a size over the limit must be refused before its body is read: %v", err)
	}
}
