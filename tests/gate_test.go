package tests

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mcpextension/mcp-extension/protocol"
)

const vault = `<body bgcolor=red style="margin:0" onkeydown="report('key')">
	<button style="width:100%;height:100px" onclick="report('paid')">Balance</button>`

func TestFramesThatScriptsCannotSeeTakeNoInput(t *testing.T) {
	d := newDesktop(t, pages{
		"/vault":  vault,
		"/object": `<body style="margin:0"><object id="holder" data="$OTHER/vault" type="text/html" width=300 height=200></object>`,
		"/embed":  `<body style="margin:0"><embed id="holder" src="$OTHER/vault" type="text/html" width=300 height=200>`,
		"/closed": `<body style="margin:0"><iframe id="holder" src="$OTHER/vault" width=300 height=200></iframe>
			<script>window.hide = () => document.body.appendChild(document.createElement('div'))
			.attachShadow({ mode: 'closed' }).moveBefore(window.holder = holder, null)</script>`,
	})
	a := d.onInbox("Allow once", allCaps, "--snapshot-mode=none")
	d.answer(a, "navigate", args{"url": d.other}, "Deny").refused().has("denied")
	for _, path := range []string{"/object", "/embed", "/closed"} {
		a.open(d.url + path)
		a.eval("() => { window.hide?.() }")
		a.fails("mouse_click_xy", args{"x": 50, "y": 50}).has("denied")
		a.eval("() => holder.focus()")
		a.fails("press_key", args{"key": "a"}).has("denied")
		if got := colorAt(a.call("take_screenshot", nil).picture(), 50, 150); got != "white" {
			t.Errorf("%s: the frame is in the screenshot", path)
		}
		d.neverSaw("paid")
		d.neverSaw("key")
	}
	a.fails("press_key", args{"key": "Tab+a"}).has("one by one")
}

func TestAFrameOfARestoredPageStaysMasked(t *testing.T) {
	d := newDesktop(t, nil)
	sibling := serve(t, pages{"/": vault}) // Another port of the same host shares the page's process.
	own := serve(t, pages{"/": `<body style="margin:0"><iframe src="` + sibling.url + `" height=200></iframe>`, "/next": "Next"})
	d.cli("grants", "add", "--client", "editor", own.url)
	a := d.agent("editor", "--snapshot-mode=none")
	a.open(own.url)
	a.open(own.url + "/next")
	a.call("navigate_back", nil)
	if got := colorAt(a.call("take_screenshot", nil).picture(), 50, 150); got != "white" {
		t.Error("the frame is in the screenshot")
	}
}

func TestASlowClickStopsWhenTheSiteChanges(t *testing.T) {
	d := newDesktop(t, pages{"/vault": vault, "/leave": `<body style="height:200px" onmousedown="location = '$OTHER/vault'">`})
	a := d.onInbox("Allow once", allCaps)
	a.open(d.url + "/leave")
	a.fails("mouse_click_xy", args{"x": 50, "y": 50, "clickCount": 3, "delay": 1000}).
		has("stopped between press and release", d.other+" is not approved").lacks("Balance")
	d.await("/vault")
	d.neverSaw("paid")
}

func TestScriptsLearnNoMoreThanTools(t *testing.T) {
	d := newDesktop(t, pages{"/hop": redirectToOther("/me?token=s3cret")})
	d.cli("grants", "add", "--client", "editor", d.url)
	a := d.agent("editor", allCaps)
	a.open(d.url + "/inbox")
	a.call("run_code_unsafe", args{"code": `async page => {
		let seen;
		await page.route('**/me', route => route.continue({ headers: seen = route.request().headers() }));
		return [seen, (await page.evaluate(() => fetch('/me').then(r => r.text()))).includes('sid='), seen] }`}).
		has("true", "accept").lacks("mail-cookie")
	a.eval("() => fetch('/hop').catch(() => {})")
	a.call("console_messages", nil).lacks("s3cret")

	d.cli("grants", "add", "--client", "editor", "--read-only", d.other)
	a.fails("run_code_unsafe", args{"code": fmt.Sprintf(`async page => {
		const response = page.waitForResponse('**/bank');
		await page.evaluate(() => fetch('%s/bank', { mode: 'no-cors' }));
		return (await response).text() }`, d.other)}).has("withheld").lacks("Balance")
}

