package install

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/release"
	"github.com/mcpextension/mcp-extension/internal/unpack"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/bridge"
	"github.com/mcpextension/mcp-extension/relay/discovery"
	"github.com/mcpextension/mcp-extension/store"
)

const (
	handshakePatience = 3 * time.Second
	hostPatience      = 700 * time.Millisecond
	reinstall         = "Run `mcp-extension install`"
	afterACrash       = "If it worked until now, the extension's process may have been ended: wait 30 s for it to start again, " +
		"or press Reload on its card in chrome://extensions"
)

// Check is the finding about one link between an MCP client and a tab.
type Check struct {
	Name   string `json:"name"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitzero"`
}

func good(name, format string, args ...any) Check {
	return Check{Name: name, OK: true, Detail: fmt.Sprintf(format, args...)}
}

// Doctor checks each link in turn, and stops at the first broken one.
func Doctor(ctx context.Context, home string) (checks []Check) {
	steps := slices.Concat([]func(string) Check{checkState}, browserChecks(home))
	for _, step := range steps {
		if checks = append(checks, step(home)); !checks[len(checks)-1].OK {
			return checks
		}
	}
	return append(checks, checkHandshake(ctx, home)...)
}

// Diagnose says why no browser has connected.
func Diagnose(home string) error {
	broken := noHandshake(home)
	for _, step := range browserChecks(home) {
		if check := step(home); !check.OK {
			broken = check
			break
		}
	}
	return errors.New(broken.Detail + ". " + broken.Fix + ", then try again. `mcp-extension doctor` checks every link")
}

// browserChecks are the links of native messaging, which a paired relay does without.
func browserChecks(home string) []func(string) Check {
	if pairing, _ := discovery.Paired(home); pairing != nil && len(discovery.Hosts(home)) == 0 {
		return nil
	}
	return []func(string) Check{checkRegistration, checkHost, checkPolicies, checkExtension, checkVersions}
}

func checkState(home string) Check {
	const name = "state folder"
	info, err := os.Stat(home)
	if err != nil || !info.IsDir() {
		return Check{Name: name, Detail: "there is no state folder at " + home, Fix: reinstall}
	}
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return Check{Name: name, Detail: home + " is open to other accounts", Fix: "Run `chmod 700` on it"}
	}
	probe, err := os.CreateTemp(home, ".probe-*")
	if err != nil {
		return Check{Name: name, Detail: err.Error(), Fix: "Make the folder writable, or set MCP_EXTENSION_HOME"}
	}
	_, _ = probe.Close(), os.Remove(probe.Name())
	if err := store.In(home).Check(); err != nil {
		return Check{Name: name, Detail: err.Error(), Fix: "Until that is mended, every session asks for approval"}
	}
	return good(name, "%s", home)
}

func checkRegistration(home string) Check {
	const name = "host registration"
	browsers := registered(home)
	if len(browsers) == 0 {
		return Check{Name: name, Detail: "the native host is not registered with any browser for the state folder " + home,
			Fix: reinstall + " (with --user-data-dir for a browser that uses its own folder), " +
				"or `mcp-extension pair` if the browser is sandboxed or on another system"}
	}
	if browsers = inUse(home); len(browsers) == 0 {
		return Check{Name: name, Detail: "the browsers that the native host was registered with are gone", Fix: reinstall}
	}
	names := make([]string, len(browsers))
	for i, b := range browsers {
		names[i] = b.Name
	}
	return good(name, "%s", strings.Join(names, ", "))
}

// inUse leaves out the browsers that are registered only because they share another's folder or key.
func inUse(home string) []Browser {
	return slices.DeleteFunc(registered(home), func(b Browser) bool {
		return isKnown(b) && !hasRun(runtime.GOOS, b) && !isInstalled(runtime.GOOS, b)
	})
}

func isKnown(b Browser) bool { return slices.Contains(Browsers(), b) }

