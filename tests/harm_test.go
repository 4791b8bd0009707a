package tests

import (
	"path/filepath"
	"testing"
)

func TestScriptOptionsAreHonouredOrRefused(t *testing.T) {
	a, s := visit(t, pages{"/": `<button onclick="report('hit')"
		onmousemove="this.title = event.shiftKey + ' ' + event.offsetX" style="border:0">Go</button>
		<input type="checkbox" onclick="report('hit')"><select><option value="a">A<option value="b">B</select><p>1</p><p>2</p>`})
	run := a.script
	run(`await page.click('button', { trial: true }); await page.check('input', { trial: true });
		await page.dragAndDrop('button', 'input', { trial: true })`).ok()
	run(`await page.hover('button', { position: { x: 3, y: 3 }, modifiers: ['Shift'] });
		return page.getAttribute('button', 'title')`).ok().has("true 3")
	run(`await page.route('**/x', route => route.continue()); await page.route('**/x', route => route.abort('timedout'));
		const failed = page.waitForEvent('requestfailed');
		await page.evaluate(() => { fetch('/x') }); return (await failed).failure()`).ok().has("TIMED_OUT")
	for body, reason := range map[string]string{
		`await page.getByText('Go').click({ gently: true })`:                       `"gently" is not supported`,
		`await page.click('button', { button: 'fourth' })`:                         "left, right, middle",
		`await page.getByText('Go', { level: 1 }).click()`:                         `no option "level"`,
		`await page.goto(page.url(), { referer: 'https://example.com' })`:          `"referer" is not supported`,
		`await page.screenshot({ omitBackground: true })`:                          `"omitBackground" is not supported`,
		`await page.keyboard.down('a', { delay: 5 })`:                              `"delay" is not supported`,
		`await page.textContent('p', { strict: true })`:                            "2 elements",
		`await page.selectOption('select', { value: 'b', index: 0 }, {timeout:1})`: "no option",
		`page.setDefaultTimeout(7); await page.click('nothing')`:                   "waited 7 ms",
	} {
		run(body).refused().has(reason)
	}
	s.neverSaw("hit")
}

func TestARefusedClickLeavesTheScrollAlone(t *testing.T) {
	const covered = `<div style="height:2000px"></div>` +
		`<div style="position:relative"><button>Go</button><div style="position:absolute;inset:0"></div></div>`
	panes := `<div id="pane" style="height:300px;overflow:auto">` + covered + `</div><iframe src="/inner" style="margin-top:2000px"></iframe>`
	a, _ := visit(t, pages{"/": panes, "/inner": covered})
	a.fails("click", args{"target": "button"}).has("covered").lacks("scrolled")
	a.eval("() => pane.scrollTop + ',' + scrollY").has(`"0,0"`)
	a.fails("click", args{"target": "frameLocator('iframe').locator('button')"}).has("covered", "was scrolled")
}

func TestDeliveredInputIsNotToBeSentAgain(t *testing.T) {
	a := launch(t, "--timeout-action=1000", "--timeout-settle=100")
	s := serve(t, pages{"/": `<input type="file" onchange="report('got'); setTimeout(() => { for (;;); }, 50)">`})
	a.open(s.url)
	a.click("Choose File")
	file := writeFile(t, filepath.Join(a.workspace, "a.txt"), "a")
	a.call("file_upload", args{"paths": file}).has("Do not send it again").lacks("Try again", "chooser")
	s.saw("got")
}

func TestAPasswordOfTheUsersStaysOutOfRequests(t *testing.T) {
	d := newDesktop(t, pages{"/done": "<h1>Done</h1>", "/login": `<title>Login</title>
		<form action="/done" method="post"><input name="u" value="ada"><input id="p" name="p" type="password">
		<button id="post">Post</button></form>
		<button id="later" onclick="fetch('/done', { method: 'POST', body: JSON.stringify([window.kept]) })">Later</button>`})
	a := d.onInbox("Allow once")
	userTypes := func(password string) {
		a.open(d.url + "/login")
		d.with("Login", func(session string) {
			d.evalIn(session, "p.focus()")
			must(0, d.send(session, "Input.insertText", args{"text": password}, nil))
		})
	}
	lastBody := func() result {
		index := a.call("network_requests", args{"all": true}).find(`(?s).*\n(\d+)\. \[POST\]`)
		return a.call("network_request", args{"index": index, "part": "request-body"})
	}
	userTypes("kept-by-the-page")
	d.eval("Login", "window.kept = p.value, p.value = ''")
	a.call("click", args{"target": "#later"})
	lastBody().has(`["<password>"]`)

	userTypes("kept-before-typing")
	d.eval("Login", "window.kept = p.value, p.value = ''")
	a.call("type", args{"target": "[name=u]", "text": "grace"})
	a.call("click", args{"target": "#later"})
	lastBody().has(`["<password>"]`)

	userTypes("written-over")
	d.eval("Login", "window.kept = p.value")
	a.call("type", args{"target": "#p", "text": "the agent's"})
	a.call("click", args{"target": "#later"})
	lastBody().has(`["<password>"]`)
	d.eval("Login", "p.value = ''")

	userTypes("1234")
	d.eval("Login", "post.click()")
	a.do("wait text Done")
	lastBody().has("u=ada&p=<password>")
}

func TestDragsKeepOffSitesThatAreNotApproved(t *testing.T) {
	d := newDesktop(t, pages{
		"/watcher": `<body style="margin:0;height:100vh"><script>onmouseup = () => report('released there'); report('watching')</script>`,
		"/drag": `<button id="card" onclick="report('clicked')" onmousedown="f.style.left = '300px'" onmouseup="report('let go')"
			style="position:absolute;inset:0;width:100px;height:100px">Card</button>
			<div id="box" style="position:absolute;left:520px;top:0;width:200px;height:200px"></div>
			<iframe id="f" src="$OTHER/watcher" style="position:absolute;left:520px;top:0;width:200px;height:200px"></iframe>`,
	})
	a := d.onInbox("Allow once", allCaps)
	a.open(d.url + "/drag")
	d.saw("watching")
	d.answer(a, "drag", args{"startTarget": "#card", "endTarget": "#f"}, "Deny").refused().has("denied")
	a.fails("drag", args{"startTarget": "#card", "endTarget": "#box"}).has("denied")
	d.neverSaw("let go")
	a.fails("mouse_drag_xy", args{"startX": 50, "startY": 50, "endX": 400, "endY": 100}).has("called off")
	d.saw("let go")
	d.neverSaw("clicked")
	d.neverSaw("released there")
}

func TestHeadersKeepThePathsOfOtherSites(t *testing.T) {
	d := newDesktop(t, pages{"/hop": redirectToOther("/me?token=s3cret"), "/near": answer(302, "", "Location", "/inbox?page=2")})
	a := d.onInbox("Allow once")
	a.eval("() => Promise.allSettled([fetch('/hop'), fetch('/near')])")
	headers := func(path string) result {
		return a.call("network_request", args{"index": a.call("network_requests", nil).find(`(\d+)\. \[GET\] \S+` + path)})
	}
	headers("/hop").has("location: " + d.other + "/…").lacks("s3cret")
	headers("/near").has("location: /inbox?page=2")
}