func TestReadOnlyRunsNoCodeOfTheAgents(t *testing.T) {
	d := newDesktop(t, nil)
	d.cli("grants", "add", "--client", "editor", "--read-only", d.url)
	a := d.agent("editor")
	a.fails("evaluate", args{"function": "() => 1"}).has("read-only")
	a.fails("navigate", args{"url": "data:text/html,<script>1</script>"}).has("read-only")
	a.open(d.url + "/inbox").has("Hello Ada")
}

func TestOfflineSparesAReadOnlyTab(t *testing.T) {
	d := newDesktop(t, nil)
	d.cli("grants", "add", "--client", "editor", "*")
	a := d.agent("editor", allCaps)
	a.open(d.other + "/bank?lent")
	a.call("tabs", args{"action": "new", "url": d.url + "/me"})
	d.cli("grants", "add", "--client", "editor", "--read-only", d.other)
	a.call("network_state_set", args{"state": "offline"})
	a.eval("() => navigator.onLine").has("false")
	d.eval("/bank?lent", "fetch('/me').then(r => r.status)").has("200")
}

func TestLettingGoDoesNotUndoPause(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Always allow")
	popup := d.openPage("popup.html", false)
	d.press(popup, "Pause")
	eventually(t, "the pause", func() bool { return strings.Contains(d.eval(popup, "document.body.innerText").s, "Paused") })
	a.call("close", nil)
	d.answer(a, "snapshot", nil, "Deny").refused().has("denied").lacks("Hello Ada")
}

func TestCodeThatIsInterruptedRunsOnceAndSaysSo(t *testing.T) {
	a, s := visit(t, pages{
		"/":      `<input oninput="alert('typed')"><button onclick="window.open('/popup')">Open</button>`,
		"/popup": `<button onclick="window.close()">Shut</button>`,
	})
	a.fails("run_code_unsafe", args{"code": `page => page.evaluate(async () => {
		await fetch('/report', { method: 'POST', body: 'paid' }); location.reload(); await new Promise(() => {}) })`}).has("no result")
	if n := s.count("paid"); n != 1 {
		t.Errorf("the script ran %d times", n)
	}
	a.eval("() => confirm('Sure?')").has("no result", "Modal state").lacks("undefined")
	a.call("handle_dialog", args{"accept": true})
	a.fails("type", args{"target": "input", "text": "x", "submit": true}).has("Enter was not pressed")
	a.call("handle_dialog", args{"accept": true})

	a.click("Open")
	a.call("tabs", args{"action": "select", "index": 2})
	a.fails("run_code_unsafe", args{"code": `async page => {
		await page.click('button'); for (;;) await page.evaluate(() => opener || report('drifted')) }`}).has("closed")
	s.neverSaw("drifted")
}

func TestNoPageOfAnAgentHasTheExtensionsRights(t *testing.T) {
	own := protocol.ExtensionOrigin + "/extension/pages/grants.html"
	a, s := visit(t, pages{"/": "Start", "/inside": answer(302, "", "Location", own)})
	a.open("about:blank")
	a.eval("() => origin").has(`"null"`)
	a.open(s.url)
	a.call("navigate_back", nil)
	a.eval("() => origin").has(`"null"`)

	// The redirect is blocked, but it leaves an entry in the history that is not.
	a.fails("navigate", args{"url": s.url + "/inside"}).has("ERR_BLOCKED_BY_CLIENT")
	a.open(s.url)
	a.try("evaluate", args{"function": "() => history.back()"})
	eventually(t, "the tab being out of reach", func() bool {
		r := a.try("evaluate", args{"function": "() => typeof chrome.tabs"}).lacks(`"object"`)
		return r.failed && strings.Contains(r.s, "which agents may not use")
	})
	a.open(s.url).has("Start")
}
