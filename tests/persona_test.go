package tests

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

const whoAmI = `<script>report(location.hostname + ' ' + [navigator.userAgent.includes('Robot'), navigator.language == 'de-DE',
	(1.5).toLocaleString() == '1,5', Intl.DateTimeFormat().resolvedOptions().timeZone == 'Asia/Tokyo'])</script>`

func TestOnlyApprovedSitesGetThePersona(t *testing.T) {
	var heard sync.Map
	d := newDesktop(t, pages{
		"/": whoAmI + `<iframe src="$OTHER/frame"></iframe><a href="$OTHER/away">Leave</a><script>
			Promise.all(['/hear?own', '$OTHER/hear?other', '/bounce'].map(url => fetch(url, { mode: 'no-cors' }))).then(() => report('sent'))
			</script>`,
		"/frame": whoAmI + `<script>fetch('$SELF/hear?framed', { mode: 'no-cors' }).then(() => report('sent by the frame'))</script>`,
		"/away":  `<script>setInterval(() => report('away ' + navigator.userAgent.includes('Robot')), 50)</script>`,
		"/bounce": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			http.Redirect(w, r, "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)+"/hear?bounced", http.StatusFound)
		}),
		"/hear": http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			heard.Store(r.URL.RawQuery, fmt.Sprintf("%.5s %.2s [%s]", r.UserAgent(), r.Header.Get("Accept-Language"), r.Header.Get("X-Key")))
		}),
	})
	d.cli("grants", "add", "--client", "editor", d.url)
	a := d.agent("editor", "--user-agent=Robot/1", "--locale=de-DE", "--timezone=Asia/Tokyo", "--extra-header=X-Key: k")
	a.open(d.url)
	for _, report := range []string{"127.0.0.1 true,true,true,true", "localhost false,false,false,false", "sent", "sent by the frame"} {
		d.saw(report)
	}
	for request, want := range map[string]string{
		"own": "Robot de [k]", "other": "Mozil en []", "bounced": "Mozil en []", "framed": "Mozil en []",
	} {
		if got, _ := heard.Load(request); got != want {
			t.Errorf("%s: got %v, want %s", request, got, want)
		}
	}
	a.click(`link "Leave"`)
	d.saw("away false")
	a.open(d.url + "/hear?back")
	if got, _ := heard.Load("back"); got != "Robot de [k]" {
		t.Errorf("the way back: got %v", got)
	}
	a.call("close", nil)
	d.agent("editor", "--timezone=Mars/Olympus").fails("navigate", args{"url": d.url}).has(`no time zone "Mars/Olympus"`)
}

func TestADeviceWithALocation(t *testing.T) {
	s := serve(t, pages{
		"/": `<meta name="viewport" content="width=device-width"><script>navigator.geolocation.getCurrentPosition(({ coords }) =>
			report([coords.latitude, innerWidth, screen.height, devicePixelRatio, navigator.maxTouchPoints, navigator.userAgentData.mobile,
			/Pixel 7/.test(navigator.userAgent), matchMedia('(prefers-color-scheme: dark)').matches]))</script>`,
		"/wide": `<body style="margin:0"><div style="height:2500px"></div>
			<button style="margin-left:800px;border:0;width:99px;height:99px;background:blue" onclick="report('far')">Far</button>
			<iframe src="$OTHER/frame"></iframe>`,
		"/frame": `<button onclick="report('framed')">Framed</button>`,
	})
	a := launch(t, "--device=Pixel 7", "--viewport-size=412x839", "--color-scheme=dark",
		"--geolocation=52.5,13.4", "--grant-permissions=geolocation")
	a.open(s.url)
	s.saw("52.5,412,915,2.625,1,true,true,true")
	if size := a.call("take_screenshot", nil).picture().Bounds().Size(); size.X != 412 {
		t.Errorf("the picture is %v", size)
	}
	a.open(s.url + "/wide") // With no viewport tag, it is laid out 980 pixels wide and shown zoomed out.
	a.click(`button "Far"`)
	s.saw("far")
	a.click(`button "Framed"`)
	s.saw("framed")
	if got := colorAt(a.call("take_screenshot", a.at(`button "Far"`)).picture(), 10, 10); got != "blue" {
		t.Errorf("the button's picture is %s", got)
	}
}

func TestIndexedDBMovesBothWays(t *testing.T) {
	s := serve(t, pages{"/": `<script>` + readFile(t, "testdata/databases.js").s + `</script>`})
	a := launch(t, "--caps=storage")
	a.open(s.url)
	stored := a.eval("() => createDatabases().then(describeDatabase)").find(`### Result\n"(.*)"`)
	a.call("storage_state", args{"filename": "ours.json"}).has(`left out: "photos" (it holds a Blob`)
	ours, theirs := filepath.Join(a.workspace, "ours.json"), filepath.Join(a.workspace, "theirs.json")
	node(t, "storage.js", chromium, s.url, "databases", ours, theirs).has(stored)

	a.eval("() => changeDatabase()") // The page keeps the database open.
	a.call("set_storage_state", args{"filename": "theirs.json"})
	a.eval("() => describeDatabase()").has(stored)
	state := readFile(t, ours).s
	writeFile(t, ours, strings.Replace(state, `"id": 1,`, `"id": null,`, 1))
	a.fails("set_storage_state", args{"filename": "ours.json"}).has("left as it was")
	writeFile(t, ours, strings.Replace(state, `"version": 3`, `"version": 4`, 1))
	a.fails("set_storage_state", args{"filename": "ours.json"}).has("another tab has an older version open")
	a.open(s.url)
	a.eval("() => describeDatabase()").has(stored)

	fresh := launch(t, "--storage-state="+theirs)
	fresh.open(s.url)
	fresh.eval("() => describeDatabase()").has(stored)
}
