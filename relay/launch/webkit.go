package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/driver/webdriver"
	"github.com/mcpextension/mcp-extension/internal/program"
	"github.com/mcpextension/mcp-extension/relay/files"
)

// webKitOn is WebKit on a system, as runtime.GOOS names it: Safari on macOS, and WebKitGTK on Linux.
// The program to run is the WebDriver server, which starts the browser.
type webKitOn string

func (system webKitOn) isSafari() bool { return system == "darwin" }

func (system webKitOn) find(options Options) (string, error) {
	if err := system.check(options); err != nil {
		return "", err
	}
	server, missing := "WebKitWebDriver", "install it with `sudo apt install webkit2gtk-driver`"
	if system.isSafari() {
		server, missing = "safaridriver", "it comes with Safari, as /usr/bin/safaridriver"
	}
	path, err := exec.LookPath(cmp.Or(options.Executable, server))
	if err != nil {
		return "", fmt.Errorf("%s was not found; %s, or name %s with --executable-path", cmp.Or(options.Executable, server), missing, server)
	}
	if _, err := exec.LookPath(displayServer); err != nil && options.Headless {
		return "", errors.New("WebKit needs Xvfb for --headless; install it with `sudo apt install xvfb`")
	}
	return path, nil
}

// check refuses what the browser would otherwise ignore.
func (system webKitOn) check(options Options) error {
	switch {
	case system == "windows":
		return errors.New("there is no WebKit with a WebDriver server for Windows; use --browser=firefox or msedge")
	case options.UserDataDir != "":
		return errors.New("WebKit keeps no profile while it is automated; leave out --user-data-dir")
	case len(options.Permissions) > 0:
		return errors.New("WebKit cannot be given permissions; leave out --grant-permissions")
	case !system.isSafari():
		_, err := proxyCapability(options)
		return err
	case options.Headless:
		return errors.New("--headless does not work with Safari, which always shows its window; leave it out")
	case options.Proxy != "" || options.UserAgent != "" || len(options.Args) > 0:
		return errors.New("--proxy-server, --user-agent and --browser-arg do not work with Safari; leave them out")
	default:
		return nil
	}
}

func (system webKitOn) capabilities(options Options) map[string]any {
	capabilities := map[string]any{}
	if options.IgnoreHTTPSErrors {
		capabilities["acceptInsecureCerts"] = true
	}
	if system.isSafari() {
		capabilities["browserName"] = "safari"
		return capabilities
	}
	if proxy, _ := proxyCapability(options); proxy != nil { // check has seen it.
		capabilities["proxy"] = proxy
	}
	args := slices.Clone(options.Args)
	if options.UserAgent != "" {
		args = append(args, "--user-agent="+options.UserAgent)
	}
	if len(args) > 0 {
		capabilities["webkitgtk:browserOptions"] = map[string]any{"args": append(args, "--automation")}
	}
	return capabilities
}

func proxyCapability(options Options) (proxy map[string]any, _ error) {
	address := options.Proxy
	if address == "" {
		return proxy, nil
	}
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	switch u, err := url.Parse(address); {
	case err == nil && u.Host != "" && u.Scheme == "http":
		proxy = map[string]any{"proxyType": "manual", "httpProxy": u.Host, "sslProxy": u.Host}
	case err == nil && u.Host != "" && u.Scheme == "socks5":
		proxy = map[string]any{"proxyType": "manual", "socksProxy": u.Host, "socksVersion": 5}
	default:
		return nil, errors.New("for WebKit, --proxy-server must be like http://host:3128 or socks5://host:1080")
	}
	if options.ProxyBypass != "" {
		proxy["noProxy"] = strings.Fields(strings.ReplaceAll(options.ProxyBypass, ",", " "))
	}
	return proxy, nil
}

func (system webKitOn) start(ctx context.Context, b *owned, options Options, dirs folders) (driver.Dial, error) {
	if lacksDisplay(options) {
		return nil, errNoDisplay
	}
	port, err := freePort(ctx)
	if err != nil {
		return nil, err
	}
	server := program.Command{Path: options.Executable, Args: []string{"-p", port}, Remove: dirs.temporary}
	session := webdriver.Options{URL: "http://127.0.0.1:" + port, Capabilities: system.capabilities(options)}
	if !system.isSafari() {
		server.Remove = append(server.Remove, dirs.profile)
		if server.Env, err = confineGTK(dirs); err != nil {
			return nil, err
		}
	}
	if options.Headless {
		display, err := startDisplay(ctx, b, dirs)
		if err != nil {
			return nil, err
		}
		server.Env, session.Pointer = slices.Concat(server.Env, display, headlessGTK()), &driver.Point{X: screenWidth / 2, Y: screenHeight / 2}
	}
	p, err := b.run(server)
	if err != nil {
		return nil, err
	}
	var browser *webdriver.Browser
	if err = awaitListener(ctx, p, port); err == nil {
		browser, err = webdriver.Start(ctx, session)
	}
	if err != nil {
		return nil, system.startFailure(err, p.Said())
	}
	b.ends, b.cleanUp = append(b.ends, browser.Exited()), append(b.cleanUp, func() {
		ctx, cancel := context.WithTimeout(context.Background(), stopLimit)
		defer cancel()
		browser.Quit(ctx)
	})
	return browser.Dial, nil
}

func (system webKitOn) startFailure(cause error, said string) error {
	if system.isSafari() {
		return fmt.Errorf("automating Safari failed: %w. Run `safaridriver --enable` once, and end any other automation of it", cause)
	}
	return fmt.Errorf("WebKit did not start: %w. It said: %s", cause, cmp.Or(said, "nothing"))
}

// confineGTK returns the environment in which the browser keeps its caches and downloads out of the user's own folders.
func confineGTK(dirs folders) ([]string, error) {
	config := filepath.Join(dirs.profile, "config")
	err := files.Replace(filepath.Join(config, "user-dirs.dirs"), strings.NewReader(`XDG_DOWNLOAD_DIR="`+dirs.profile+"\"\n"), 0o600)
	return []string{
		"XDG_CONFIG_HOME=" + config, "XDG_CACHE_HOME=" + filepath.Join(dirs.profile, "cache"),
		"XDG_DATA_HOME=" + filepath.Join(dirs.profile, "data"), "GSETTINGS_BACKEND=memory",
	}, err
}

// headlessGTK does without the desktop's services, which would be started and then outlive the browser.
func headlessGTK() []string {
	return []string{"GDK_BACKEND=x11", "NO_AT_BRIDGE=1", "DBUS_SESSION_BUS_ADDRESS=disabled:"}
}

// freePort is for a server that cannot choose its own and tell.
func freePort(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return strconv.Itoa(listener.Addr().(*net.TCPAddr).Port), listener.Close()
}

func awaitListener(ctx context.Context, server *program.Process, port string) error {
	for {
		if conn, err := new(net.Dialer).DialContext(ctx, "tcp", "127.0.0.1:"+port); err == nil {
			return conn.Close()
		}
		select {
		case <-server.Exited():
			return errors.New("its WebDriver server exited at once")
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(10 * time.Millisecond):
		}
	}
}
