package tests

import (
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
)

const orderForm = `<title>Order</title><form onsubmit="event.preventDefault(); report([item.value, size.value, pin.value].join(' '))">
	<label>Item <input id="item"></label> <label>Size <select id="size"><option value="s">Small<option value="l">Large</select></label>
	<label>Pin <input id="pin" type="password"></label> <button id="add">Add</button></form>`

// listOf is a table whose buttons are all alike.
func listOf(names ...string) (html string) {
	for _, name := range names {
		html += fmt.Sprintf(`<tr><td>%s<td><button onclick="confirm('Sure?') && report('deleted %[1]s ' + prompt('Why?'))">Delete</button>`, name)
	}
	return "<table>" + html + "</table>"
}

// byVisit serves each page in turn, and then stays with the last.
func byVisit(visits ...string) http.HandlerFunc {
	var count atomic.Int32
	return func(w http.ResponseWriter, r *http.Request) {
		answer(200, preamble+visits[min(int(count.Add(1)), len(visits))-1])(w, r)
	}
}

func TestAFlowDoesItAgainOnAShiftedPage(t *testing.T) {
	const rest = `<input type="file" hidden id="scan" onchange="report(files[0].name)"><button onclick="scan.click()">Attach</button>
		<iframe src="/frame"></iframe><button onclick="window.open('/popup')">More</button>`
	secrets := writeFile(t, filepath.Join(scratch(t), "secrets.env"), "PIN=73519\nOTHER=never-typed\n")
	a, s := launch(t, "--secrets="+secrets, "--codegen=none", "--timeout-action=2500"), serve(t, pages{
		"/": byVisit(orderForm+listOf("Ann", "Bo")+rest, `<input aria-label="Search">`+orderForm+listOf("Cyd", "Bo", "Cy", "Ann")+rest,
			strings.Replace(orderForm, ">Add<", ">Add all<", 1)),
		"/frame": `<label><input type="checkbox" onchange="report('gift')">Gift</label>`,
		"/popup": `<button onclick="report('in popup')">Done</button>`,
	})
	writeFile(t, filepath.Join(a.workspace, "scan.txt"), "scan")
	a.fails("save_flow", args{"filename": "chore.js"}).has("no step to save")
	a.open(s.url)
	a.fill(`textbox "Item"`, "milk")
	a.call("select_option", a.at(`combobox "Size"`, "values", []string{"Large"}))
	a.fill(`"Pin"`, "PIN")
	a.fails("click", args{"target": "e999"})
	a.eval("() => document.title")
	a.click(`button "Add"`)
	a.click(`button "Delete"`)
	a.do("dialog accept; dialog accept stale")
	a.click(`button "Attach"`)
	a.call("file_upload", args{"paths": []string{"scan.txt"}})
	a.click(`checkbox "Gift"`)
	a.click(`button "More"`)
	eventually(t, "the popup joining", func() bool { return !a.try("tabs", args{"action": "select", "index": 1}).failed })
	a.click(`button "Done"`)
	a.call("tabs", args{"action": "close"})
	a.do("save-flow chore.js item milk size Large who Ann").has("Saved 10 steps")
	readFile(t, filepath.Join(a.workspace, "chore.js")).lacks("73519", "e999", "document.title", "nth-child", "milk", a.workspace)

	run := args{"filename": "chore.js", "args": args{"item": "OTHER", "size": "Small"}}
	a.fails("run_code_unsafe", run).has("needs who", "nothing was run")
	run["args"].(args)["who"] = "Cy"
	a.call("run_code_unsafe", run)
	s.saw("OTHER s 73519") // An argument that reads like a secret's name is still data.
	s.saw("deleted Cy stale")
	eventually(t, "each step being done twice", func() bool { return s.count("scan.txt")+s.count("gift")+s.count("in popup") == 6 })

	a.fails("run_code_unsafe", run).has("step 5 (click)", `button "Add all"`)
	if s.flush(); s.count("OTHER s 73519") != 1 {
		t.Error(`"Add all" was taken for "Add"`)
	}
}

