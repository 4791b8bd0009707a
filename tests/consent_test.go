package tests

import (
	"bytes"
	"fmt"
	"image"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/mcpextension/mcp-extension/relay/command"
	"github.com/mcpextension/mcp-extension/relay/tools"
)

func redirectToOther(path string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, "http://"+strings.Replace(r.Host, "127.0.0.1", "localhost", 1)+path, http.StatusFound)
	}
}

func TestOtherSitesAskFirst(t *testing.T) {
	d := newDesktop(t, pages{"/out": redirectToOther("/bank?token=s3cret")})
	a := d.onInbox("Allow once")
	for _, url := range []string{"javascript:alert(1)", "chrome://settings", "view-source:" + d.url, "file:///etc/hostname"} {
		a.fails("navigate", args{"url": url}).has("refused")
	}
	a.open(d.url+"/out").has(d.other).lacks("Balance", "Bank", "s3cret")
	a.call("tabs", args{"action": "list"}).lacks("Bank", "s3cret")
	d.answer(a, "snapshot", nil, "Deny").refused().has("denied").lacks("Balance")
	a.fails("navigate", args{"url": d.other + "/me"}).has("denied")
	if d.requested(d.other + "/me") {
		t.Error("the denied site got a request")
	}
	a.call("navigate_back", nil).has("Hello Ada")
	a.call("network_requests", args{"all": true, "static": true}).lacks("s3cret")
	a.call("console_messages", args{"all": true}).lacks("Balance")
	d.cli("log").has("editor", "browser_snapshot", "denied", d.other).lacks("s3cret", "/out")
}

func TestWideningAndNarrowing(t *testing.T) {
	d := newDesktop(t, pages{"/set": answer(200, "set", "Set-Cookie", "wide=1; Domain=shop.localhost")})
	on := func(host string) string { return strings.Replace(d.other, "localhost", host, 1) }
	a := d.onInbox("Allow once", "--caps=storage", "--blocked-origins=admin.shop.localhost")
	d.answer(a, "navigate", args{"url": on("a.shop.localhost") + "/set"}, "Allow once").ok()
	a.call("cookie_list", nil).has("mail-cookie").lacks("wide", "bank-cookie")
	a.call("cookie_clear", nil)
	a.open(on("a.shop.localhost") + "/me").has("wide=1")
	index := a.call("network_requests", args{"static": true}).find(`(\d+)\. \[GET\]`)
	a.call("network_request", args{"index": index}).has("cookie: (hidden)").lacks("wide=1")
	a.fails("cookie_set", args{"name": "auth", "value": "x", "domain": "localhost"}).has("not approved")

	d.answer(a, "navigate", args{"url": on("b.shop.localhost") + "/me"}, "subdomains", "Allow once").ok()
	a.open(on("c.shop.localhost") + "/me")
	a.call("cookie_list", nil).has("wide=1").lacks("bank-cookie")
	a.fails("navigate", args{"url": on("admin.shop.localhost")}).has("blocked")
	d.eval("Bank", "document.cookie").has("bank-cookie")
}

func TestFramesOfOtherSitesStayClosed(t *testing.T) {
	d := newDesktop(t, pages{
		"/framed": `<body style="margin:0"><iframe src="$OTHER/vault" style="border:0" width=300 height=200></iframe>
			<iframe sandbox="allow-scripts" src="$OTHER/bank"></iframe><iframe srcdoc="<p>Own srcdoc</p>"></iframe>
			<script>fetch('$OTHER/bank', { mode: 'no-cors' })</script>`,
		"/vault": `<body bgcolor=red style="margin:0" onkeydown="report('key')">
			<button style="width:100%;height:100px" onclick="report('paid')">Balance</button>
			<iframe srcdoc="Balance within"></iframe><script>console.log('Balance'); fetch('/me?Balance')</script>`,
	})
	a := d.onInbox("Allow once", allCaps)
	frame := a.open(d.url+"/framed").has("not approved", "Own srcdoc").lacks("Balance").ref("iframe")
	a.call("find", args{"text": "Balance"}).has("No matches")
	a.fails("verify_text_visible", args{"text": "Balance"}).has("is not visible")
	a.call("console_messages", args{"level": "debug"}).lacks("Balance")
	index := a.call("network_requests", args{"static": true}).lacks("Balance").find(`(\d+)\. \[GET\] \S+/bank`)
	a.fails("network_request", args{"index": index, "part": "response-body"}).has("withheld")
	picture := a.call("take_screenshot", nil).picture()
	if got := colorAt(picture, 5, 150); got != "white" {
		t.Errorf("the frame is in the screenshot: %q", got)
	}
	a.call("pdf_save", args{"filename": "page.pdf"})
	text{t, string(must(exec.Command("pdftotext", filepath.Join(d.workspace, "page.pdf"), "-").Output()))}.has("Own srcdoc").lacks("Balance")
	a.eval("() => document.querySelector('iframe').getAttribute('style')").lacks("hidden")

	d.answer(a, "mouse_click_xy", args{"x": 50, "y": 50}, "Deny").refused().has("denied")
	a.fails("click", args{"target": frame}).has("denied")
	a.eval("() => document.querySelector('iframe').focus()")
	a.fails("press_key", args{"key": "a"}).has("denied")
	d.neverSaw("paid")
	d.neverSaw("key")

	d.cli("grants", "add", "--client", "editor", d.other)
	a.click(`button "Balance"`)
	d.saw("paid")
}

