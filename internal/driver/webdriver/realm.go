package webdriver

import (
	"context"
	"encoding/json"
	"errors"
	"strconv"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// realm is the helper among the page's own scripts, where the page can see and change what it does.
type realm struct {
	tab      *Tab
	frame    *frame
	document *document
}

// Realm implements driver.Tab.
func (t *Tab) Realm(ctx context.Context, wanted driver.Frame, helper driver.Helper) (driver.Realm, error) {
	return enqueue(t, func(ctx context.Context) (driver.Realm, error) {
		f, err := t.frameNamed(wanted.ID)
		if err != nil {
			return nil, err
		}
		code := "({setTimeout, clearTimeout, requestAnimationFrame}) => " + helper.Source
		if _, err := t.ask(ctx, f, call{method: "startHelper", code: code}); err != nil {
			return nil, err
		}
		return realm{t, f, f.document}, nil
	})(ctx)
}

// begin starts a call whose result may be a promise. That is asked for again until it is there, and other jobs go in between.
func (r realm) begin(method, code string, args ...any) driver.Answer {
	var id int
	step := func(c func() call) func(context.Context) (reply, error) {
		return enqueue(r.tab, func(ctx context.Context) (reply, error) {
			got, err := r.tab.ask(ctx, r.frame, c())
			if errors.Is(err, errCutOff) {
				return reply{Pending: true}, nil
			}
			return got, err
		})
	}
	latest := step(func() call {
		r.document.calls++
		id = r.document.calls
		return call{method: method, args: append([]any{id}, args...), code: code, in: r.document}
	})
	return func(ctx context.Context) (json.RawMessage, error) {
		for {
			got, err := latest(ctx)
			if err != nil || !got.Pending {
				return json.RawMessage(got.Value), err
			}
			latest = step(func() call { return call{method: "collect", args: []any{id}, in: r.document} })
		}
	}
}

func (r realm) Call(args ...any) driver.Answer { return r.begin("call", "", args) }

func (r realm) CallWithNode(_ context.Context, node tabstate.Node, args ...any) (driver.Answer, error) {
	return r.begin("call", "", args, node), nil
}

func (r realm) CallInPage(_ context.Context, function string, handles []int) (driver.Answer, error) {
	return r.begin("callInPage", function, handles), nil
}

func (r realm) FrameIn(ctx context.Context, handle int) (tabstate.FrameID, error) {
	return enqueue(r.tab, func(ctx context.Context) (tabstate.FrameID, error) {
		var number int
		err := r.tab.askFor(ctx, r.frame, call{method: "frameIn", args: []any{handle}, in: r.document}, &number)
		child := r.document.children[number]
		if err != nil || child == nil {
			return "", err
		}
		if child.stale { // The engine goes by its site next.
			_, err = r.tab.ask(ctx, child, call{method: "look"})
		}
		return child.id, err
	})(ctx)
}

func (r realm) OwnerOf(ctx context.Context, id tabstate.FrameID) (tabstate.Node, error) {
	return enqueue(r.tab, func(context.Context) (tabstate.Node, error) {
		for number, child := range r.document.children {
			if child.id == id && !r.document.gone {
				return tabstate.Node(strconv.Itoa(number)), nil
			}
		}
		return "", driver.ErrGone
	})(ctx)
}

func (realm) Release() {}