func TestRunResumesAfterAKillAndRepeatsNoRow(t *testing.T) {
	arrived := make(chan bool, 1)
	d := newDesktop(t, pages{"/order": orderForm, "/stall": http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		arrived <- true
		<-r.Context().Done()
	})})
	file := func(name, content string) string { return writeFile(t, filepath.Join(d.workspace, name), content) }
	file("order.js", `async (page, args) => {
		await page.goto('`+d.url+`/order');
		await page.getByLabel('Item').fill(args.item);
		await page.getByLabel('Size').selectOption(args.size, { timeout: 500 });
		await page.getByRole('button', { name: 'Add' }).click();
		if (args.item === 'rice') await page.goto('`+d.url+`/stall');
		return 'added ' + args.item;
	}`)
	file("rows.csv", "\ufeffITEM;Size\r\ntea;Small\r\n;\r\nrice;Large\r\nsalt;Huge\r\n\"figs; dried\";Large\r\n")
	file("short.csv", "item\ntea\n")
	d.tryCLI("run", "order.js", "--each", "short.csv").refused().has(`no column for "size"`)
	d.tryCLI("run", "order.js", "--arg", "item=tea").refused().has("--arg size=VALUE")

	each := []string{"run", "order.js", "--each", "rows.csv"}
	killed := d.command(each...)
	must(0, killed.Start())
	d.press(approval, "Always allow")
	eventually(t, "the second row stalling", func() bool { return len(arrived) > 0 })
	d.tryCLI(each...).refused().has("another run")
	killed.Process.Kill()
	killed.Wait()

	d.tryCLI(each...).refused().has("row 5: failed", "Huge", "1 of 4 rows are done", "not repeated: row 4", "Not begun: 1")
	d.tryCLI(each...).refused().has("row 6: done", "2 of 4 rows are done").lacks("row 5: failed")
	readFile(t, filepath.Join(d.workspace, "rows.order.results.csv")).has("2,done,added tea", "4,unknown", "5,failed", "added figs; dried")
	d.cli("run", "order.js", "--arg", "item=a=b", "--arg", "size=Small").has("added a=b")
	d.saw("a=b s ")
	for _, report := range []string{"tea s ", "rice l ", "figs; dried l "} {
		if n := d.count(report); n != 1 {
			t.Errorf("%q was entered %d times", report, n)
		}
	}
}

func TestAFlowExpectsAFieldToDifferIfItDid(t *testing.T) {
	a, _ := visit(t, pages{"/": `<input aria-label="Code" oninput="value = value.slice(0, 1)">`})
	a.call("type", args{"target": "input", "text": "480913"}).has("differs")
	a.call("save_flow", args{"filename": "code.js"})
	a.call("run_code_unsafe", args{"filename": "code.js"})
}

func TestARowFailsWithItsReason(t *testing.T) {
	d := newDesktop(t, pages{
		"/":    `<p>Invalid date format</p><a href="/cut">Invoice</a>`,
		"/in":  `<script>report('logged in')</script>`,
		"/cut": answer(200, "half", "Content-Disposition", "attachment; filename=a.txt", "Content-Length", "100000"),
	})
	d.cli("grants", "add", "--client", "mcp-extension run", d.url)
	writeFile(t, filepath.Join(d.workspace, "rows.csv"), "kind\nodd\nwait\nfile\nfine\n")
	writeFile(t, filepath.Join(d.workspace, "f.js"), `async (page, { kind }) => {
		if (kind === 'odd') throw new Error('not for us');
		await page.goto('`+d.url+`');
		if (kind === 'wait') await page.getByText('Saved').waitFor({ timeout: 100 });
		if (kind === 'file') await Promise.all([page.waitForEvent('download'), page.click('a')]);
	}`)
	writeFile(t, filepath.Join(d.workspace, "in.js"), `export default ({ page }) => page.goto('`+d.url+`/in')`)
	d.tryCLI("run", "f.js", "--each", "rows.csv", "--keep-going", "--init-page", "in.js").refused().has("after step 1")
	if n := d.count("logged in"); n != 1 {
		t.Errorf("--init-page ran %d times", n)
	}
	readFile(t, filepath.Join(d.workspace, "rows.f.results.csv")).
		has("2,failed,,Error: not for us", "Invalid date format", "4,failed,,the download of a.txt failed", "5,done")
}

