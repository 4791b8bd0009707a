package tests

import (
	"os/exec"
	"path/filepath"
	"testing"
)

func TestWidgetsFromNpm(t *testing.T) {
	dir := scratch(t)
	bundle := exec.Command("../node_modules/.bin/esbuild", "testdata/widgets.js", "--bundle", "--outdir="+dir)
	if output, err := bundle.CombinedOutput(); err != nil {
		t.Fatalf("bundling needs `npm ci`: %v\n%s", err, output)
	}
	a, s := visit(t, pages{
		"/": `<link rel="stylesheet" href="/w.css"><div id="react"></div><label for="fruit">Fruit</label>
			<select id="fruit"><option value="">Pick<option value="a">Apple<option value="p">Pear</select>
			<ul id="order" style="line-height:40px"><li>A<li>B<li>C</ul><div id="quill">Old <b>text</b></div>
			<div id="code" style="height:200px;overflow:auto"></div><script src="/w.js"></script>`,
		"/w.js":  answer(200, readFile(t, filepath.Join(dir, "widgets.js")).s, "Content-Type", "text/javascript"),
		"/w.css": answer(200, readFile(t, filepath.Join(dir, "widgets.css")).s, "Content-Type", "text/css"),
	})
	a.fill(`"Controlled"`, "héllo").has("State: héllo")
	a.call("type", args{"target": ".cm-content", "text": "if (x) {\n  go();\n}"}).lacks("differs")
	a.eval("() => window.code.state.doc.toString()").has(`"if (x) {\n  go();\n}"`)
	a.call("type", args{"target": "#quill", "text": "New words"}).lacks("differs")
	a.eval("() => window.quill.getText()").has(`"New words\n"`)
	a.call("select_option", args{"target": "getByRole('combobox', { name: 'Fruit' }).last()", "values": []string{"Pear"}})
	s.saw("fruit p")
	a.call("drag", args{"startTarget": "#order >> text=A", "endTarget": "#order >> text=C"})
	s.saw("order BCA")
}
