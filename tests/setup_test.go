package tests

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/discovery"
)

func TestDoctorNamesEachBrokenLink(t *testing.T) {
	d := bareDesktop(t, nil)
	broken := func(link, fix string) {
		t.Helper()
		var report struct{ Checks []struct{ Name, Fix string } }
		must(0, json.Unmarshal([]byte(d.tryCLI("doctor", "--json").refused().s), &report))
		if last := report.Checks[len(report.Checks)-1]; last.Name != link || !strings.Contains(last.Fix, fix) {
			t.Errorf("want %q with %q, got %+v", link, fix, last)
		}
	}
	os.Remove(d.home)
	broken("state folder", "install")
	must(0, os.Mkdir(d.home, 0o700))
	broken("host registration", "install")
	d.cli("install", "--user-data-dir", d.profile)
	broken("extension loaded", "Start your browser")

	for version, link := range map[int]string{99: "versions", protocol.Version: "handshake"} { // A host whose extension never dials.
		withdraw := must(discovery.AnnounceHost(d.home, "stand-in", protocol.Presence{Version: version}))
		broken(link, "")
		withdraw()
	}

	writeFile(t, filepath.Join(d.home, "host", "mcp-extension-host"), "not a program")
	d.startBrowser()
	broken("host running", "install")
	open := []string{d.openPage("popup.html", false), d.openPage("grants.html", true)}
	const blamesHost = "/Run .mcp-extension install/i.test(document.body.innerText)"
	for _, page := range open {
		eventually(t, "the diagnosis on "+page, func() bool { return d.eval(page, blamesHost).s == "true" })
	}

	d.cli("install", "--user-data-dir", d.profile)
	eventually(t, "the mended link", func() bool { return !d.tryCLI("doctor").failed })
	d.cli("doctor").has("ok      profiles: chromium")
	for _, page := range open {
		eventually(t, page+" catching up", func() bool { return d.eval(page, blamesHost).s == "false" })
	}
}

func TestInstallFindsBrowsersAndUninstallUndoesIt(t *testing.T) {
	d := bareDesktop(t, nil)
	config := scratch(t)
	d.env = []string{"XDG_CONFIG_HOME=" + config}
	must(0, os.MkdirAll(config+"/BraveSoftware/Brave-Browser", 0o700))
	must(0, os.MkdirAll(config+"/microsoft-edge", 0o700))
	d.cli("install")
	d.cli("install", "--client", "codex").has("Edge", "Brave", "codex mcp add").lacks("Chromium")
	manifest := config + "/microsoft-edge/NativeMessagingHosts/" + protocol.HostName + ".json"
	readFile(t, manifest).has(protocol.ExtensionOrigin, d.home)
	d.cli("grants", "add", "--client", "editor", "example.com")
	d.cli("uninstall")
	if _, err := os.Stat(manifest); !os.IsNotExist(err) {
		t.Error("the host is still registered")
	}
	d.cli("grants", "list").has("https://example.com")
	d.cli("uninstall", "--purge")
	d.cli("grants", "list").has("No grants")
	d.cli("completion", "bash").has("mcp-extension")
	d.cli("--version").has("version 0.")
}

func TestAnUpgradeReloadsTheExtension(t *testing.T) {
	d := newDesktop(t, nil)
	eventually(t, "the first build", func() bool { return len(d.chrome("(await chrome.storage.local.get()).running").s) > 60 })
	main := filepath.Join(d.home, "extension", worker)
	writeFile(t, main, readFile(t, main).s+"globalThis.upgraded = 'yes';")
	d.reloadExtension(func() { writeFile(t, filepath.Join(d.home, "run", "build"), "the next release") })
	d.chrome("globalThis.upgraded").has("yes")
	a := d.onInbox("Allow once", "--debug")
	a.fill("textbox", "private words")
	readFile(t, must(filepath.Glob(d.home + "/logs/*.log"))[0]).has("browser_type").lacks("private", discovery.Relays(d.home)[0].Secret)
}

