package tests

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/protocol"
)

const hit = `onclick="report('hit')"`

func TestClicksReachAwkwardElements(t *testing.T) {
	for name, html := range map[string]string{
		"in a scrolling box": `<div style="height:100px;overflow:auto"><div style="height:900px"></div>
			<button id="x" ` + hit + `>Go</button></div>`,
		"under a sticky header": `<div style="position:fixed;inset:0 0 30% 0;background:grey"></div>
			<div style="height:900px"></div><button id="x" ` + hit + `>Go</button><div style="height:900px"></div>`,
		"wrapped over lines": `<p style="width:200px;line-height:60px">some words first and
			<a id="x" href="#" ` + hit + `>a wrapped</a> link</p>`,
		"behind its label": `<label><input id="x" type="checkbox" style="position:absolute;opacity:0;z-index:-1" ` + hit + `>
			<span style="background:grey">Fancy</span></label>`,
		"hidden but labelled": `<input id="x" type="checkbox" hidden ` + hit + `><label for="x">Fancy</label>`,
		"pulsing for ever": `<style>@keyframes p { to { scale: 1.2 } }</style>
			<button id="x" style="animation:p 1s infinite" ` + hit + `>Go</button>`,
		"with display contents": `<a id="x" href="#" style="display:contents" ` + hit + `>Text</a>`,
		"uncovered a moment later": `<button id="x" ` + hit + `>Go</button>
			<div id="c" style="position:fixed;inset:0" onpointerdown="report('cover')"></div><script>setTimeout(() => c.remove(), 900)</script>`,
		"in a turned frame": `<iframe src="$OTHER/inner"
			style="border:20px solid;padding:9px;margin:1500px 200px;transform:rotate(30deg) scale(.7)"></iframe>`,
	} {
		t.Run(name, func(t *testing.T) {
			a, s := visit(t, pages{"/": html, "/inner": `<div style="height:500px"></div><button id="x" ` + hit + `>Go</button>`})
			target := "#x"
			if name == "in a turned frame" {
				target = "frameLocator('iframe').getByRole('button')"
			}
			a.call("click", args{"target": target})
			s.saw("hit")
			s.neverSaw("cover")
		})
	}
}

func TestClicksThatCannotWorkSayWhy(t *testing.T) {
	a, s := visit(t, pages{"/": `<button id="off" disabled>Off</button><button id="gone" hidden>Gone</button>
		<div style="position:relative"><button id="under" ` + hit + `>Under</button><div id="wall" style="position:absolute;inset:0"></div></div>
		<div style="position:relative"><button id="trap" onpointerover="ad.hidden = false">Trap</button>
		<div id="ad" hidden style="position:absolute;inset:0" ` + hit + `></div></div>`})
	for target, reason := range map[string]string{
		"#off": "disabled", "#gone": "not visible", "#under": `id="wall"`, "#trap": `id="ad"`,
		"button": "4 elements", "##": "not a valid selector",
	} {
		a.fails("click", args{"target": target}).has(reason)
	}
	s.neverSaw("hit")
}

func TestTyping(t *testing.T) {
	a, s := visit(t, pages{"/": `<input id="t" value="old"><input id="n" type="number"><input id="d" type="date">
		<textarea id="area">old</textarea>
		<div id="rich" contenteditable><p>old</p></div><input id="short" maxlength="3">
		<input id="stubborn" value="no" oninput="this.value = 'no'"><input id="ro" readonly>
		<input id="keys" onkeydown="report(event.key + event.keyCode)"><select id="s" multiple><option>A<option value="b">Bee</select>`})
	values := map[string]string{"#t": "Привет 世界 🍞", "#n": "-1.5", "#d": "1990-02-03", "#area": "two\nlines", "#rich": "مرحبا"}
	for target, value := range values {
		a.call("type", args{"target": target, "text": value}).lacks("differs")
		a.call("verify_value", args{"target": target, "type": "textbox", "value": value})
	}
	a.call("type", args{"target": "#t", "text": ""})
	a.eval("() => t.value.length").has("\n0\n")
	a.call("type", args{"target": "#short", "text": "abcdef"}).has(`holds "abc"`)
	reasons := map[string]string{"#stubborn": "did not keep", "#ro": "read-only", "#n": "number", "#d": "YYYY-MM-DD", "body": "takes no text"}
	for target, reason := range reasons {
		a.fails("type", args{"target": target, "text": "words"}).has(reason)
	}
	a.call("type", args{"target": "#keys", "text": "a!", "slowly": "true"})
	s.saw("!49")
	a.call("select_option", args{"target": "#s", "values": `["A", "b"]`}).has(`option "Bee" [selected]`)
	a.fails("select_option", args{"target": "#s", "values": []string{"C"}}).has(`"A", "Bee"`)
	fields := []args{{"target": "#t", "type": "textbox", "value": "kept"}, {"target": "#t", "name": "Box", "type": "checkbox", "value": true}}
	a.fails("fill_form", args{"fields": fields}).has("1 of 2", "kept")
}

