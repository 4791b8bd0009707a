package tests

import (
	"path/filepath"
	"testing"
)

func TestTextIsSelectedByItsWords(t *testing.T) {
	a, _ := visit(t, pages{"/": `<div id="e" contenteditable><p>The <b>quick</b> brown fox</p><p>The end</p></div>
		<input id="f" value="one two">`})
	a.do("select-text quick brown").has(`# selected: "quick brown"`)
	a.fails("tool", args{"command": "caret after The"}).has("2 times", "--nth")
	a.do("type red; caret after --nth 2 The; type \" very\"; caret before --in #f two; key Backspace 4")
	a.eval("() => e.innerText.replaceAll('\\xa0', ' ') + '|' + f.value").has(`"The red fox\n\nThe very end|two"`)
	a.fails("tool", args{"command": "select-text --in #e slow"}).has("not there")
}

func TestPointerVerbs(t *testing.T) {
	a, s := visit(t, pages{"/": `<body style="margin:0"><button style="width:100px; height:40px" onmouseenter="report('hover')"
		ondblclick="report('double')" oncontextmenu="report('menu'); return false">Go</button><div id="to" style="height:200px"></div>
		<div style="position:relative; width:300px; height:90px; overflow:hidden" onscroll="scrollLeft = 0">
		<a href="#" style="position:absolute; left:900px">Far</a></div><script>onmouseup = e => report(e.x + ',' + e.y)</script>`})
	a.do(`hover role=button[name="Go"]; double-click button --continue; right-click button; hover #to`).has("Not run:\n- hover #to")
	a.do("drag-by button 30 50; drag-to button #to 7 9")
	for _, report := range []string{"hover", "double", "menu", "80,70", "7,49"} {
		s.saw(report)
	}
	a.fails("click", args{"target": "a"}).has("out of view, beyond the right edge")
}

func TestDrawnSlidersAndDecoyLists(t *testing.T) {
	a, _ := visit(t, pages{"/": `<div id="s" role="slider" tabindex="0" aria-valuemin="0" aria-valuemax="50" aria-valuenow="50"
		style="height:9px" onkeydown="ariaValueNow = Math.min(50, +ariaValueNow + ({ ArrowRight: 5, ArrowLeft: -5 }[event.key] ?? 0))"></div>
		<input role="combobox" aria-controls="l" readonly onclick="p.hidden = false">
		<div id="p" hidden onclick="event.target.classList.toggle('on')"><div id="l" role="listbox" style="height:0; overflow:hidden">
		<div role="option" aria-selected="true">Meals</div></div><div class="on">Meals</div><div>Luggage</div></div>`})
	slide := func(value string) result {
		return a.try("fill_form", args{"fields": []args{{"target": "#s", "type": "slider", "value": value}}})
	}
	slide("15").ok().lacks("differs").has(": 15")
	slide("22").ok().has(`holds "20"`)
	slide("51").refused().has("from 0 to 50")
	a.call("select_option", args{"target": "input", "values": []string{"Meals", "Luggage"}})
	a.eval("() => document.querySelectorAll('.on').length").has("\n2\n")
}

func TestScrollingReachesWhatAWheelWould(t *testing.T) {
	const tall = `<div style="height:4000px">Text</div>`
	a, s := visit(t, pages{"/frame": tall + `<script>onscroll = () => report('frame')</script>`,
		"/": `<body style="margin:0; display:flex; height:100vh"><nav style="width:99px; overflow:auto" onscroll="report('nav')">` + tall +
			`</nav><iframe src="/frame" style="flex:1; border:0"></iframe>
			<aside style="width:99px; overflow:hidden" onwheel="report('wheel')">` + tall + `</aside>`})
	a.do("scroll down").has("in a frame")
	a.do("hover nav; scroll down 100").has("<nav>: (0, 0) → (0, 100)")
	a.do("scroll down 100 #none,aside").has("wheel was turned")
	for _, report := range []string{"frame", "nav", "wheel"} {
		s.saw(report)
	}
}

func TestLongAndRawResults(t *testing.T) {
	a, _ := visit(t, pages{"/": "x"})
	a.eval("() => 'word '.repeat(6000) + 'END'.toLowerCase()").has(` end"`)
	a.call("evaluate", args{"function": `() => 'a,"b"\n'`, "filename": "1.csv", "raw": true})
	a.call("run_code_unsafe", args{"code": `() => 'a,"b"\n'`, "saveAs": "2.csv"})
	a.do(`save-text 3.csv 'a,"b"' + String.fromCharCode(10)`)
	for _, name := range []string{"1.csv", "2.csv", "3.csv"} {
		if got := readFile(t, filepath.Join(a.workspace, name)).s; got != "a,\"b\"\n" {
			t.Errorf("%s holds %q", name, got)
		}
	}
}

func TestARangeEndsWithARealKey(t *testing.T) {
	a, s := visit(t, pages{"/": `<input type="range" max="1000" step="10" onkeyup="report(value)">`})
	a.do("fill input 750").lacks("differs")
	s.saw("750")
	a.fails("tool", args{"command": "fill input 755"}).has("from 0 to 1000, in steps of 10")
}
