package fake

import (
	"context"
	"encoding/json"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// side is the width and the height of a page.
const side = 100

type object = map[string]any

// obliging returns the answers of a helper in whose page everything works. Other methods return nothing.
func obliging() object {
	return object{
		"locate":         object{"count": 1, "handles": []int{1}, "code": "getByRole('button')"},
		"locatorFor":     "getByRole('button')",
		"inspect":        object{"visible": true, "enabled": true, "fileInput": true, "box": object{"width": 1, "height": 1}},
		"readContent":    "{}",
		"snapshot":       object{"text": "- button [ref=e1]"},
		"nextOfFile":     object{"status": 200, "done": true},
		"showsText":      true,
		"verdict":        object{"arrived": true},
		"beginTyping":    object{"send": "insert"},
		"continueTyping": object{"outcome": "exact", "focusKept": true},
		"scrollArea":     object{"area": "the page"},
		"selectOptions":  object{"changed": true},
	}
}

type realm struct {
	tab      *Tab
	document int
	url      string
}

// Call takes whether the caller may act, the method, and its arguments.
func (r realm) Call(args ...any) driver.Answer {
	kind := map[any]string{true: "act", false: "read"}[args[0]]
	r.tab.browser.see("%s %s", kind, args[1])
	if args[1] == "identify" || args[1] == "about" {
		return r.answer(object{"url": r.url, "width": side, "height": side, "ratio": 1})
	}
	var value any
	r.tab.browser.locked(func() { value = r.tab.answers[args[1].(string)] })
	return r.answer(value)
}

func (r realm) answer(value any) driver.Answer {
	var gone bool
	r.tab.browser.locked(func() { gone = r.document != r.tab.documents })
	return func(context.Context) (json.RawMessage, error) {
		if gone {
			return nil, driver.ErrGone
		}
		return json.Marshal(struct {
			Value any `json:"value,omitempty"`
		}{value})
	}
}

func (r realm) CallWithNode(_ context.Context, _ tabstate.Node, args ...any) (driver.Answer, error) {
	return r.Call(args...), nil
}

func (r realm) CallInPage(context.Context, string, []int) (driver.Answer, error) {
	r.tab.browser.see("run in page")
	return r.answer(nil), nil
}

func (realm) FrameIn(context.Context, int) (tabstate.FrameID, error) { return "", nil }

func (realm) OwnerOf(context.Context, tabstate.FrameID) (tabstate.Node, error) {
	return "", driver.ErrGone
}

func (realm) Release() {}
