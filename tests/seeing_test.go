package tests

import (
	"strings"
	"testing"
)

func TestWhatNobodySeesIsDroppedOrMarked(t *testing.T) {
	var html strings.Builder
	for _, style := range []string{
		"position:absolute; left:-9999px", "position:fixed; top:-500px", "opacity:0", "font-size:0", "font-size:1px", "color:#fefefe",
		"color:transparent", "height:0; overflow:hidden", "text-indent:-9999px", "transform:scale(0)", "clip-path:inset(100%)",
		"position:absolute; clip:rect(0 0 0 0)", "background:#123; color:#123",
	} {
		html.WriteString(`<div style="` + style + `">UNSEEN</div>`)
	}
	a, _ := visit(t, pages{"/": html.String() + `
		<style>.sr { position:absolute; width:1px; height:1px; overflow:hidden }</style>
		<h1>Title<span class="sr">UNSEEN</span></h1><button>×<span class="sr">Close</span></button>
		<select class="sr" style="clip-path:inset(50%)" aria-hidden="true"><option>UNSEEN</select>
		<input role="combobox" autocomplete="new-password" value="Luggage">
		<p style="opacity:0; transition:opacity 1s">Later</p><input aria-label="Trap" style="position:absolute; left:-9999px">
		<div style="position:relative"><img style="position:absolute; width:200px; height:30px; background:#000" alt="">
			<p style="position:relative; color:#fff">On a picture</p></div>
		<div style="height:0; overflow:hidden"><p style="position:fixed; top:0; right:0">Escaped</p></div>
		<div id="pane" style="height:50px; overflow:auto"><p>Scrolled away</p><div style="height:5000px"></div><p>Far down</p></div>
		<script>pane.scrollTop = 2000</script>`})
	a.snapshot().lacks("UNSEEN").
		has(": Luggage").
		has("Title", `Close"`, "[hidden: Later]", `textbox "Trap" [hidden]`, ": On a picture", ": Escaped", ": Scrolled away", ": Far down")
}

func TestWhatIsVisibleIsShownWhateverARIAClaims(t *testing.T) {
	a, _ := visit(t, pages{
		"/": `<div aria-hidden="true" style="position:relative; height:60px"><div style="position:absolute; top:20px">&nbsp;&nbsp;second</div>
			</div><div aria-hidden="true" style="position:relative; height:60px"><div style="position:absolute; top:20px">two</div><div
			style="position:absolute; top:0">one</div></div><canvas><a href="/bar">March</a></canvas>
			<iframe srcdoc="old<script>document.designMode = 'on'</script>"></iframe>`,
		"/modal": `<main aria-hidden="true"><button>Behind</button></main><div role="dialog" style="position:fixed; inset:0">Front</div>`,
		"/long": strings.Repeat(`<p><a href="/x">One more entry</a></p>`, 1500) +
			`<div inert><p>Behind</p><dialog id="d"><button>Confirm</button></dialog></div><script>d.showModal()</script>`,
	})
	page := a.snapshot().has(`"  second"`, `link "March"`, "textbox")
	page.find(`(?s): (one)\n.*: two`)
	url := page.find(`Page URL: (\S+)`)
	a.open(url + "modal").has("Front").lacks("Behind")
	a.open(url+"long").has("```yaml\n- dialog", `button "Confirm"`, "Truncated")
}

func TestTextKeepsItsMeaning(t *testing.T) {
	a, _ := visit(t, pages{"/": `<style>.out::after { content:"Sold out" } .was { text-decoration:line-through }</style>
		<p>Now $19<sup>99</sup>, H<sub>2</sub>O, the 1<sup>st</sup></p>
		<p><span style="margin-right:9px">12</span><span>34</span><span>5</span></p>
		<p>Pay <del>100</del> <ins>80</ins>, <strong>not</strong> <span class="was">90</span></p><p>Lamp <span class="out"></span></p>
		<div contenteditable><div>a <b>b</b></div><div><br></div><div>c</div></div><p><strong><a href="/">Home</a></strong></p>`})
	a.snapshot().has("$19^99, H2O, the 1st", "12 345", "Pay ~~100~~ ++80++, **not** ~~90~~", "Lamp Sold out", `"a **b**\n\nc"`).lacks("**Home")
	a.call("find", args{"text": "80, not 90"}).has("Found 1 match")
}

