package tests

import "testing"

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
