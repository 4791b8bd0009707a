package compat

import (
	"encoding/json"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/gorilla/websocket"
)

// desktop is a browser that the user started, with the extension installed.
type desktop struct {
	t       *testing.T
	profile string
}

func (u user) startBrowser() desktop {
	d := desktop{u.t, scratch(u.t)}
	u.run("install", "--user-data-dir", d.profile)
	browser := exec.Command("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--password-store=basic", "--remote-debugging-port=0", "--user-data-dir="+d.profile,
		"--load-extension="+filepath.Join(u.home, "extension"), "about:blank")
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(browser.Start())
	u.t.Cleanup(func() { syscall.Kill(-browser.Process.Pid, syscall.SIGKILL); browser.Wait() })
	return d
}

// press waits for the approval page, and presses the button with a label.
func (d desktop) press(label string) {
	d.t.Helper()
	for deadline := time.Now().Add(patience); !d.tryPress(label); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			d.t.Fatalf("no approval page offered %q", label)
		}
	}
}

func (d desktop) tryPress(label string) bool {
	socket, _, err := websocket.DefaultDialer.Dial(d.approvalPage(), nil) //nolint:bodyclose // The library owns it.
	if err != nil {
		return false
	}
	defer socket.Close()
	// The click comes after the answer, because it closes the page.
	script := `{ const button = [...document.querySelectorAll('button:enabled')].find(b => b.innerText === '` + label + `');
		if (button) setTimeout(() => button.click(), 100); Boolean(button) }`
	var answer struct {
		Result struct{ Result struct{ Value bool } }
	}
	check(socket.SetReadDeadline(time.Now().Add(patience)))
	return socket.WriteJSON(map[string]any{"id": 1, "method": "Runtime.evaluate", "params": map[string]any{"expression": script}}) == nil &&
		socket.ReadJSON(&answer) == nil && answer.Result.Result.Value
}

// approvalPage returns the page's debugging address, if it is open.
func (d desktop) approvalPage() string {
	content, _ := os.ReadFile(filepath.Join(d.profile, "DevToolsActivePort"))
	port, _, written := strings.Cut(string(content), "\n")
	if !written {
		return ""
	}
	response, err := http.Get("http://127.0.0.1:" + port + "/json/list")
	check(err)
	defer response.Body.Close()
	var targets []struct{ URL, WebSocketDebuggerURL string }
	check(json.NewDecoder(response.Body).Decode(&targets))
	for _, target := range targets {
		if strings.Contains(target.URL, "/approve.html") {
			return target.WebSocketDebuggerURL
		}
	}
	return ""
}
