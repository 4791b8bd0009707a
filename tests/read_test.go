package tests

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func (a agent) readToFile(arguments args) (reply result, saved text) {
	a.t.Helper()
	arguments["filename"] = "read.out"
	return a.call("read", arguments), readFile(a.t, filepath.Join(a.workspace, "read.out"))
}

// readsNumbers checks that a read gives the rows from 1 to count, each once.
func (a agent) readsNumbers(arguments args, count int) result {
	a.t.Helper()
	arguments["format"] = "csv"
	reply, saved := a.readToFile(arguments)
	var want strings.Builder
	for n := range count {
		fmt.Fprintln(&want, n+1)
	}
	if _, got, _ := strings.Cut(saved.s, "\n"); got != want.String() {
		a.t.Errorf("%v: want %d rows, got %q\n%s", arguments, count, got, reply.s)
	}
	return reply
}

func TestReadGivesWhatIsRendered(t *testing.T) {
	a, _ := visit(t, pages{"/inner": `<p>In a frame`, "/": `<nav><a href="/a">Menu</a></nav><main><h2>Title</h2><h3>Snapshot</h3>
		<x-box id="box">slotted</x-box><iframe src="$OTHER/inner"></iframe><p style="opacity:0">unseen<p style="color:#fff">unseen
		<p><input type="password" value="horse staple"> horse <b>staple</b></p>
		<table><tr><th>A<th>A<th>B<tr><td rowspan="2">=1<td colspan="2"><input value="-5"><tr hidden><td>unseen</table>
		<div id="cards"><div class="c"><h4>Tea</h4></div><div class="c"><h4>Jam</h4><a class="shop" href="/j">Buy</a></div></div></main>
		<script>box.attachShadow({ mode: 'closed' }).innerHTML = 'Shadow and <slot></slot>'</script>`})
	a.call("read", nil).has("\n## Title", `\### Snapshot`, "Shadow and slotted", "In a frame", "<password>").lacks("Menu", "unseen", "staple")
	a.do("read --all --links").has("[Menu](http")
	a.do("read csv table").has("1 row.", "A,A 2,B\n'=1,-5,-5\n").lacks("unseen")
	a.do("read json #cards --links").has(`{"title":"Tea","shop":"","shop URL":""}`, `{"title":"Jam","shop":"Buy","shop URL":"http`)
	a.fails("read", args{"scroll": true}).has("csv or json")
	a.fails("read", args{"format": "csv", "filename": "/outside.csv"}).has("outside the workspace")
}

func TestReadScrollsThroughLists(t *testing.T) {
	a, _ := visit(t, pages{"/": `<style>li, p { height: 30px; margin: 0 }
		body > * { height: 300px; overflow: auto; position: relative }</style>
		<div id="virtual"><div id="room" style="height: 1800px"></div></div><ul id="endless"></ul><ul id="long"></ul><script>
		const count = (from, n, html) => Array.from({ length: n }, (_, i) => html(from + i + 1)).join('');
		(virtual.onscroll = () => { const first = Math.floor(virtual.scrollTop / 30);
			room.innerHTML = count(first, Math.min(11, 60 - first),
				n => '<p style="position:absolute;top:' + (n - 1) * 30 + 'px">' + n + '</p>') })();
		const grow = () => endless.children.length < 45 &&
			endless.insertAdjacentHTML('beforeend', count(endless.children.length, 15, n => '<li>' + n));
		grow(); endless.onscrollend = () => endless.scrollTop + 310 > endless.scrollHeight && setTimeout(grow, 50);
		long.innerHTML = count(0, 1200, n => '<li>' + n)</script>`})
	a.do("read csv #virtual").has("pass scroll")
	a.readsNumbers(args{"target": "#virtual", "scroll": true}, 60)
	a.readsNumbers(args{"target": "#endless", "scroll": true}, 45)
	a.readsNumbers(args{"target": "#long"}, 1200)
	a.readsNumbers(args{"target": "#long", "maxRows": 12}, 12).has("12 of 1,200 rows", "offset: 12")
	if a.progress.Load() == 0 {
		t.Error("no progress was reported")
	}
}

func TestReadFollowsNext(t *testing.T) {
	a, s := visit(t, pages{
		"/":  `<table><tr><th>N<tr><td>1<tr><td>2</table><a href="/2">Next</a>`,
		"/2": `<table><tr><th>N<tr><td>3</table>`,
		"/more": `<ul id="list"><li>1</ul>
			<button onclick="list.children.length < 3 && list.insertAdjacentHTML('beforeend', '<li>' + (list.children.length + 1))">More</button>`,
	})
	a.readsNumbers(args{"next": a.snapshot().ref(`link "Next"`)}, 3).has("from 2 pages").lacks("yaml")
	a.eval("() => {}").has(`cell "3"`)
	a.open(s.url + "/more")
	a.readsNumbers(args{"target": "#list", "next": "button"}, 3).has("brought no other rows")
	a.readsNumbers(args{"target": "#list", "next": "#typo"}, 3).has("no page was turned")
}

func TestACellThatChangesDoublesNoRow(t *testing.T) {
	a, _ := visit(t, pages{"/": `<table><thead><tr><th>N ▼<th>Name<th>Price<th>Seen<tbody id="rows"></table>
		<button onclick="more()">More</button>
		<script>let tick = 0; function more() { const n = rows.children.length + 1; tick++;
			if (n < 4) rows.insertAdjacentHTML('beforeend', '<tr><td>' + n + '<td>Item<td><td>');
			for (const {cells} of rows.children) { if (n < 4) cells[2].innerText = tick; cells[3].innerText = tick + ' seconds ago' } }
		more()</script>`})
	a.call("read", args{"format": "csv", "next": "button"}).has("3 rows", "N,Name,Price", "brought no other rows")
}

func TestEachLinkOfARowKeepsItsAddress(t *testing.T) {
	a, _ := visit(t, pages{"/": `<ol>` + strings.Repeat(`<li>(<a href="/old">hist</a>) <a href="/page">Title</a> 9 bytes`, 3) + `</ol>
		<table><tr><th>Site<th>Site URL<tr><td><a href="/linked">Shop</a><td>written</table>`})
	a.call("read", args{"format": "json", "target": "ol", "links": true}).has(`"link 2":"Title"`, `/page"`)
	a.call("read", args{"format": "csv", "target": "table", "links": true}).has("Site,Site URL,Site URL 2", "Shop,written,http")
}

func TestABriefShowsTheFirstRowsAndTheWayOn(t *testing.T) {
	s := serve(t, pages{"/": `<h1>Orders</h1>` + strings.Repeat("<p>"+strings.Repeat("About these orders. ", 10), 40) +
		`<table><tr><th>Customer` + strings.Repeat(`<tr><td>Quince Ltd`, 300) + `</table><p><a href="/2">Next page</a>`})
	launch(t, "--snapshot-mode=brief").open(s.url).has("Customer", "Quince Ltd", `link "Next page"`, "folded")
}