func TestPairingWithNoSharedFiles(t *testing.T) {
	payload := strings.Repeat("0123456789", 500_000)
	d := newDesktop(t, pages{"/up": uploadPage + `<a href="/export">Export</a>`, "/export": attachment("big #1.csv", payload)})
	d.pair()
	// The relay gets a mount namespace in which the browser's folders are empty.
	hidden := writeFile(t, scratch(t)+"/hidden",
		"#!/bin/sh\nexec unshare -rm sh -c 'mount -t tmpfs none "+d.profile+" && exec \"$@\"' - "+binary+" \"$@\"\n")
	must(0, os.Chmod(hidden, 0o700))
	if exec.Command(hidden, "--version").Run() == nil {
		d.program = hidden
	} else {
		t.Log("mount namespaces are not allowed here; a paired relay never reads the browser's paths in any case")
	}
	a := d.onInbox("Always allow")
	a.open(d.url + "/up")
	a.click("Attach")
	a.call("file_upload", args{"paths": []string{writeFile(t, d.workspace+"/up.txt", payload)}})
	d.saw("up.txt 5000000")
	a.click("Export")
	if path := a.do("downloads wait").find(`savePath: (.*)`); !strings.HasPrefix(path, d.home) || readFile(t, path).s != payload {
		t.Errorf("the download at %s is not whole", path)
	}
	a.call("close", nil)
	a.snapshot().has("Export") // It reconnects by itself.
	d.cli("pair", "--revoke")
	a.fails("snapshot", nil).has("the pairing was revoked").lacks("Export")
}

func shell(t *testing.T, dir string, env []string, name string, arguments ...string) text {
	t.Helper()
	c := exec.Command(name, arguments...)
	c.Dir, c.Env = dir, append(os.Environ(), env...)
	output, err := c.CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", name, arguments, err, output)
	}
	return text{t, strings.TrimSpace(string(output))}
}

// runsTheMainJob installs a program, and then moves it, which must break nothing.
func runsTheMainJob(t *testing.T, program string) {
	d := bareDesktop(t, pages{"/form": form})
	d.program = program
	d.cli("install", "--user-data-dir", d.profile)
	d.program = program + "-moved"
	must(0, os.Rename(program, d.program))
	d.startBrowser()
	d.openTab(d.url+"/inbox", "Inbox")
	d.openTab(d.other+"/bank", "Bank")
	mainJob(d)
}

func TestAnUnpackedArchive(t *testing.T) {
	runBesideOthers(t)
	dir := scratch(t)
	shell(t, "..", nil, "go", "run", "./tests/dist", "-out", dir, "-only", runtime.GOOS+"/"+runtime.GOARCH)
	shell(t, dir, nil, "sha256sum", "-c", "checksums.txt").has("extension.zip", "OK")
	shell(t, dir, nil, "tar", "xzf", must(filepath.Glob(dir + "/*.tar.gz"))[0])
	runsTheMainJob(t, dir+"/mcp-extension")
}

func TestGoInstallFromGit(t *testing.T) {
	runBesideOthers(t)
	const module = "github.com/mcpextension/mcp-extension"
	dir, root := scratch(t), must(filepath.Abs(".."))
	// A module cache of its own keeps this commit out of the real one, which serves as a proxy for the rest.
	cache := shell(t, root, nil, "go", "env", "GOMODCACHE").s
	proxy := shell(t, root, nil, "go", "env", "GOPROXY").s
	shell(t, dir, []string{
		"GOBIN=" + dir, "GOMODCACHE=" + dir + "/cache", "GOFLAGS=-modcacherw -trimpath", "CGO_ENABLED=0",
		"GOPRIVATE=" + module, "GOSUMDB=off", "GOPROXY=file://" + cache + "/cache/download," + proxy,
		"GIT_CONFIG_COUNT=2", "GIT_CONFIG_KEY_0=url.file://" + root + ".insteadOf", "GIT_CONFIG_VALUE_0=https://" + module,
		"GIT_CONFIG_KEY_1=protocol.file.allow", "GIT_CONFIG_VALUE_1=always", "GIT_ALLOW_PROTOCOL=file",
	}, "go", "install", module+"/cmd/mcp-extension@"+shell(t, root, nil, "git", "rev-parse", "HEAD").s)
	runsTheMainJob(t, dir+"/mcp-extension")
}
