package tests

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpextension/mcp-extension/relay/discovery"
)

const form = `<title>Form</title><form onsubmit="event.preventDefault(); report('sent ' + q.value)"><input id="q" aria-label="Query"></form>
	<button onclick="report('clicked ' + event.isTrusted)">Press</button><a href="/me" target="_blank">Profile</a>`

// mainJob approves a tab, works in it while it is hidden, and hands it back.
func mainJob(d *desktop) {
	d.t.Helper()
	a := d.agent("editor")
	must(a.session.ListTools(d.t.Context(), nil))
	if len(discovery.Relays(d.home)) > 0 {
		d.t.Error("the relay listened before the first tool call")
	}
	d.answer(a, "snapshot", nil, "Inbox", "Allow once").ok().has("Hello Ada")
	a.call("tabs", args{"action": "list"}).has("Inbox").lacks("Bank")
	a.open(d.url + "/me").has("sid=mail-cookie")
	a.open(d.url + "/form")
	a.call("type", a.at(`textbox "Query"`, "text", "tea", "submit", true))
	d.saw("sent tea")
	a.click(`button "Press"`)
	d.saw("clicked true")
	for range 4 {
		a.call("take_screenshot", nil).picture()
	}
	a.click(`link "Profile"`).has("[tab=t2]")
	eventually(d.t, "the user's tab being in front", func() bool { return d.chrome("(await tab('Bank')).active").s == "true" })
	a.call("close", nil)
	if tab := d.lookUp("Form"); tab.ID == "" || tab.Attached {
		d.t.Errorf("the lent tab should be open and free: %+v", tab)
	}
	eventually(d.t, "the session's own tab closing", func() bool { return d.lookUp("Me").ID == "" })
}

func TestMainJob(t *testing.T) { mainJob(newDesktop(t, pages{"/form": form})) }

func headedDesktop(t *testing.T, content pages) *desktop {
	d := bareDesktop(t, content)
	d.addScreen()
	d.setUp()
	return d
}

// addScreen makes the browser a headed one, on a display of its own.
func (d *desktop) addScreen() {
	t := d.t
	xvfb := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1280x900x24")
	xvfb.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	out := must(xvfb.StdoutPipe())
	if err := xvfb.Start(); err != nil {
		t.Fatalf("this test needs Xvfb (on Debian: apt install xvfb): %v", err)
	}
	t.Cleanup(func() { xvfb.Process.Signal(syscall.SIGTERM); xvfb.Wait() })
	d.flags, d.env = nil, []string{"DISPLAY=:" + strings.TrimSpace(must(bufio.NewReader(out).ReadString('\n')))}
}

func TestMainJobInAHeadedBrowser(t *testing.T) { mainJob(headedDesktop(t, pages{"/form": form})) }

func TestApprovalPage(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.agent("<b>editor</b>")
	wait := a.start("navigate", args{"url": d.other + "/me"})
	eventually(t, "the page filling in", func() bool { return strings.Contains(d.eval(approval, "document.body.innerText").s, "Inbox") })
	d.eval(approval, "document.body.innerText").has("<b>editor</b>", d.workspace, d.other, d.url, "New tab", "Read only")
	eventually(t, "progress", func() bool { return a.progress.Load() > 0 })
	must(0, d.send("", "Target.closeTarget", args{"targetId": d.lookUp(approval).ID}, nil))
	wait().refused().has("denied").lacks("Inbox", "Bank")
	a.fails("snapshot", nil).has("denied") // With no second prompt.
	if d.requested(d.other + "/me") {
		t.Error("the denied site got a request")
	}

	b := d.agent("other")
	d.answer(b, "navigate", args{"url": d.other + "/me"}, "New tab", "Allow once").ok().has("auth=bank-cookie")
}

func TestAnUnansweredPromptIsPickedUpByTheNextCall(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.agent("editor")
	a.fails("snapshot", nil).has("waiting for approval")
	d.press(approval, "Inbox", "Allow once")
	a.snapshot().has("Hello Ada")
}

func TestIdle(t *testing.T) {
	d := newDesktop(t, nil)
	idle := func() {
		eventually(t, "the relay disconnecting", func() bool { return !d.lookUp("Inbox").Attached && len(discovery.Relays(d.home)) == 0 })
	}
	a := d.onInbox("Allow once", "--idle-timeout=1500")
	a.call("wait_for", args{"time": 2}) // The timer never fires during a call.
	draft := a.snapshot().ref(`textbox "Draft"`)
	idle()
	d.answer(a, "type", args{"target": draft, "text": "half written"}, "Always allow").ok() // The tab is preselected.
	idle()
	if again := a.snapshot().has("half written").ref(`textbox "Draft"`); again != draft {
		t.Errorf("the ref changed from %s to %s", draft, again)
	}
}

