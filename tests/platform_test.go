package tests

import (
	"encoding/base64"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gorilla/websocket"
)

func script(code string) http.HandlerFunc {
	return answer(200, code, "Content-Type", "text/javascript")
}

// reported waits for a report that starts with prefix, and returns the rest of it.
func (s *site) reported(prefix string) (rest string) {
	s.t.Helper()
	eventually(s.t, "a report that starts with "+prefix, func() bool {
		s.mu.Lock()
		defer s.mu.Unlock()
		return slices.ContainsFunc(s.reports, func(report string) (found bool) {
			rest, found = strings.CutPrefix(report, prefix)
			return found
		})
	})
	return rest
}

func TestAControlledPageBehavesAsAnUncontrolledOne(t *testing.T) {
	const frame = `<script>onmessage = e => new Worker(URL.createObjectURL(new Blob(['postMessage(1)'])))
		.onmessage = () => e.ports[0].postMessage('framed')</script>`
	d := bareDesktop(t, pages{
		"/": `<title>Platform</title><input aria-label="Note"><button onclick="probe('during')">Probe</button>
			<script src="/platform.js"></script><script>onload = () => probe('loading')</script>`,
		"/platform.js": script(readFile(t, "testdata/platform.js").s),
		"/worker.js":   script(`postMessage('worked')`),
		"/shared.js":   script(`onconnect = e => e.ports[0].postMessage('shared')`),
		"/service.js":  script("onfetch = e => e.respondWith(new Response(`" + frame + "`, { headers: { 'content-type': 'text/html' } }))"),
		"/text":        answer(200, "plain text"),
		"/frame":       frame,
		"/popup":       `<script>opener.postMessage('popped')</script>`,
		"/echo": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			conn := must(new(websocket.Upgrader).Upgrade(w, r, nil))
			defer conn.Close()
			if kind, message, err := conn.ReadMessage(); err == nil {
				_ = conn.WriteMessage(kind, message)
			}
		}),
	})
	d.flags = append(d.flags, "--disable-popup-blocking")
	d.setUp()
	must(0, d.send("", "Browser.grantPermissions", args{"permissions": []string{"clipboardReadWrite", "clipboardSanitizedWrite"}}, nil))
	d.openTab(d.url+"/?alone", "Platform")
	alone := d.reported("?alone loading ")
	text{t, alone}.has(`"serviceWorker":"framed"`, `"traces":[0,[]]`).lacks("STALLED", "FAILED")
	same := func(moment string) {
		t.Helper()
		if got := d.reported("?controlled " + moment + " "); got != alone {
			t.Errorf("%s:\n got %s\nwant %s", moment, got, alone)
		}
	}

	d.cli("grants", "add", "--client", "editor", d.url)
	a := d.agent("editor")
	a.open(d.url + "/?controlled")
	same("loading")
	a.call("type", args{"tab": "t1", "target": "input", "text": "x"})
	a.call("click", args{"tab": "t1", "target": "button"})
	same("during")
	a.call("take_screenshot", args{"tab": "t1"})
	d.eval("/?controlled", "probe('after')")
	same("after")
}

func TestAnActionDoesNotWaitForAWorkersScript(t *testing.T) {
	a, _ := visit(t, pages{
		"/":          `<button onclick="new Worker('/worker.js').onmessage = e => this.after(e.data)">Start</button>`,
		"/worker.js": script(`postMessage('Worked')`),
	})
	a.click("Start").lacks("still loading")
	a.do("wait text Worked; wait network-idle")
}

func TestAnActionDoesNotWaitForARequestWhoseEndIsNeverTold(t *testing.T) {
	a, _ := visit(t, pages{
		"/": `<button onclick="new SharedWorker('/worker.js')">Share</button>
			<button onclick="new Worker('/worker.js').terminate()">Abandon</button>
			<button onclick="fetch('/save').then(answer => (window.kept = answer, this.after('Saved')))">Save</button>`,
		"/worker.js": script(""),
		"/save": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Cache-Control", "private, no-store")
			must(w.Write([]byte("never read")))
		}),
	})
	a.click("Share").lacks("still loading")
	a.click("Abandon").lacks("still loading")
	a.click("Save").has("Saved").lacks("still loading")
	a.do("wait network-idle")
}

func TestARequestThatIsNoLongerAwaitedCanStillFail(t *testing.T) {
	breakOff := make(chan struct{})
	a, _ := visit(t, pages{
		"/": `<button onclick="fetch('/save').then(answer => answer.text()).catch(() => this.after('Lost'))">Save</button>`,
		"/save": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Cache-Control", "no-store")
			w.Header().Set("Content-Type", "application/json")
			w.Header().Set("Content-Length", "100")
			w.(http.Flusher).Flush()
			select {
			case <-breakOff:
			case <-r.Context().Done():
			}
		}),
		"/break-off": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { close(breakOff) }),
	})
	a.call("run_code_unsafe", args{"code": `async page => {
		const failed = page.waitForEvent('requestfailed');
		await page.getByRole('button').click();
		await page.waitForLoadState('networkidle');
		await page.evaluate(() => fetch('/break-off').then(() => {}));
		return (await failed).failure().errorText;
	}`}).has("net::ERR_")
}

// The editing commands are Blink's own, so a Linux browser that says it is a Mac shows what each key is bound to.
func TestKeysFollowTheBrowsersSystem(t *testing.T) {
	d := newDesktop(t, pages{"/keys": `<textarea onkeydown="if (event.key == 'a') report('meta ' + event.metaKey)"></textarea>`})
	a := d.onInbox("Allow once")
	d.with("Inbox", func(session string) {
		must(0, d.send(session, "Emulation.setUserAgentOverride", args{"userAgent": "Mac", "platform": "MacIntel"}, nil))
		a.open(d.url + "/keys")
		a.fill("textbox", "one two three")
		for _, step := range [][2]string{
			{"Alt+Backspace", "one two "}, {"Alt+Shift+ArrowLeft Delete", "one "}, {"Meta+ArrowLeft x", "xone "},
			{"ControlOrMeta+a y", "y"}, {"z Meta+Backspace", ""},
		} {
			for key := range strings.FieldsSeq(step[0]) {
				a.call("press_key", args{"key": key})
			}
			a.eval("() => document.activeElement.value").has(`"` + step[1] + `"`)
		}
	})
	d.saw("meta true")
}

func TestLaunchLoadsTheExtensionInABrandThatIgnoresTheFlag(t *testing.T) {
	branded := writeFile(t, filepath.Join(scratch(t), "branded"), "#!/bin/sh\nexec "+chromium+` "$@" --load-extension=`+"\n")
	must(0, os.Chmod(branded, 0o700))
	s := serve(t, pages{"/": "Start"})
	launch(t, "--executable-path="+branded).open(s.url).has("Start")
}

func TestAReplyStaysUnderAMegabyte(t *testing.T) {
	a, _ := visit(t, pages{"/": `<canvas id="noise" width="1260" height="700"></canvas><script>
		const image = new ImageData(1260, 700);
		image.data.forEach((_, i) => { image.data[i] = Math.random() * 256 });
		noise.getContext('2d').putImageData(image, 0, 0)</script>`})
	reply, size := a.do("screenshot; screenshot; screenshot"), 0
	for _, image := range reply.images {
		size += base64.StdEncoding.EncodedLen(len(image))
	}
	if size == 0 || size+len(reply.s) > 950_000 {
		t.Errorf("the images take %d bytes", size)
	}
}
