package tabstate

import (
	"time"

	"github.com/mcpextension/mcp-extension/internal/site"
)

// Prompt is a dialog of the browser's own, which swallows the tab's clicks and keys and which only the user can answer.
// Browsers tell of its cause, but not whether it is shown, nor always when it is closed.
type Prompt struct {
	SignIn bool      // or else it asks about opening another application
	Site   site.Site // that asks for the sign-in, if that is known

	request  RequestID
	document bool // the dialog outlasts the request, over an empty page
}

// Secret names the secret that would answer a sign-in.
func (p *Prompt) Secret() string {
	if !p.Site.OnWeb() {
		return site.LoginPrefix + "HOST"
	}
	return p.Site.LoginName()
}

// AppRequested is a navigation to an address that only another application can open.
type AppRequested struct{}

func (AppRequested) apply(t *Tab, _ time.Time) { t.Modals.Prompt = &Prompt{} }

// Challenged is a final response that asks for a user name and a password. If it is the page's, the browser then asks the user.
type Challenged struct{ ID RequestID }

func (e Challenged) apply(t *Tab, _ time.Time) {
	if r := t.Requests.byID[e.ID]; r != nil && t.Frames.Main.Navigation.loader == e.ID {
		t.Modals.Prompt = &Prompt{SignIn: true, Site: r.Site, request: e.ID, document: true}
	}
}

// SuspectedPrompt returns the dialog that would be to blame if input were lost now, if any.
// While a sign-in holds up a script's request, all that shows is that the request has no response.
func (t *Tab) SuspectedPrompt() *Prompt {
	if t.Modals.Prompt != nil {
		return t.Modals.Prompt
	}
	var newest *Request
	for _, r := range t.Requests.byID {
		if !r.Ended && r.Status == 0 && (newest == nil || r.Index > newest.Index) {
			newest = r
		}
	}
	if newest == nil {
		return nil
	}
	return &Prompt{SignIn: true, Site: newest.Site, request: newest.ID}
}

// PromptFound means that input was lost to a suspected dialog.
type PromptFound struct{ Prompt *Prompt }

func (e PromptFound) apply(t *Tab, _ time.Time) { t.Modals.Prompt = e.Prompt }

// PromptGone means that input got past a dialog. The same input may have raised the next.
type PromptGone struct{ Prompt *Prompt }

func (e PromptGone) apply(t *Tab, _ time.Time) {
	if t.Modals.Prompt == e.Prompt {
		t.Modals.Prompt = nil
	}
}

// requestEnded ends the sign-in that held a request up.
func (m *Modals) requestEnded(id RequestID) {
	if p := m.Prompt; p != nil && p.request == id && !p.document {
		m.Prompt = nil
	}
}

// pageReplaced ends a sign-in of the last page. The question about an application stays for as long as the tab is on one site.
func (m *Modals) pageReplaced(loader RequestID, sameSite bool) {
	if p := m.Prompt; p != nil && p.request != loader && (p.SignIn || !sameSite) {
		m.Prompt = nil
	}
}
