package page

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"

	"github.com/mcpextension/mcp-extension/relay/browser"
)

// Dialog is an alert, confirm, prompt or beforeunload dialog.
type Dialog struct {
	Type    string
	Message string
	Default string
	Site    string
	Number  int // counts from 1 in each tab

	interrupted []*document // those that the action which opened it was watching
}

type chooser struct {
	frame *frame
	input cdp.BackendNodeID
}

func (p *Page) dialogOpened(_ string, e *cdppage.EventJavascriptDialogOpening) {
	site := cmp.Or(browser.SiteOf(e.URL), p.siteOf(e.FrameID))
	// Only a blank document itself can tell who made it, and now it cannot be asked.
	if site == "" && !p.steered && p.main.document == nil {
		site = opaqueSite
	}
	p.dialogs++
	p.dialog = &Dialog{Number: p.dialogs, Type: string(e.Type), Message: e.Message, Default: e.DefaultPrompt, Site: site}
}

func (p *Page) chooserOpened(_ string, e *cdppage.EventFileChooserOpened) {
	if f := p.frames[e.FrameID]; f != nil && e.BackendNodeID != 0 {
		p.chooser = &chooser{f, e.BackendNodeID}
	}
}

// Modal returns the open dialog, if any, and whether a file chooser is waiting.
func (v *View) Modal() (dialog *Dialog, choosing bool) {
	v.update(func() {
		if choosing = v.chooser != nil; v.dialog != nil {
			dialog = new(*v.dialog)
		}
	})
	if dialog != nil && !v.gate.Shows(dialog.Site) {
		dialog.Message, dialog.Default = "(withheld: "+dialog.Site+" is not approved)", ""
	}
	return dialog, choosing
}

// HandleDialog answers the open dialog. A nil text keeps a prompt's default.
func (v *View) HandleDialog(ctx context.Context, accept bool, text *string) error {
	dialog := locked(v.Page, func() *Dialog { return v.dialog })
	if dialog == nil {
		return errors.New("no dialog is open; take a snapshot to see the page")
	}
	if err := v.gate.Require(ctx, dialog.Site); err != nil {
		return err
	}
	if text == nil {
		text = &dialog.Default
	}
	a := v.begin()
	a.watched = locked(v.Page, func() []*document { return dialog.interrupted })
	defer v.end(a)
	_, err := send(v.Page, "", cdppage.HandleJavaScriptDialog, cdppage.HandleJavaScriptDialogParams{Accept: accept, PromptText: *text}).waitForBrowser(ctx)
	if err != nil && (!accept || !v.closesSoon(ctx)) {
		return err
	}
	v.update(func() {
		if v.dialog == dialog {
			v.dialog = nil
		}
		if n := &v.main.navigation; dialog.Type == "beforeunload" && !accept {
			n.pending = none
		} else if !n.idle() {
			n.since = a.began.Add(1) // The load that the dialog held up is now this action's.
		}
	})
	return v.settle(ctx, a)
}