func TestSettling(t *testing.T) {
	a, s := visit(t, pages{
		"/": `<p id="out"></p><button id="chain"
			onclick="setTimeout(async () => out.textContent = await (await fetch('/api')).text(), 300)">1</button>
			<button id="fade" onclick="this.animate({ opacity: 0 }, 300).onfinish = () => out.textContent = 'Faded'">2</button>
			<button id="stream"
			onclick="new EventSource('/events'); (function poll() { fetch('/poll').then(() => setTimeout(poll, 50)) })()">3</button>
			<button id="push" onclick="history.pushState(0, '', '/pushed'); setTimeout(() => out.textContent = 'Routed', 100)">4</button>
			<button id="later" onclick="setTimeout(() => location = '/hop', 200)">5</button><a id="none" href="/204">6</a>
			<form action="/end" target="f"><button id="framed">7</button></form><iframe name="f"></iframe>`,
		"/api": slow(400*time.Millisecond, "Seven results"), "/poll": answer(200, ""), "/204": answer(204, ""),
		"/events": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { <-r.Context().Done() }),
		"/hop":    answer(302, "", "Location", "/script"),
		"/script": `<script>location.replace('/end')</script>`,
		"/end":    slow(300*time.Millisecond, "<h1>The end</h1>"),
	})
	click := func(id string) result { return a.call("click", args{"target": id}).ok() }
	click("#chain").has("Seven results")
	click("#fade").has("Faded")
	click("#framed").has("The end")
	click("#none").has("Page URL: " + s.url + "/\n").lacks("still loading")
	click("#push").has("/pushed", "Routed")
	click("#later").has("/end", "The end")
	a.call("navigate_back", nil).has(`button "5"`)
	a.open(s.url)
	click("#stream").lacks("still loading")
	click("#fade").has("Faded").lacks("still loading")
}

func TestSettlingOnAnAddressThatIsAlsoPolled(t *testing.T) {
	a, s := visit(t, pages{
		"/": `<button onclick="search()">Search</button><button onclick="this.after('Quiet')">Other</button><script>
			const ask = async query => (await fetch('/graphql?' + query)).text();
			const search = async () => document.body.append(await ask('search'));
			let polls = 0;
			addEventListener('begin', () => setInterval(() => { ask('poll'); if (++polls === 8) report('polling') }, 100))</script>`,
		"/graphql": slow(300*time.Millisecond, "Found it"),
	})
	a.eval("() => { setTimeout(() => dispatchEvent(new Event('begin')), 600) }") // After that call has settled.
	s.saw("polling")
	a.click("Search").has("Found it")
	a.click("Other").has("Quiet").lacks("still loading")
}

func TestNavigationFailures(t *testing.T) {
	a := launch(t, "--timeout-navigation=2000", "--timeout-action=1500")
	s := serve(t, pages{"/": `<h1>Here</h1><button onclick="for (;;);">Spin</button>`, "/never": slow(time.Hour, "")})
	a.fails("navigate", args{"url": "not a url"}).has("not a URL")
	a.open(s.url)
	a.fails("navigate", args{"url": s.url + "/never"}).has("timeout")
	a.snapshot().has("Here")
	a.fails("evaluate", args{"function": "() => { for (;;); }"}).has("not responding")
	a.do("reload").has("Here")
	a.open("data:text/html,<h1>Inline</h1><button onclick='this.after(origin)'>Origin</button>").has("Inline")
	a.click("Origin").has("null")
	a.fails("navigate", args{"url": "data:image/png,"}).has("text/html")
	a.open(s.url)
	a.fails("click", a.at("Spin")).has("not responding")
	a.fails("snapshot", nil).has("not responding")
	a.open(s.url).has("Here")
}

