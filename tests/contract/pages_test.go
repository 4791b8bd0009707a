package contract

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image/png"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const covering = `style="position:fixed; left:0; top:0; width:200px; height:100px"`

// click returns the wait for the last of its events.
func (x *trial) click() (last driver.Pending) {
	at := driver.Point{X: 50, Y: 50}
	x.tab.Input(driver.Pointer{Motion: driver.Move, At: at})
	x.tab.Input(driver.Pointer{Motion: driver.Press, At: at, Button: "left", Count: 1})
	return x.tab.Input(driver.Pointer{Motion: driver.Release, At: at, Button: "left", Count: 1})
}

// drawn returns a realm in a page that has drawn twice, and so takes input.
func (x *trial) drawn() driver.Realm {
	r := x.realm()
	for range 2 {
		must(r.Call(false, "nextFrame")(x.ctx))(x.T)
	}
	return r
}

func (x *trial) gives(r driver.Realm, function, want string, handles ...int) {
	x.Helper()
	x.same(function, must(x.inPage(r, function, handles...))(x.T), want)
}

// everyBrowser is what holds where pages are real.
var everyBrowser = []clause{
	{name: "a function runs among the page's scripts", page: `<p id="it">Text</p><script>own = 7</script>`, check: func(x *trial) {
		r := x.realm()
		it := x.handle(r, "#it")
		x.gives(r, "async function (p) { return [own, p.id] }", `[7,"it"]`, it)
		for function, unstarted := range map[string]bool{"async function () { JSON.parse('{') }": false, "async function () { ( }": true} {
			_, err := x.inPage(r, function)
			thrown, is := errors.AsType[*driver.Thrown](err)
			x.same(function+" is thrown, and said to have started or not", is && thrown.Unstarted == unstarted, true)
		}
		x.gives(r, "function (p) { p.remove(); return 0 }", "0", it)
		_, err := x.inPage(r, "function () {}", it)
		x.same("a removed element is ErrRemoved", errors.Is(err, driver.ErrRemoved), true)
	}},
	{name: "input arrives in order, as the user's", page: `<input ` + covering + `><script>heard = [];
		for (const type of ['mousedown', 'click', 'dblclick', 'keydown']) addEventListener(type, e => heard.push(e.isTrusted && type))</script>`,
		check: func(x *trial) {
			r := x.drawn()
			x.ok(x.click()(x.ctx))
			x.ok(x.click()(x.ctx))
			x.tab.Input(driver.Key{Key: keys.For('a'), Down: true})
			x.tab.Input(driver.Key{Key: keys.For('a')})
			x.ok(x.tab.Input(driver.Text("ß🍞"))(x.ctx))
			x.gives(r, "function () { return heard.slice(0, 5).join() }", `"mousedown,click,mousedown,click,keydown"`)
			x.gives(r, "function () { return document.activeElement.value === 'aß🍞' }", "true")
		}},
	{name: "a dialog is reported, and takes its answer", page: `<button ` + covering + ` onclick="got = prompt('Who?', 'me')">`,
		check: func(x *trial) {
			r := x.drawn()
			clicked := x.click()
			waiting, stop := context.WithCancel(x.ctx)
			defer stop()
			go clicked(waiting) //nolint:errcheck // The dialog may hold it up.
			x.until("the dialog opens", func(s *tabstate.Tab) bool {
				d := s.Modals.Dialog
				return d != nil && d.Type == "prompt" && d.Message == "Who?" && d.Site == site.Of(x.url)
			})
			x.ok(x.tab.AnswerDialog(x.ctx, true, "Ada"))
			x.gives(r, "function () { return got }", `"Ada"`)
		}},
	{name: "a frame of another site is reported, entered, and found again", page: `<iframe src="$OTHER/inner"></iframe>`,
		check: func(x *trial) {
			r, other := x.realm(), strings.Replace(x.url, "127.0.0.1", "localhost", 1)
			owner := x.handle(r, "iframe")
			id := must(r.FrameIn(x.ctx, owner))(x.T)
			var child tabstate.Frame
			x.until("the frame is known", func(s *tabstate.Tab) bool {
				if f := s.Frames.Get(id); f != nil {
					child = *f
				}
				return child.Parent == s.Frames.Main && child.Site == site.Of(other)
			})
			x.same("its address", x.address(x.realmIn(child).Call(false, "about")), other+"/inner")
			adopted := must(r.CallWithNode(x.ctx, must(r.OwnerOf(x.ctx, id))(x.T), false, "adoptFrame"))(x.T)
			x.same("its owner", string(must(adopted(x.ctx))(x.T)), fmt.Sprintf(`{"value":%d}`, owner))
			x.same("the frame in the body", must(r.FrameIn(x.ctx, x.handle(r, "body")))(x.T), tabstate.FrameID(""))
		}},
	{name: "a site that does not answer is a LoadError", check: func(x *trial) {
		gone := httptest.NewServer(nil)
		gone.Close()
		_, is := errors.AsType[*driver.LoadError](x.tab.Navigate(x.ctx, gone.URL))
		x.same("it is a LoadError", is, true)
		x.until("the tab comes to rest", func(s *tabstate.Tab) bool { return s.Frames.Main.Navigation.Readable() })
	}},
	{name: "a popup is announced, and so is its end", page: `<button ` + covering + ` onclick="popup = window.open('/popup')">`,
		check: func(x *trial) {
			r := x.drawn()
			x.ok(x.click()(x.ctx))
			var popup any
			x.until("the popup joins", func(*tabstate.Tab) (joined bool) {
				popup, joined = x.observer.openers.Load(x.tab.ID())
				return joined
			})
			x.gives(r, "function () { popup.close(); return 0 }", "0")
			x.until("the popup goes", func(*tabstate.Tab) bool {
				_, gone := x.observer.removed.Load(popup.(driver.Tab).ID())
				return gone
			})
		}},
	{name: "a screenshot is of the area asked for, scaled", page: `<div style="position:absolute; left:100px; top:100px;
		width:80px; height:40px; background:#f00">`, check: func(x *trial) {
		x.drawn()
		shot := driver.Shot{Format: "png", Area: driver.Box{X: 100, Y: 100, Width: 80, Height: 40}, Scale: 0.5, Zoom: 1}
		picture := must(png.Decode(bytes.NewReader(must(x.tab.Screenshot(x.ctx, shot))(x.T))))(x.T)
		red, green, _, _ := picture.At(2, 2).RGBA()
		x.same("its size", picture.Bounds().Size().String(), "(40,20)")
		x.same("it is red", red > 0xf000 && green < 0x1000, true)
	}},
	{name: "requests get their verdicts, and keep their bodies", check: func(x *trial) {
		interceptor, intercepts := optional[driver.Interceptor](x, x.tab)
		bodies, keeps := optional[driver.Bodies](x, x.tab)
		if !intercepts || !keeps {
			return
		}
		x.with(func(*tabstate.Tab) {
			x.rules.Intercept = func(p driver.Paused, _ site.Site) driver.Verdict {
				return map[string]driver.Verdict{
					"/abort": {Abort: true}, "/answer": {Status: 201, Body: []byte("got " + p.Body)},
				}[strings.TrimPrefix(p.URL, x.url)]
			}
		})
		x.ok(interceptor.ApplyRules(x.ctx))
		x.gives(x.realm(), `async function () {
			const post = path => fetch(path, {method: 'POST', body: 'sent'}).then(async r => r.status + (await r.text()).slice(-8), () => 'no')
			return [await post('/abort'), await post('/answer'), await post('/pass')].join() }`, `"no,201got sent,200At /pass"`)
		var passed tabstate.Request
		x.until("the request ends", func(s *tabstate.Tab) bool {
			all, _ := s.Requests.List(true)
			if i := slices.IndexFunc(all, func(r tabstate.Request) bool { return r.URL == x.url+"/pass" }); i >= 0 {
				passed = all[i]
			}
			return passed.Ended
		})
		x.same("its type", passed.Type, "Fetch")
		x.same("what it sent", string(must(bodies.RequestBody(x.ctx, passed))(x.T)), "sent")
		x.same("it got the page", bytes.HasSuffix(must(bodies.ResponseBody(x.ctx, passed))(x.T), []byte("At /pass")), true)
	}},
}