// checkHost starts the host itself if no browser has, to tell a broken host from a missing extension.
func checkHost(home string) Check {
	const name = "host running"
	if running := len(discovery.Hosts(home)); running > 0 {
		return good(name, "%d running", running)
	}
	ctx, cancel := context.WithTimeout(context.Background(), hostPatience)
	defer cancel()
	if err := exec.CommandContext(ctx, unpack.HostPath(home), "--version").Run(); err != nil && ctx.Err() == nil {
		return Check{Name: name, Detail: "the native host cannot be run: " + err.Error(), Fix: reinstall}
	}
	return good(name, "it can be run, and no browser has started it yet")
}

// checkExtension tells a closed browser from a running one whose extension is silent, by the browser's own lock.
func checkExtension(home string) Check {
	const name = "extension loaded"
	if _, err := os.Stat(filepath.Join(ExtensionDir(home), "manifest.json")); err != nil && len(discovery.Hosts(home)) == 0 {
		return Check{Name: name, Detail: "the extension's files are missing from " + ExtensionDir(home), Fix: reinstall}
	}
	if len(discovery.Hosts(home)) > 0 {
		return good(name, "the extension has started its host")
	}
	load := "open chrome://extensions, turn on Developer mode, and use Load unpacked on " + unpack.FolderToPick(home) +
		", or turn the extension on if it is there"
	for _, b := range registered(home) {
		for _, lock := range []string{"SingletonLock", "lockfile"} {
			if _, err := os.Lstat(filepath.Join(b.DataDir, lock)); err == nil {
				return Check{
					Name:   name,
					Detail: "a browser seems to be running, but the extension is not loaded in it, or cannot start the native host",
					Fix:    afterACrash + ". Otherwise, in that browser, " + load,
				}
			}
		}
	}
	return Check{Name: name, Detail: "no browser with the extension is running", Fix: "Start your browser. The first time, " + load}
}

func checkVersions(home string) Check {
	const name = "versions"
	for _, host := range discovery.Hosts(home) {
		if host.Version != protocol.Version {
			return Check{Name: name, Fix: reinstall + " with the newest release, and restart the MCP client",
				Detail: fmt.Sprintf("the extension speaks protocol %d and this relay %d", host.Version, protocol.Version)}
		}
	}
	if !unpack.IsCurrent(home) {
		return good(name, "protocol %d; the installed extension is from another release, and `mcp-extension install` updates it",
			protocol.Version)
	}
	return good(name, "release %s, protocol %d", release.Running(), protocol.Version)
}

func noHandshake(home string) Check {
	if pairing, _ := discovery.Paired(home); pairing != nil && len(discovery.Hosts(home)) == 0 {
		return Check{Name: "handshake", Detail: fmt.Sprintf("no browser connected on the paired port %d", pairing.Port),
			Fix: "Check that the browser is running, that the port is forwarded, " +
				"and that the code of `mcp-extension pair` is in the extension's Grants page. " + afterACrash}
	}
	return Check{Name: "handshake", Detail: "the extension did not connect to 127.0.0.1",
		Fix: "Open the extension's popup for its side of the story, and check that no proxy or firewall blocks loopback"}
}

func checkHandshake(ctx context.Context, home string) []Check {
	hub := bridge.NewHub(home)
	unhold, err := hub.Hold()
	if err != nil {
		return []Check{{Name: "handshake", Detail: err.Error(), Fix: "Mend that, and run doctor again"}}
	}
	defer unhold()
	if hub.Await(ctx, handshakePatience, func(protocol.Profile) bool { return true }) == nil {
		return []Check{noHandshake(home)}
	}
	for _, host := range discovery.Hosts(home) {
		hub.Await(ctx, handshakePatience, func(p protocol.Profile) bool { return p.ID == host.Profile.ID })
	}
	links, _ := hub.Links()
	profiles := make([]string, len(links))
	for i, link := range links {
		profiles[i] = fmt.Sprintf("%s %.8s", link.Profile.Browser, link.Profile.ID)
	}
	slices.Sort(profiles)
	return []Check{
		good("handshake", "both sides proved the secret"), good("profiles", "%s", strings.Join(profiles, ", ")), checkDebugger(ctx, hub, links),
	}
}
