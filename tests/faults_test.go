package tests

import (
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"testing"

	"go.etcd.io/bbolt"

	"github.com/mcpextension/mcp-extension/relay/discovery"
)

const tinyPDF = "%PDF-1.1\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj 2 0 obj<</Type/Pages/Kids[3 0 R]/Count 1>>endobj " +
	"3 0 obj<</Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]>>endobj\ntrailer<</Root 1 0 R>>"

// hostPIDs finds the native hosts of a state folder, which the test's own browser started.
func hostPIDs(home string) (pids []int) {
	for _, path := range must(filepath.Glob("/proc/[0-9]*/cmdline")) {
		if line, _ := os.ReadFile(path); strings.HasPrefix(string(line), filepath.Join(home, "host")+"/") {
			pids = append(pids, must(strconv.Atoi(filepath.Base(filepath.Dir(path)))))
		}
	}
	return pids
}

func TestFaultsOfTheConnection(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Allow once", "--caps=network")
	a.fill("textbox", "half written")
	a.call("route", args{"pattern": "**/api", "body": "mocked"})

	must(0, d.send("", "Target.closeTarget", args{"targetId": d.await(worker).ID}, nil))
	a.snapshot().has("half written")
	a.eval("() => fetch('/api').then(r => r.text())").has("mocked")

	old := hostPIDs(d.home)
	for _, pid := range old {
		syscall.Kill(pid, syscall.SIGKILL)
	}
	a.snapshot().has("half written")
	d.answer(d.agent("second"), "snapshot", nil, "Bank", "Allow once").ok().has("Balance")

	d.reloadExtension(func() { d.chrome("setTimeout(() => chrome.runtime.reload())") })
	d.answer(a, "snapshot", nil, "Inbox", "Allow once").ok().has("half written", "restarted")
	eventually(t, "the old groups going", func() bool { return d.chrome("(await chrome.tabGroups.query({})).length").s == "1" })
}

func TestFaultOfABrowserRestart(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Always allow")
	ref := a.snapshot().ref("textbox")
	d.quitBrowser()
	a.fails("snapshot", nil).has("Start your browser")
	d.startBrowser()
	d.openTab(d.url+"/inbox", "Inbox") // It may well get the old tab's id.
	eventually(t, "the host", func() bool { return len(discovery.Hosts(d.home)) == 1 })
	a.snapshot().has("about:blank", "restarted", "new background tab").lacks("Hello Ada")
	a.open(d.url + "/inbox")
	a.fails("type", args{"target": ref, "text": "x"}).has("snapshot")
}

func TestFaultsOfTheTab(t *testing.T) {
	d := newDesktop(t, pages{
		"/links": `<title>Links</title><a href="/doc.pdf">PDF</a><a href="nosuchapp:go">App</a>
			<button onclick="report('pressed')">Press</button>`,
		"/doc.pdf": answer(200, tinyPDF, "Content-Type", "application/pdf"),
	})
	a := d.onInbox("Allow once")

	d.with("Inbox", func(session string) {
		d.post(session, "Page.crash", nil)
		eventually(t, "the crash", func() bool { return strings.Contains(d.chrome("chrome.storage.session.get()").s, `"crashed":true`) })
	})
	a.snapshot().has("Hello Ada", "crashed")

	d.chrome("chrome.tabs.discard((await tab('Inbox')).id)")
	a.snapshot().has("Hello Ada", "discarded")
	a.eval("() => new Promise(requestAnimationFrame)")
	a.call("take_screenshot", nil).picture()
	d.chrome("(await tab('Bank')).active").has("true")

	d.chrome("chrome.tabs.update((await tab('Inbox')).id, { url: 'chrome://version' })")
	d.await("About Version")
	a.fails("snapshot", nil).has("Navigate")
	a.call("tabs", args{"action": "list"}).lacks("Version")
	a.open(d.url + "/links").has("Press")

	a.click(`link "PDF"`)
	a.snapshot().has("doc.pdf")
	a.open(d.url + "/links")
	a.call("hover", a.at(`link "App"`))
	a.click(`link "App"`)
	if r := a.try("click", a.at(`button "Press"`)); r.failed { // The scheme's prompt may swallow it, but then that is said.
		r.has("never received")
	} else {
		d.saw("pressed")
	}

	must(0, d.send("", "Target.closeTarget", args{"targetId": d.await("Links").ID}, nil))
	eventually(t, "the tab closing", func() bool { return d.lookUp("Links").ID == "" })
	a.snapshot().has("about:blank", "was closed").lacks("Balance")
}

