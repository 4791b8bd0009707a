package tests

import "testing"

func TestCodeLinesStatusAndDepth(t *testing.T) {
	s := serve(t, pages{
		"/":      `<h1>Shop</h1><nav><a href="/gone">Old</a></nav><iframe title="Till" srcdoc="<h2>Receipt</h2><p>Paid"></iframe>`,
		"/one":   `<nav><ul><li><a href="/">Teas</a></ul></nav>`,
		"/gone":  answer(410, "<h1>Sold</h1>"),
		"/empty": answer(503, ""),
	})
	a := launch(t, "--codegen=python", allCaps)
	a.open(s.url + "/empty").has("- HTTP status: 503 Service Unavailable")
	a.open(s.url + "/one").has("```python\npage.goto(\"").lacks("HTTP status")
	a.call("snapshot", args{"depth": 1}).has("- list").lacks("listitem")
	a.open(s.url)
	a.call("snapshot", args{"depth": 1}).has("navigation", "Receipt").lacks("link")
	a.call("snapshot", args{"depth": 1, "target": "nav"}).has(`link "Old"`)
	const till = `page.locator("iframe[title=\"Till\"]").content_frame.`
	a.call("verify_element_visible", args{"role": "heading", "accessibleName": "Receipt"}).
		has("expect(" + till + `get_by_role("heading", name="Receipt")).to_be_visible()`)
	a.call("verify_text_visible", args{"text": "Paid"}).has(till + `get_by_text("Paid").first`)
	a.call("wait_for", args{"text": "Paid"}).has(till + `get_by_text("Paid").first.wait_for(state="visible")`)
	a.call("evaluate", a.at("Receipt", "function", "e => e.id")).has(till, `.evaluate("e => e.id")`)
	a.fails("evaluate", args{"function": "() => missing"}).lacks("Playwright code")
	a.call("take_screenshot", args{"filename": "a.png", "fullPage": true}).has(`page.screenshot(full_page=True, path="a.png"`)
	a.call("cookie_set", args{"name": "k", "value": "v"}).has(`add_cookies([{"name": "k", "value": "v", "domain": "`)
	a.call("localstorage_get", args{"key": "k"}).has(`page.local_storage.get_item("k")`)
	a.do("evaluate 1").ok().lacks("Playwright code")
	a.click(`link "Old"`).has(`page.get_by_role("link", name="Old").click()`, "- HTTP status: 410 Gone")
}
