package webdriver

import (
	"context"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// dialog is an open one.
type dialog struct {
	tabstate.DialogOpened
	closed chan struct{}
}

// parseDialog reads the mark that page/dialogs.js adds. A dialog that opened before the watcher came has none.
func parseDialog(text string) tabstate.DialogOpened {
	at := strings.LastIndexAny(text, "\u2061\u2062\u2063")
	if at < 0 {
		return tabstate.DialogOpened{Type: "unknown", Message: text}
	}
	mark, size := utf8.DecodeRuneInString(text[at:])
	return tabstate.DialogOpened{Type: []string{"alert", "confirm", "prompt"}[mark-'\u2061'], Message: text[:at], Default: text[at+size:]}
}

func (t *Tab) openDialog() (open *dialog) {
	t.locked(func() { open = t.dialog })
	return open
}

// findDialog asks whether a dialog is open, and reports any change.
func (t *Tab) findDialog(ctx context.Context) (open bool) {
	t.answering.Lock()
	defer t.answering.Unlock()
	var text string
	switch err := t.send(ctx, nil, command{path: "/alert/text", result: &text}); {
	case errors.Is(err, noDialog):
		t.dialogClosed()
	case err == nil && t.openDialog() == nil:
		found := &dialog{parseDialog(text), make(chan struct{})}
		var opened chan struct{}
		t.locked(func() {
			found.Frame, found.URL = mainFrame, t.history.url()
			t.dialog, opened, t.dialogOpened = found, t.dialogOpened, make(chan struct{})
		})
		t.report(found.DialogOpened)
		close(opened)
	}
	return t.openDialog() != nil
}

func (t *Tab) dialogClosed() {
	var was *dialog
	if t.locked(func() { was, t.dialog = t.dialog, nil }); was != nil {
		t.report(tabstate.DialogClosed{})
		close(was.closed)
	}
}

// untilDialog returns a context that ends when a dialog opens, for a wait that the engine does not watch over.
func (t *Tab) untilDialog(ctx context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancel(ctx)
	var opened chan struct{}
	t.locked(func() {
		if opened = t.dialogOpened; t.dialog != nil {
			cancel()
		}
	})
	go func() {
		select {
		case <-opened:
			cancel()
		case <-ctx.Done():
		}
	}()
	return ctx, cancel
}

// sendWhenFree is send for a command that the browser refuses, unrun, while a dialog is open.
func (t *Tab) sendWhenFree(ctx context.Context, in *frame, cmd command) error {
	for {
		if open := t.openDialog(); open != nil {
			select {
			case <-open.closed:
			case <-ctx.Done():
				return context.Cause(ctx)
			}
		}
		err := t.send(ctx, in, cmd)
		if !errors.Is(err, dialogOpen) {
			return err
		}
		t.findDialog(ctx)
	}
}

// AnswerDialog implements driver.Tab.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text string) error {
	t.answering.Lock()
	defer t.answering.Unlock()
	path := "/alert/dismiss"
	if open := t.openDialog(); accept {
		path = "/alert/accept"
		if open != nil && (open.Type == "prompt" || text != "") {
			err := t.send(ctx, nil, command{path: "/alert/text", body: object{"text": text}})
			if err != nil && !errors.Is(err, notInteractable) { // That is a dialog with no field.
				return err
			}
		}
	}
	err := t.send(ctx, nil, command{path: path, body: object{}})
	if err == nil || errors.Is(err, noDialog) {
		t.dialogClosed()
	}
	return err
}
