package tests

import (
	"fmt"
	"strings"
	"testing"
)

// standIn is a widget that draws its own text and takes input through a hidden field.
func standIn(class, script string) string {
	return `<div class="` + class + `" style="min-height:30px">` +
		`<textarea id="f" style="opacity:0;width:0;height:0;padding:0;border:0"></textarea></div><script>` + script + `</script>`
}

// codeEditor closes brackets in typed text, and never shows its field the whole text.
const codeEditor = `let model = 'old\ntext', all = false;
	const put = text => { model = (all ? '' : model) + text; all = false; f.value = '' };
	f.onkeydown = e => { if (e.ctrlKey && e.key === 'a') all = true;
	else if (e.key === 'ArrowRight') all = false; else if (e.key === 'Delete') put('') };
	f.oninput = () => put(f.value.replace('(', '()'));
	f.onpaste = e => { e.preventDefault(); put(e.clipboardData.getData('text/plain')) };
	f.oncopy = e => { e.preventDefault(); e.clipboardData.setData('text/plain', all ? model : '') };`

func codeBoxes(later string) string {
	return `<p id="row">` + strings.Repeat(`<input maxlength="1">`, 4) + `</p>
		<script>row.oninput = e => ` + later + `(() => e.target.nextSibling?.focus())</script>`
}

func TestTextGoesInExactly(t *testing.T) {
	const editor = `<div id="e" contenteditable><h2>Title</h2><p>Keep <b>bold</b> text</p><p id="blank"><br></p><ul><li>One<li>Two</ul>` +
		`<figure contenteditable="false"><table><tr><td contenteditable="true">Old<td contenteditable="true">Other</table></figure></div>`
	const lines, boxes = `e.innerText.trim().split(/[\n\t]+/).join('|')`, `[...row.children].map(box => box.value).join()`
	for name, c := range map[string]struct {
		html, target, text string
		slowly             bool
		read, want         string
	}{
		"a heading":         {editor, "h2", "New", false, lines, "New|Keep bold text|One|Two|Old|Other"},
		"a span":            {editor, "b", "plain", false, lines, "Title|Keep plain text|One|Two|Old|Other"},
		"an item":           {editor, "li >> nth=0", "A\nB", false, lines, "Title|Keep bold text|A|B|Two|Old|Other"},
		"a blank line":      {editor, "#blank", "New", false, lines, "Title|Keep bold text|New|One|Two|Old|Other"},
		"clearing a blank":  {editor, "#blank", "", false, "e.children.length + e.textContent", "5TitleKeep bold textOneTwoOldOther"},
		"a nested cell":     {editor, "td >> nth=0", "New", false, lines, "Title|Keep bold text|One|Two|New|Other"},
		"a block, slowly":   {editor, "h2", " two", true, lines, "Title two|Keep bold text|One|Two|Old|Other"},
		"the whole, slowly": {`<div id="e" contenteditable><p>a</p><p>b</p></div>`, "#e", "c", true, lines, "a|bc"},
		"select-all is taken": {`<div id="e" contenteditable
			onkeydown="if (event.ctrlKey) { event.preventDefault(); this.append('!') }">old</div>`,
			"#e", "new", false, lines, "new"},
		"after what is there": {`<input id="f" type="email" value="ada" autofocus>`, "#f", "@b.c", true, "f.value", "ada@b.c"},
		"selected on focus": {`<input id="f" value="Hello" onfocus="setTimeout(() => this.select(), 20)">`,
			"#f", " you", true, "f.value", "Hello you"},
		"rewritten on focus": {`<input id="f" value="$1,200" onfocus="setTimeout(() => value = '1200', 40)">`,
			"#f", "75", false, "f.value", "75"},
		"unlocked on focus": {`<input id="f" readonly onfocus="readOnly = false">`, "#f", "ada", false, "f.value", "ada"},
		"boxes, slowly":     {codeBoxes("requestAnimationFrame"), "input >> nth=0", "4829", true, boxes, "4,8,2,9"},
		"boxes, at once":    {codeBoxes("(move => setTimeout(move, 60))"), "input >> nth=0", "4829", false, boxes, "4,8,2,9"},
		"a code editor":     {standIn("editor", codeEditor), "#f", "f(\n  1)\n", false, "model", `f(\n  1)\n`},
		"its end":           {standIn("editor", codeEditor), "#f", "s", true, "model", `old\ntexts`},
		"a terminal in an editor": {`<div class="editor">` + standIn("terminal", `sent = ''; f.oninput = e => sent += e.data;
			f.onkeydown = e => { sent += '<' + e.key + '>'; e.preventDefault() }`) + `</div>`, "#f", "cd\nls", false, "sent", "cd<Enter>ls"},
	} {
		t.Run(name, func(t *testing.T) {
			a, _ := visit(t, pages{"/": c.html})
			a.call("type", args{"target": c.target, "text": c.text, "slowly": c.slowly}).lacks("differs")
			a.eval("() => " + c.read).has("\n\"" + c.want + "\"\n")
		})
	}
}

