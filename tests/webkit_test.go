package tests

import (
	"net/http"
	"testing"
)

// These are the things that the WebDriver driver has to work out for itself.
func TestWebKitWithoutEvents(t *testing.T) {
	a, s := launchEngine(t, "webkit", scratch(t)), serve(t, pages{
		"/": `<script>log = []</script><input aria-label="Name" onblur="log.push('blur')">
			<button onclick="log.push('click ' + event.detail)">Count</button>
			<button onclick="log.push(prompt('Who?', 'me'))">Ask</button>
			<button onclick="window.open('/popup')">Open</button>
			<a href="/nothing">Nothing</a> <a href="#part">Part</a> <a href="/strict">Strict</a>
			<iframe src="$OTHER/frame"></iframe><div style="height: 900px"></div><div style="height: 99px; background: blue"></div>`,
		"/frame":   `<input aria-label="Inner">`,
		"/popup":   `<button onclick="window.close()">Done</button>`,
		"/nothing": answer(http.StatusNoContent, ""),
		"/strict":  answer(http.StatusOK, `<h1>No scripts</h1>`, "Content-Type", "text/html", "Content-Security-Policy", "default-src 'none'"),
	})
	taken := func() result { return a.eval(`() => log.splice(0).join() + '.'`) }
	a.open(s.url).has(`textbox "Inner"`)

	// Looking into a frame leaves the focus where it is.
	a.fill(`textbox "Name"`, "ab")
	a.snapshot()
	a.call("press_key", args{"key": "c"}).has(": abc")
	taken().has(`"."`)
	a.click(`textbox "Inner"`)
	a.fill(`textbox "Inner"`, "cross").has(": cross")

	count := a.at(`button "Count"`)
	a.call("click", count)
	a.call("click", count)
	a.call("click", args{"target": count["target"], "button": "right"})
	taken().has(`"blur,click 1,click 1."`)

	a.click(`button "Ask"`).has(`"prompt" dialog with message "Who?"`)
	a.fails("tabs", args{"action": "new"}).has("dialog open")
	a.call("handle_dialog", args{"accept": true})
	taken().has(`"me."`)

	picture := a.call("take_screenshot", args{"type": "png", "fullPage": true}).picture()
	if bottom := picture.Bounds().Dy(); bottom < 1000 || colorAt(picture, 100, bottom-50) != "blue" {
		t.Errorf("the whole page is %v, and does not end in blue", picture.Bounds())
	}
	a.eval(`() => innerWidth + 'x' + innerHeight`).has("800x600")

	a.click(`button "Open"`).has("A new tab opened")
	a.call("tabs", args{"action": "select", "index": 1})
	a.click(`button "Done"`)
	a.click(`link "Nothing"`).lacks("/nothing\n")
	a.click(`link "Part"`).has("#part")
	a.click(`link "Strict"`).has("No scripts")
	a.call("navigate_back", nil).has("#part")
	a.call("navigate_back", nil).has("Page URL: " + s.url + "/\n")

	a.fails("console_messages", nil).has("cannot list console messages")
	a.fails("network_requests", nil).has("cannot list requests")
	a.fails("take_screenshot", args{"type": "webp"}).has("cannot write WebP")
}
