package tests

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
)

func repeat(count int, format string) string {
	var html strings.Builder
	for i := range count {
		html.WriteString(strings.ReplaceAll(format, "#N", fmt.Sprint(i)))
	}
	return html.String()
}

func TestNothingIsOutOfReachOfABrief(t *testing.T) {
	s := serve(t, pages{"/": `<nav>` + repeat(200, `<a href="/s/#N">Section #N</a> `) + `</nav><input type="search" aria-label="Look up">
		<main id="m"><h1>Tides</h1>` +
		repeat(20, `<h2>Chapter #N</h2>`+strings.Repeat(`<p>Words of part #N, <a href="/x">and more</a>.</p>`, 9)) +
		`<table>` + repeat(300, `<tr><td id="r#N">Row #N<td>x`) + `</table></main><div role="alert">Offline</div>`})
	a := launch(t, "--snapshot-mode=brief")
	page := a.open(s.url).has(`searchbox "Look up"`, "Words of part 0", `"Chapter 19"`, "Offline").lacks("Row 299", "Section 199")
	if len(page.s) > 8000 {
		t.Errorf("the brief is %d bytes", len(page.s))
	}
	opened := []string{page.s}
	for _, fold := range regexp.MustCompile(`folded \[ref=(e\d+)`).FindAllStringSubmatch(page.s, -1) {
		opened = append(opened, a.do("snapshot %s", fold[1]).s)
	}
	a.call("snapshot", args{"filename": "whole.yml"})
	all := text{t, strings.Join(opened, "\n")}
	for line := range strings.Lines(readFile(t, a.workspace+"/whole.yml").s) {
		all.has(strings.TrimSpace(line))
	}
	a.fails("click", args{"target": page.ref("folded")}).has("folded part")
	a.eval("() => { r250.textContent = 'Changed' }").has("Changed").lacks("Row 249")
	a.eval("() => { m.innerHTML = '<p>Next page</p>'.repeat(3000) }").has("Next page", "folded").lacks("what changed")
}

func TestNarrowerSnapshots(t *testing.T) {
	a, _ := visit(t, pages{"/": `<p>Top</p><button onclick="d.show()">Open</button><dialog id="d">Sure? <button>Yes</button></dialog>
		<p style="margin-top:3000px">Bottom <a href="/x">Link</a></p>`})
	a.call("snapshot", args{"scope": "viewport"}).has("Top", "Open").lacks("Bottom", "Link")
	a.do("snapshot --controls").has("Open", "Link").lacks("Top", "Bottom")
	a.fails("snapshot", args{"scope": "dialog"}).has("no dialog")
	a.click(`"Open"`)
	a.do("snapshot dialog").has("Sure?", "Yes").lacks("Top")
}

func TestAFoldShowsNoPartOfASecret(t *testing.T) {
	const key = "sk-live-0123456789abcdef0123456789"
	s := serve(t, pages{"/": repeat(500, "<p>Key "+key+" number #N</p>")})
	a := launch(t, "--snapshot-mode=brief", "--secrets="+writeFile(t, scratch(t)+"/secrets", "KEY="+key))
	a.open(s.url).has("folded").lacks("sk-live")
	a.fails("tool", args{"command": "select-text 456"}).has("times").lacks("sk-live", "789abc")
}