func TestADownloadFromAnotherSiteAsks(t *testing.T) {
	d := newDesktop(t, pages{"/links": `<a href="$OTHER/statement">Get</a>`, "/statement": attachment("secret-name.csv", "1234")})
	a := d.onInbox("Allow once", "--output-dir=out")
	a.open(d.url + "/links")
	d.answer(a, "click", args{"target": "a"}, "Deny").has("denied").lacks("secret-name")
	a.do("downloads").lacks("secret-name")
	if entries, _ := os.ReadDir(filepath.Join(d.workspace, "out")); len(entries) > 0 {
		t.Errorf("the file reached the workspace: %v", entries)
	}
}

func TestClipboardNeedsItsOwnApproval(t *testing.T) {
	d := newDesktop(t, nil)
	d.chrome("chrome.runtime.sendMessage({ clipboard: 'write', text: 'users-own' })")
	a := d.onInbox("Allow once")
	a.click(`textbox "Draft"`)
	a.do("key c meta") // It copies nothing, so the clipboard is still the user's.
	d.answer(a, "press_key", args{"key": "ControlOrMeta+v"}, "Deny").refused().has("denied")
	a.fails("press_key", args{"key": "Shift+Insert"}).has("denied")
	a.fails("click", a.at("textbox", "button", "middle")).has("denied")
	a.fails("tool", args{"command": "get-clipboard"}).has("denied").lacks("users-own")
	a.fails("run_code_unsafe", args{"code": `async page => {
		await page.keyboard.down('Shift');
		await page.keyboard.press('Insert').finally(() => page.keyboard.up('Shift')) }`}).has("denied")
	a.snapshot().lacks("users-own")
	a.do("paste mine; type !; key a meta; key c meta; get-clipboard").has("mine!")
}

// sampleArguments makes plausible arguments for any tool from its schema, so that a new tool is covered unasked.
func sampleArguments(name string, schema map[string]any) any {
	special := args{
		"target": "body", "startTarget": "body", "endTarget": "body", "function": "() => document.body.innerText",
		"key": "a", "index": 1, "time": 0,
		"code": "page => page.content()", "paths": []string{"upload.txt"}, "url": "about:blank", "text": "Balance", "colorScheme": "dark",
	}
	if value, ok := special[name]; ok {
		return value
	}
	if enum, ok := schema["enum"].([]string); ok {
		return enum[0]
	}
	switch schema["type"] {
	case "object":
		object := args{}
		required, _ := schema["required"].([]string)
		for key, property := range schema["properties"].(map[string]any) {
			if _, known := special[key]; known || strings.Contains(" "+strings.Join(required, " ")+" ", " "+key+" ") {
				object[key] = sampleArguments(key, property.(map[string]any))
			}
		}
		return object
	case "array":
		return []any{sampleArguments("", schema["items"].(map[string]any))}
	case "number":
		return 50
	case "boolean":
		return true
	default:
		return "sample"
	}
}

