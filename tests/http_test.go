package tests

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// listen starts a relay on a port, and returns its address.
func (d *desktop) listen(flags ...string) string {
	command := d.command(append(flags, "--port=0", "--host=127.0.0.1")...)
	stderr := bufio.NewReader(must(command.StderrPipe()))
	must(0, command.Start())
	d.t.Cleanup(func() { command.Process.Signal(os.Interrupt); command.Wait() })
	line := must(stderr.ReadString('\n'))
	for strings.Contains(line, "warning:") {
		line = must(stderr.ReadString('\n'))
	}
	address := text{d.t, line}.find(`Listening on (\S+)`)
	must(stderr.ReadString('\n'))
	go func() { _, _ = io.Copy(os.Stderr, stderr) }()
	return address
}

type bearer string

func (b bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+string(b))
	return http.DefaultTransport.RoundTrip(r)
}

// dial speaks the last protocol that has sessions.
func dial(t *testing.T, address, token string, noStream bool) agent {
	return dialAs(t, "editor", "2025-11-25", address+"/mcp", token, noStream)
}

func dialAs(t *testing.T, name, protocol, endpoint, token string, noStream bool) agent {
	r := &relay{protocol: protocol}
	transport := &mcp.StreamableClientTransport{
		Endpoint: endpoint, HTTPClient: &http.Client{Transport: bearer(token)}, DisableStandaloneSSE: noStream,
	}
	must(0, r.connect(name, transport))
	t.Cleanup(func() { r.session.Close() })
	return agent{t, r}
}

func TestTheTypeScriptSDKOverEveryTransport(t *testing.T) {
	d := bareDesktop(t, nil)
	address := d.listen(launchFlags()...)
	for _, server := range [][]string{{address + "/mcp"}, {address + "/sse"}, append([]string{binary}, launchFlags()...)} {
		node(t, "sdk.js", append([]string{d.url + "/inbox", d.home}, server...)...).has("29 tools", "Hello Ada")
	}
}

func TestHTTPGuards(t *testing.T) {
	d := bareDesktop(t, nil)
	address := d.listen("--token=sesame")
	status := func(host, origin, token string) int {
		const initialize = `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18"}}`
		request := must(http.NewRequest(http.MethodPost, address, strings.NewReader(initialize)))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Origin": {origin}}
		request.Host = host
		response, err := bearer(token).RoundTrip(request)
		must(0, err)
		defer response.Body.Close()
		return response.StatusCode
	}
	got := [4]int{
		status("", "", "sesame"), status("", "", "wrong"), status("", d.url, "sesame"), status("rebound.example", "", "sesame"),
	}
	if got != [4]int{200, 401, 403, 403} {
		t.Errorf("statuses: %v", got)
	}
	d.tryCLI("--port=0", "--host=0.0.0.0").refused().has("--token")
}

func TestHTTPSessions(t *testing.T) {
	d := newDesktop(t, nil)
	d.cli("grants", "add", "--client", "editor", d.url)
	d.answer(dial(t, d.listen(), "", false), "snapshot", nil, "Deny").refused().has("denied") // With no token, the grant does not count.

	address := d.listen("--token=t", "--ping-timeout-ms=300")
	one, two := dial(t, address, "t", true), dial(t, address, "t", false)
	one.open(d.url + "/me")
	two.call("wait_for", args{"time": 1}).lacks("/me") // Long enough for pings, which the first has no stream to get.
	one.snapshot().has("/me")

	address = d.listen("--token=t", "--shared-browser-context")
	dial(t, address, "t", false).open(d.url + "/inbox?shared")
	dial(t, address, "t", false).snapshot().has("?shared")

	dial(t, d.listen("--token=t", "--session-timeout-ms=1500"), "t", true).open(d.url + "/inbox?abandoned")
	eventually(t, "the abandoned session expiring", func() bool { return !d.await("/inbox?abandoned").Attached })
}

func TestHTTPWithoutSessions(t *testing.T) {
	const protocol = "2026-07-28"
	d := newDesktop(t, nil)
	d.cli("grants", "add", "--client", "editor", d.url)
	address := d.listen("--token=t") + "/mcp"
	first := dialAs(t, "editor", protocol, address, "t", false)
	text{t, first.session.InitializeResult().ProtocolVersion}.has(protocol)
	first.open(d.url + "/inbox?mine")
	first.session.Close()
	dialAs(t, "editor", protocol, address, "t", false).snapshot().has("?mine")
	dialAs(t, "editor", protocol, address+"?session=2", "t", false).snapshot().lacks("?mine")
	d.answer(dialAs(t, "other", protocol, address, "t", false), "snapshot", nil, "Deny").refused().has("denied")

	gone := dialAs(t, "editor", protocol, d.listen("--token=t", "--session-timeout-ms=1500"), "t", false)
	gone.open(d.url + "/inbox?abandoned")
	gone.session.Close()
	eventually(t, "the abandoned session expiring", func() bool { return !d.await("/inbox?abandoned").Attached })

	// With no token, a name would be all that it takes to get another client's tabs.
	text{t, dialAs(t, "editor", "", d.listen(), "", false).session.InitializeResult().ProtocolVersion}.lacks(protocol)
	wait := dialAs(t, "editor", protocol, d.listen("--shared-browser-context"), "", false).start("snapshot", nil)
	d.prompt("document.body.innerText").has("Any program on this computer will share the tab")
	d.press(approval, "Deny")
	wait().refused()
}

func TestHTTPStreamsAndBatches(t *testing.T) {
	address := bareDesktop(t, nil).listen()
	header := http.Header{}
	exchange := func(method, body string) text {
		request := must(http.NewRequest(method, address, strings.NewReader(body)))
		request.Header = header
		response := must(http.DefaultClient.Do(request)) //nolint:bodyclose // It is closed below.
		defer response.Body.Close()
		if id := response.Header.Get("Mcp-Session-Id"); id != "" {
			header.Set("Mcp-Session-Id", id)
		}
		return text{t, string(must(io.ReadAll(response.Body)))}
	}
	begin := func(protocol string) {
		header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		exchange(http.MethodPost, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"`+protocol+`"}}`)
		header.Set("Mcp-Protocol-Version", protocol)
	}
	const ping, list = `{"jsonrpc":"2.0","id":1,"method":"ping"}`, `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`
	begin("2025-03-26")
	exchange(http.MethodPost, "["+ping+","+list+"]").has(`"id":1,"result"`, "browser_click").lacks("event: prime")

	begin("2025-11-25")
	header.Set("Last-Event-Id", exchange(http.MethodPost, list).find(`^retry: 1000\nevent: prime\nid: (\S+)\ndata: \n\n`))
	exchange(http.MethodGet, "").has("browser_click")
}
