package bidi

import (
	"cmp"
	"context"
	"embed"
	"encoding/json"
	"errors"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/bundle"
	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

//go:embed scripts/*.js
var modules embed.FS

func linked(module string) func() string {
	return sync.OnceValue(func() string { return bundle.MustLink(modules, "scripts/"+module) })
}

var (
	adapterScript = linked("adapter.js")
	looksScript   = linked("looks.js")
	inPageScript  = linked("inpage.js")
)

// driverSandbox is where the driver looks at a page for its own sake, with no helper.
const driverSandbox = "mcp-extension-driver"

// evaluation is a script that has been sent.
type evaluation func(ctx context.Context) (value, error)

func (t *Tab) callFunction(frame tabstate.FrameID, sandbox, function string, params object) evaluation {
	target := object{"context": frame}
	if sandbox != "" {
		target["sandbox"] = sandbox
	}
	params["target"], params["functionDeclaration"], params["awaitPromise"] = target, function, true
	sent := t.firefox.send("script.callFunction", params)
	return func(ctx context.Context) (value, error) {
		var outcome struct {
			Result  value `json:"result"`
			Failure *struct {
				Text string `json:"text"`
			} `json:"exceptionDetails"`
		}
		if err := sent.into(ctx, &outcome); err != nil || outcome.Failure == nil {
			return outcome.Result, err
		}
		return value{}, &driver.Thrown{Message: outcome.Failure.Text}
	}
}

// look starts a function of looks.js, and returns a wait that decodes its result.
func (t *Tab) look(frame tabstate.FrameID, name string) func(ctx context.Context, result any) error {
	return t.callFunction(frame, driverSandbox, looksScript()+"."+name, object{}).into
}

func (e evaluation) into(ctx context.Context, result any) error {
	v, err := e(ctx)
	if err != nil || result == nil {
		return err
	}
	return wire.Decode(wire.Encode(v.plain()), result)
}

// realm is a sandbox, which sees the document but not the page's scripts. Every call goes through a handle,
// which dies with its document. Only CallInPage changes it, and that is for one goroutine.
type realm struct {
	tab      *Tab
	frame    tabstate.FrameID
	sandbox  string
	adapter  string // the handle of what adapter.js made
	pageSide string // the handle of the window as the page's own scripts see it
}

var _ driver.RootFinder = (*realm)(nil)

// Realm implements driver.Tab.
func (t *Tab) Realm(ctx context.Context, in driver.Frame, helper driver.Helper) (driver.Realm, error) {
	function := "() => " + adapterScript() + ".adapt(" + helper.Source + "\n)"
	made, err := t.callFunction(in.ID, helper.Name, function, keeping())(ctx)
	if err != nil {
		return nil, err
	}
	r := &realm{tab: t, frame: in.ID, sandbox: helper.Name, adapter: made.Handle}
	t.withFrame(in.ID, func(f *frame) { f.realm = r })
	return r, nil
}

// keeping asks for a handle to a result, and no description of it.
func keeping() object {
	return object{"resultOwnership": "root", "serializationOptions": object{"maxObjectDepth": 0}}
}

// invoke starts a method of the adapter. Values travel as JSON, which is far shorter than BiDi's own form.
func (r *realm) invoke(method string, values []any, nodes ...tabstate.Node) evaluation {
	args := []object{stringArgument(method), stringArgument(string(wire.Encode(values)))}
	for _, node := range nodes {
		args = append(args, nodeArgument(node))
	}
	const function = "function (method, values, ...nodes) { return this[method](...JSON.parse(values), ...nodes) }"
	return r.tab.callFunction(r.frame, r.sandbox, function, object{"this": object{"handle": r.adapter}, "arguments": args})
}

func (e evaluation) json(ctx context.Context) (json.RawMessage, error) {
	v, err := e(ctx)
	return json.RawMessage(v.text()), err
}

func (r *realm) Call(args ...any) driver.Answer { return r.invoke("call", args).json }

func (r *realm) CallWithNode(_ context.Context, node tabstate.Node, args ...any) (driver.Answer, error) {
	return r.invoke("call", args, node).json, nil
}

func (r *realm) CallInPage(ctx context.Context, function string, handles []int) (driver.Answer, error) {
	pageSide, args := r.pageSide, []object{}
	if pageSide == "" {
		window, err := r.tab.callFunction(r.frame, "", "() => window", keeping())(ctx)
		if pageSide = window.Handle; err != nil {
			return nil, err
		}
	}
	if r.pageSide == "" || len(handles) > 0 { // If the helper still answers, that window was its own.
		elements, err := r.invoke("elements", []any{handles})(ctx)
		if err != nil {
			return nil, removedIfThrown(err)
		}
		for _, element := range elements.items() {
			args = append(args, nodeArgument(element.Node))
		}
		r.pageSide = pageSide
	}
	function = inPageScript() + ".catching(" + function + "\n)"
	sent := r.tab.callFunction(r.frame, "", function, object{"this": object{"handle": pageSide}, "arguments": args})
	return func(ctx context.Context) (json.RawMessage, error) {
		var outcome struct {
			Result wire.Raw `json:"result"`
			Thrown *string  `json:"thrown"`
		}
		err := sent.into(ctx, &outcome)
		if thrown, is := errors.AsType[*driver.Thrown](err); is { // What the function throws as it runs is caught.
			thrown.Unstarted = true
		} else if outcome.Thrown != nil {
			err = &driver.Thrown{Message: *outcome.Thrown}
		}
		return json.RawMessage(outcome.Result), err
	}, nil
}

func removedIfThrown(err error) error {
	if _, thrown := errors.AsType[*driver.Thrown](err); thrown {
		return driver.ErrRemoved
	}
	return err
}

// frameOf returns the frame that a window is of, or "" for another value.
func frameOf(window value) tabstate.FrameID {
	var info contextInfo
	_ = wire.Decode(window.Value, &info)
	return info.ID
}

func (r *realm) FrameIn(ctx context.Context, handle int) (tabstate.FrameID, error) {
	window, err := r.invoke("windowIn", []any{handle})(ctx)
	return frameOf(window), removedIfThrown(err)
}

func (r *realm) OwnerOf(ctx context.Context, child tabstate.FrameID) (tabstate.Node, error) {
	var found struct {
		Nodes []value `json:"nodes"`
	}
	params := object{"context": r.frame, "locator": object{"type": "context", "value": object{"context": child}}}
	if err := r.tab.firefox.send("browsingContext.locateNodes", params).into(ctx, &found); err != nil || len(found.Nodes) == 0 {
		return "", cmp.Or(err, driver.ErrGone)
	}
	return found.Nodes[0].Node, nil
}

// ClosedRoots relies on BiDi's description of an element, which names its shadow root even if that is closed.
func (r *realm) ClosedRoots(ctx context.Context, everywhere bool) (roots []tabstate.Node, err error) {
	hosts, err := r.invoke("hosts", []any{everywhere})(ctx)
	for _, host := range hosts.items() {
		var element struct {
			Root value `json:"shadowRoot"`
		}
		if wire.Decode(host.Value, &element) == nil && element.Root.Node != "" {
			roots = append(roots, element.Root.Node)
		}
	}
	return roots, err
}

func (r *realm) Release() {
	r.tab.firefox.send("script.disown", object{"handles": []string{r.adapter}, "target": object{"context": r.frame, "sandbox": r.sandbox}})
}
