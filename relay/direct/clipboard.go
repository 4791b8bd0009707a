package direct

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/relay/browser"
)

// ReadClipboard implements browser.Browser.
func (b *Browser) ReadClipboard(ctx context.Context) (string, error) {
	return b.edit(ctx, "paste", `document.onpaste = event => text = event.clipboardData.getData('text/plain'); text = ''`)
}

// WriteClipboard implements browser.Browser.
func (b *Browser) WriteClipboard(ctx context.Context, text string) error {
	const onCopy = `document.oncopy = event => (event.clipboardData.setData('text/plain', text), false); text = `
	_, err := b.edit(ctx, "copy", onCopy+string(browser.Encode(text)))
	return err
}

// edit runs an editing command in a scratch tab, since CDP has no clipboard, and returns the tab's variable text.
func (b *Browser) edit(ctx context.Context, command, setup string) (text string, err error) {
	opened, err := b.Open(ctx, false, "")
	if err != nil {
		return "", err
	}
	scratch := opened.(*tab)
	defer func() { scratch.forget(); _ = scratch.Close(ctx) }()
	if _, err := scratch.Attach(ctx); err != nil {
		return "", err
	}
	c := scratch.channel("")
	if _, err := cdp.Call(ctx, c, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}); err != nil {
		return "", err
	}
	setup += "; new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
	if _, err := cdp.Call(ctx, c, runtime.Evaluate, runtime.EvaluateParams{Expression: setup, AwaitPromise: new(true)}); err != nil {
		return "", err
	}
	press := input.DispatchKeyEventParams{Type: "rawKeyDown", Commands: []string{command}}
	if _, err := cdp.Call(ctx, c, input.DispatchKeyEvent, press); err != nil {
		return "", err
	}
	result, err := cdp.Call(ctx, c, runtime.Evaluate, runtime.EvaluateParams{Expression: "text"})
	if err != nil {
		return "", err
	}
	err = browser.Decode(result.Result.Value, &text)
	return text, err
}
