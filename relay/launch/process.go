package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/program"
	"github.com/mcpextension/mcp-extension/internal/unpack"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

const stopLimit = 3 * time.Second

// noToolbarPages halves the work of starting: the address bar is made of web pages, which nobody sees without a window.
const noToolbarPages = "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI"

var executables = []struct {
	browser string
	names   []string
	windows string // below one of the folders for programs
}{
	{"chrome", []string{"google-chrome", "google-chrome-stable", macApp("Google Chrome")}, `Google\Chrome\Application\chrome.exe`},
	{"msedge", []string{"microsoft-edge", "microsoft-edge-stable", macApp("Microsoft Edge")}, `Microsoft\Edge\Application\msedge.exe`},
	{"chromium", []string{"chromium", "chromium-browser", macApp("Chromium")}, `Chromium\Application\chrome.exe`},
	{"brave", []string{"brave-browser", macApp("Brave Browser")}, `BraveSoftware\Brave-Browser\Application\brave.exe`},
}

func macApp(name string) string { return "/Applications/" + name + ".app/Contents/MacOS/" + name }

// onWindows returns the places where a program may be installed there.
func onWindows(program string) (paths []string) {
	for _, variable := range []string{"LOCALAPPDATA", "PROGRAMFILES", "PROGRAMFILES(X86)"} {
		if folder := os.Getenv(variable); folder != "" {
			paths = append(paths, filepath.Join(folder, program))
		}
	}
	return paths
}

func findExecutable(options Options) (string, error) {
	if options.Executable != "" {
		path, err := exec.LookPath(options.Executable)
		if err != nil {
			return "", fmt.Errorf("--executable-path names no program that can be run: %w", err)
		}
		return path, nil
	}
	for _, candidate := range executables {
		for _, name := range slices.Concat(candidate.names, onWindows(candidate.windows)) {
			if path, err := exec.LookPath(name); err == nil && (options.Browser == "" || options.Browser == candidate.browser) {
				return path, nil
			}
		}
	}
	return "", fmt.Errorf("%s was not found; install it, or pass --executable-path", cmp.Or(options.Browser, "Chrome, Edge or Chromium"))
}

// process is a browser that lives as long as its debugging pipe is open, and so ends with this process even on kill -9.
type process struct {
	command *exec.Cmd
	pipe    *os.File
	running context.Context //nolint:containedctx // It ends when the process does.
	output  program.Tail
}

func startProcess(options Options, dataDir, home string) (*process, error) {
	extension := unpack.ExtensionDir(home)
	args := []string{
		"--user-data-dir=" + dataDir, "--load-extension=" + extension, "--remote-debugging-pipe", "--enable-unsafe-extension-debugging",
		"--enable-features=WebMCP", "--no-first-run", "--no-default-browser-check", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--disable-popup-blocking", "--password-store=basic", "--use-mock-keychain",
	}
	if options.Headless {
		args = append(args, "--headless", "--disable-gpu", "--disable-quic", "--mute-audio", "--silent-debugger-extension-api", noToolbarPages)
	}
	if !options.Sandbox {
		args = append(args, "--no-sandbox")
	}
	for flag, value := range map[string]string{
		"proxy-server": options.Proxy, "proxy-bypass-list": options.ProxyBypass, "user-agent": options.UserAgent,
	} {
		if value != "" {
			args = append(args, "--"+flag+"="+value)
		}
	}
	// Input reaches a cross-site frame only within the real window, so that must hold the viewport and the toolbar.
	if size := options.Viewport; size.Width > 0 {
		args = append(args, fmt.Sprintf("--window-size=%d,%d", size.Width+20, size.Height+200))
	}
	if options.IgnoreHTTPSErrors {
		args = append(args, "--ignore-certificate-errors")
	}
	commands, toBrowser, inErr := os.Pipe()
	fromBrowser, replies, outErr := os.Pipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	defer commands.Close()
	defer replies.Close()
	running, exited := context.WithCancel(context.Background())
	args = slices.Concat(args, options.Args, []string{"about:blank"})
	command := exec.Command(options.Executable, args...) //nolint:noctx // stop ends it gently.
	p := &process{command: command, pipe: toBrowser, running: running}
	command.Env, command.Stderr, command.WaitDelay = append(os.Environ(), unpack.LaunchVariable+"="+home), &p.output, 100*time.Millisecond
	err := passPipes(command, commands, replies)
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		exited()
		return nil, errors.Join(fmt.Errorf("the browser did not start: %w", err), toBrowser.Close(), fromBrowser.Close())
	}
	go func() {
		defer fromBrowser.Close()
		_, _ = io.Copy(io.Discard, fromBrowser)
	}()
	go func() {
		defer exited()
		_ = p.command.Wait()
	}()
	// Chrome ignores --load-extension, and any other brand may.
	if !strings.Contains(strings.ToLower(filepath.Base(options.Executable)), "chromium") {
		p.send("Extensions.loadUnpacked", map[string]any{"path": extension})
	}
	for _, permission := range options.Permissions { // They last as long as the pipe, and leave nothing in the profile.
		p.send("Browser.setPermission", map[string]any{"permission": permission, "setting": "granted"})
	}
	return p, nil
}

func (p *process) send(method string, params map[string]any) {
	// A browser that is gone shows in running.
	_, _ = p.pipe.Write(append(browser.Encode(map[string]any{"id": 1, "method": method, "params": params}), 0))
}

func (p *process) hasExited() bool { return p.running.Err() != nil }

// stop asks first, so that a persistent profile's cookies reach the disk.
func (p *process) stop() {
	p.send("Browser.close", nil)
	select {
	case <-p.running.Done():
	case <-time.After(stopLimit):
		_ = p.command.Process.Kill()
		<-p.running.Done()
	}
	_ = p.pipe.Close()
}

func (p *process) startFailure(options Options) error {
	switch {
	case !p.hasExited():
		return errors.New("the browser started, but the extension did not connect; " +
			"a snap or Flatpak browser cannot be launched, so pass another --executable-path")
	case lacksDisplay(options):
		return errNoDisplay
	default:
		return fmt.Errorf("the browser exited at once; another may be using its profile, or it may need --no-sandbox. It said: %s",
			p.output.String())
	}
}
