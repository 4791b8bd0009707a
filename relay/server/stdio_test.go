package server

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"pgregory.net/rapid"

	"github.com/mcpextension/mcp-extension/relay/tools"
)

const ping = `{"jsonrpc":"2.0","id":1,"method":"ping"}` + "\n"

func newLineReader(input string, replies io.Writer) *lineReader {
	return &lineReader{in: bufio.NewReader(strings.NewReader(input)), replies: &lineWriter{out: replies}, queued: make(chan struct{}, 1)}
}

func TestLinesAsShellsWriteThem(t *testing.T) {
	var replies bytes.Buffer
	bare := strings.TrimSpace(ping)
	got, err := io.ReadAll(newLineReader("\ufeff"+bare+"\r\n\n  \r\n"+bare, &replies))
	if err != nil || string(got) != ping+ping || replies.Len() > 0 {
		t.Errorf("passed on %q, %v; replied %q", got, err, &replies)
	}
}

func TestABadLineIsAnsweredAndTheNextIsServed(t *testing.T) {
	huge := strings.Repeat("a", maxRequestBytes)
	for _, c := range []struct {
		line, id string
		code     int64
	}{
		{"hello", "null", jsonrpc.CodeParseError},
		{`{"jsonrpc":"2.0","id":"a-1","method":`, `"a-1"`, jsonrpc.CodeParseError},
		{`{"jsonrpc":"2.0","id":8,"method":"ping"}{"jsonrpc":"2.0","id":9,"method":"ping"}`, "8", jsonrpc.CodeParseError},
		{`{"jsonrpc":"2.0","id":0,"method":"ping"} and more`, "0", jsonrpc.CodeParseError},
		{`{"jsonrpc":"2.0","id":007,"method":"ping"}`, "null", jsonrpc.CodeParseError},
		{`{"params":{"id":5},"method":`, "null", jsonrpc.CodeParseError},
		{`{"jsonrpc":"2.0","id":7,"method":"ping","params":{"a":"` + huge + `"}}`, "7", jsonrpc.CodeInvalidRequest},
	} {
		var replies bytes.Buffer
		var reply struct {
			ID    json.RawMessage
			Error jsonrpc.Error
		}
		got, err := io.ReadAll(newLineReader(c.line+"\n"+ping, &replies))
		err = errors.Join(err, json.Unmarshal(replies.Bytes(), &reply))
		if err != nil || string(got) != ping || string(reply.ID) != c.id || reply.Error.Code != c.code {
			t.Errorf("%.60s: passed on %.60q, %v; replied %s", c.line, got, err, &replies)
		}
	}
}

func TestNoLineEndsTheRelay(t *testing.T) {
	pieces := []string{
		strings.TrimSpace(ping), `{"jsonrpc":"2.0",`, `"id":`, `"method":"ping"`, `"result":{}`, `"params":`,
		"{", "}", "[", "]", ",", `"`, "0", "7", "-", "null", "x", " ", "\r", "\x00", "\xff", "\ufeff",
	}
	rapid.Check(t, func(rt *rapid.T) {
		line := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 8).Draw(rt, "line"), "")
		in, requests := io.Pipe()
		replies, out := io.Pipe()
		defer replies.Close()
		defer requests.Close()
		go func() {
			out.CloseWithError(ServeStdio(t.Context(), Options{Tools: tools.Options{Set: "command"}}, in, out))
		}()
		go fmt.Fprintf(requests, "%s\n%s\n", line, `{"jsonrpc":"2.0","id":"last","method":"ping"}`)
		for scanner := bufio.NewScanner(replies); scanner.Scan(); {
			if strings.Contains(scanner.Text(), `"last"`) {
				return
			}
		}
		rt.Fatal("the next request was not answered")
	})
}

func TestALongLineIsNotKept(t *testing.T) {
	line, err := newLineReader(strings.Repeat("a", maxRequestBytes+1<<20)+"\n", nil).readLine()
	if over := len(line) - maxRequestBytes; err != nil || over <= 0 || over > 64<<10 {
		t.Errorf("kept %d bytes over the limit, %v", over, err)
	}
}

