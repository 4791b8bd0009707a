package tests

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func launchEngine(t *testing.T, engine, home string) agent {
	runBesideOthers(t)
	flags := []string{"launch", "--browser=" + engine, "--headless", "--isolated", "--viewport-size=800x600", "--timeout-action=15000"}
	a := agent{t, startRelay(binary, "tests", home, scratch(t), append(flags, allCaps)...)}
	t.Cleanup(func() { a.session.Close() })
	return a
}

func TestTheEverydayLoopOnEveryEngine(t *testing.T) {
	runBesideOthers(t)
	for _, engine := range []string{"chromium", "firefox", "webkit"} {
		t.Run(engine, func(t *testing.T) {
			home := scratch(t)
			a, s := launchEngine(t, engine, home), serve(t, pages{
				"/": `<form action="/sent"><input name="who" aria-label="Who"><select name="size" aria-label="Size"><option>S<option>L</select></form>
					<button onclick="confirm('Sure?') && setTimeout(() => this.after('Agreed'), 1500)">Ask</button>
					<button onclick="setTimeout(async () => this.after(await (await fetch('/api')).text()), 50)">Search</button>`,
				"/api":  slow(400*time.Millisecond, "Seven results"),
				"/sent": `<body style="background:blue"><h1>Sent</h1>`,
			})
			a.open(s.url).has(`textbox "Who"`)
			a.click(`button "Search"`).has("Seven results")
			a.click(`button "Ask"`).has("Sure?")
			a.call("handle_dialog", args{"accept": true})
			a.call("wait_for", args{"text": "Agreed"})
			a.call("select_option", a.at(`combobox "Size"`, "values", []string{"L"}))
			a.fill(`textbox "Who"`, "Zoë")
			a.call("press_key", args{"key": "Enter"}).has("who=Zo%C3%AB&size=L", `heading "Sent"`)
			if got := colorAt(a.call("take_screenshot", args{"type": "png"}).picture(), 300, 300); got != "blue" {
				t.Errorf("the screenshot is %s", got)
			}
			a.call("tabs", args{"action": "new", "url": s.url})
			a.script(`await page.getByLabel('Who').fill('Bo'); return (await page.$('input')).evaluate(e => e.value)`).ok().has(`"Bo"`)
			a.call("tabs", args{"action": "close"})
			a.eval("() => location.pathname").has("/sent")

			if running := processesIn(home); running < 3 {
				t.Fatalf("%d processes are too few for a relay and a browser", running)
			}
			must(0, a.process.Process.Kill())
			eventually(t, "every process is gone", func() bool { return processesIn(home) == 0 })
			if engine != "chromium" { // Its profile is swept by the next launch.
				eventually(t, "the profile is gone", func() bool { return len(must(os.ReadDir(filepath.Join(home, "launch")))) == 0 })
			}
		})
	}
}

func processesIn(home string) (count int) {
	environments, _ := filepath.Glob("/proc/[0-9]*/environ")
	for _, path := range environments {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), "MCP_EXTENSION_HOME="+home+"\x00") {
			count++
		}
	}
	return count
}

func TestContractInFirefox(t *testing.T) {
	a, s := launchEngine(t, "firefox", scratch(t)), serve(t, contractPages)
	a.open(s.url + "/contract").has(`button "Pay"`)
	a.fill(`textbox "Card"`, "4242")
	a.click(`button "Pay"`)
	s.saw("paid 4242")
	a.click(`link "Export"`)
	readFile(t, a.do("downloads wait").find(`savePath: (.*)`)).has("1,2")
	a.call("cookie_set", args{"name": "k", "value": "v"})
	a.call("route", args{"pattern": "**/api", "body": "mocked"})
	a.eval("() => fetch('/api').then(r => r.text())").has("mocked")
	a.call("network_requests", nil).has("/api")
	a.call("console_messages", nil).has("from the frame")
	a.call("pdf_save", nil).has(".pdf")
	a.fails("emulate_media", args{"media": "print"}).has("cannot emulate CSS media")
	a.call("resize", args{"width": 700, "height": 500})
	a.script(`await page.route('**/live', route => route.continue({url: '` + s.url + `/contract'}));
		return page.evaluate(() => fetch('/live').then(r => 'status ' + r.status))`).ok().has("status 200")
	a.click(`link "Popup"`).has("A new tab opened")
	a.call("tabs", args{"action": "select", "index": 1})
	a.call("wait_for", args{"text": "k=v"})
}
