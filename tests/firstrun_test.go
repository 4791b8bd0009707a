package tests

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/discovery"
)

// asUser runs a program with nothing but a home folder and the PATH.
func asUser(home, program string, arguments ...string) *exec.Cmd {
	command := exec.Command(program, arguments...)
	command.Dir, command.Env = home, []string{"HOME=" + home, "PATH=" + os.Getenv("PATH"), "GORACE=" + os.Getenv("GORACE")}
	return command
}

const extensionsPage = "Extensions"

// loadUnpacked turns Developer mode on, presses Load unpacked, and types a folder into the system's file picker.
func (d *desktop) loadUnpacked(folder string) {
	if _, err := exec.LookPath("xdotool"); err != nil {
		d.t.Fatalf("this test needs xdotool (on Debian: apt install xdotool): %v", err)
	}
	d.openTab("chrome://extensions", extensionsPage)
	press := func(control string) {
		const toolbar = "document.querySelector('extensions-manager').shadowRoot.querySelector('extensions-toolbar').shadowRoot"
		eventually(d.t, "pressing "+control, func() bool {
			return d.eval(extensionsPage, fmt.Sprintf("%s.querySelector(%q).click() ?? true", toolbar, control)).s == "true"
		})
	}
	xdotool := func(arguments ...string) (string, error) {
		command := exec.Command("xdotool", arguments...)
		command.Env = append(os.Environ(), d.env...)
		output, err := command.Output()
		return strings.TrimSpace(string(output)), err
	}
	picker := func() string { id, _ := xdotool("search", "--onlyvisible", "--name", "extension directory"); return id }
	press("#devMode")
	// The picker tells nobody when it is ready for keys, and completes what is typed as it goes, so an attempt can miss.
	for deadline := time.Now().Add(3 * patience); d.lookUp(worker).ID == ""; {
		if time.Now().After(deadline) {
			d.t.Fatalf("%s was never loaded", folder)
		}
		if picker() == "" {
			press("#loadUnpacked")
			eventually(d.t, "the file picker opening", func() bool { return picker() != "" || d.lookUp(worker).ID != "" })
		}
		_, _ = xdotool("windowfocus", picker(), "key", "ctrl+l", "ctrl+a", "type", "--delay", "40", folder)
		_, _ = xdotool("key", "--delay", "500", "alt+o", "shift")
	}
	_, _ = xdotool("windowfocus", picker(), "key", "Escape") // One that was opened while the worker started.
}

// complaints returns the warnings and errors on the extension's card.
func (d *desktop) complaints() text {
	return d.eval(extensionsPage, fmt.Sprintf(`chrome.developerPrivate.getExtensionInfo(%q).then(card => card.errorCollection.isActive &&
		[...card.installWarnings, ...card.runtimeWarnings, ...card.manifestErrors, ...card.runtimeErrors].map(e => e.message ?? e))`,
		protocol.ExtensionID))
}

func TestFromAFreshHomeToAnApprovedCall(t *testing.T) {
	d, user := bareDesktop(t, nil), scratch(t)
	d.addScreen()
	d.home, d.profile = user+"/.config/mcp-extension", user+"/.config/chromium"
	d.flags, d.env = []string{"--load-extension="}, append(d.env, "HOME="+user, "XDG_CONFIG_HOME=")

	install := asUser(user, binary, "install", "--client", "cursor", "--write", "--wait", "2m")
	install.Stderr = os.Stderr
	output := bufio.NewReader(must(install.StdoutPipe()))
	must(0, install.Start())
	t.Cleanup(func() { install.Process.Kill() })
	said := text{t: t}
	for !strings.Contains(said.s, "Waiting for the extension") {
		said.s += must(output.ReadString('\n'))
	}
	folder := said.has("with Chromium").lacks("Edge", "connected").find(`choose\n\n(.*)`)
	if name := must(filepath.Rel(user, folder)); strings.HasPrefix(name, ".") {
		t.Errorf("a file picker hides %s", name)
	}
	d.startBrowser()
	d.loadUnpacked(strings.Replace(folder, user, "~", 1))
	text{t, string(must(io.ReadAll(output)))}.has("The extension has connected")
	if err := install.Wait(); err != nil {
		t.Fatal(err)
	}

	var config struct {
		McpServers map[string]struct {
			Command string
			Args    []string
		}
	}
	must(0, json.Unmarshal([]byte(readFile(t, user+"/.cursor/mcp.json").has("--snapshot-mode=brief").s), &config))
	server := config.McpServers["browser"]
	d.openTab(d.url+"/inbox", "Inbox")
	for _, leave := range []func(*relay){func(r *relay) { r.session.Close() }, func(r *relay) { r.process.Process.Kill() }} {
		r := &relay{process: asUser(user, server.Command, server.Args...)}
		r.start("cursor")
		t.Cleanup(func() { r.session.Close() })
		d.answer(agent{t, r}, "snapshot", nil, "Inbox", "Allow once").ok().has("Hello Ada")
		leave(r)
		eventually(t, "the tab coming back", func() bool { return !d.await("Inbox").Attached })
	}
	if complaints := d.complaints().s; complaints != "[]" {
		t.Errorf("the extension's card says %s", complaints)
	}

	goodbye, _ := asUser(user, binary, "uninstall").CombinedOutput()
	text{t, string(goodbye)}.has(`"browser" out of`, "Uninstalled")
	for _, path := range []string{folder, user + "/.cursor/mcp.json"} {
		if _, err := os.Lstat(path); err == nil {
			t.Errorf("%s is still there", path)
		}
	}
}

