package cdp

import (
	"context"
	"errors"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/protocol"
)

const (
	// newListenersPerLook bounds the messages of one look: each node takes one.
	newListenersPerLook = 400
	// crowded is how many listeners make their list too costly to ask for again.
	crowded = 5000
)

var clickEvents = []string{"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup"}

// listeners is what a realm has found out about its document's listeners.
type listeners struct {
	told    map[cdp.BackendNodeID]bool
	crowded bool
}

var _ driver.ListenerFinder = (*realm)(nil)

func (r *realm) CallWithListeners(ctx context.Context, args ...any) error {
	nodes, err := r.newListeners(ctx)
	if err != nil || len(nodes) == 0 {
		return err
	}
	defer r.releaseScratch()
	resolving := make([]reply[dom.ResolveNodeResult], len(nodes))
	for i, node := range nodes {
		params := dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: r.context, ObjectGroup: scratchGroup}
		resolving[i] = send(r.tab, r.frame.Process, dom.ResolveNode, params)
	}
	values := []any{args}
	for _, pending := range resolving {
		if node, err := pending.wait(ctx); err == nil && node.Object.ObjectID != "" { // It may be gone.
			values = append(values, node.Object.ObjectID)
		}
	}
	_, err = r.start(r.helper, callHelper, values...)(ctx)
	return err
}

func (r *realm) newListeners(ctx context.Context) (nodes []cdp.BackendNodeID, err error) {
	known, in := &r.listeners, r.frame.Process
	if known.crowded {
		return nil, nil
	}
	if err := r.findPageSide(ctx); err != nil {
		return nil, err
	}
	// It must not pierce. That would list the nodes of child frames, and resolving one of those here corrupts its frame's helper.
	params := domdebugger.GetEventListenersParams{ObjectID: r.pageSide, Depth: new(int64(-1))}
	found, err := send(r.tab, in, domdebugger.GetEventListeners, params).wait(ctx)
	if errors.Is(err, protocol.CodeBrowser) || errors.Is(err, protocol.CodeForbidden) { // An older extension does not pass it on.
		return nil, nil
	}
	if known.told == nil {
		known.told = map[cdp.BackendNodeID]bool{}
	}
	known.crowded = len(found.Listeners) > crowded
	for _, listener := range found.Listeners {
		if id := listener.BackendNodeID; len(nodes) < newListenersPerLook && !known.told[id] && slices.Contains(clickEvents, listener.Type) {
			known.told[id], nodes = true, append(nodes, id)
		}
	}
	return nodes, err
}