func TestAlwaysAllowOutlivesTheRelayAndCanBeRevoked(t *testing.T) {
	d := newDesktop(t, nil)
	d.onInbox("Always allow").process.Process.Kill()
	eventually(t, "the tab being let go", func() bool {
		return !d.lookUp("Inbox").Attached && d.chrome("(await chrome.tabGroups.query({})).length").s == "0"
	})
	d.answer(d.agent("stranger"), "snapshot", nil, "Deny").refused().has("denied")
	a := d.agent("editor")
	a.snapshot().has("Hello Ada")
	d.agent("editor").snapshot().has("about:blank", "new background tab").lacks("Hello Ada")
	d.cli("grants", "revoke", d.cli("grants", "list").has("editor", d.url).find(`\n(\w+)`))
	d.answer(a, "snapshot", nil, "Deny").refused().has("denied").lacks("Hello Ada")
}

func TestAMissingLinkIsNamed(t *testing.T) {
	d := bareDesktop(t, nil)
	a := d.agent("editor")
	a.fails("snapshot", nil).has("not registered", "mcp-extension install")
	d.cli("install", "--user-data-dir", d.profile)
	a.fails("snapshot", nil).has("No browser with the extension is running")
}

func TestLaunchTakesItsBrowserDownOnKill(t *testing.T) {
	runBesideOthers(t)
	home := scratch(t)
	a := agent{t, startRelay(binary, "tests", home, scratch(t), launchFlags()...)}
	a.snapshot()
	own := filepath.Dir(must(filepath.Glob(filepath.Join(home, "launch", "*", "hosts")))[0])
	a.process.Process.Kill()
	a.session.Close()
	eventually(t, "the browser exiting", func() bool {
		_, err := os.Lstat(filepath.Join(own, "profile", "SingletonLock"))
		return len(discovery.Hosts(own)) == 0 && os.IsNotExist(err)
	})
}

func TestFiveClientsWorkAtOnce(t *testing.T) {
	d := newDesktop(t, pages{"/form": form})
	var waits []func() result
	for _, name := range []string{"a", "b", "c", "d", "e"} {
		d.cli("grants", "add", "--client", name, d.url)
		a := d.agent(name, "--timeout-action=15000")
		a.open(d.url + "/form")
		waits = append(waits, a.start("type", args{"target": "#q", "text": name, "submit": true}))
	}
	for i, wait := range waits {
		wait().ok()
		d.saw("sent " + string(rune('a'+i)))
	}
}

func TestTheFirstProfileToAnswerWinsAndIsNamed(t *testing.T) {
	first := newDesktop(t, nil)
	second := bareDesktop(t, nil)
	second.home, second.workspace = first.home, first.workspace
	second.setUp()
	eventually(t, "both hosts", func() bool { return len(discovery.Hosts(first.home)) == 2 })
	a := first.agent("editor", "--profile-dir-name=Work")
	wait := a.start("snapshot", nil)
	first.await(approval)
	second.press(approval, "Inbox", "Allow once")
	wait().ok().has(second.url)
	eventually(t, "the other prompt closing", func() bool { return first.lookUp(approval).ID == "" })

	wait = first.agent("another", "--profile-dir-name=Work").start("snapshot", nil)
	second.await(approval)
	if first.lookUp(approval).ID != "" {
		t.Error("the profile with another name was asked")
	}
	second.press(approval, "Deny")
	wait().refused().has("denied")
	first.agent("editor", "--browser=msedge").fails("snapshot", nil).has("--browser")
}

func TestReconnectingLeavesThePagesTimersAsTheyWere(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Always allow")
	for range 3 {
		a.click("textbox")
		a.do("release")
	}
	d.eval("Inbox", "String(setTimeout)").has("function setTimeout")
}

func TestATabThatTheUserHasTakenOnIsTheirs(t *testing.T) {
	d := newDesktop(t, pages{"/own": "<title>Own</title>", "/next": "<title>Next</title>", "/typed": "<title>Typed</title>"})
	d.cli("grants", "add", "--client", "editor", d.url)
	a := d.agent("editor")
	a.open(d.url + "/own")
	a.do("release")
	d.eval("Own", "location.href = '/next'")
	d.await("Next")
	a.do("snapshot; close").has("after: released")
	d.with("Next", func(session string) {
		must(0, d.send(session, "Page.navigate", args{"url": d.url + "/typed", "transitionType": "typed"}, nil))
	})
	d.await("Typed")
	a.snapshot().has("about:blank").lacks("Typed")
}

func TestAStepNamesAnElementWithNoRole(t *testing.T) {
	d := newDesktop(t, pages{"/tools": `<div id="bin" title="Remove" onclick="" style="height:20px"></div><ul><li onclick="">alpha.iso</ul>`})
	d.cli("grants", "add", "--client", "editor", d.url)
	a := d.agent("editor")
	a.open(d.url + "/tools")
	a.do("click #bin --continue; click li")
	a.call("close", nil)
	d.cli("log").has(`div "Remove"`, `listitem "alpha.iso"`)
}
