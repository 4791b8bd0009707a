package tests

import (
	"strings"
	"testing"
)

// tooDeep overflows the renderer's stack as it is laid out.
const tooDeep = `<title>Deep</title><body><script>
	let e = document.body;
	for (let i = 0; i < 20000; i++) e = e.appendChild(document.createElement('div'));
	e.append('x');
	e.offsetHeight</script>`

func TestAPageThatCrashesAsItLoadsCanBeLeft(t *testing.T) {
	d := newDesktop(t, pages{"/deep": tooDeep})
	leave := func(a agent) {
		t.Helper()
		a.open(d.url + "/inbox")
		a.fails("navigate", args{"url": d.url + "/deep"}).has("crashed", "navigate elsewhere")
		a.call("navigate_back", nil).has("Hello Ada")
		a.fails("navigate", args{"url": d.url + "/deep"})
		a.fails("snapshot", nil).has("crashed")
		a.open(d.url + "/me").has("mail-cookie").lacks("reloaded")
	}
	leave(d.onInbox("Allow once", "--timeout-action=20000"))
	r := startRelay(binary, "tests", d.home, d.workspace, "--cdp-endpoint="+d.endpoint, "--timeout-action=20000")
	t.Cleanup(func() { r.session.Close() })
	direct := agent{t, r}
	direct.call("tabs", args{"action": "new"})
	leave(direct)
}

func TestACrashedTabThatTheUserReloadedIsNotReloadedAgain(t *testing.T) {
	d := newDesktop(t, nil)
	a := d.onInbox("Allow once")
	crashed := func() bool { return strings.Contains(d.chrome("chrome.storage.session.get()").s, `"crashed":true`) }
	d.with("Inbox", func(session string) {
		d.post(session, "Page.crash", nil)
		eventually(t, "the crash", crashed)
	})
	d.chrome("chrome.tabs.reload((await tab('Inbox')).id)")
	eventually(t, "the user's draft", func() bool { return d.eval("Inbox", "document.querySelector('input').value = 'mine'").s == `"mine"` })
	a.snapshot().has("mine")
}
