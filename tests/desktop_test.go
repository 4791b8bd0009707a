package tests

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/gorilla/websocket"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/discovery"
)

// desktop is the user's side: a browser that the product did not start, with Inbox and Bank logged in on two sites.
type desktop struct {
	t *testing.T
	*site
	program, home, profile, workspace string

	browser  string // its program, if that is not plain Chromium
	flags    []string
	env      []string // for the browser, the relays and the commands
	process  *exec.Cmd
	endpoint string
	hostHome string // the state folder of the browser's native host
	socket   *browser.Socket
}

var desktopPages = pages{
	"/inbox": answer(200, `<title>Inbox</title><h1>Hello Ada</h1><input aria-label="Draft">`, "Set-Cookie", "sid=mail-cookie; HttpOnly"),
	"/bank": answer(200, `<title>Bank</title><body bgcolor=red><h1>Balance 1234</h1><script>console.log('Balance logged')</script>`,
		"Set-Cookie", "auth=bank-cookie"),
	"/me": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "<html><title>Me</title><h1>%s</h1>", r.Header.Get("Cookie"))
	}),
}

// bareDesktop has folders and a site, and nothing installed or running.
func bareDesktop(t *testing.T, content pages) *desktop {
	runBesideOthers(t)
	all := maps.Clone(desktopPages)
	maps.Copy(all, content)
	d := &desktop{
		t: t, site: serve(t, all), program: binary, home: scratch(t), profile: scratch(t), workspace: scratch(t),
		flags: []string{"--headless"},
	}
	writeFile(t, filepath.Join(d.profile, "Default", "Preferences"),
		fmt.Sprintf(`{"download": {"default_directory": %q}, "extensions": {"ui": {"developer_mode": true}}}`,
			filepath.Join(d.profile, "Downloads")))
	return d
}

func newDesktop(t *testing.T, content pages) *desktop {
	d := bareDesktop(t, content)
	d.setUp()
	return d
}

func (d *desktop) setUp() {
	d.cli("install", "--user-data-dir", d.profile)
	d.startBrowser()
	d.openTab(d.url+"/inbox", "Inbox")
	d.openTab(d.other+"/bank", "Bank")
}

func (d *desktop) command(arguments ...string) *exec.Cmd {
	command := exec.Command(d.program, arguments...)
	command.Dir, command.Env = d.workspace, slices.Concat(os.Environ(), d.env, []string{"MCP_EXTENSION_HOME=" + d.home})
	return command
}

func (d *desktop) tryCLI(arguments ...string) result {
	output, err := d.command(arguments...).CombinedOutput()
	return result{text: text{d.t, string(output)}, failed: err != nil}
}

func (d *desktop) cli(arguments ...string) result { d.t.Helper(); return d.tryCLI(arguments...).ok() }

func (d *desktop) startBrowser() {
	d.t.Helper()
	portFile := filepath.Join(d.profile, "DevToolsActivePort")
	os.Remove(portFile)
	flags := slices.Concat([]string{
		"--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync",
		"--password-store=basic", "--window-size=1000,800", "--remote-debugging-port=0", "--user-data-dir=" + d.profile,
		"--load-extension=" + filepath.Join(d.home, "extension"),
		"--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI",
	}, d.flags, []string{"about:blank"})
	if os.Geteuid() == 0 {
		flags = append(flags, "--no-sandbox")
	}
	process := exec.Command(cmp.Or(d.browser, chromium), flags...)
	process.Env, process.SysProcAttr = append(os.Environ(), d.env...), &syscall.SysProcAttr{Setpgid: true}
	must(0, process.Start())
	d.process, d.hostHome = process, d.home
	d.t.Cleanup(func() { stopGroup(process) })
	var port, path string
	eventually(d.t, "the browser starting", func() bool {
		content, _ := os.ReadFile(portFile)
		port, path, _ = strings.Cut(string(content), "\n")
		return path != ""
	})
	d.endpoint = "http://127.0.0.1:" + port
	dialer := &websocket.Dialer{WriteBufferSize: 1 << 20}
	conn, _, err := dialer.Dial("ws://127.0.0.1:"+port+path, nil) //nolint:bodyclose // The library owns it.
	socket := browser.NewSocket(must(conn, err))
	d.socket = socket
	browserOf.Store(d.t, d)
	go socket.Serve(func(data []byte) {
		var m struct {
			ID     int64
			Result json.RawMessage
			Error  *struct{ Message string }
		}
		if must(0, json.Unmarshal(data, &m)); m.Error != nil {
			socket.Finish(m.ID, nil, &protocol.Error{Message: m.Error.Message})
		} else {
			socket.Finish(m.ID, m.Result, nil)
		}
	})
}

