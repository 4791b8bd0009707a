package tests

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

var shopPages = pages{
	"/":    string(must(os.ReadFile("testdata/shop.html"))),
	"/two": "<title>Two</title>", "/api": answer(200, `{"real": true}`), "/hop": answer(302, "", "Location", "/api"),
	"/export": attachment("data.csv", "1,2"), "/strict": answer(200, "Strict", "Content-Security-Policy", "script-src 'none'"),
	"/echo": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, "%s %s %s %s", r.Method, r.URL.RawQuery, r.Header.Get("X-Extra"), must(io.ReadAll(r.Body)))
	}),
}

func TestScriptsAgreeWithPlaywright(t *testing.T) {
	a, s := visit(t, shopPages)
	scripts := strings.Split(strings.TrimSpace(readFile(t, "testdata/scripts.txt").s), "\n")
	// The code in replies must run too.
	ran := a.fill(`textbox "Name"`, "it's").find("```js\n(.*)") + a.click(`button "Inner"`).find("```js\n(.*)")
	scripts = append(scripts, ran+" return [await page.inputValue('#name'), await page.frameLocator('iframe').locator('button').innerText()]")
	var expected []any
	must(0, json.Unmarshal([]byte(node(t, "playwright.js", chromium, s.url, string(must(json.Marshal(scripts)))).s), &expected))
	for i, script := range scripts {
		a.open(s.url)
		got := a.try("run_code_unsafe", args{"code": "async page => { " + script + " }"})
		if !strings.Contains(got.s, "### Result\n"+expected[i].(string)+"\n") {
			t.Errorf("%s\nPlaywright: %s\nhere: %.400s", script, expected[i], got.s)
		}
	}
}

func TestScriptsAreContained(t *testing.T) {
	a, _ := visit(t, shopPages)
	for code, reason := range map[string]string{
		"page => { for (;;); }": "endless loop",
		"page => { const all = []; for (;;) all.push(new Uint8Array(1e7)) }": "memory",
		"page => { const f = () => f(); f() }":                               "recursed",
		"page => require('fs')":                                              "require is not defined",
		"page => page.video()":                                               "page.video is not supported",
		"page => page.goto('file:///etc/passwd')":                            "refused",
		"page => page.getByRole('button').click()":                           "3 elements",
		"page => {": "SyntaxError",
	} {
		a.fails("run_code_unsafe", args{"code": code}).has(reason)
	}
	writeFile(t, filepath.Join(a.workspace, "s.js"), "\ufeffasync (page) => {\r\n  console.log('hi');\r\n  return page.title();\r\n};\r\n")
	a.call("run_code_unsafe", args{"filename": "s.js"}).has(`"Shop"`, "console: hi")
	a.call("run_code_unsafe", args{"code": "(page, args) => args", "args": args{"a": "'); throw ('", "b": []int{1}}}).
		has(`{"a":"'); throw ('","b":[1]}`)
}

func (a agent) script(body string) result {
	return a.try("run_code_unsafe", args{"code": "async page => { " + body + " }"})
}

func TestExpectTriesAgainAndSaysWhatItSaw(t *testing.T) {
	a, _ := visit(t, shopPages)
	a.script(`page.click('#load');
		await expect(page.locator('body')).toContainText('real');
		await expect(page.getByTestId('row')).toHaveText([/Apple/, 'Pear Buy']);
		await expect(page.getByTestId('row')).toHaveCount(2);
		await expect(page.getByLabel('Gift')).not.toBeChecked();
		await expect(page.locator('nothing')).toBeHidden();
		await expect(page.locator('#name')).toHaveAttribute('placeholder', /who/, { ignoreCase: true });
		await expect(page.locator('#name')).toHaveAccessibleName('Name');
		await expect(page.locator('#name')).toHaveJSProperty('type', 'text');
		await expect(page.locator('h1')).toHaveCSS('display', 'block');
		await expect(page.locator('h1')).toBeInViewport();
		await expect(page).toHaveTitle('Shop');
		await expect.poll(() => page.title()).toBe('Shop');
		await expect(await page.request.get('/api')).toBeOK();
		expect({ a: [1, 2], b: 3 }).toMatchObject({ a: [1, 2] })`).ok()
	for body, reason := range map[string]string{
		`await expect(page.locator('h1')).toHaveText('Sho', { timeout: 50 })`:        `expected "Sho", but received "Shop"`,
		`await expect(page.locator('nothing')).not.toHaveText('a', { timeout: 50 })`: "no element",
		`await expect(page.locator('h1')).not.toBeVisible({ timeout: 50 })`:          "toBeVisible",
		`await expect(page.locator('li')).toBeVisible()`:                             "strict mode violation",
		`expect([1, 2]).toEqual([1])`:                                                "received [1,2]",
		`await expect(page).toHaveScreenshot()`:                                      "toHaveScreenshot is not supported",
	} {
		a.script(body).refused().has(reason)
	}
}

