package tests

import (
	"archive/zip"
	"encoding/base64"
	"fmt"
	"image"
	"io"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

// In these pages, whatever must not be recorded is red.
const (
	limePage = `<title>Lime</title><body style="margin:0; background:lime">
		<input aria-label="Code" style="font:bold 90px monospace; color:red; width:600px">
		<button style="position:absolute; left:20px; top:300px; width:200px; height:60px" onclick="console.log('paid ' + 7); fetch('/receipt')"
		>Pay</button>`
	framedBank = limePage + `<iframe src="$OTHER/bank" style="position:absolute; left:300px; top:200px"></iframe>`
)

// colorsIn returns the names of the pure colours in a picture.
func colorsIn(data string) map[string]bool {
	picture, _, err := image.Decode(strings.NewReader(data))
	colors, size := map[string]bool{}, must(picture, err).Bounds().Size()
	for i := range size.X * size.Y {
		if r, g, b, _ := picture.At(i%size.X, i/size.X).RGBA(); r+g+b-max(r, g, b) < 0x6000 { // JPEG tints the greys at edges.
			colors[colorAt(picture, i%size.X, i/size.X)] = true
		}
	}
	return colors
}

// played plays a video in the user's browser, and tells its size, its length and the colours of its frames.
func (d *desktop) played(file string) text {
	encoded := func(path string) string { return base64.StdEncoding.EncodeToString([]byte(readFile(d.t, path).s)) }
	return d.eval("Bank", fmt.Sprintf("import('data:text/javascript;base64,%s').then(({ play }) => play('%s'))",
		encoded("testdata/player.js"), encoded(filepath.Join(d.workspace, file))))
}

func TestAVideoHoldsOnlyWhatMayBeSeen(t *testing.T) {
	d := newDesktop(t, pages{"/lime": limePage, "/framed": framedBank, "/out": redirectToOther("/bank")})
	a := d.onInbox("Allow once", allCaps, "--secrets="+writeFile(t, scratch(t)+"/secrets.env", "CODE=open-sesame"))
	a.open(d.url + "/lime")
	a.fails("stop_video", nil).has("No video")
	a.fails("start_video", args{"filename": "../outside.webm"}).has("outside the workspace")
	a.fails("start_video", args{"fps": 0}).has("from 1 to 60")
	a.call("start_video", args{"filename": "work.webm", "size": args{"width": 400, "height": 330}, "fps": 10})
	a.fails("tool", args{"command": "video start"}).has("already")

	// Only the stream can show what comes and goes within a step.
	a.eval(`async () => { const { style } = document.body; style.background = 'blue';
		for (let i = 0; i < 60; i++) await new Promise(requestAnimationFrame);
		style.background = 'lime' }`)
	a.call("type", args{"target": "input", "text": "CODE", "slowly": true})
	a.open(d.url + "/framed")
	a.call("video_chapter", args{"title": "Paying", "duration": 300})
	a.do("video show-actions --ms 400 --highlight 'background: #f0f'; click button --continue; video hide-actions")
	a.snapshot().lacks("Paying", "click")
	a.open(d.url + "/out")
	a.open(d.url + "/lime")
	helped := a.start("request_help", args{"message": "Sign in"})
	d.await(approval)
	d.eval("Lime", `(async () => { const { style } = document.body; style.background = 'red';
		for (let i = 0; i < 40; i++) await new Promise(done => setTimeout(done, 25));
		style.background = 'lime' })()`)
	d.press(approval, "Done")
	helped().ok()
	a.call("stop_video", nil).has("(work.webm)", "400×330", "masked picture of each step", "left out")
	readFile(t, filepath.Join(d.workspace, "work.webm")).has("Paying")

	d.chrome("chrome.tabs.update((await tab('Bank')).id, { active: true })")
	d.played("work.webm").has("400 by 330", "lime", "blue", "magenta", "dimmed").lacks("red")

	a.do("video start left.webm --cursor; click button")
	a.session.Close()
	d.played("left.webm").has("lime")
}

func TestATraceOpensInPlaywrightsViewer(t *testing.T) {
	const extras = `<link rel="stylesheet" href="/long.css"><input type="password" id="pin"><iframe src="/inner"></iframe>`
	d := newDesktop(t, pages{
		"/framed": framedBank + extras, "/inner": "<p>Inside</p>", "/receipt": answer(200, "Paid with open-sesame"),
		"/long.css": answer(http.StatusOK, strings.Repeat("p { margin: 0 }\n", 100)+"button { color: blue }", "Content-Type", "text/css"),
	})
	a := d.onInbox("Allow once", allCaps, "--output-dir=out", "--secrets="+writeFile(t, scratch(t)+"/secrets.env", "CODE=open-sesame"))
	a.eval("() => console.log('before the trace')")
	a.call("start_tracing", nil)
	a.do("navigate %s/framed --continue; fill input:first-of-type CODE; fill #pin 4711-horse; click button", d.url)
	a.fails("click", args{"target": "e9999"})
	path := filepath.Join(d.workspace, a.do("trace stop").find(`\((.*\.zip)\)`))

	archive := must(zip.OpenReader(path))
	defer archive.Close()
	for _, file := range archive.File {
		content := string(must(io.ReadAll(must(file.Open()))))
		if !strings.HasSuffix(file.Name, ".jpeg") {
			text{t, content}.lacks("open-sesame", "horse", "Balance 1234", "Balance logged", "bank-cookie", "mail-cookie", "before the trace")
		} else if colorsIn(content)["red"] {
			t.Errorf("%s shows what it must not", file.Name)
		}
	}
	node(t, "viewer.js", chromium, path, `click button "Pay"`).has(
		`fill textbox "Code"`, "that ref is not on the page", "picture: true", "marked: Pay, rgb(0, 0, 255)", "value: <secret>CODE</secret>",
		"frame: Inside", "paid 7", "receipt")
}