func stopGroup(process *exec.Cmd) {
	if process.ProcessState == nil {
		syscall.Kill(-process.Process.Pid, syscall.SIGKILL)
		process.Wait()
	}
}

func (d *desktop) quitBrowser() {
	_ = d.send("", "Browser.close", nil, nil)
	d.process.Wait()
}

func (d *desktop) send(session, method string, params args, into any) error {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	return d.post(session, method, params).Wait(ctx, into)
}

func (d *desktop) post(session, method string, params args) *browser.Call {
	return d.socket.Start(func(id int64) any {
		message := args{"id": id, "method": method, "params": params}
		if session != "" {
			message["sessionId"] = session
		}
		return message
	})
}

type target struct {
	ID       string `json:"targetId"`
	Type     string `json:"type"`
	Title    string `json:"title"`
	URL      string `json:"url"`
	Attached bool   `json:"attached"`
}

func (d *desktop) targets() []target {
	var result struct {
		Targets []target `json:"targetInfos"`
	}
	must(0, d.send("", "Target.getTargets", nil, &result))
	return result.Targets
}

// lookUp finds a target by its title, or by a part of its URL that starts with a slash.
func (d *desktop) lookUp(name string) (found target) {
	for _, t := range d.targets() {
		if t.Title == name || name[0] == '/' && strings.Contains(t.URL, name) {
			return t
		}
	}
	return found
}

func (d *desktop) await(name string) (found target) {
	d.t.Helper()
	eventually(d.t, name+" opening", func() bool { found = d.lookUp(name); return found.ID != "" })
	return found
}

func (d *desktop) openTab(url, title string) {
	d.t.Helper()
	must(0, d.send("", "Target.createTarget", args{"url": url}, nil))
	d.await(title)
}

func (d *desktop) attach(id string) (session string, err error) {
	var attached struct {
		Session string `json:"sessionId"`
	}
	err = d.send("", "Target.attachToTarget", args{"targetId": id, "flatten": true}, &attached)
	return attached.Session, err
}

func (d *desktop) detach(session string) {
	_ = d.send("", "Target.detachFromTarget", args{"sessionId": session}, nil)
}

// with attaches to a target for a moment, as the user's eyes and hands.
func (d *desktop) with(name string, use func(session string)) {
	d.t.Helper()
	var session string
	eventually(d.t, "attaching to "+name, func() bool {
		var err error
		session, err = d.attach(d.await(name).ID)
		return err == nil
	})
	defer d.detach(session)
	use(session)
}

func (d *desktop) evalIn(session, expression string) string {
	var result struct {
		Result struct {
			Value       json.RawMessage `json:"value"`
			Description string          `json:"description"`
		} `json:"result"`
	}
	_ = d.send(session, "Runtime.evaluate", args{"expression": expression, "returnByValue": true, "awaitPromise": true}, &result)
	if result.Result.Value == nil {
		return result.Result.Description
	}
	return string(result.Result.Value)
}

func (d *desktop) eval(name, expression string) (x text) {
	d.t.Helper()
	d.with(name, func(session string) { x = text{d.t, d.evalIn(session, expression)} })
	return x
}

