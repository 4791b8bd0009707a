package webdriver

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/bundle"
	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

//go:embed page/*.js
var modules embed.FS

// slot is where a document keeps its watcher.
const slot = "document[Symbol.for('mcp-extension')]"

var installScript = sync.OnceValue(func() string {
	return slot + " ??= " + bundle.MustLink(modules, "page/watcher.js") + ".startWatcher(arguments[1]);"
})

func leaveScript() string { return slot + "?.leave()" }

// runScript holds the code itself, because a page's policy may forbid eval. It gives an empty list where there is no watcher.
func runScript(code string) string {
	return "return " + slot + "?.run(arguments[0], " + code + "\n) ?? []"
}

func script(source string, result any, args ...any) command {
	return command{path: "/execute/sync", body: object{"script": source, "args": args}, result: result}
}

// call is a request to a frame's watcher.
type call struct {
	method string
	args   []any
	code   string    // an expression
	in     *document // the only one that may take it; nil for any
}

// reply is what page/watcher.js answers.
type reply struct {
	Value   wire.Raw `json:"value"`
	Thrown  *string  `json:"thrown"`
	Pending bool     `json:"pending"`
	Removed bool     `json:"removed"`
	Gone    bool     `json:"gone"`
	News    news     `json:"news"`

	element wire.Raw
}

// errCutOff is a script that was running when a dialog opened. It goes on once that is answered, but its reply is lost.
var errCutOff = errors.New("a dialog interrupted the script")

// exchange sends a call, and takes in the news that comes back.
func (t *Tab) exchange(f *frame, c call, send func(command) error) (r reply, err error) {
	request := object{"method": c.method, "args": c.args}
	if c.in != nil {
		if c.in.gone {
			return r, driver.ErrGone
		}
		request["meantFor"] = c.in.token
	}
	var parts []wire.Raw
	encoded := string(wire.Encode(request))
	err = send(script(runScript(c.code), &parts, encoded))
	if err == nil && parts != nil && len(parts) == 0 {
		err = send(script(installScript()+runScript(c.code), &parts, encoded, rand.Text()))
	}
	if refused, is := errors.AsType[*refusal](err); is && refused.Code == scriptError {
		return r, &driver.Thrown{Message: "SyntaxError: " + refused.Message, Unstarted: c.code != ""}
	}
	if err != nil {
		return r, err
	}
	if len(parts) != 2 {
		return r, errCutOff
	}
	var text string
	if err := errors.Join(wire.Decode(parts[0], &text), wire.Decode([]byte(text), &r)); err != nil {
		return r, fmt.Errorf("the page's answer cannot be read; its scripts may have changed what the driver relies on: %w", err)
	}
	if parts[1].Kind() == '{' {
		r.element = parts[1]
	}
	switch t.absorb(f, r.News); {
	case r.Gone:
		return r, driver.ErrGone
	case r.Removed:
		return r, driver.ErrRemoved
	case r.Thrown != nil:
		return r, &driver.Thrown{Message: *r.Thrown}
	default:
		return r, nil
	}
}

// ask is exchange for a job. As in a browser with events, a call waits for an open dialog to be answered.
func (t *Tab) ask(ctx context.Context, f *frame, c call) (reply, error) {
	r, err := t.exchange(f, c, func(cmd command) error { return t.sendWhenFree(ctx, f, cmd) })
	if errors.Is(err, errCutOff) {
		t.findDialog(ctx)
	}
	return r, err
}

// askFor is ask for a value.
func (t *Tab) askFor(ctx context.Context, f *frame, c call, value any) error {
	r, err := t.ask(ctx, f, c)
	if err != nil {
		return err
	}
	return wire.Decode(r.Value, value)
}

// noteFocus takes a frame's word for the way to the focus. A frame sees no further than a child of another origin,
// so what is known of the rest of the way stays.
func (t *Tab) noteFocus(told wire.Raw) {
	var way []int
	if wire.Decode(told, &way) != nil || way == nil {
		return
	}
	if len(way) == 0 || len(t.focus) < len(way) || !slices.Equal(way, t.focus[:len(way)]) {
		t.focus = way
	}
}