// everyWayIn calls each tool and each command, except those that leave the page or wait for the user.
func everyWayIn(a agent, skip string, check func(name string, r result)) {
	for _, name := range []string{"upload.txt", "report.pdf", "sample"} { // With these there, only the gate can refuse.
		writeFile(a.t, filepath.Join(a.workspace, name), `{"cookies": [{"name": "a", "value": "b", "domain": "localhost"}]}`)
	}
	skipped := func(name string) bool { return strings.Contains(" "+skip+" ", " "+name+" ") }
	for _, tool := range tools.All() {
		if name := strings.TrimPrefix(tool.Name, "browser_"); name != "tool" && !skipped(name) {
			check(name, a.try(name, sampleArguments("", tool.Schema().(map[string]any)).(args)))
		}
	}
	for _, spec := range command.Table {
		if !skipped(spec.Verb) {
			fitted := strings.NewReplacer("wait 15000", "1", "Saved 5000", "Balance 100", "--ref @e9", "--selector body", "t2", "t1",
				"save @e7", "save /watchful")
			line := fitted.Replace(spec.Example)
			check(spec.Verb, a.try("tool", args{"command": line}))
		}
	}
}

// journalTools touch no page. They give back only what the session has done already.
const journalTools = "save_flow save-flow stop_recording resume"

const watchful = `<title>Balance</title><body style="height:3000px"><h1>Balance 1234</h1><script>
	localStorage.note = sessionStorage.note = document.cookie = 'Balance=1'; console.error('Balance');
	for (const type of ['pointerdown', 'pointermove', 'keydown', 'wheel', 'drop', 'paste', 'beforeprint'])
	addEventListener(type, () => report('touched'));
	</script>`

func TestNoToolReachesAnUnapprovedSite(t *testing.T) {
	d := newDesktop(t, pages{"/watchful": watchful, "/out": redirectToOther("/watchful")})
	a := d.onInbox("Allow once", allCaps)
	a.open(d.url + "/out")
	d.answer(a, "snapshot", nil, "Deny").refused().has("denied")
	harmless := " stop_video stop_tracing video_hide_actions tabs get_config " +
		"--help open windows focus hide downloads set-clipboard get-clipboard "
	everyWayIn(a, "navigate navigate_back back forward close release request_help "+journalTools, func(name string, r result) {
		r.lacks("Balance", "watchful")
		if len(r.images) > 0 || !strings.Contains(harmless, " "+name+" ") && !strings.Contains(r.s, "denied") {
			t.Errorf("%s was not refused: %s", name, r.s)
		}
	})
	d.neverSaw("touched")
	d.eval("Balance", "[localStorage.note, sessionStorage.note, document.cookie, scrollY].join()").has("Balance=1,Balance=1,", "; Balance=1,0")
}

func TestReadOnlyRefusesEverythingButReading(t *testing.T) {
	d := newDesktop(t, pages{"/watchful": watchful})
	d.openTab(d.url+"/watchful", "Balance")
	a := d.agent("editor", allCaps)
	d.answer(a, "snapshot", nil, "Balance", "Read only", "Allow once").ok()
	reading := " snapshot find read take_screenshot mouse_wheel wait_for tabs console_messages network_requests get_config " +
		"start_video stop_video video_hide_actions video --help open screenshot screenshot-region scroll wait console network windows "
	everyWayIn(a, "annotate stop_tracing close release "+journalTools, func(name string, r result) {
		if allowed := strings.Contains(reading, " "+name+" "); allowed && r.failed || !allowed && !strings.Contains(r.s, "read-only") {
			t.Errorf("%s (allowed: %t): %s", name, allowed, r.s)
		}
	})
	for _, action := range []string{"new", "close"} {
		a.fails("tabs", args{"action": action}).has("read-only")
	}
	d.neverSaw("touched")
	a.call("close", nil)
	d.await("Balance")
}

