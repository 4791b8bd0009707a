package tests

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func forMembers(page http.HandlerFunc) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if _, err := r.Cookie("member"); err != nil {
			http.Error(w, "log in", http.StatusForbidden)
			return
		}
		page(w, r)
	}
}

func TestSavingWithTheUsersCookies(t *testing.T) {
	large := strings.Repeat("\x00\xff0123456789", 300_000)
	blocked := serve(t, pages{})
	content := pages{
		"/":       answer(200, `<a href="/hop">Report</a><button>Plain</button>`, "Set-Cookie", "member=1; HttpOnly; SameSite=Strict"),
		"/strict": answer(200, "Strict", "Content-Security-Policy", "default-src 'none'"),
		"/hop":    answer(302, "", "Location", "/large"),
		"/large":  forMembers(attachment("report.csv", large)),
		"/away":   answer(302, "", "Location", blocked.url+"/private"),
		"/loop":   answer(302, "", "Location", "/loop"),
		"/huge":   answer(200, "x", "Content-Length", "2000000000"),
		"/broken": answer(200, "x", "Content-Length", "20"),
	}
	a, s := launch(t, "--blocked-origins="+blocked.url), serve(t, content)
	store := serve(t, pages{"/file": forMembers(answer(200, "stored"))})
	content["/store"] = answer(302, "", "Location", store.url+"/file")
	saved := func(name, want string) {
		t.Helper()
		if got := string(must(os.ReadFile(filepath.Join(a.workspace, name)))); got != want {
			t.Errorf("%s has %d bytes: %.40q", name, len(got), got)
		}
	}
	a.open(s.url)
	a.do("save a large.bin").has("Saved 3600000 bytes of text/csv")
	saved("large.bin", large)
	a.do("save /store stored.txt")
	saved("stored.txt", "stored")
	for what, cause := range map[string]string{
		"/away": "is blocked", "/loop": "redirected more than", "/huge": "over the limit", "/broken": "broke off", "/none": "404",
		"button": "has no address", s.other + "/large": "403",
	} {
		a.fails("tool", args{"command": "save " + what + " stored.txt"}).has(cause).lacks("private")
	}
	saved("stored.txt", "stored")
	if blocked.requested(blocked.url+"/private") || store.requested(store.url+"/") {
		t.Error("a request went where it should not")
	}
	a.snapshot().has("Report")
	a.open(s.url + "/strict")
	a.do("save /large").has("report.csv")
}

func TestSavingAndSocketsPassTheGate(t *testing.T) {
	d := newDesktop(t, pages{
		"/out":    redirectToOther("/file?token=s3cret"),
		"/file":   answer(200, "statement"),
		"/socket": http.HandlerFunc(echoSocket),
	})
	a := d.onInbox("Allow once")
	a.eval(`() => Promise.all([location.host, '` + strings.TrimPrefix(d.other, "http://") + `'].map(host => new Promise(resolve => {
		const socket = new WebSocket('ws://' + host + '/socket');
		socket.onopen = () => socket.send('to ' + host + ' '.repeat(1e5));
		socket.onmessage = () => resolve();
	})))`)
	a.do("request %v", a.do("network").find(`(\d+)\. \S+ ws://localhost`)).has("withheld").lacks("to localhost")
	a.do("har both.har")
	archive := text{t, string(must(os.ReadFile(filepath.Join(a.workspace, "both.har"))))}
	archive.has("to 127.0.0.1", "withheld")
	archive.lacks("to localhost")

	d.answer(a, "tool", args{"command": "save /out"}, "Deny").refused().has("denied").lacks("s3cret")
	if d.requested(d.other + "/file?token=s3cret") {
		t.Error("the denied site got a request")
	}
	d.cli("grants", "add", "--client", "editor", d.other)
	a.do("save /out").has("Saved 9 bytes")
}