const (
	worker    = "/extension/worker/main.js"
	offscreen = "/extension/pages/offscreen.html"
	approval  = "/extension/pages/approve.html"
)

// chrome runs code with the extension's rights. In it, tab(title) finds a tab.
func (d *desktop) chrome(code string) text {
	d.t.Helper()
	d.extensionRun()
	var x text
	eventually(d.t, "the worker running", func() bool {
		x = d.eval(worker, "(async () => { const tab = async title => (await chrome.tabs.query({ title }))[0]; return "+code+" })()")
		return !strings.Contains(x.s, "ReferenceError")
	})
	return x
}

// extensionRun waits for the native host, which the worker starts last: attaching to a worker that is starting can wedge it.
func (d *desktop) extensionRun() string {
	d.t.Helper()
	var hosts []protocol.Presence
	eventually(d.t, "the worker starting", func() bool { hosts = discovery.Hosts(d.hostHome); return len(hosts) > 0 })
	return hosts[0].Profile.Run
}

func (d *desktop) reloadExtension(cause func()) {
	d.t.Helper()
	old := d.extensionRun()
	cause()
	eventually(d.t, "the extension reloading", func() bool { return d.extensionRun() != old })
}

// press clicks, in turn, the first enabled label or button of a page that holds each text.
func (d *desktop) press(name string, texts ...string) {
	d.t.Helper()
	d.with(name, func(session string) {
		for i, label := range texts {
			var at struct{ X, Y float64 }
			eventually(d.t, fmt.Sprintf("%q on %s", label, name), func() bool {
				return json.Unmarshal([]byte(d.evalIn(session, fmt.Sprintf(`(async () => {
					const control = [...document.querySelectorAll('label, button:enabled')].find(e => e.checkVisibility() && e.innerText.includes(%q));
					control.scrollIntoView({ block: 'center' });
					control.focus();
					for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame); // A new page drops input until it has drawn.
					const { x, y, width, height } = control.getBoundingClientRect();
					return { x: x + width / 2, y: y + height / 2 } })()`, label))), &at) == nil && at.X > 0
			})
			if i == len(texts)-1 && name == approval {
				// By keyboard, because a download's icon can shift the window's content at any moment.
				id := d.lookUp(approval).ID
				// The page closes before it can acknowledge.
				d.post(session, "Input.dispatchKeyEvent", args{"type": "keyDown", "key": "Enter", "text": "\r"})
				eventually(d.t, "the prompt closing", func() bool { return d.lookUp(approval).ID != id })
				return
			}
			for _, event := range []string{"mousePressed", "mouseReleased"} {
				_ = d.send(session, "Input.dispatchMouseEvent", args{"type": event, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}, nil)
			}
		}
	})
}

// openPage opens one of the extension's pages, and returns its name.
func (d *desktop) openPage(file string, background bool) string {
	path := "/extension/pages/" + file
	must(0, d.send("", "Target.createTarget", args{"url": protocol.ExtensionOrigin + path, "background": background}, nil))
	d.await(path)
	return path
}

func (d *desktop) agent(name string, flags ...string) agent {
	r := &relay{process: d.command(append([]string{"--extension"}, flags...)...), workspace: d.workspace}
	r.process.Stderr = os.Stderr
	r.start(name)
	d.t.Cleanup(func() { r.session.Close() })
	return agent{d.t, r}
}

// answer makes a call, and answers the prompt that it raises.
func (d *desktop) answer(a agent, tool string, arguments args, clicks ...string) result {
	d.t.Helper()
	wait := a.start(tool, arguments)
	d.press(approval, clicks...)
	return wait()
}

// onInbox returns an agent that the user has handed the Inbox tab to.
func (d *desktop) onInbox(button string, flags ...string) agent {
	d.t.Helper()
	a := d.agent("editor", flags...)
	d.answer(a, "snapshot", nil, "Inbox", button).ok().has("Hello Ada")
	return a
}