func TestThePopupSharesPausesAndStops(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Always allow", "--session-name=Chores", "--session-color=green")
	eventually(t, "the marks", func() bool {
		marks := d.chrome(`[(await chrome.tabGroups.query({})).map(g => g.title + g.color),
			await chrome.action.getBadgeText({ tabId: (await tab('Inbox')).id })].join()`)
		return strings.HasSuffix(marks.s, ` Choresgreen,AI"`)
	})
	popup := d.openPage("popup.html", true)
	d.with(popup, func(session string) { // It stands in for the toolbar popup, which floats over the front tab.
		must(0, d.send(session, "Emulation.setFocusEmulationEnabled", args{"enabled": true}, nil))
		shows := func(label string) {
			eventually(t, label, func() bool { return strings.Contains(d.evalIn(session, "document.body.innerText"), label) })
		}
		shows("Inbox")
		d.press(popup, "Share this tab")
		shows("Bank")
		a.call("snapshot", args{"tab": "t2"}).has("Balance")

		d.press(popup, "Pause")
		shows("Paused")
		a.fails("snapshot", nil).has("paused")
		d.press(popup, "Resume")
		shows("Connected")
		a.snapshot().has("Hello Ada")

		d.press(popup, "Stop")
		shows("No agent is connected")
	})
	a.fails("snapshot", nil).has("stopped")
	a.session.Close()
	d.chrome("(await chrome.tabGroups.query({})).length").has("0")
	d.answer(d.agent("editor"), "snapshot", nil, "Deny").refused().has("denied")
	d.answer(d.agent("editor"), "snapshot", nil, "Inbox", "Allow once").ok().has("Hello Ada")
}

func TestCancelOnTheBannerHolds(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Always allow")
	// The banner is no web page and cannot be clicked from here, so its event is raised instead.
	d.chrome("chrome.debugger.onDetach.dispatch({ tabId: (await tab('Inbox')).id }, 'canceled_by_user')")
	eventually(t, "the debugger detaching", func() bool { return !d.lookUp("Inbox").Attached })
	a.fails("snapshot", nil).has("stopped")
	d.answer(a, "snapshot", nil, "Deny").refused().has("denied")
}

func TestTheGrantsPageRevokes(t *testing.T) {
	d := newDesktop(t, nil)
	d.onInbox("Always allow").fill("textbox", "typed words")
	page := d.openPage("grants.html", false)
	eventually(t, "the log", func() bool { return strings.Contains(d.eval(page, "document.body.innerText").s, "browser_snapshot") })
	d.eval(page, "document.body.innerText").has("editor", d.url).lacks("typed words", `\tNever\t`)
	d.press(page, "Revoke")
	eventually(t, "the grant going", func() bool { return strings.Contains(d.cli("grants", "list").s, "No grants") })
}

func TestHelpHidesWhatTheUserDoes(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Allow once")
	wait := a.start("request_help", args{"message": "Please <i>log in</i>"})
	eventually(t, "the message", func() bool { return strings.Contains(d.eval(approval, "document.body.innerText").s, "<i>log in</i>") })
	if d.lookUp("Inbox").Attached {
		t.Error("the debugger is still attached")
	}
	d.eval("Inbox", fmt.Sprintf("console.log('private'); document.body.append('Logged in'); fetch(%q).then(r => r.status)", d.url+"/private"))
	d.press(approval, "Done")
	wait().ok().has("Logged in")
	a.call("console_messages", args{"all": true}).lacks("private")
	a.call("network_requests", args{"all": true, "static": true}).lacks("private")
}

func TestTheOverlayIsForTheUserAlone(t *testing.T) {
	d := headedDesktop(t, nil)
	a := d.onInbox("Allow once", "--session-color=red")
	// Neither holds while there is no screenshot, as in the middle of a navigation.
	edgeIsWhite := func(white bool) func() bool {
		return func() bool {
			var shot struct {
				Data []byte `json:"data"`
			}
			d.with("Inbox", func(session string) { _ = d.send(session, "Page.captureScreenshot", nil, &shot) })
			picture, _, err := image.Decode(bytes.NewReader(shot.Data))
			return err == nil && (colorAt(picture, 300, 1) == "white") == white
		}
	}
	banded, bare := edgeIsWhite(false), edgeIsWhite(true)
	d.chrome("chrome.tabs.update((await tab('Inbox')).id, { active: true })")
	eventually(t, "the band showing", banded)
	if got := colorAt(a.call("take_screenshot", nil).picture(), 300, 1); got != "white" {
		t.Errorf("the band is in the agent's screenshot: %q", got)
	}
	a.open(d.url + "/inbox?again")
	eventually(t, "the band showing on the next page", banded)
	a.process.Process.Kill()
	eventually(t, "the band going", bare)
}
