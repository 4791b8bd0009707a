package bridge

import (
	"context"
	"encoding/json"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// tab implements browser.Tab with the extension's operations.
type tab struct {
	browser.Listener
	session *Session
	id      int
}

func (t *tab) ID() int { return t.id }

func (t *tab) Send(target, method string, params json.RawMessage) *browser.Call {
	return t.session.start(protocol.Message{Method: method, Tab: t.id, Target: target, Params: params})
}

func (t *tab) Attach(ctx context.Context) (attached protocol.Attached, err error) {
	err = t.session.do(ctx, protocol.OpAttach, t.id, nil, &attached)
	return attached, err
}

func (t *tab) Info(ctx context.Context) (info protocol.Tab, err error) {
	err = t.session.do(ctx, protocol.OpInfo, t.id, nil, &info)
	return info, err
}

func (t *tab) Blank(ctx context.Context) error {
	return t.session.do(ctx, protocol.OpBlank, t.id, nil, nil)
}

func (t *tab) Show(ctx context.Context) error {
	return t.session.do(ctx, protocol.OpShow, t.id, nil, nil)
}

func (t *tab) Hide(ctx context.Context) error {
	return t.session.do(ctx, protocol.OpHide, t.id, nil, nil)
}

func (t *tab) Release(ctx context.Context) error {
	defer t.session.forget(t.id)
	return t.session.do(ctx, protocol.OpRelease, t.id, nil, nil)
}

func (t *tab) Close(ctx context.Context) error {
	return t.session.do(ctx, protocol.OpClose, t.id, nil, nil)
}
