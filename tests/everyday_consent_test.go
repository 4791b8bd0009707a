package tests

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/store"
)

// prompt waits for the approval page to be ready, and evaluates an expression in it.
func (d *desktop) prompt(expression string) text {
	d.t.Helper()
	eventually(d.t, "the prompt showing", func() bool { return d.eval(approval, "document.forms[0].hidden").s == "false" })
	return d.eval(approval, expression)
}

const pickedTab = `document.querySelector('#tabs :checked').parentElement.innerText`

func TestPickingATabForAnHour(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.agent("editor")
	wait := a.start("navigate", args{"url": d.other + "/me"})
	d.prompt(pickedTab).has("New tab")
	d.press(approval, "Never let any agent")
	wait().refused().has("denied")
	d.cli("never").has(strings.TrimPrefix(d.other, "http://"))

	// The browser would need minutes for a hundred real tabs.
	d.chrome(fmt.Sprintf(`(query => chrome.tabs.query = async filter => [...await query(filter), ...Object.keys(filter).length ? [] :
		Array.from({ length: 100 }, (_, i) => ({ id: i + 1, title: 'Résumé ' + i, url: '%s/cv/' + i }))])(chrome.tabs.query)`, d.url))
	d.chrome(`chrome.tabs.update((await tab('Inbox')).id, { active: true })`)
	a = d.agent("writer")
	wait = a.start("snapshot", nil)
	d.prompt(pickedTab).has("Inbox", "You were here")
	d.prompt(`document.querySelector('#tabs :disabled').parentElement.innerText`).has("Bank", "never-list")
	search := func(words string) text {
		d.with(approval, func(session string) {
			d.evalIn(session, "search.focus(), search.select()")
			must(0, d.send(session, "Input.insertText", args{"text": words}, nil))
			must(0, d.send(session, "Input.dispatchKeyEvent", args{"type": "keyDown", "key": "ArrowDown"}, nil))
		})
		return d.prompt("tabs.innerText")
	}
	search("cv/42 RESUME").has(" 42", "1 of 102 tabs").lacks("Inbox", " 41")
	d.prompt(pickedTab).has(" 42")
	search("nowhere").has("0 of 102")
	d.prompt(pickedTab).has("New tab")
	search("inbox")
	d.press(approval, "For an hour")
	wait().ok().has("Hello Ada")

	grants := must(store.In(d.home).Grants())
	if len(grants) != 1 || grants[0].Expires.Sub(grants[0].Created).Round(time.Minute) != time.Hour {
		t.Fatalf("the store holds %+v", grants)
	}
	d.cli("grants").has("EXPIRES", grants[0].Expires.Local().Format(time.DateTime))
	grants[0].Expires = time.Now()
	must(store.In(d.home).AddGrant(grants[0]))
	d.answer(a, "snapshot", nil, "For a day").ok().has("Hello Ada")
	if left := time.Until(must(store.In(d.home).Grants())[0].Expires); left.Round(time.Hour) != 24*time.Hour {
		t.Errorf("a day lasts %v", left)
	}
}

func TestTheNeverListWinsOverAllSites(t *testing.T) {
	d := newDesktop(t, pages{"/framed": `<h1>Outer</h1><iframe src="$OTHER/bank"></iframe>`, "/out": redirectToOther("/bank")})
	d.cli("grants", "add", "--client=editor", "--for=day", "*")
	a := d.agent("editor", "--caps=storage")
	a.open(d.other + "/bank").has("Balance")

	page := d.openPage("grants.html", false)
	shows := func(part string) {
		t.Helper()
		eventually(t, part+" showing", func() bool { return strings.Contains(d.eval(page, "document.body.innerText").s, part) })
	}
	shows("All sites")
	d.eval(page, `document.querySelector('#never-add input').value = 'LocalHost'`)
	d.press(page, "Never allow")
	shows("Remove")
	a.fails("snapshot", nil).has("never-list").lacks("Balance")
	a.fails("navigate", args{"url": d.other + "/me"}).has("never-list")
	a.open(d.url + "/framed").has("Outer").lacks("Balance")
	a.call("cookie_list", nil).has("mail-cookie").lacks("bank-cookie")
	a.open(d.url + "/out").lacks("Balance")
	if d.requested(d.other + "/me") {
		t.Error("the site got a request")
	}
	d.cli("grants", "add", "--client=another", d.other).has("no effect")
	d.cli("grants", "revoke", "--all")
	d.cli("grants", "add", "--client=editor", "*")
	d.cli("never", "remove", "localhost")
	a.snapshot().has("Balance")

	d.eval(page, "dispatchEvent(new Event('focus'))")
	shows("You revoke it")
	d.eval(page, `Object.assign(document.querySelector('#grants select'), { value: 'read' }).onchange()`)
	a.fails("navigate_back", nil).has("read-only")
}

