package tabstate

import (
	"cmp"
	"time"

	"github.com/mcpextension/mcp-extension/internal/site"
)

// Dialog is an alert, confirm, prompt or beforeunload dialog.
type Dialog struct {
	Type    string
	Message string
	Default string
	Site    site.Site `json:"-"`
	Number  int       // counts from 1 in each tab
}

// Node is a driver's name for a node of a document.
type Node string

// Chooser is a file chooser that waits for files.
type Chooser struct {
	Frame *Frame
	Input Node // none for a picker that a script opened
}

// Modals is what a page has opened and waits for an answer to.
type Modals struct {
	Dialog  *Dialog
	Chooser *Chooser
	Prompt  *Prompt // it outlasts an attachment
	dialogs int
	// Choosers counts those that have been opened.
	Choosers int
	// UsersAnswer is to the last dialog that was answered while no action ran.
	UsersAnswer Answer
}

func (m *Modals) clear() { m.Dialog, m.Chooser = nil, nil }

// DialogOpened blocks the page.
type DialogOpened struct {
	Frame                       FrameID
	URL, Type, Message, Default string
}

func (e DialogOpened) apply(t *Tab, _ time.Time) {
	owner := cmp.Or(site.Of(e.URL), t.Frames.SiteOf(e.Frame))
	// Only a blank document itself can tell who made it, and now it cannot be asked.
	if owner == site.Blank && !t.Steered && !t.Frames.Main.identified {
		owner = site.Opaque
	}
	t.Modals.dialogs++
	t.Modals.Dialog = &Dialog{Number: t.Modals.dialogs, Type: e.Type, Message: e.Message, Default: e.Default, Site: owner}
}

// DialogClosed is the browser's word that no dialog is open.
type DialogClosed struct{}

func (DialogClosed) apply(t *Tab, _ time.Time) { t.Modals.Dialog = nil }

// DialogAnswered is the session's own answer. The page may have opened its next dialog by then.
type DialogAnswered struct {
	Dialog   *Dialog
	Accepted bool
}

func (e DialogAnswered) apply(t *Tab, now time.Time) {
	if t.Modals.Dialog == e.Dialog {
		t.Modals.Dialog = nil
	}
	if n := &t.Frames.Main.Navigation; e.Dialog.Type == "beforeunload" && !e.Accepted {
		n.Abandon()
	} else if !n.Idle() {
		n.Since = now // The load that the dialog held up now belongs to the answer.
	}
}

// ChooserOpened is a file chooser that the driver kept from showing.
type ChooserOpened struct {
	Frame FrameID
	Input Node
}

func (e ChooserOpened) apply(t *Tab, _ time.Time) {
	if f := t.Frames.Get(e.Frame); f != nil {
		t.Modals.Chooser = &Chooser{f, e.Input}
		t.Modals.Choosers++
	}
}
