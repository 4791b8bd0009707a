package tests

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestSelectorsFindWhatPlaywrightFinds(t *testing.T) {
	a, _ := visit(t, pages{"/": readFile(t, "testdata/selectors.html").s})
	var locators, wanted []string
	for line := range strings.Lines(readFile(t, "testdata/selectors.txt").s) {
		written, ids, isCase := strings.Cut(strings.TrimSpace(line), " → ")
		if !strings.HasPrefix(written, "page.") {
			written = fmt.Sprintf("page.locator(%q)", written)
		}
		if isCase {
			locators, wanted = append(locators, "async () => "+written+".evaluateAll(ids)"), append(wanted, ids)
		}
	}
	reply := a.call("run_code_unsafe", args{"code": `async page => {
		const ids = all => all.map(e => e.id || e.localName).join(' '), found = [];
		for (const find of [` + strings.Join(locators, ",\n") + `]) found.push(await find().catch(() => 'fails'));
		return found }`})
	var found []string
	must(0, json.Unmarshal([]byte(reply.find(`### Result\n(.*)`)), &found))
	for i, want := range wanted {
		if got := cmp.Or(found[i], "nothing"); got != want {
			t.Errorf("%s: got %s, want %s", locators[i], got, want)
		}
	}
	a.fails("click", args{"target": "label=Name"}).has("label= is not a kind of selector")
	a.fails("click", args{"target": "li:has(b"}).has("not a valid selector")
	a.call("hover", args{"target": `fare-card button:text("top")`})
}
