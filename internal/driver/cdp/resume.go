package cdp

import (
	"context"
	"encoding/json"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/wire"
	"github.com/mcpextension/mcp-extension/protocol"
)

// The browser takes the debugger away whenever another extension puts a frame into the tab. This file lets work that
// was under way go on after the next Attach, with nothing done twice.

var _ driver.Rejoiner = (*realm)(nil)

// Rejoin implements driver.Rejoiner. The world and its variables are still there; only the remote objects are not.
func (r *realm) Rejoin(ctx context.Context, frame driver.Frame) error {
	params := page.CreateIsolatedWorldParams{FrameID: cdp.FrameID(frame.ID), WorldName: r.world}
	world, err := send(r.tab, frame.Process, page.CreateIsolatedWorld, params).wait(ctx)
	if err != nil {
		return err
	}
	found, err := send(r.tab, frame.Process, runtime.Evaluate, runtime.EvaluateParams{
		Expression: "globalThis.mcpRealm?.token === " + string(wire.Encode(r.token)) + " && mcpHelper", ContextID: world.ExecutionContextID,
	}).wait(ctx)
	if err != nil {
		return err
	}
	if found.Result.ObjectID == "" {
		return driver.ErrGone
	}
	r.frame, r.context, r.helper, r.pageSide = frame, world.ExecutionContextID, found.Result.ObjectID, ""
	r.rejoined++
	return nil
}

// callOnce keeps the latest answers by number, so that a call which is sent again is not run again.
const callOnce = `function (token, number, list) {
	if (globalThis.mcpRealm?.token !== token) globalThis.mcpRealm = { token, answers: new Map() };
	const { answers } = mcpRealm;
	if (!answers.has(number)) answers.set(number, this.call(...list));
	for (const old of answers.keys()) if (old < number - 2) answers.delete(old);
	return answers.get(number);
}`

// Call implements driver.Realm.
func (r *realm) Call(args ...any) driver.Answer {
	r.calls++
	number, rejoined := r.calls, r.rejoined
	answer := r.start(r.helper, callOnce, r.token, number, args)
	return func(ctx context.Context) (json.RawMessage, error) {
		if rejoined != r.rejoined {
			rejoined, answer = r.rejoined, r.start(r.helper, callOnce, r.token, number, args)
		}
		return answer(ctx)
	}
}

// Input implements driver.Tab. After another Attach, an event that never left the extension is sent,
// and one that the browser took counts as delivered: it is only the acknowledgement that a detach drops.
func (t *Tab) Input(event driver.Input) driver.Pending {
	attachment, pending := t.attachments.Load(), t.sendInput(event)
	return func(ctx context.Context) error {
		err := pending(ctx)
		lost, is := errors.AsType[*protocol.Error](err)
		if !is || attachment == t.attachments.Load() {
			return err
		}
		switch lost.Fate {
		case "taken":
			return nil
		case "unsent":
			attachment, pending = t.attachments.Load(), t.sendInput(event)
			return pending(ctx)
		default:
			return err
		}
	}
}
