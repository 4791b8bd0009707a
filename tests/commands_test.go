package tests

import (
	"encoding/json"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestCommandsOnAPage(t *testing.T) {
	a, s := visit(t, pages{
		"/": `<title>One</title><input id="name" aria-label="Name"><input id="file" type="file" onchange="report(this.files[0].name)">
			<select id="land"><option>Peru<option>Norway</select><a href="/two">Next page</a><button id="ask" onclick="report(prompt())">Ask</button>
			<div id="area" style="height:100px;overflow:auto" tabindex="0"><div style="height:400px;width:50px;background:red"></div></div>
			<iframe srcdoc="<button>Framed</button>"></iframe>
			<script>console.error('bad'); console.log('fine'); fetch('/missing'); report('loaded')</script>`,
		"/two": `<title>Two</title><script>setTimeout(() => document.body.innerHTML = '<input aria-label="Name Box">Ready', 700)</script><body>`,
	})
	a.do("--help").has("screenshot-region")
	a.do("open").has("owner: session, hidden")
	a.do(`FILL #name "a; b"; key End; type !; evaluate document.querySelector('input').value`).has(`"a; b!"`, `textbox "Name"`)
	a.call("tool", args{"command": []string{"fill", "#name", `"raw"; \t`}}).has(`\"raw\"; \\t`)
	a.do("select #land norway --assert-value Norway").lacks("Warning")
	a.do("select #land Norway").has("Warning")
	a.fails("tool", args{"command": "select #land Peru --assert-text Lima --timeout 100; evaluate report('after')"}).
		has("Lima", "stopped", "evaluate")
	s.neverSaw("after")
	a.do("upload #file %q", writeFile(t, filepath.Join(a.workspace, "my file.txt"), "x"))
	s.saw("my file.txt")
	a.do("click #ask").has("Modal state")
	a.do("dialog accept yes please")
	s.saw("yes please")
	a.do("evaluate area.focus(); scroll down 1000").has(`id="area"`, "(0, 0) → (0, 300)")
	a.do("console 5 error").has("bad").lacks("fine")
	a.do("network 4xx").has("/missing").lacks("/report")
	a.do("find page link").has(`link "Next page"`).lacks("Ask")
	if size := a.do("screenshot-region --selector #area --padding 4 --png").picture().Bounds().Size(); size.Y < 108 || size.Y > 109 {
		t.Errorf("the region is %v", size)
	}
	before := a.eval("() => document.documentElement.outerHTML").s
	a.do("screenshot -a").has(`button "Framed"`).picture()
	a.eval("() => document.documentElement.outerHTML").has(before)
	a.do("window-resize 800 600").has("800x600")

	a.do("click a navigation; snapshot").has("URL before: "+s.url, "Not run")
	a.do(`wait selector [aria-label="Name Box"] 5000; wait text Ready; wait url /two; wait network-idle; snapshot`).has("Name Box")
	a.fails("tool", args{"command": "click input navigation 200"}).has("no navigation")
	a.do("back").has("Title: One")
	a.do("forward").has("Title: Two")
	a.do("navigate %s", strings.TrimPrefix(s.url, "http://"))
	loads := s.count("loaded")
	if a.do("reload"); s.count("loaded") != loads+1 {
		t.Error("reload did not load the page again")
	}
}

func TestASpreadsheetInAHiddenTab(t *testing.T) {
	export := func(w http.ResponseWriter, r *http.Request) { attachment("sheet.csv", r.Header.Get("Cookie"))(w, r) }
	d := newDesktop(t, pages{"/sheet": readFile(t, "testdata/sheet.html").s, "/export": http.HandlerFunc(export)})
	a := d.onInbox("Allow once")
	for _, zoom := range []string{"1", "1.25"} {
		a.do("navigate %s/sheet", d.url)
		d.chrome("chrome.tabs.setZoom((await tab('Sheet')).id, " + zoom + ")")
		a.do(`click [aria-label="Name Box"]`)
		a.do(`type B2; key Enter; paste Name\tAge\nAda\t3%s; key a meta; key c meta; get-clipboard`, zoom).has("\tName\tAge\n\tAda\t3" + zoom)

		picture, x, y := a.do("screenshot --png").picture(), 0, 0
		for i := 0; i < 400*300 && colorAt(picture, x, y) != "lime"; i++ { // The green cell is D5.
			x, y = i%400, i/400
		}
		a.do("click-at %d %d; evaluate selection()", x+3, y+3).has(`"D5:D5"`)
		a.do("drag %d %d %d %d; evaluate selection()", x+3, y+3, x-3, y-3).has(`"D5:C4"`)
	}
	a.do("navigate %s/export", d.url)
	readFile(t, a.do("downloads wait").find(`savePath: (.*)`)).has("sid=mail-cookie")
	a.do("downloads").has("sheet.csv")
	a.fails("tool", args{"command": "downloads wait 100"}).has("No new download")
}

func TestReleaseHideAndClose(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Allow once")
	a.do("focus").has("before: owner: user (lent to the session), hidden", "after: owner: user (lent to the session), visible")
	a.do("hide").has("after: owner: user (lent to the session), hidden")
	d.chrome("(await chrome.windows.get((await tab('Inbox')).windowId)).state").lacks("minimized")
	a.call("tabs", args{"action": "new", "url": d.url + "/me"})
	a.do("open -f; windows").has("[tab=t2] owner: session, visible")
	a.do("close").has("after: closed")
	a.do("close").has("released")
	eventually(t, "only the session's own tab closing", func() bool { return d.lookUp("Me").ID == "" && !d.await("Inbox").Attached })
	d.answer(a, "tool", args{"command": "open; release all"}, "Bank", "Allow once").ok().has("released")
	if d.await("Bank").Attached {
		t.Error("the released tab is still attached")
	}
}

func TestDoGoesStepByStep(t *testing.T) {
	d := newDesktop(t, pages{"/form": form})
	d.cli("do", "--help").has("screenshot-region")
	first := make(chan result)
	go func() { first <- d.tryCLI("do", "navigate "+d.url+"/form") }()
	d.press(approval, "Inbox", "Always allow")
	query := (<-first).ok().ref("Query")
	d.cli("do", fmt.Sprintf("fill @%s tea; key Enter", query))
	d.saw("sent tea")
	readFile(t, d.cli("do", "screenshot --png").find(`\[Screenshot\]\((.*)\)`)).has("PNG")
	d.tryCLI("do", "click @e999").refused().has("e999")

	script := d.command("do")
	script.Stdin = strings.NewReader("\ufeffevaluate 6 * 7\r\n\r\nclik\r\nevaluate report('after')\r\n")
	output, err := script.CombinedOutput()
	result{text: text{t, string(output)}, failed: err != nil}.refused().has("42", "Unknown browser_tool command")
	d.neverSaw("after")

	var parts map[string]string
	must(0, json.Unmarshal([]byte(d.cli("parse-url", "HTTPS://Bücher.example:443/a/../b?q=1#h").s), &parts))
	text{t, fmt.Sprint(parts)}.has("href:https://xn--bcher-kva.example/b?q=1#h", "origin:https://xn--bcher-kva.example ")
}