func TestSlowTypingKeepsACaretThatKeysPlaced(t *testing.T) {
	a, _ := visit(t, pages{"/": `<input id="f" value="world" autofocus>`})
	a.call("press_key", args{"key": "Home"})
	a.call("type", args{"target": "#f", "text": "hello ", "slowly": true}).has(": hello world").lacks("differs")
}

func TestInexactTextIsNotSubmitted(t *testing.T) {
	a, s := visit(t, pages{"/": `<div onkeydown="if (event.key === 'Enter') report('sent')"><input id="short" maxlength="7">
		<input id="cents" oninput="value = (value / 100).toFixed(2)">
		<textarea id="indent" oninput="value = value.replace(/\n */g, '\n  ')"></textarea>
		<input id="jumpy" oninput="erase.focus()"><button id="erase">Erase</button></div>`})
	for target, c := range map[string][2]string{
		"#short": {"Nigerian", `"Nigeria"`}, "#cents": {"1200", `"12.00"`}, "#indent": {"a\nb", `"a\n  b"`}, "#jumpy": {"x", "moved the focus"},
	} {
		a.fails("type", args{"target": target, "text": c[0], "submit": true}).has(c[1], "Enter was not pressed")
	}
	a.do("fill #short Norwegian; key Enter").has(`holds "Norwegi"`, "Not run")
	a.fails("run_code_unsafe", args{"code": "async page => { await page.fill('#short', 'Peruvians'); await page.keyboard.press('Enter') }"}).
		has(`holds "Peruvia"`)
	s.neverSaw("sent")
}

func options(list string, labels ...string) (html string) {
	for _, label := range labels {
		html += fmt.Sprintf(`<div role="option" onclick="report('%s ' + this.textContent)">%s</div>`, list, label)
	}
	return html
}

func TestSelectStaysInItsOwnList(t *testing.T) {
	other := `<div role="listbox">` + options("other", "Spain", "Niger") + `</div>`
	for name, tie := range map[string]string{"named by the control": `aria-controls="l"`, "tied by nothing": ""} {
		t.Run(name, func(t *testing.T) {
			a, s := visit(t, pages{"/": other + `<div id="c" role="combobox" ` + tie + ` onclick="l.hidden = false">Pick</div>
				<div id="l" role="listbox" hidden onclick="hidden = true">` +
				options("own", "Spain", "<b>Niger</b>ia", "Norway<div>+47</div>") + `</div>`})
			a.call("select_option", args{"target": "#c", "values": "Spain"})
			a.call("select_option", args{"target": "#c", "values": "norway"})
			a.fails("select_option", args{"target": "#c", "values": "Niger"}).has(`no option "Niger"`, `"Nigeria"`)
			if got := strings.Join(s.reports, ", "); got != "own Spain, own Norway+47" {
				t.Errorf("picked: %s", got)
			}
		})
	}
}

func TestSelectLeavesTheRestAlone(t *testing.T) {
	a, s := visit(t, pages{"/": `<div id="many" role="listbox" aria-multiselectable="true">
		<div role="option" aria-selected="true" onclick="report('hit')">Cot</div></div>
		<input id="search" role="combobox" aria-controls="l" value="Peru"><div id="l" role="listbox">` + options("own", "Nigeria") + `</div>
		<form onsubmit="report('hit')"><button>Send</button></form>`})
	a.call("select_option", args{"target": "#many", "values": "Cot"})
	a.fails("select_option", args{"target": "button", "values": "Cot"}).has("not a list")
	a.fails("select_option", args{"target": "#search", "values": "Niger"}).has(`no option "Niger"`)
	a.eval("() => search.value").has(`"Peru"`)
	s.neverSaw("hit")
}