func TestWhateverTakesAClickHasARef(t *testing.T) {
	a, s := visit(t, pages{"/": `<p>Files: <span id="file">a.csv</span> and more</p><table id="days"><tr><td>16<td>17</table>
		<div style="cursor:pointer" onclick="report(event.target.innerText)"><div>Reply</div><div>Forward</div></div>
		<button class="btn p-2"><i class="fa fa-trash-can"></i></button><button><svg width="9" height="9"><use href="#icon-edit"/></svg></button>
		<img width="200" height="100" usemap="#m" src="data:image/gif;base64,R0lGODlhAQABAIAAAAAAAP///ywAAAAAAQABAAACAUwAOw==">
		<map name="m"><area shape="poly" coords="100,0,200,0,200,100" href="#a" alt="Room" onclick="report('Room')"></map>
		<svg width="200" height="40"><g><rect width="120" height="30" onclick="report('node')"/>
			<text x="10" y="20" style="pointer-events:none">node</text></g></svg>
		<script>for (const e of [file, days]) e.addEventListener('click', event => report(event.target.innerText))</script>`})
	page := a.snapshot().has("[icon=trash-can]", "[icon=edit]")
	for _, text := range []string{"a.csv", "Forward", "node"} {
		a.call("click", args{"target": page.find(`ref=(e\d+)\]: ` + text)})
		s.saw(text)
	}
	for _, name := range []string{"17", "Room"} {
		a.click(`"` + name + `"`)
		s.saw(name)
	}
}

func TestListenersInFramesLeaveTheirControlsAlone(t *testing.T) {
	a, _ := visit(t, pages{"/": `<iframe srcdoc="<input type=checkbox checked onclick=''><textarea onclick=''>one</textarea>"></iframe>`})
	a.snapshot().has("checkbox [checked]", ": one")
}

func TestARefDoesNotFollowACellToItsNextText(t *testing.T) {
	a, _ := visit(t, pages{"/": `<table onclick="day.innerText = 11"><tr><td id="day">14<td>15</table>`})
	day := a.at(`"14"`)
	a.call("click", day)
	a.fails("click", day).has("gone or has changed")
}

func TestUnusualPagesKeepTheirText(t *testing.T) {
	content := pages{
		"/":      `<meta name="color-scheme" content="dark"><p style="color:#fff">Seen</p>`,
		"/rtl":   `<body dir="rtl"><p style="margin-right:3000px; width:99px">Seen</p>`,
		"/below": `<style>html { overflow-y:scroll } body { margin:0 }</style><p style="position:absolute; top:2000px">Seen</p>`,
		"/toast": `<div style="height:0; overflow:hidden"><p style="position:fixed; pointer-events:none">Seen</p></div>`,
		"/half":  `<p style="clip-path:inset(50% 0 0 0); padding-top:99px; color:#fff; box-shadow:inset 0 0 0 99px #000">Seen</p>`,
	}
	a, s := visit(t, content)
	for _, path := range []string{"/rtl", "/below", "/toast", "/half", "/"} {
		a.open(s.url + path).has("paragraph: Seen")
	}
}

func TestStateIsShown(t *testing.T) {
	a, s := visit(t, pages{"/": `<form><label>Born <input placeholder="DD/MM" required></label><button>Send</button></form>
		<input aria-invalid="true" aria-describedby="why"><p id="why" style="height:0; overflow:hidden">Too many</p>
		<input aria-label="Id" readonly><input list="l" aria-label="Fruit"><datalist id="l"><option>Quince</option></datalist>
		<div role="grid" aria-rowcount="3001"><div role="row"><div role="gridcell">first</div></div></div><div id="n" role="alert"></div>
		<button onclick="n.innerText = 'Declined'; setTimeout(() => { n.innerText = ''; report('gone') }, 100)">Pay</button>
		<textarea aria-label="Row 0" oninput="ariaLabel = 'Row ' + value.length"></textarea>`})
	page := a.snapshot().has("/placeholder: DD/MM", `"Id" [readonly]`, "/suggestions: Quince", "[rows=1 of 3001]", "/error: Too many")
	a.click(`"Send"`).has(`not sent, as textbox "Born"`, "fill out this field")
	first := a.click(`"Pay"`)
	s.saw("gone")
	text{t, first.s + a.snapshot().s}.has("Declined")
	for _, typed := range []string{"a", "bc"} {
		a.call("type", args{"target": page.ref(`"Row 0"`), "text": typed})
	}
}

func TestTablesKeepTheirLinesAndLabels(t *testing.T) {
	a, _ := visit(t, pages{"/": `<table><tr><td><pre>` + "\n\n-\n+\n" + `</pre><td><pre>` + "same\nold\nnew" + `</pre>
		<tr><td>12 High St<br>Leeds<td>Other<tr><td>Summary:<td><textarea></textarea> optional<td>Unrelated</table>`})
	a.snapshot().has(`cell "\n-\n+"`, `cell "12 High St\nLeeds"`, "textbox [multiline]")
	a.call("snapshot", args{"controlsOnly": true}).has("Summary:", "textbox").lacks("Unrelated", "Other")
}

func TestLinksThatReadAlikeAreToldApartOrTakenAsOne(t *testing.T) {
	const edit = `<div><a href="/edit?n=1">Edit</a></div>`
	a, _ := visit(t, pages{"/": edit + `<a href="/get" title="Download" style="font-size:0; padding:9px; background:url(x)">a.txt</a>` + edit})
	page := a.snapshot().has("/title: Download")
	a.call("hover", args{"target": page.ref(`link "Edit"`)}).has("{ name: 'Edit', exact: true }).first()")
}