// byHand clicks an element of a tab, and types, as the user would. A line break is the Enter key.
func (d *desktop) byHand(title, element, keys string) {
	d.t.Helper()
	d.with(title, func(session string) {
		var x, y float64
		eventually(d.t, element+" being there", func() bool {
			at := d.evalIn(session, "(b => [b.x + b.width / 2, b.y + b.height / 2])("+element+".getBoundingClientRect())")
			_, err := fmt.Sscanf(at, "[%g,%g]", &x, &y)
			return err == nil
		})
		for _, kind := range []string{"mousePressed", "mouseReleased"} {
			must(0, d.send(session, "Input.dispatchMouseEvent", args{"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}, nil))
		}
		for key := range strings.SplitSeq(keys, "") {
			event := args{"type": "keyDown", "key": key, "text": key}
			if key == "\n" {
				event = args{"type": "keyDown", "key": "Enter", "text": "\r", "windowsVirtualKeyCode": 13}
			}
			must(0, d.send(session, "Input.dispatchKeyEvent", event, nil))
		}
	})
}

func TestTheUserTeachesAFlow(t *testing.T) {
	d := newDesktop(t, pages{
		"/order": orderForm + `<a id="next" href="/wrap">Next</a>`,
		"/wrap": `<title>Wrap</title><label id="gift"><input type="checkbox" onchange="report('gift')">Gift</label>
			<button id="send" onclick="setTimeout(() => report('sent to ' + prompt('To?')))">Send</button>
			<iframe title="Card" srcdoc="<input aria-label=Words style=margin-top:200px onchange='parent.report(value)'>"
				style="position: absolute; left: 0; top: 0; border: 0; z-index: -1; height: 400px"></iframe>`,
		"/away": `<title>Away</title><input id="diary">`,
	})
	secrets := writeFile(t, filepath.Join(scratch(t), "secrets.env"), "PASSWORD=from-the-file\n")
	a := d.onInbox("Allow once", "--caps=devtools", "--secrets="+secrets)
	signShows := func(title string, want bool) {
		t.Helper()
		eventually(t, fmt.Sprint("the sign being ", want), func() bool {
			return d.eval(title, "Boolean(document.querySelector('mcp-recording'))").s == fmt.Sprint(want)
		})
	}
	a.fails("stop_recording", nil).has("nothing is being recorded")
	a.open(d.url + "/order")
	a.call("start_recording", nil)
	a.fails("start_recording", nil).has("under way already")
	if got := colorAt(a.call("take_screenshot", nil).picture(), 1, 200); got == "white" {
		t.Error("the tab has no frame around it")
	}
	a.fill(`textbox "Item"`, "")
	d.byHand("Order", "item", "figs")
	d.byHand("Order", "pin", "73\n")
	d.saw("figs s 73")
	d.byHand("Order", "next", "")
	signShows("Wrap", true)
	a.snapshot().has("Words") // The frame shows no sign. Its recorder goes in ahead of this.
	d.byHand("Wrap", "gift", "")
	d.with("Wrap", func(session string) {
		must(0, d.send(session, "Page.enable", nil, nil))
		d.byHand("Wrap", "send", "")
		eventually(t, "the prompt opening", func() bool {
			return d.send(session, "Page.handleJavaScriptDialog", args{"accept": true, "promptText": "Bo"}, nil) == nil
		})
	})
	d.saw("sent to Bo")
	d.byHand("Wrap", "frames[0].document.body.firstChild", "hi\n")
	d.saw("hi")
	d.eval("Wrap", "location.href = '"+d.other+"/away'")
	d.byHand("Away", "diary", "private")
	signShows("Away", false)
	a.call("stop_recording", nil).has(`await page.getByRole('textbox', { name: 'Item', exact: true }).fill('figs');`, ".fill(PASSWORD)",
		"steps: 8", "dialog.accept('Bo')", d.other+" were not recorded").lacks("'73'", "private", "fill('')", "/wrap")

	a.call("save_flow", args{"filename": "taught.js", "steps": 8, "parameters": args{"item": "figs"}})
	a.open(d.url + "/wrap")
	a.call("run_code_unsafe", args{"filename": "taught.js", "args": args{"item": "tea"}})
	d.saw("tea s from-the-file")
	eventually(t, "each step being done twice", func() bool { return d.count("gift")+d.count("sent to Bo")+d.count("hi") == 6 })
	a.call("start_recording", nil)
	signShows("Wrap", true)
	a.call("stop_recording", nil).has("No step")
	signShows("Wrap", false)
}
