package bidi

import (
	"crypto/rand"
	"log/slog"
	"os"
	"slices"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
	"github.com/mcpextension/mcp-extension/protocol"
)

// handler takes an event on the socket's goroutine, so it must not block.
type handler func(f *Firefox, m message)

func on[E any](take func(f *Firefox, event *E)) handler {
	return func(f *Firefox, m message) {
		var event E
		if wire.Decode(m.Params, &event) != nil {
			slog.Warn("unreadable event", "method", m.Method)
			return
		}
		take(f, &event)
	}
}

// inTab is for an event that is of interest only if it is about a frame of a held tab.
func inTab[E interface{ frame() tabstate.FrameID }](take func(t *Tab, event *E)) handler {
	return on(func(f *Firefox, event *E) {
		if t := f.ownerOf((*event).frame()); t != nil {
			take(t, event)
		}
	})
}

// handlers also lists the events to subscribe to. That is for all tabs, or a popup's first events would be missed.
var handlers = sync.OnceValue(func() map[string]handler {
	return map[string]handler{
		"browsingContext.contextCreated":      on((*Firefox).contextCreated),
		"browsingContext.contextDestroyed":    on((*Firefox).contextDestroyed),
		"browsingContext.domContentLoaded":    inTab((*Tab).parsed),
		"browsingContext.downloadEnd":         on((*Firefox).downloadEnded),
		"browsingContext.downloadWillBegin":   inTab((*Tab).downloadBegan),
		"browsingContext.fragmentNavigated":   inTab((*Tab).movedWithin),
		"browsingContext.historyUpdated":      inTab((*Tab).movedWithin),
		"browsingContext.load":                inTab((*Tab).loaded),
		"browsingContext.navigationCommitted": inTab((*Tab).committed),
		"browsingContext.navigationFailed":    inTab((*Tab).failed),
		"browsingContext.navigationStarted":   inTab((*Tab).started),
		"browsingContext.userPromptClosed":    inTab((*Tab).dialogClosed),
		"browsingContext.userPromptOpened":    inTab((*Tab).dialogOpened),
		"input.fileDialogOpened":              inTab((*Tab).chooserOpened),
		"log.entryAdded":                      inTab((*Tab).logged),
		"network.authRequired":                on((*Firefox).authRequired),
		"network.beforeRequestSent":           on((*Firefox).requestSent),
		"network.fetchError":                  inTab((*Tab).requestFailed),
		"network.responseCompleted":           inTab((*Tab).requestEnded),
		"network.responseStarted":             inTab((*Tab).responded),
		"script.realmCreated":                 inTab((*Tab).realmCreated),
	}
})

func (f *Firefox) receive(m message) {
	if handle := handlers()[m.Method]; handle != nil {
		handle(f, m)
	}
}

func (f *Firefox) contextCreated(info *contextInfo) {
	if t := f.ownerOf(info.Parent); t != nil {
		t.addFrame(info.ID, info.Parent)
		t.report(tabstate.FrameAdded{ID: info.ID, Parent: info.Parent})
		return
	}
	if info.Parent != "" {
		return
	}
	f.locked(func() { f.front = nil }) // The new tab may have taken the front.
	if opener := f.ownerOf(info.Opener); opener != nil {
		if popup := opener.browser.hold(info.ID, false); popup != nil {
			opener.report(tabstate.PopupOpened{})
			opener.browser.observer.TabAdded(popup, protocol.Tab{ID: popup.ID(), Opener: opener.ID()})
		}
	}
}

func (f *Firefox) contextDestroyed(info *contextInfo) {
	switch t := f.ownerOf(info.ID); {
	case t == nil:
	case t.top == info.ID:
		t.closed()
	default:
		t.removeFrame(*info)
		t.report(tabstate.FrameRemoved{ID: info.ID})
	}
}

// pageEvent has the fields of the events of the browsingContext, input and script modules.
type pageEvent struct {
	Frame      tabstate.FrameID `json:"context"`
	Navigation string           `json:"navigation"`
	URL        string           `json:"url"`
	Type       string           `json:"type"`
	Message    string           `json:"message"`
	Default    string           `json:"defaultValue"`
	Element    value            `json:"element"`
	Name       string           `json:"suggestedFilename"`
	Status     string           `json:"status"`
	Path       string           `json:"filepath"`
	Sandbox    string           `json:"sandbox"`
}

func (e pageEvent) frame() tabstate.FrameID { return e.Frame }

func (t *Tab) dialogOpened(e *pageEvent) {
	t.report(tabstate.DialogOpened{Frame: e.Frame, Type: e.Type, Message: e.Message, Default: e.Default})
}

func (t *Tab) dialogClosed(*pageEvent) {
	t.report(tabstate.DialogClosed{})
}

func (t *Tab) chooserOpened(e *pageEvent) {
	t.report(tabstate.ChooserOpened{Frame: e.Frame, Input: e.Element.Node})
}

// download is one that has yet to end. Firefox gives it no id, and its frame may be gone by then.
type download struct {
	tab        *Tab
	id         string
	navigation string
}

func (t *Tab) downloadBegan(e *pageEvent) {
	d := download{t, rand.Text(), e.Navigation}
	t.firefox.locked(func() { t.firefox.downloads[e.URL] = append(t.firefox.downloads[e.URL], d) })
	t.report(tabstate.DownloadBegan{Frame: e.Frame, ID: d.id, URL: e.URL, Name: e.Name})
	t.failed(e) // The navigation, if there was one, brings no document.
}

func (f *Firefox) downloadEnded(e *pageEvent) {
	var d download
	f.locked(func() {
		running := f.downloads[e.URL]
		if i := slices.IndexFunc(running, func(d download) bool { return d.navigation == e.Navigation }); i >= 0 {
			d = running[i]
			if f.downloads[e.URL] = slices.Delete(running, i, i+1); len(running) == 1 {
				delete(f.downloads, e.URL)
			}
		}
	})
	ended := tabstate.DownloadEnded{ID: d.id, Path: e.Path}
	if e.Status != "complete" {
		ended.Error = e.Status
	} else if file, err := os.Stat(e.Path); err == nil { // Firefox does not tell the size.
		ended.Size = file.Size()
	}
	if d.tab != nil {
		d.tab.report(ended)
	}
}
