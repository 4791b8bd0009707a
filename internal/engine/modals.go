package engine

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// Modals is what a page has opened and waits for an answer to.
type Modals struct {
	Dialog   *tabstate.Dialog
	Choosing bool // a file chooser is waiting
	Choosers int  // that the tab has opened
	Prompt   *tabstate.Prompt
}

// Modals returns the open dialog, without its words if its site may not be seen.
func (r *Reader) Modals() Modals {
	open := locked(r.page, func() tabstate.Modals { return r.page.state.Modals })
	modals := Modals{Dialog: open.Dialog, Choosing: open.Chooser != nil, Choosers: open.Choosers, Prompt: open.Prompt}
	if d := open.Dialog; d != nil && !r.shows(d.Site) {
		modals.Dialog = new(*d)
		modals.Dialog.Message, modals.Dialog.Default = "(withheld: "+d.Site.String()+" is not approved)", ""
	}
	return modals
}

// AnswerDialog answers the open dialog, and waits for what the page then goes on to do. A nil text keeps a prompt's default.
func (a *Actor) AnswerDialog(ctx context.Context, accept bool, text *string) error {
	p := a.page
	dialog := locked(p, func() *tabstate.Dialog { return p.state.Modals.Dialog })
	if dialog == nil {
		return errors.New("no dialog is open; take a snapshot to see the page")
	}
	if err := a.require(ctx, dialog.Site); err != nil {
		return err
	}
	if text == nil {
		text = &dialog.Default
	}
	w := p.beginWatch(false)
	w.watched = locked(p, func() []*Document { return p.interrupted })
	defer p.endWatch(w)
	err := p.waitForBrowser(ctx, func(ctx context.Context) error { return p.tab.AnswerDialog(ctx, accept, *text) })
	if err != nil && (!accept || !p.closesSoon(ctx)) {
		return err
	}
	p.apply(tabstate.DialogAnswered{Dialog: dialog, Accepted: accept})
	return a.settle(ctx, w)
}

// Chooser returns the document whose file chooser is waiting, with its input held by the helper.
// The caller closes the chooser once the page has its answer.
func (a *Actor) Chooser(ctx context.Context) (d *Document, closeChooser func(), err error) {
	p := a.page
	chooser := locked(p, func() *tabstate.Chooser { return p.state.Modals.Chooser })
	if chooser == nil {
		return nil, nil, errors.New("no file chooser is open; click the upload button or the file input first")
	}
	closeChooser = func() {
		p.update(func() {
			if p.state.Modals.Chooser == chooser {
				p.state.Modals.Chooser = nil
			}
		})
	}
	if d, err = a.requireDocument(ctx, chooser.Frame); err == nil && chooser.Input == "" {
		err = a.Tell(ctx, d, "holdChooser", nil)
	} else if err == nil {
		err = d.callWithNode(ctx, Act, "holdChooser", nil, chooser.Input)
	}
	if err != nil {
		closeChooser()
	}
	return d, closeChooser, err
}