func TestAScriptLeavesNothingInThePage(t *testing.T) {
	a, s := visit(t, shopPages)
	const traces = "() => [Object.getOwnPropertySymbols(window).filter(s => /^mcp-[A-Z2-7]+$/.test(s.description)).length, " +
		"window.add, window.early].join()"
	a.script(`await page.$('h1'); await page.exposeFunction('add', (a, b) => a + b); await page.addInitScript('window.early = 1');
		return page.evaluate(` + traces + `)`).ok().has(`"1,`)
	a.eval(traces).has(`"0,,"`)
	a.open(s.url)
	a.eval(traces).has(`"0,,"`)
}

func TestInitScriptsAndRequestsStayWithinConsent(t *testing.T) {
	d := newDesktop(t, pages{
		"/framing": `<iframe src="$OTHER/framed"></iframe>`, "/framed": `<script>report('framed ' + window.early)</script>`,
	})
	d.cli("grants", "add", "--client", "editor", d.url)
	d.cli("grants", "add", "--client", "editor", "--read-only", d.other)
	a := d.agent("editor")
	a.open(d.url + "/framing")
	a.script(`await page.addInitScript('window.early = 1'); await page.reload(); return page.evaluate('early')`).ok().has("Result\n1")
	d.saw("framed undefined")
	d.neverSaw("framed 1")
	a.script(`return (await page.request.get('` + d.other + `/bank')).text()`).refused().has("read-only").lacks("Balance")
}

func TestArgumentsAreNotSecrets(t *testing.T) {
	s := serve(t, pages{"/": `<input oninput="report('got ' + this.value)">`})
	a := launch(t, "--secrets="+writeFile(t, scratch(t)+"/secrets.env", "PIN=8817"))
	a.open(s.url)
	a.call("run_code_unsafe", args{"code": "(page, args) => page.fill('input', args.name)", "args": args{"name": "PIN"}})
	s.saw("got PIN")
	a.script(`await page.fill('input', process.env.PIN)`).ok()
	s.saw("got 8817")
	a.script(`secret('PUK')`).refused().has("needs PUK")
}

func TestAPausedScriptGoesOn(t *testing.T) {
	a, s := visit(t, pages{"/": `<button onclick="report('click ' + ++this.value)" value="0">Go</button>`})
	a.fails("resume", nil).has("No script is paused")
	const click = "await page.click('button');\n"
	a.script("await page.pause();\n" + strings.Repeat(click, 4) + "return 'all'").ok().has("paused at line 1")
	a.snapshot().has("Go")
	a.call("resume", args{"step": true}).has("paused at line 2")
	s.neverSaw("click 1")
	a.call("resume", args{"location": "script.js:4"}).has("paused at line 4")
	s.saw("click 2")
	s.neverSaw("click 3")
	a.call("resume", nil).has(`"all"`)
	s.saw("click 4")
}

