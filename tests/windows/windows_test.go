//go:build wine

// Package windows runs the Windows binary under Wine. Its native host serves the real extension, in this machine's Chromium.
package windows

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/protocol"
)

const hostKey = `HKCU\Software\Google\Chrome\NativeMessagingHosts\` + protocol.HostName

// machine is a Wine prefix with the binary on its drive.
type machine struct {
	*testing.T
	drive string
}

func (m machine) try(program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(context.Background(), 8*time.Minute)
	defer cancel()
	command := exec.CommandContext(ctx, program, args...)
	command.WaitDelay = time.Second // Wine's server inherits the output, and stays.
	output, err := command.CombinedOutput()
	if err == exec.ErrWaitDelay { //nolint:errorlint // It is returned as it is.
		err = nil
	}
	return string(output), err
}

func (m machine) run(program string, args ...string) string {
	m.Helper()
	output, err := m.try(program, args...)
	if err != nil {
		m.Fatalf("%s %s: %v\n%s", program, args, err, output)
	}
	return output
}

func (m machine) relay(args ...string) string {
	m.Helper()
	return m.run("wine", append([]string{`C:\mcp-extension.exe`}, args...)...)
}

func (m machine) has(text string, parts ...string) {
	m.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			m.Errorf("missing %q in:\n%s", part, text)
		}
	}
}

func (m machine) write(path, content string) string {
	m.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		m.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o700); err != nil {
		m.Fatal(err)
	}
	return path
}

func newMachine(t *testing.T) machine {
	for _, program := range []string{"wine", "x86_64-w64-mingw32-ld", "chromium"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Fatalf("%s is missing; on Debian: apt install wine wine64 binutils-mingw-w64-x86-64 chromium", program)
		}
	}
	prefix := t.TempDir()
	m := machine{t, filepath.Join(prefix, "drive_c")}
	for name, value := range map[string]string{
		"WINEPREFIX": prefix, "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=", "MCP_EXTENSION_HOME": `C:\state`,
	} {
		t.Setenv(name, value)
	}
	t.Cleanup(func() { _, _ = m.try("wineserver", "-k") }) // It is this prefix's own.
	m.run("wine", "winecfg", "-v", "win10")
	// Go needs ProcessPrng, which Wine 8 has under another name.
	exports := m.write(filepath.Join(prefix, "prng.def"), "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
	m.run("x86_64-w64-mingw32-ld", "--dll", "-e", "0", exports, "-o", filepath.Join(m.drive, "windows/system32/bcryptprimitives.dll"))
	// Nor has it the call by which Go deletes a folder's files, so the binary is told to use Go's older way.
	older := m.write(filepath.Join(prefix, "older.go"), "package main\nimport _ \"unsafe\"\n"+
		"//go:linkname older internal/syscall/windows.TestDeleteatFallback\nvar older bool\nfunc init() { older = true }\n")
	overlay := m.write(filepath.Join(prefix, "overlay.json"), `{"Replace": {"../../cmd/mcp-extension/older.go": "`+older+`"}}`)
	for name, source := range map[string]string{"mcp-extension.exe": "../../cmd/mcp-extension", "chrome.exe": "./browser"} {
		m.run("env", "GOOS=windows", "CGO_ENABLED=0", "go", "build", "-trimpath", "-overlay", overlay, "-ldflags=-checklinkname=0",
			"-o", filepath.Join(m.drive, name), source)
	}
	return m
}

// startChromium starts the browser with the extension that was installed, and with the Windows host as its native host.
func (m machine) startChromium() {
	profile := filepath.Join(m.drive, "profile")
	host := m.write(filepath.Join(profile, "host"), "#!/bin/sh\nexec wine 'C:\\state\\host\\mcp-extension-host.exe' \"$@\"\n")
	manifest, _ := json.Marshal(map[string]any{
		"name": protocol.HostName, "description": "host", "path": host, "type": "stdio",
		"allowed_origins": []string{protocol.ExtensionOrigin + "/"},
	})
	m.write(filepath.Join(profile, "NativeMessagingHosts", protocol.HostName+".json"), string(manifest))
	browser := exec.Command("chromium", "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking", "--no-first-run",
		"--remote-debugging-port=0", "--user-data-dir="+profile, "--load-extension="+filepath.Join(m.drive, "state/extension"), "about:blank")
	browser.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := browser.Start(); err != nil {
		m.Fatal(err)
	}
	m.Cleanup(func() {
		_ = syscall.Kill(-browser.Process.Pid, syscall.SIGKILL)
		_ = browser.Wait()
	})
}

func TestFromInstallToUninstall(t *testing.T) {
	m := newMachine(t)
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `<!doctype html><button onclick="this.after('Clicked')">Go</button>`)
	}))
	defer site.Close()

	// Wine adds a folder's parent's rights to any that are set, so the parent is private and the folder starts out open.
	m.run("sh", "-c", `chmod 700 "$0" && mkdir -m 755 "$0/state"`, m.drive)
	install := []string{"install", "--user-data-dir", `C:\profile`}
	m.has(m.relay(append(install, "--client", "claude-code")...), `browser --env "MCP_EXTENSION_HOME=C:\state" "--" "C:\mcp-extension.exe"`)
	m.has(m.run("wine", "reg", "query", hostKey), `C:\state\host\`)
	m.has(m.relay(append(install, "--client", "cursor", "--write")...), `\.cursor\mcp.json`)

	m.write(filepath.Join(m.drive, "work/flow.js"),
		"\ufeffasync page => {\r\n  await page.goto('"+site.URL+"');\r\n  return page.innerText('button');\r\n}")
	said, _ := m.try("wine", `C:\mcp-extension.exe`, "run", `C:\work\flow.js`, "--launch", "--isolated", `--executable-path=C:\chrome.exe`)
	m.has(said, "told to load the extension: true", `launched in: C:\state\launch\isolated-`, "access: D:")
	for _, everyone := range []string{";WD)", ";BU)", ";AU)"} {
		if strings.Contains(said, everyone) {
			t.Errorf("other accounts may use the state folder:\n%s", said)
		}
	}

	m.relay("grants", "add", "--client", "mcp-extension do", site.URL)
	m.startChromium()
	m.has(m.relay(append(install, "--wait", "1m")...), "connected")
	m.has(m.relay("do", "navigate "+site.URL+" --continue; click button"), "Clicked")
	m.relay("grants", "add", "--client", "mcp-extension run", site.URL)
	m.has(m.relay("run", `C:\work\flow.js`), "Go")

	for range 2 { // The browser is open, and the first host still runs.
		m.relay(install...)
	}
	m.relay("uninstall")
	if left, _ := filepath.Glob(filepath.Join(m.drive, "state/[hre]*")); len(left) > 0 {
		t.Errorf("uninstall left %s", left)
	}
	if _, err := m.try("wine", "reg", "query", hostKey); err == nil {
		t.Error("the host is still registered")
	}
}