func TestInstallOffersTheClientsThatItFinds(t *testing.T) {
	user := scratch(t)
	const codexWas, geminiWas = "# mine\nmodel = 'o'\n", `{"theme": `
	codex, gemini := writeFile(t, user+"/.codex/config.toml", codexWas), writeFile(t, user+"/.gemini/settings.json", geminiWas)
	run := func(arguments ...string) result {
		command := asUser(user, binary, arguments...)
		command.Env = append(command.Env, "XDG_CONFIG_HOME="+user+"/elsewhere")
		output, err := command.CombinedOutput()
		return result{text: text{t, string(output)}, failed: err != nil}
	}
	run("install").ok().has("--client codex --write", "--client gemini --write").lacks("cursor")
	readFile(t, codex).lacks("browser")
	run("install", "--write").refused().has(gemini+" was left alone", "unexpected EOF", `Wrote the server "browser" to `+codex)
	readFile(t, codex).has(codexWas, "[mcp_servers.browser]", user+"/elsewhere/mcp-extension")
	run("install", "--client", "codex", "--write").ok().has("already")
	run("install", "--client", "codex", "--wait", "1ms").refused().has("Start your browser")
	run("uninstall").ok()
	if got := readFile(t, codex).s + readFile(t, gemini).s; got != codexWas+geminiWas {
		t.Errorf("the configs are now %q", got)
	}
	run("--help").ok().has("Set up:\n  doctor", "\nHTTP:\n      --port").lacks("The launched browser")
	run("launch", "--help").ok().has("The launched browser:\n      --headless")
}

func TestAReplacedProgramUpgradesTheExtensionByItself(t *testing.T) {
	d := bareDesktop(t, nil)
	// The next release differs in one word of the extension's worker.
	const oldWord, newWord = "The native host has not answered yet.", "The native host has not answered YET."
	released := readFile(t, binary).s
	d.program = scratch(t) + "/mcp-extension"
	put := func(program string) {
		must(0, os.Chmod(writeFile(t, d.program+".new", program), 0o700))
		must(0, os.Rename(d.program+".new", d.program))
	}
	put(released)
	d.setUp()
	d.cli("grants", "add", "--client", "editor", d.url)
	eventually(t, "the first build", func() bool { return len(d.chrome("(await chrome.storage.local.get()).running").s) > 60 })
	busy, run := d.agent("editor"), d.extensionRun()
	busy.open(d.url + "/inbox")

	put(strings.ReplaceAll(released, oldWord, newWord))
	d.agent("editor").session.Close()
	busy.snapshot().has("Hello Ada").lacks("reset")
	readFile(t, d.home+"/extension/extension/worker/host.js").has(oldWord)
	busy.session.Close()

	d.agent("editor").open(d.url + "/inbox").has("Hello Ada")
	readFile(t, d.home+"/extension/extension/worker/host.js").has(newWord)
	if d.extensionRun() == run {
		t.Error("the extension did not reload")
	}
	tabs := len(d.chrome("(await chrome.tabs.query({})).map(() => 0)").s)
	d.cli("doctor").has("ok      debugger: attached").lacks("another release")
	if len(d.chrome("(await chrome.tabs.query({})).map(() => 0)").s) != tabs {
		t.Error("doctor left its tab open")
	}
}

func TestDoctorInAManagedBrowser(t *testing.T) {
	d, etc := bareDesktop(t, nil), scratch(t)
	// Each program gets a mount namespace in which the machine's policies are the test's.
	managed := func(program string) string {
		path := writeFile(t, scratch(t)+"/managed",
			"#!/bin/sh\nexec unshare -rm sh -c 'mount --bind "+etc+" /etc/chromium && exec \"$@\"' - "+program+" \"$@\"\n")
		must(0, os.Chmod(path, 0o700))
		return path
	}
	d.program, d.browser, d.flags = managed(binary), managed(chromium), append(d.flags, "--no-sandbox")
	if d.tryCLI("--version").failed {
		t.Skip("mount namespaces are not allowed here, and the machine's own policies are not a test's to change")
	}
	d.env = []string{"HOME=" + scratch(t), "XDG_CONFIG_HOME="}
	d.cli("install", "--user-data-dir", d.profile)

	writeFile(t, etc+"/policies/managed/test.json", `{"NativeMessagingUserLevelHosts": false}`)
	d.tryCLI("doctor").refused().has("BROKEN  policies", "NativeMessagingUserLevelHosts forbids native messaging")

	writeFile(t, etc+"/policies/managed/test.json", `{"DeveloperToolsAvailability": 2, "ExtensionDeveloperModeSettings": 0}`)
	d.startBrowser()
	eventually(t, "the host starting", func() bool { return len(discovery.Hosts(d.home)) > 0 })
	d.tryCLI("doctor").refused().has("ok      handshake", "BROKEN  debugger", "DeveloperToolsAvailability forbids the debugger")
}