func TestInitPageRunsOnceInEachTab(t *testing.T) {
	s := serve(t, pages{"/": "Start"})
	dir := scratch(t)
	a := launch(t, "--init-page="+writeFile(t, dir+"/size.ts",
		"\ufeffimport type { Page } from 'playwright';\r\nexport default async ({ page }) => {\r\n"+
			"  await page.setViewportSize({ width: 640, height: 480 });\r\n};\r\n"))
	a.open(s.url)
	a.eval("() => innerWidth").has("640")
	a.call("resize", args{"width": 700, "height": 500})
	a.eval("() => innerWidth").has("700")
	a.call("tabs", args{"action": "new", "url": s.url})
	a.eval("() => innerWidth").has("640")

	a = launch(t, "--init-page="+writeFile(t, dir+"/route.js", "module.exports = ({ page }) => page.route('**', route => route.abort())"))
	a.fails("navigate", args{"url": s.url}).has("--init-page", "browser_route")
	a.open(s.url).has("Start")
}

func TestRequestsOfAScriptWaitSideBySide(t *testing.T) {
	released := make(chan struct{})
	a, _ := visit(t, pages{
		"/": `<button onclick="fetch('/release')">Release</button>`, "/echo": shopPages["/echo"],
		"/release": http.HandlerFunc(func(http.ResponseWriter, *http.Request) { close(released) }),
		"/poll": http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			select {
			case <-released:
				fmt.Fprint(w, "news ", r.URL.RawQuery)
			case <-r.Context().Done():
			}
		}),
	})
	a.script(`const polls = [1, 2].map(n => page.request.get('/poll?' + n).then(answer => answer.text()));
		await page.click('button'); return (await Promise.all(polls)).join()`).ok().has("news 1,news 2")
	a.script(`await page.context().setExtraHTTPHeaders({'x-extra': 'kept'}); return (await page.request.get('/echo')).text()`).has("kept")
}

func TestARouteAnswersAStepThatWasNotAwaited(t *testing.T) {
	a, s := visit(t, pages{"/": "Real"})
	a.script(`await page.route('**/*', route => route.fulfill({body: 'Mocked' + ' '.repeat(100000), contentType: 'text/html'}));
		page.goto('` + s.url + `/other')`).ok().has("Mocked")
}

func TestAFormsBodyOutlivesItsRedirect(t *testing.T) {
	s := serve(t, pages{"/save": answer(302, "", "Location", "/"), "/": `<form method="post" action="/save">
		<input name="note" value="tea"><input type="password" name="pin" value="open-sesame"><button>Save</button></form>`})
	a := launch(t, "--extra-header=X-Api-Key: k123456789")
	a.open(s.url)
	a.script(`const [sent] = await Promise.all([page.waitForRequest('**/save'), page.click('button')]);
		return [sent.postData(), sent.headers()]`).ok().has("note=tea&pin=<password>").lacks("open-sesame", "k123456789")
}

func TestTheLibraryIsRightOrRefuses(t *testing.T) {
	a, _ := visit(t, shopPages)
	a.script(`expect({n: 1, tags: ['a', 'b']}).toEqual({n: expect.any(Number), tags: expect.arrayContaining(['b'])});
		expect({n: 1}).not.toEqual(expect.objectContaining({n: expect.any(String)}));
		return [(1234.5).toLocaleString('en-US'), ['a10', 'a2'].sort((a, b) => a.localeCompare(b, 'en', {numeric: true}))].join(' ')`).
		ok().has("1,234.5 a2,a10")
	a.script(`new Date(0).toLocaleDateString('en-US', {month: 'long'})`).refused().has("inside page.evaluate")
	a.script(`expect.soft(1)`).refused().has("expect.soft is not supported")
	a.script(`const [download] = await Promise.all([page.waitForEvent('download'), page.evaluate("location = '/export'")]);
		return 'got ' + Buffer.concat(await (await download.createReadStream()).toArray())`).ok().has("got 1,2")
}

func TestAWaitOutlastsASlowRedirect(t *testing.T) {
	s := serve(t, pages{"/": `<button onclick="setTimeout(() => location = '/slow', 1200)">Go</button>`,
		"/slow": http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			time.Sleep(3 * time.Second) // Longer than the action timeout.
			fmt.Fprint(w, "Arrived")
		})})
	a := launch(t, "--timeout-action=2000")
	a.open(s.url)
	a.do("click button --continue; wait text Arrived 30000")
}
