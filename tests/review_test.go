package tests

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/store"
)

const choresPage = `<title>Chores</title><form onsubmit="event.preventDefault();
	list.insertAdjacentHTML('beforeend', '<label><input type=checkbox>Done: ' + item.value + '</label>')">
	<label>Item <input id="item"></label><button id="add">Add</button></form><p id="list"></p><span onclick="0">More</span>`

func TestTheLogSaysWhatWasDoneToWhat(t *testing.T) {
	d := newDesktop(t, pages{"/chores": choresPage})
	a := d.onInbox("Allow once")
	a.open(d.url + "/chores?q=private")
	a.do("fill #item milk; key z; key Enter; click span")
	a.fails("run_code_unsafe", args{"code": `async page => {
		await page.fill('#item', 'dark cocoa');
		await page.getByRole('button').click();
		await page.getByLabel('dark cocoa').check();
		throw new Error('tea') }`})
	a.session.Close()
	d.cli("log").has(`fill textbox "Item"`, `press textbox "Item"`, `press Enter in textbox "Item"`, `click span "More"`,
		`click button "Add"`, `check checkbox "Done: …"`, "failed").lacks("milk", "cocoa", "tea", "private", "/chores")
}

const activity = "/extension/pages/activity.html"

func TestTheActivityPageShowsTimelinesAndPictures(t *testing.T) {
	d := newDesktop(t, pages{"/framed": framedBank, "/out": redirectToOther("/bank")})
	must(0, store.In(d.home).Record([]store.Activity{{Time: time.Now(), Client: "<i>older</i>", Tool: "browser_hover", Outcome: "denied"}}))
	a := d.onInbox("Allow once", "--secrets="+writeFile(t, scratch(t)+"/secrets.env", "CODE=open-sesame"))
	kept := func() []string { return must(filepath.Glob(filepath.Join(d.home, "pictures", "*.jpg"))) }
	if len(kept()) > 0 {
		t.Fatal("a picture was kept unasked")
	}
	d.openPage("activity.html", false)
	d.press(activity, "Keep a picture")
	eventually(t, "pictures being on", func() bool { return strings.Contains(d.cli("log", "pictures").s, "are on") })
	a.do("navigate %s/framed --continue; fill input CODE; click button", d.url)
	a.open(d.url + "/out")
	a.session.Close()
	if len(kept()) != 3 {
		t.Fatalf("three steps ended on an approved site, and the pictures are %q", kept())
	}
	for _, name := range kept() {
		if colors := colorsIn(readFile(t, name).s); colors["red"] || !colors["lime"] {
			t.Errorf("%s has %v", name, colors)
		}
	}
	shows := func(expression, want string) {
		t.Helper()
		eventually(t, want+" on the activity page", func() bool { return strings.Contains(d.eval(activity, expression).s, want) })
	}
	d.eval(activity, "dispatchEvent(new Event('focus'))")
	shows("[...document.querySelectorAll('summary bdi')].map(e => e.textContent).join()", "editor,<i>older</i>")
	shows("document.querySelector('.thumbnail img').naturalWidth", "640")
	d.eval(activity, "filters.words.value = 'pay'; filters.dispatchEvent(new Event('input'))")
	shows("[...document.querySelectorAll('li bdi')].map(e => e.textContent).join('|') + '.'", `"click button \"Pay\"."`)
	d.press(activity, "Export CSV")
	exported := filepath.Join(d.profile, "Downloads", "mcp-extension-activity.csv")
	eventually(t, "the export", func() bool { info, err := os.Stat(exported); return err == nil && info.Size() > 0 })
	readFile(t, exported).has(`"click button ""Pay""","ok"`).lacks("navigate")
	d.press(activity, "Delete all pictures")
	eventually(t, "the pictures going", func() bool { return len(kept()) == 0 })
	shows("document.querySelectorAll('.thumbnail').length", "0")
}

func TestTheUserMarksThePage(t *testing.T) {
	const page = "/extension/pages/annotate.html"
	d := newDesktop(t, pages{"/framed": framedBank})
	a := d.onInbox("Allow once", allCaps)
	ref := a.open(d.url + "/framed").ref(`button "Pay"`)
	wait := a.start("annotate", nil)
	d.with(page, func(session string) {
		var sheet struct{ X, Y, Scale float64 }
		eventually(t, "the picture", func() bool {
			return json.Unmarshal([]byte(d.evalIn(session, `(async () => {
				for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
				const { x, y, width } = picture.getBoundingClientRect();
				return { x, y, scale: width / picture.naturalWidth } })()`)), &sheet) == nil && sheet.Scale > 0
		})
		for i, event := range []string{"mousePressed", "mouseMoved", "mouseReleased"} {
			x, y := sheet.X+sheet.Scale*float64(10+220*min(i, 1)), sheet.Y+sheet.Scale*float64(290+80*min(i, 1))
			must(0, d.send(session, "Input.dispatchMouseEvent", args{"type": event, "x": x, "y": y, "button": "left", "clickCount": 1}, nil))
		}
		must(0, d.send(session, "Input.insertText", args{"text": "Make this larger"}, nil))
		d.evalIn(session, "send.click()")
	})
	marked := wait().ok().has(`1. "Make this larger"`, `button "Pay" [ref=`+ref+`]`).lacks("textbox", "Balance")
	if colors := colorsIn(string(marked.images[0])); colors["red"] || !colors["lime"] {
		t.Errorf("the picture has %v", colors)
	}
	eventually(t, "the window closing", func() bool { return d.lookUp(page).ID == "" })
	wait = a.start("tool", args{"command": "annotate"})
	must(0, d.send("", "Target.closeTarget", args{"targetId": d.await(page).ID}, nil))
	wait().refused().has("without marking")
}