func TestDialogs(t *testing.T) {
	a, s := visit(t, pages{
		"/": `<button onclick="report(confirm('Sure?') + prompt('Name?', 'x'));
			setTimeout(() => this.after('Answered'), 100); onbeforeunload = e => e.preventDefault()">Ask</button>`,
		"/load": `<script>alert('Loading')</script><h1>Loaded</h1>`,
	})
	a.click("Ask").has(`["confirm" dialog with message "Sure?"]`)
	a.fails("snapshot", nil).has("browser_handle_dialog")
	a.call("handle_dialog", args{"accept": false}).has(`"prompt" dialog`)
	a.call("handle_dialog", args{"accept": true, "promptText": "Ada"}).has("Answered")
	s.saw("falseAda")
	a.open(s.url + "/load").has(`"beforeunload" dialog`)
	a.call("handle_dialog", args{"accept": false}).lacks("Modal")
	a.open(s.url + "/load").has(`"beforeunload" dialog`)
	a.call("handle_dialog", args{"accept": true}).has(`"alert" dialog with message "Loading"`)
	a.call("handle_dialog", args{"accept": true}).has("Loaded")
	a.fails("handle_dialog", args{"accept": true}).has("No dialog")
}

func TestPopups(t *testing.T) {
	a, s := visit(t, pages{
		"/": `<h1>Opener</h1><button onclick="open('/login', 'w', 'width=500,height=400')">Sign in</button>
			<script>onmessage = e => report(e.data)</script>`,
		"/login": `<title>Login</title><button onclick="opener.postMessage('token'); window.close()">Approve</button>`,
	})
	a.click("Sign in").has("Open tabs", "- 2: ")
	a.call("tabs", args{"action": "select", "index": 2})
	a.call("click", args{"target": "button"})
	s.saw("token")
	eventually(t, "the opener being current", func() bool { return strings.Contains(a.snapshot().s, "Opener") })
}

func TestCallsOnDifferentTabsRunSideBySide(t *testing.T) {
	meeting := make(chan bool)
	a, s := visit(t, pages{"/": "x", "/meet": http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
		select { // Each request ends only once the other has begun.
		case meeting <- true:
		case <-meeting:
		}
	})})
	tabs := a.call("tabs", args{"action": "new", "url": s.other})
	meet := func(index string) func() result {
		return a.start("evaluate", args{"function": "() => fetch('/meet').then(r => r.status)", "tab": tabs.find(`- ` + index + `: .*tab=(\w+)`)})
	}
	first, second := meet("1"), meet("2")
	first().ok().has("200")
	second().ok().has("200")
}

func TestDragsAndEmulation(t *testing.T) {
	a, s := visit(t, pages{"/": `<h2 id="card" draggable="true" ondragstart="event.dataTransfer.setData('text/plain', 'card')">Card</h2>
		<div style="height:1500px"></div>
		<h2 id="zone" ondragover="event.preventDefault()"
		ondrop="event.preventDefault();
		report('got ' + event.dataTransfer.getData('text/plain') + (event.dataTransfer.files[0]?.name ?? ''))">Zone</h2>
		<style>nav:not(:hover) a { display: none }</style><nav>Menu <a href="/x">Item</a></nav>`})
	a.call("drag", args{"startTarget": "#card", "endTarget": "#zone"})
	s.saw("got card")
	file := writeFile(t, filepath.Join(a.workspace, "a.txt"), "a")
	a.call("drop", args{"target": "#zone", "data": args{"text/plain": "text "}, "paths": []string{file}})
	s.saw("got text a.txt")
	a.fails("drop", args{"target": "#card", "data": args{"text/plain": "x"}}).has("does not accept")
	a.call("hover", args{"target": "nav"}).has(`link "Item"`)
	a.call("resize", args{"width": 500, "height": "400"}).has("500x400")
	dark := "() => matchMedia('(prefers-color-scheme: dark)').matches"
	a.call("emulate_media", args{"colorScheme": "dark"})
	a.eval(dark).has("true")
	a.call("emulate_media", args{"colorScheme": nil})
	a.eval(dark).has("false")
}