func TestTheLineAfterACallWaitsUntilThatIsQueued(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		reader, lines := newLineReader(strings.Repeat(strings.Replace(ping, "ping", "tools/call", 1), 3), nil), make(chan string, 3)
		go func() {
			defer close(lines)
			for scanner := bufio.NewScanner(reader); scanner.Scan(); {
				lines <- scanner.Text()
			}
		}()
		for want := 1; want <= 2; want++ {
			if synctest.Wait(); len(lines) != want {
				t.Errorf("%d lines were passed on, want %d", len(lines), want)
			}
			reader.queued <- struct{}{}
		}
		for range lines { // The last call is never queued, and must not hold the reader for good.
		}
	})
}

// The list is in every prompt that an agent reads. Playwright MCP's has 21.2 KB.
func TestToolListsAreSmall(t *testing.T) {
	for set, limit := range map[string]int{"all": 16_300, "command": 2000} {
		in, requests := io.Pipe()
		replies, out := io.Pipe()
		ended := make(chan error)
		go func() { ended <- ServeStdio(t.Context(), Options{Tools: tools.Options{Set: set}}, in, out) }()
		reader := bufio.NewReader(replies)
		var line string
		for _, request := range []string{`"initialize","params":{"protocolVersion":"2025-06-18","clientInfo":{"name":"test"}}`, `"tools/list"`} {
			fmt.Fprintf(requests, `{"jsonrpc":"2.0","id":%d,"method":%s}`+"\n", len(request), request)
			line, _ = reader.ReadString('\n')
		}
		if !strings.Contains(line, `"browser_tool"`) || !strings.Contains(line, `"destructiveHint"`) || len(line) >= limit {
			t.Errorf("--tools=%s: %d bytes, with a limit of %d: %.200s", set, len(line), limit, line)
		}
		if err := errors.Join(requests.Close(), <-ended); err != nil {
			t.Error(err)
		}
	}
}

func TestClientNamesAreSafeToShow(t *testing.T) {
	for name, want := range map[string]string{
		" Éditeur 2 ": "Éditeur 2", "a\nb\u202e\u200b\x1b": "ab", "\u200b": "unnamed client",
		strings.Repeat("名", 99): strings.Repeat("名", maxClientName),
	} {
		if got := clientName(&mcp.Implementation{Name: name}); got != want {
			t.Errorf("%q: got %q, want %q", name, got, want)
		}
	}
}

// converse serves one client, which has been initialized.
func converse(t *testing.T, protocol string, options Options) (send func(string), receive func() string) {
	in, requests := io.Pipe()
	replies, out := io.Pipe()
	ended := make(chan error)
	go func() { ended <- ServeStdio(t.Context(), options, in, out) }()
	t.Cleanup(func() { _, _, _ = requests.Close(), replies.Close(), <-ended })
	reader := bufio.NewReader(replies)
	send = func(line string) { fmt.Fprintln(requests, line) }
	receive = func() string { line, _ := reader.ReadString('\n'); return line }
	send(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"` + protocol + `","clientInfo":{"name":"test"}}}`)
	receive()
	return send, receive
}

func TestBatches(t *testing.T) {
	const notice = `{"jsonrpc":"2.0","method":"notifications/initialized"}`
	one := strings.TrimSpace(ping)
	send, receive := converse(t, "2025-03-26", Options{})
	send("[" + notice + "]") // It gets no reply.
	for batch, want := range map[string]string{
		one: "1:0", one + `,{"jsonrpc":"2.0","id":"b","method":"tools/list"},` + notice: `"b":0 1:0`,
		one + "," + one: "1:0 null:-32600", "7": "null:-32600", `{"id":4},{"jsonrpc":"2.0","id":5,"method":"none"}`: "4:-32600 5:-32601",
	} {
		send("[" + batch + "]")
		var replies []struct {
			ID    json.RawMessage
			Error jsonrpc.Error
		}
		line, got := receive(), []string{}
		err := json.Unmarshal([]byte(line), &replies)
		for _, reply := range replies {
			got = append(got, fmt.Sprintf("%s:%d", reply.ID, reply.Error.Code))
		}
		if slices.Sort(got); err != nil || strings.Join(got, " ") != want {
			t.Errorf("[%s] got %.300s, %v; want %s", batch, line, err, want)
		}
	}
	if send("[]"); !strings.Contains(receive(), "1 to 100") {
		t.Error("an empty batch was not refused")
	}
	send, receive = converse(t, "2025-06-18", Options{})
	if send("[" + one + "]"); !strings.Contains(receive(), "its own line") {
		t.Error("a protocol without batches took one")
	}
	if send(one); !strings.Contains(receive(), `"result"`) {
		t.Error("the relay did not go on")
	}
}
