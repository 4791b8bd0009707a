package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/keys"
)

// ReadClipboard gives the clipboard's text. That needs an approval of its own, unless the session put it there.
var ReadClipboard = acting(Spec{Name: "read clipboard", Need: AnyTab}, func(ctx context.Context, a *engine.Actor, _ None) (string, error) {
	return a.Clipboard().Read(ctx)
})

// WriteClipboard puts text on the clipboard.
var WriteClipboard = acting(Spec{Name: "write clipboard", Need: AnyTab},
	done(func(ctx context.Context, a *engine.Actor, text string) error {
		return a.Clipboard().Write(ctx, text)
	}))

// Paste puts text on the clipboard and presses the paste key.
var Paste = acting(Spec{Name: "paste", Changes: true}, done(paste))

func paste(ctx context.Context, a *engine.Actor, text string) error {
	if err := a.Clipboard().Write(ctx, text); err != nil {
		return err
	}
	var into *engine.Document
	err := sendKeys(ctx, a, keys.Paste, func(in engine.Input, focus engine.Focused) error {
		var terminal bool
		if into = focus.Document(); a.Tell(ctx, into, "watchPaste", &terminal) == nil && terminal {
			return in.Press(ctx, keys.TerminalPaste, 0)
		}
		return in.Press(ctx, keys.Paste, 0)
	})
	var arrived bool
	if err == nil && a.Tell(ctx, into, "sawPaste", &arrived) == nil && !arrived {
		a.Note("The page kept the paste key for itself, so the browser pasted nothing. Check whether the text arrived.")
	}
	return err
}

// ClearButton clears a mouse button. On Linux the middle one pastes the user's selection, which cannot be read to compare.
func ClearButton(ctx context.Context, clipboard engine.Clipboard, button string) error {
	if button != "middle" {
		return nil
	}
	return clipboard.Require(ctx)
}

// Copier runs press, and returns what it made the page copy.
type Copier func(ctx context.Context, press func() error) (string, error)

// UnderClipboardRules runs press, which sends keys that may read or write the clipboard.
func UnderClipboardRules(ctx context.Context, clipboard engine.Clipboard, reads, writes bool, copying Copier, press func() error) error {
	switch {
	case !reads && !writes || clipboard.Granted():
		return press()
	case reads:
		if _, err := clipboard.Read(ctx); err != nil {
			return err
		}
		return press()
	}
	copied, err := copying(ctx, press)
	if err == nil && copied != "" {
		clipboard.Claim(ctx, copied)
	}
	return err
}