const uploadPage = `<button onclick="const f = Object.assign(document.createElement('input'), { type: 'file' });
	f.onchange = () => f.files[0].text().then(text => report(f.files[0].name + ' ' + text.length)); f.click()">Attach</button>`

func TestUploadsWithoutFileAccess(t *testing.T) {
	d := newDesktop(t, pages{"/up": uploadPage})
	d.openTab("chrome://extensions", "Extensions")
	d.reloadExtension(func() {
		d.eval("Extensions",
			"chrome.developerPrivate.updateExtensionConfiguration({ extensionId: '"+protocol.ExtensionID+"', fileAccess: false })")
	})
	d.chrome("chrome.extension.isAllowedFileSchemeAccess()").has("false")

	a := d.onInbox("Allow once")
	a.open(d.url + "/up")
	a.fails("file_upload", args{"paths": []string{}}).has("No file chooser")
	a.click("Attach").has("[File chooser]")
	outside := writeFile(t, filepath.Join(scratch(t), "outside.txt"), "x")
	must(0, os.Symlink(outside, filepath.Join(d.workspace, "link.txt")))
	reasons := map[string]string{
		outside: "outside the workspace", "link.txt": "outside the workspace", "none.txt": "no file",
		writeFile(t, d.workspace+"/.env", "A=1"): "sensitive",
	}
	for path, reason := range reasons {
		a.fails("file_upload", args{"paths": []string{path}}).has(reason)
	}
	a.call("file_upload", args{"paths": []string{writeFile(t, d.workspace+"/отчёт 1.txt", string(make([]byte, 3<<20)))}}).lacks("chooser")
	d.saw("отчёт 1.txt 3145728")
}

func TestDownloads(t *testing.T) {
	a := launch(t, "--output-dir=out")
	s := serve(t, pages{"/export": attachment("data.csv", "a,b"), "/plain": slow(200*time.Millisecond, "plain"),
		"/": `<a href="/export">Link</a><a href="/plain" download="../named.txt">Named</a>
		<button onclick="const a = Object.assign(document.createElement('a'),
		{ href: window.URL.createObjectURL(new Blob(['made'])), download: 'blob.txt' });
		a.click(); window.URL.revokeObjectURL(a.href)">Blob</button>`})
	a.open(s.url)
	saved := func(r result) text { return readFile(t, filepath.Join(a.workspace, r.find(`savePath: (out/[^/\n]+)`))) }
	saved(a.click("Link")).has("a,b")
	saved(a.click("Named")).has("plain")
	saved(a.click("Blob")).has("made")
	again := a.open(s.url + "/export")
	again.has("out/data (1).csv")
}

func TestADownloadThroughANewTabIsReported(t *testing.T) {
	a := launch(t, "--output-dir=out")
	s := serve(t, pages{"/quick": attachment("quick.csv", "a,b"), "/hop": answer(302, "", "Location", "/late"),
		"/late": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			time.Sleep(800 * time.Millisecond)
			attachment("late.csv", "c,d").ServeHTTP(w, r)
		}),
		"/": `<a href="/quick" target="_blank">Quick</a><a href="/hop" target="_blank">Late</a>
			<button onclick="const w = window.open(); setTimeout(() => w.location = '/quick', 500);
				setTimeout(() => w.close(), 1500)">Later</button>`})
	a.open(s.url)
	for control, content := range map[string]string{`"Quick"`: "a,b", `"Late"`: "c,d", `"Later"`: "a,b"} {
		a.click(control)
		readFile(t, filepath.Join(a.workspace, a.do("downloads wait 20000").find(`savePath: (out/[^/\n]+)`))).has(content)
	}
	a.do("downloads").has("Downloads in this session: 3")
}

func TestARemovedFrameLeavesNothingToWaitFor(t *testing.T) {
	a, _ := visit(t, pages{
		"/": `<button onclick="box.innerHTML = '<iframe src=$OTHER/outer></iframe>'">Open</button><p id="box"></p>
			<script>onmessage = () => box.textContent = 'Gone'</script>`,
		"/outer": `<iframe src="$SELF/inner"></iframe>`,
		"/inner": `<script>fetch('/never'); fetch('/').then(() => top.postMessage('', '*'))</script>`,
		"/never": slow(time.Hour, ""),
	})
	a.click("Open").has("Gone").lacks("still loading")
	a.do("wait network-idle")
}
