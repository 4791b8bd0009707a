package tests

import "testing"

func TestWhatAFieldHoldsIsJudgedStrictly(t *testing.T) {
	a, s := visit(t, pages{"/": `<div onkeydown="if (event.key === 'Enter') report('sent')">
		<textarea id="clear" style="opacity:0">old</textarea><textarea id="empties" oninput="value = ''"></textarea>
		<input id="day" type="date"><input id="short" maxlength="2"><input id="sign" oninput="value = value.replace(/\W/g, '')">
		<div id="e" contenteditable><p id="p"><span contenteditable="false">@ada</span> hello</p><p>more</p></div></div>`})
	a.call("type", args{"target": "#clear", "text": "new"})
	a.eval("() => clear.value").has(`"new"`)
	for _, c := range []args{
		{"target": "#empties", "text": "x"}, {"target": "#day", "text": "2026-01-15", "slowly": true},
		{"target": "#short", "text": "abc\t", "slowly": true}, {"target": "#p", "text": "bye"},
	} {
		c["submit"] = true
		a.fails("type", c).has("holds", "Enter was not pressed")
	}
	for _, number := range []string{"-5", "1,5"} {
		a.fails("run_code_unsafe", args{"code": "page => page.fill('#sign', '" + number + "')"}).has("something other than the text")
	}
	s.neverSaw("sent")
}

func TestTextThatThePageTakesAwayOrWillNotHavePasted(t *testing.T) {
	a, s := visit(t, pages{"/": `<div id="plain" contenteditable onpaste="return false">old</div><input id="name" value="old text">
		<div id="chat" contenteditable onkeydown="if (event.key === 'Enter') { report(innerText); innerText = ''; return false }"></div>`})
	a.call("type", args{"target": "#chat", "text": "hi\n", "slowly": true})
	s.saw("hi")
	a.call("type", args{"target": "#plain", "text": "a\nb"}).has(`"a\nb"`).lacks("differs")
	a.call("run_code_unsafe", args{"code": `async page => {
		await page.click('#name', { clickCount: 3 });
		await page.locator('#name').pressSequentially('new');
		return page.inputValue('#name') }`}).has(`"new"`)
}

func TestTerminalsTakeClicksAndPastes(t *testing.T) {
	a, s := visit(t, pages{"/": `<input id="own" onkeydown="return !event.ctrlKey">` + standIn("terminal", `
		f.parentElement.onclick = () => f.focus();
		f.onkeydown = e => { if (e.ctrlKey && e.key === 'v') { report('^V'); return false } };
		f.onpaste = e => report(e.clipboardData.getData('text/plain'))`)})
	a.call("click", args{"target": "#f"})
	a.do("paste ls").lacks("pasted nothing")
	s.saw("ls")
	s.neverSaw("^V")
	a.call("click", args{"target": "#own"})
	a.do("paste ls").has("pasted nothing")
}

func TestSelectInListsWithLittleToGoBy(t *testing.T) {
	a, s := visit(t, pages{"/": `<div><div><div id="year" onclick="years.hidden = !years.hidden"><span id="shown">2020</span>
		<div id="years" hidden onclick="report(shown.innerText = event.target.innerText)"><div data-value="1">2021</div></div></div></div></div>
		<div><div><div id="open" role="combobox" onclick="l.hidden = !l.hidden">Pick</div></div></div>
		<div id="l" role="listbox" style="position:absolute">` + options("own", "Peru") +
		`<div role="option" style="display:flex"><span>Niger</span><span>ia</span></div></div>`})
	a.call("select_option", args{"target": "#year", "values": "2021"}).lacks("does not show")
	s.saw("2021")
	a.call("select_option", args{"target": "#open", "values": "Peru"}).has("does not show it")
	s.saw("own Peru")
	a.fails("select_option", args{"target": "#open", "values": "Niger"}).has(`no option "Niger"`)
}