func TestFaultOfAnotherExtensionsFrame(t *testing.T) {
	d := bareDesktop(t, pages{"/login": `<title>Login</title><input aria-label="User"><button onclick="report('in')">Go</button>`})
	other := scratch(t)
	writeFile(t, other+"/menu.html", "Saved logins")
	writeFile(t, other+"/content.js", `addEventListener('focusin', ({ target }) => {
		if (target.localName !== 'input') return;
		const host = document.body.appendChild(document.createElement('div'));
		host.attachShadow({ mode: 'closed' }).append(
		Object.assign(document.createElement('iframe'), { src: chrome.runtime.getURL('menu.html') }));
	})`)
	writeFile(t, other+"/manifest.json", `{"manifest_version": 3, "name": "passwords", "version": "1",
		"content_scripts": [{"matches": ["<all_urls>"], "js": ["content.js"]}],
		"web_accessible_resources": [{"resources": ["menu.html"], "matches": ["<all_urls>"]}]}`)
	d.flags = append(d.flags, "--load-extension="+filepath.Join(d.home, "extension")+","+other)
	d.setUp()
	a := d.onInbox("Allow once")
	a.open(d.url + "/login")
	a.try("click", args{"target": "input"}) // The menu takes the debugger away in the middle of it.
	a.snapshot().has(`textbox "User"`)
	a.call("type", args{"target": "input", "text": "ada"})
	a.snapshot().has(": ada")
	a.click(`button "Go"`)
	d.saw("in")
}

func TestFaultOfADialogFromBeforeTheAttach(t *testing.T) {
	d := newDesktop(t, nil)
	d.with("Inbox", func(session string) { // With nobody to answer it, a headless browser would dismiss the dialog.
		must(0, d.send(session, "Page.enable", nil, nil))
		d.post(session, "Runtime.evaluate", args{"expression": "fetch('/report', { method: 'POST', body: 'nagging' }); alert('hi')"})
		d.saw("nagging")
		a := d.agent("editor")
		d.answer(a, "snapshot", nil, "Inbox", "Allow once").refused().has("dialog", "navigate")
		a.open(d.url + "/me").has("mail-cookie")
	})
}

func TestFaultsOfTheStateFile(t *testing.T) {
	d := newDesktop(t, nil)
	path := filepath.Join(d.home, "state.db")
	d.cli("grants", "add", "--client", "editor", "*")
	asks := func(cause string) {
		t.Helper()
		a := d.agent("editor")
		d.answer(a, "snapshot", nil, "Inbox", "Always allow").ok().has("Hello Ada", cause)
		a.call("close", nil)
	}
	db := must(bbolt.Open(path, 0o600, nil))
	asks("locked")
	must(0, db.Update(func(tx *bbolt.Tx) error { return tx.Bucket([]byte("meta")).Put([]byte("version"), []byte("99")) }))
	db.Close()
	asks("newer")
	garbage := strings.Repeat("garbage!", 4096)
	writeFile(t, path, garbage)
	asks("damaged")
	if readFile(t, path).s != garbage {
		t.Error("the damaged file was overwritten")
	}
}

// tunnel forwards a port, as SSH would, and can cut what is going through.
type tunnel struct {
	port  string
	mu    sync.Mutex
	conns []net.Conn
}

func forward(t *testing.T, to string) *tunnel {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	tun := &tunnel{port: strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)}
	t.Cleanup(func() { listener.Close(); tun.cut() })
	go func() {
		for near, err := listener.Accept(); err == nil; near, err = listener.Accept() {
			far, err := net.Dial("tcp", "127.0.0.1:"+to)
			if err != nil {
				near.Close()
				continue
			}
			tun.mu.Lock()
			tun.conns = append(tun.conns, near, far)
			tun.mu.Unlock()
			go func() { _, _ = io.Copy(near, far); near.Close() }()
			go func() { _, _ = io.Copy(far, near); far.Close() }()
		}
	}()
	return tun
}

func (tun *tunnel) cut() {
	tun.mu.Lock()
	defer tun.mu.Unlock()
	for _, conn := range tun.conns {
		conn.Close()
	}
}

// pair gives the relay a state folder that the browser's host knows nothing of, and pairs the two through a tunnel.
func (d *desktop) pair() *tunnel {
	d.t.Helper()
	probe := must(net.Listen("tcp", "127.0.0.1:0"))
	port := strconv.Itoa(probe.Addr().(*net.TCPAddr).Port)
	tun := forward(d.t, port)
	probe.Close()
	d.home = scratch(d.t)
	secret := d.cli("pair", "--port", port).find(`code: \d+-(\w+)`)
	d.enterPairingCode(" " + tun.port + "-" + strings.ToLower(secret) + " ")
	return tun
}

func (d *desktop) enterPairingCode(code string) {
	d.t.Helper()
	page := d.openPage("grants.html", false)
	eventually(d.t, "the page", func() bool { return d.eval(page, "!!document.forms.pair?.onsubmit").s == "true" })
	d.eval(page, "document.forms.pair.code.value = '"+code+"'")
	d.press(page, "Pair")
}

func TestFaultOfASocketCutInMidCall(t *testing.T) {
	arrived, release := make(chan bool, 10), make(chan bool)
	d := newDesktop(t, pages{
		"/pay": `<button onclick="report('paid');
			const r = new XMLHttpRequest(); r.open('GET', '/hold', false); r.send(); this.after('Paid')">Pay</button>`,
		"/hold": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { arrived <- true; <-release }),
	})
	tun := d.pair()
	a := d.onInbox("Allow once")
	a.open(d.url + "/pay")
	wait := a.start("click", args{"target": "button"})
	<-arrived
	tun.cut()
	r := wait()
	close(release)
	r.refused().has("not sent again")
	a.snapshot().has("Paid", "attached again")
	if n := d.count("paid"); n != 1 {
		t.Errorf("the click arrived %d times", n)
	}
}
