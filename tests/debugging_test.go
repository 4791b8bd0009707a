package tests

import (
	"encoding/json"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
)

func echoSocket(w http.ResponseWriter, r *http.Request) {
	socket, err := (&websocket.Upgrader{CheckOrigin: func(*http.Request) bool { return true }}).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer socket.Close()
	for kind, data, err := socket.ReadMessage(); err == nil; kind, data, err = socket.ReadMessage() {
		_ = socket.WriteMessage(kind, data)
	}
}

func TestFramesEventsAndTheirExport(t *testing.T) {
	a := launch(t, "--max-reply-bytes=80000", "--secrets="+writeFile(t, scratch(t)+"/secrets.env", "KEY=opensesame"))
	s := serve(t, pages{
		"/socket": http.HandlerFunc(echoSocket),
		"/events": answer(200, "retry: 99999\nevent: price\nid: 7\ndata: up\ndata: down\n\n", "Content-Type", "text/event-stream"),
		"/login":  answer(200, "welcome opensesame", "Set-Cookie", "sid=crumb"),
		"/": `<script>(async () => {
			const body = ['password', 'abc'].join('='), headers = { authorization: 'bearer-' + 'x' };
			await (await fetch('/login?key=opensesame', { method: 'POST', body, headers })).text();
			await new Promise(resolve => new EventSource('/events').addEventListener('price', resolve));
			const socket = new WebSocket('/socket');
			socket.onopen = () => ['{"password":"abc"} opensesame', new Uint8Array(5), 'x'.repeat(1e6), 'bye'].forEach(m => socket.send(m));
			socket.onmessage = ({ data }) => data == 'bye' && document.body.append('finished');
		})()</script><body>`,
	})
	a.open(s.url)
	a.do("wait text finished")
	list := a.call("network_requests", nil)
	details := func(path string) result {
		return a.do("request %v", list.find(`(\d+)\. \S+ \S+`+path))
	}
	details("/events").has("[price #7] up\n  | down")
	details("/socket").lacks("crumb").
		has("[101]", `[sent] {"password":"<password>"} <secret>KEY</secret>`, "[received] (binary, 5 bytes)", "x…", "[received] bye")

	a.call("network_requests", args{"filename": "all.har"}).has("HAR of 4 requests")
	archive := must(os.ReadFile(filepath.Join(a.workspace, "all.har")))
	var decoded any
	must(0, json.Unmarshal(archive, &decoded))
	plain := strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace(string(archive))
	text{t, plain}.has("welcome <secret>KEY", "password=<password>", `"_webSocketMessages"`, `"eventName": "price"`, "(hidden)")
	text{t, plain}.lacks("opensesame", "crumb", "bearer-x", "=abc")
}

func TestConsoleMessagesSurviveANavigation(t *testing.T) {
	a, _ := visit(t, pages{
		"/": `<button onclick="console.log('leaving', { step: 1 }); throw Error('too late')"
			onpointerup="setTimeout(() => location = '$OTHER/hop')">Go</button>`,
		"/hop":  `<script>console.warn('passing through'); location = '/last'</script>`,
		"/last": `<script>console.log('arrived')</script>The end`,
	})
	a.click("Go")
	a.do("wait text The end")
	a.call("console_messages", nil).has("arrived").lacks("leaving", "passing")
	all := a.do("console --all").has("leaving {step: 1}", "too late", "passing through")
	if strings.Count(all.s, "arrived") != 1 {
		t.Errorf("a message is doubled:\n%s", all.s)
	}
}
