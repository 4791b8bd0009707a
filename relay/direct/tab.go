package direct

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"maps"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// tab implements browser.Tab with the Target domain.
type tab struct {
	browser.Listener
	browser *Browser
	id      int
	target  target.ID
	lent    bool

	// The browser's mutex guards these.
	session string
	crashed bool
}

func (t *tab) ID() int { return t.id }

func (t *tab) channel(frame string) channel {
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	// With no session at all, a command would go to the browser itself.
	return channel{socket: t.browser.socket, id: cmp.Or(frame, t.session, "detached")}
}

func (t *tab) Send(frame, method string, params json.RawMessage) *browser.Call {
	return t.channel(frame).send(method, params)
}

func (t *tab) Attach(ctx context.Context) (attached protocol.Attached, err error) {
	t.detach()
	b := t.browser
	result, err := cdp.Call(ctx, b.root(), target.AttachToTarget, target.AttachToTargetParams{TargetID: t.target, Flatten: new(true)})
	if err != nil {
		return attached, err
	}
	b.mu.Lock()
	crashed := t.crashed
	t.session, t.crashed, b.owners[string(result.SessionID)] = string(result.SessionID), false, t
	b.mu.Unlock()
	if crashed {
		attached.Note = "The tab had crashed and was reloaded."
		_, err = cdp.Call(ctx, t.channel(""), page.Reload, page.ReloadParams{})
	}
	return attached, err
}

func (t *tab) detach() {
	b := t.browser
	b.mu.Lock()
	session := t.session
	t.session = ""
	maps.DeleteFunc(b.owners, func(_ string, owner *tab) bool { return owner == t })
	b.mu.Unlock()
	if session != "" {
		b.root().send(target.DetachFromTarget.Method, browser.Encode(target.DetachFromTargetParams{SessionID: target.SessionID(session)}))
	}
}

func (t *tab) forget() {
	t.detach()
	t.browser.mu.Lock()
	defer t.browser.mu.Unlock()
	delete(t.browser.tabs, t.target)
}

func (t *tab) Info(ctx context.Context) (protocol.Tab, error) {
	result, err := cdp.Call(ctx, t.browser.root(), target.GetTargetInfo, target.GetTargetInfoParams{TargetID: t.target})
	if err != nil {
		return protocol.Tab{}, err
	}
	return protocol.Tab{ID: t.id, URL: result.TargetInfo.URL, Title: result.TargetInfo.Title, Lent: t.lent, Visible: true}, nil
}

func (t *tab) Blank(ctx context.Context) error {
	_, err := cdp.Call(ctx, t.channel(""), page.Navigate, page.NavigateParams{URL: "about:blank"})
	return err
}

func (t *tab) Show(ctx context.Context) error {
	_, err := cdp.Call(ctx, t.browser.root(), target.ActivateTarget, target.ActivateTargetParams{TargetID: t.target})
	return err
}

func (t *tab) Hide(context.Context) error {
	return errors.New("a tab cannot be hidden over --cdp-endpoint; focus another one instead")
}

func (t *tab) Release(context.Context) error {
	t.forget()
	return nil
}

func (t *tab) Close(ctx context.Context) error {
	_, err := cdp.Call(ctx, t.browser.root(), target.CloseTarget, target.CloseTargetParams{TargetID: t.target})
	return err
}
