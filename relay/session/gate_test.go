package session

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/driver/fake"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/store"
)

// secret is in everything that the page has told the relay before consent is taken away.
const secret = "hunter2"

// argumentsFor makes arguments with which an action does its work: every target is the button, and the rest is zero unless it matters.
func argumentsFor(a action.Registered) any {
	enter, _ := action.ParseKeys("Enter")
	discard := action.Receiver{Receive: func(action.FileHead, io.Reader) error { return nil }}
	code := func() string { return "() => 1" }
	if a.Args == reflect.TypeFor[action.PageCall]() {
		return action.PageCall{Wrapped: code, Plain: func() bool { return true }}
	}
	if args, special := map[string]any{
		"adopt element": action.Offer{Code: func(string) string { return code() }}, "approve address": homePage,
		"add init script": action.PreloadArgs{Sites: func() []site.Site { return nil }, Stop: func(func()) {}},
		"navigate":        homePage, "traverse": -1, "resize": engine.Size{Width: 1, Height: 1},
		"press": enter, "key down": enter, "key up": enter,
		"type": action.TypeArgs{Text: action.Text{Value: "a"}}, "verify text": "a",
		"verify checked": action.FieldValue{Target: button(), Text: action.Text{Value: "false"}},
		"read request":   1, "read request body": 1, "read response body": 1,
		"copy response body": action.BodyCopy{Index: 1, To: io.Discard},
		"export requests":    []int{1}, "read file": discard, "fetch file": action.FetchArgs{URL: homePage, Receiver: discard},
		"set cookies": []engine.Cookie{{Name: "a"}}, "delete cookies": func(engine.Cookie) bool { return true },
		"run page tool": action.ToolCall{Site: home, Name: "search"}, "wait for navigation": -1,
		"wait for text": action.TextState{Shown: true}, "wait for URL": action.URLPart{Redact: strings.Clone},
	}[a.Name]; special {
		return args
	}
	args := reflect.New(a.Args).Elem()
	aimAtButton(args)
	return args.Interface()
}

func aimAtButton(value reflect.Value) {
	if target := reflect.ValueOf(button()); value.Type() == target.Type() {
		value.Set(target)
	} else if value.Kind() == reflect.Struct {
		for _, field := range value.Fields() {
			aimAtButton(field)
		}
	}
}

// busy gives the page a past, and whatever the action is to answer. The helper is in it if the grant allows.
func (w world) busy(a action.Registered) world {
	if _, err := do(w, action.About, action.None{}); err != nil {
		w.t.Fatal(err)
	}
	w.tab.Happen(
		tabstate.Logged{Message: tabstate.Message{Text: secret}, Site: site.Of(home)},
		tabstate.RequestSent{Frame: fake.MainFrame, ID: "1", URL: home + "/" + secret, HasBody: true}, tabstate.RequestEnded{ID: "1"},
		tabstate.ToolOffered{Tool: tabstate.Tool{Frame: fake.MainFrame, Name: "search"}},
		tabstate.ChooserOpened{Frame: fake.MainFrame},
	)
	if a.Name == "answer dialog" || a.Name == "modals" {
		w.tab.Happen(tabstate.DialogOpened{URL: homePage, Message: secret})
	}
	w.browser.TakeSeen()
	return w
}

// eachAction runs every action on a busy page, once change has had its way, and hands judge what came of it.
func eachAction(t *testing.T, level store.Level, change func(world), judge func(*testing.T, action.Spec, []string, error)) {
	for _, a := range action.All() {
		t.Run(a.Name, func(t *testing.T) {
			t.Parallel()
			w := newWorld(t, &fake.Browser{}, level).busy(a)
			change(w)
			result, err := do(w, a.Action, argumentsFor(a))
			if _, allowed := w.grants().For(home); !allowed && strings.Contains(fmt.Sprintf("%s %v", mustJSON(t, result), err), secret) {
				t.Errorf("it gave away %+v, %v", result, err)
			}
			judge(t, a.Spec, w.browser.TakeSeen(), err)
		})
	}
}

func mustJSON(t *testing.T, value any) []byte {
	data, err := json.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Without this, the tests below could pass because an action never got as far as the gate.
func TestEveryActionWorksWithAGrant(t *testing.T) {
	withClipboard := func(w world) { w.once = []store.Grant{{Site: consent.Clipboard, Level: store.Act}} }
	eachAction(t, store.Act, withClipboard, func(t *testing.T, spec action.Spec, seen []string, err error) {
		if spec.Name == "wait for network" && errors.As(err, new(*fault.Obstacle)) {
			return // The page's request has only just ended.
		}
		if err != nil || spec.Changes && spec.Need != action.Reading && len(seen) == 0 {
			t.Errorf("the driver saw %q; error: %v", seen, err)
		}
	})
}

func TestNoActionReachesASiteWithoutAGrant(t *testing.T) {
	for name, c := range map[string]struct {
		change func(world)
		want   error
	}{
		"revoked": {world.revoke, errNoUser},
		"denied": {func(w world) {
			w.revoke()
			w.denied[home], w.denied[clipboardTopic] = time.Now(), time.Now()
		}, ErrDenied},
	} {
		t.Run(name, func(t *testing.T) {
			eachAction(t, store.Act, c.change, func(t *testing.T, spec action.Spec, seen []string, err error) {
				if spec.Name == "write clipboard" { // The clipboard is no site's, and writing there tells nothing.
					seen, err = slices.DeleteFunc(seen, func(s string) bool { return s == spec.Name }), c.want
				}
				if len(seen) > 0 || spec.Need != action.Glancing && !errors.Is(err, c.want) {
					t.Errorf("the driver saw %q; error: %v", seen, err)
				}
			})
		})
	}
}

func TestUnderReadOnlyActionsOnlyRead(t *testing.T) {
	// Settling after a scroll counts timers, which takes one script of the product's own in the page.
	harmless := regexp.MustCompile(`^(read [a-z]+([A-Z]\w+)?|layout|screenshot|run in page)$`)
	eachAction(t, store.Read, func(world) {}, func(t *testing.T, spec action.Spec, seen []string, err error) {
		if spec.Need == action.Reading || spec.Need == action.Glancing {
			if slices.ContainsFunc(seen, func(s string) bool { return !harmless.MatchString(s) }) || errors.Is(err, ErrReadOnly) {
				t.Errorf("the driver saw %q; error: %v", seen, err)
			}
		} else if len(seen) > 0 || !errors.Is(err, ErrReadOnly) {
			t.Errorf("the driver saw %q; error: %v", seen, err)
		}
	})
}