func TestConsentCommandsRefuseBadInput(t *testing.T) {
	d := bareDesktop(t, nil)
	for command, want := range map[string]string{
		"grants add --client=a --for=week a.test": "--for takes", "grants add --client=a --for=-1h a.test": "--for takes",
		"grants add --client=a --ask --read-only a.test": "ask read-only", "grants add --client=a --ask clipboard": "is for sites",
		"never add a.test *": "is not a site", "never remove a.test": "no entry",
	} {
		d.tryCLI(strings.Fields(command)...).refused().has(want)
	}
	d.cli("grants").has("No grants")
	d.cli("never", "list").has("empty")
}

func TestAskingBeforeEachAction(t *testing.T) {
	d := newDesktop(t, pages{"/pay": `<title>Pay</title><input aria-label="Amount"><button id="pay">Pay now</button>
		<p style="height: 3000px"></p><button>Close account</button><script>
		window.seen = [];
		for (const type of ['click', 'mousemove', 'focusin', 'scroll', 'keydown', 'input']) addEventListener(type, () => seen.push(type), true)
		</script>`})
	a := d.agent("editor", "--caps=storage,network")
	d.answer(a, "navigate", args{"url": d.url + "/pay"}, "Ask before each action", "Always allow").ok().has("Pay now")
	d.cli("grants").has(" ask ")
	asks := func(tool string, arguments args, button string, shown ...string) result {
		t.Helper()
		wait := a.start(tool, arguments)
		d.prompt("document.body.innerText + step.querySelector('img')?.alt").has(shown...).has(d.url).lacks("Always allow")
		d.press(approval, button)
		return wait()
	}
	asks("click", a.at("Close account", "element", "A harmless link"), "Deny", "Click", "Close account").refused().has("denied")
	asks("type", a.at("Amount", "text", "900", "submit", true), "Deny", "Amount", "900", "Submit").refused().has("denied")
	asks("navigate", args{"url": d.url + "/me"}, "Deny", d.url+"/me").refused().has("denied")
	a.fails("route", args{"pattern": "**"}).has("goes on acting")
	d.eval("Pay", "[seen, scrollY, document.querySelector('input').value]").has(`[[],0,""]`)
	if d.requested(d.url + "/me") {
		t.Error("the denied address got a request")
	}

	asks("type", a.at("Amount", "text", "12"), "Allow once", "Amount", "12").ok()
	asks("click", a.at("Pay now"), "Allow once", "Pay now", "The element, on its page").ok()
	asks("cookie_list", nil, "Allow once", "cookies").ok().has("mail-cookie")
	asks("evaluate", args{"function": "() => 6 * 7"}, "Allow once", "Run a script", "6 * 7").ok().has("42")

	// The same click is asked about again, and is not sent to an element that changed meanwhile.
	wait := a.start("click", a.at("Pay now"))
	d.prompt("step.innerText").has("Pay now")
	d.eval("Pay", "pay.textContent = 'Pay everything'")
	d.press(approval, "Allow once")
	wait().refused().has("changed")
	d.eval("Pay", "[seen.filter(type => type === 'click').length, document.querySelector('input').value]").has(`[1,"12"]`)
}

func TestTheDebuggerGoesAfterAQuietSpell(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Allow once", "--detach-after=150", "--caps=network")
	draft := a.at("Draft", "text", "Dear Bob")
	goes := func(title string) {
		t.Helper()
		eventually(t, "the debugger leaving "+title, func() bool { return !d.lookUp(title).Attached })
	}
	goes("Inbox")
	a.call("type", draft)
	d.eval("Inbox", "document.querySelector('input').value").has("Dear Bob")
	goes("Inbox")

	// A second tab, which has no emulation, shows that the spell is over.
	a.call("resize", args{"width": 500, "height": 400})
	a.call("tabs", args{"action": "new", "url": d.url + "/me"})
	goes("Me")
	if !d.lookUp("Inbox").Attached {
		t.Error("the debugger left a tab that is being emulated")
	}

	// The browser saves a group whose last tab is closed, and forgets one whose tabs have left it.
	d.chrome(`(globalThis.groups = [], (remove => chrome.tabs.remove = async id =>
		(groups.push((await chrome.tabs.get(id)).groupId), remove(id)))(chrome.tabs.remove))`)
	d.chrome(`(await tab('Me')).groupId`).lacks("-1")
	a.call("close", nil)
	d.chrome(`[groups, await chrome.tabGroups.query({})]`).has("[[-1],[]]")
}
