package tests

import (
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/mcpextension/mcp-extension/relay/discovery"
)

// tooDeep overflows the renderer's stack as it is laid out.
const tooDeep = `<title>Deep</title><body><script>
	let e = document.body;
	for (let i = 0; i < 20000; i++) e = e.appendChild(document.createElement('div'));
	e.append('x');
	e.offsetHeight</script>`

func TestAPageThatCrashesAsItLoadsCanBeLeft(t *testing.T) {
	d := newDesktop(t, pages{"/deep": tooDeep})
	leave := func(a agent) {
		t.Helper()
		a.open(d.url + "/inbox")
		a.fails("navigate", args{"url": d.url + "/deep"}).has("crashed", "navigate elsewhere")
		a.call("navigate_back", nil).has("Hello Ada")
		a.fails("navigate", args{"url": d.url + "/deep"}).has("crashed")
		a.fails("snapshot", nil).has("crashed")
		a.open(d.url + "/me").has("mail-cookie").lacks("reloaded")
	}
	leave(d.onInbox("Allow once", "--timeout-action=20000"))
	r := startRelay(binary, "tests", d.home, d.workspace, "--cdp-endpoint="+d.endpoint, "--timeout-action=20000")
	t.Cleanup(func() { r.session.Close() })
	direct := agent{t, r}
	direct.call("tabs", args{"action": "new"})
	leave(direct)
}

func TestACrashedTabThatTheUserReloadedIsNotReloadedAgain(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Allow once")
	crashed := func() bool { return strings.Contains(d.chrome("chrome.storage.session.get()").s, `"crashed":true`) }
	d.with("Inbox", func(session string) {
		d.post(session, "Page.crash", nil)
		eventually(t, "the crash", crashed)
	})
	d.chrome("chrome.tabs.reload((await tab('Inbox')).id)")
	eventually(t, "the user's draft", func() bool { return d.eval("Inbox", "document.querySelector('input').value = 'mine'").s == `"mine"` })
	a.snapshot().has("mine")
}

// killExtension ends the extension's process in the test's own browser, as a task manager or a lack of memory would.
func (d *desktop) killExtension() {
	d.t.Helper()
	var running struct {
		Processes []struct {
			ID int `json:"id"`
		} `json:"processInfo"`
	}
	must(0, d.send("", "SystemInfo.getProcessInfo", nil, &running))
	old := d.await(worker).ID
	for _, process := range running.Processes {
		if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", process.ID)); strings.Contains(string(line), "--extension-process") {
			must(0, syscall.Kill(process.ID, syscall.SIGKILL))
		}
	}
	eventually(d.t, "the worker going", func() bool { return d.lookUp(worker).ID != old })
}

func TestTheWorkGoesOnAfterTheExtensionIsKilled(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Allow once")
	a.fill("textbox", "half written")
	a.do("set-clipboard kept")
	eventually(t, "the offscreen page closing", func() bool { return d.lookUp(offscreen).ID == "" })
	d.killExtension()
	eventually(t, "the extension coming back", func() bool { return !a.try("snapshot", nil).failed })
	a.snapshot().has("half written")
	a.do("get-clipboard").has("kept")

	// With an offscreen page open, the browser turns the extension off instead.
	d.chrome(`chrome.offscreen.createDocument({ url: '` + offscreen + `', reasons: ['CLIPBOARD'], justification: 'test' })`)
	d.killExtension()
	eventually(t, "the host exiting", func() bool { return len(discovery.Hosts(d.home)) == 0 })
	a.fails("snapshot", nil).has("Reload", "chrome://extensions")
	d.tryCLI("doctor").refused().has("Reload", "chrome://extensions")
}

func TestAProfileThatIsPairedAndHasAHostKeepsOneLink(t *testing.T) {
	d := newDesktop(t, nil)
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	port := strconv.Itoa(probe.Addr().(*net.TCPAddr).Port)
	tun := forward(t, port)
	probe.Close()
	secret := d.cli("pair", "--port", port).find(`code: \d+-(\w+)`)
	a := d.onInbox("Allow once")
	d.enterPairingCode(tun.port + "-" + secret)
	eventually(t, "the paired port being probed and dialled", func() bool {
		tun.mu.Lock()
		defer tun.mu.Unlock()
		return len(tun.conns) >= 4
	})
	for range 3 {
		a.open(d.url + "/inbox").has("Hello Ada").lacks("attached again")
	}
}

func TestACallStaysOnItsTabWhateverBecomesCurrent(t *testing.T) {
	arrived, release := make(chan bool), make(chan bool)
	a, s := visit(t, pages{
		"/":      `<title>First</title><input oninput="report(document.title + ' got ' + value)">`,
		"/other": `<title>Second</title><input oninput="report(document.title + ' got ' + value)">`,
		"/hold":  http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrived <- true; <-release }),
	})
	second := a.call("tabs", args{"action": "new", "url": s.url + "/other"}).find(`Second.*\[tab=(t\d+)\]`)
	a.call("tabs", args{"action": "select", "index": 1})
	batch := a.start("tool", args{"command": "evaluate fetch('/hold').then(r => r.status); fill input A"})
	<-arrived
	a.call("tool", args{"tab": second, "command": "focus"})
	close(release)
	batch().ok()
	s.saw("First got A")
	a.do("fill input B")
	s.saw("Second got B")
}

func TestCopyingADownloadHoldsUpNoOtherTab(t *testing.T) {
	finish := make(chan bool)
	d := newDesktop(t, pages{
		"/files": `<a href="/export">Export</a>`,
		"/export": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "application/zip")
			w.Header().Set("Content-Disposition", "attachment; filename=export.zip")
			w.(http.Flusher).Flush()
			<-finish
		}),
	})
	a := d.onInbox("Allow once", "--output-dir="+scratch(t))
	a.call("tabs", args{"action": "new", "url": d.url + "/files"})
	a.click("Export").has("Downloading")
	close(finish)
	eventually(t, "the download ending", func() bool { return d.chrome("(await chrome.downloads.search({}))[0].state").s == `"complete"` })

	// In the file's place, a pipe makes the copy last for as long as the test likes.
	path := filepath.Join(d.profile, "Downloads", "export.zip")
	must(0, os.Remove(path))
	must(0, syscall.Mkfifo(path, 0o600))
	wait := a.start("tool", args{"tab": "t2", "command": "downloads wait"})
	pipe := must(os.OpenFile(path, os.O_WRONLY, 0))
	defer pipe.Close()
	a.call("snapshot", args{"tab": "t1"}).has("Hello Ada")
	must(pipe.WriteString("rows"))
	pipe.Close()
	readFile(t, filepath.Clean(wait().ok().find(`savePath: (.*)`))).has("rows")
}
