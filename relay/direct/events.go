package direct

import (
	"github.com/chromedp/cdproto/target"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// subject has the fields by which the events below name what they are about.
type subject struct {
	TargetID   target.ID   `json:"targetId"`
	TargetInfo target.Info `json:"targetInfo"`
	SessionID  string      `json:"sessionId"`
	GUID       string      `json:"guid"`
	State      string      `json:"state"`
	FilePath   string      `json:"filePath"`
	Received   float64     `json:"receivedBytes"`
}

func subjectOf(m message) (s subject) {
	_ = browser.Decode(m.Params, &s) // An unreadable event is about nothing that is known.
	return s
}

func (b *Browser) browserEvent(m message) {
	s := subjectOf(m)
	b.mu.Lock()
	gone, opener, detached, downloader := b.tabs[s.TargetID], b.tabs[s.TargetInfo.OpenerID], b.owners[s.SessionID], b.downloads[s.GUID]
	b.mu.Unlock()
	switch {
	case m.Method == "Target.targetCreated" && opener != nil && s.TargetInfo.Type == "page":
		popup := b.add(s.TargetInfo.TargetID, false)
		b.observer.TabAdded(popup, protocol.Tab{ID: popup.id, Opener: opener.id})
	case m.Method == "Target.targetDestroyed" && gone != nil:
		gone.forget()
		b.observer.TabRemoved(gone.id)
	case m.Method == "Target.detachedFromTarget" && detached != nil:
		detached.Deliver(browser.Event{Method: protocol.EventDetached})
	case m.Method == "Browser.downloadProgress" && downloader != nil && s.State != "inProgress":
		download := protocol.Download{GUID: s.GUID, Path: s.FilePath, Size: int64(s.Received)}
		if s.State != "completed" {
			download.Error = s.State
		}
		b.mu.Lock()
		delete(b.downloads, s.GUID)
		b.mu.Unlock()
		downloader.Deliver(browser.Event{Method: protocol.EventDownload, Params: browser.Encode(download)})
	}
}

func (b *Browser) tabEvent(m message) {
	b.mu.Lock()
	t := b.owners[m.Session]
	if t == nil {
		b.mu.Unlock()
		return
	}
	event := browser.Event{Method: m.Method, Params: m.Params}
	if m.Session != t.session {
		event.Target = m.Session
	}
	switch m.Method {
	case "Target.attachedToTarget":
		b.owners[subjectOf(m).SessionID] = t
	case "Target.detachedFromTarget":
		delete(b.owners, subjectOf(m).SessionID)
	case "Page.downloadWillBegin":
		b.downloads[subjectOf(m).GUID] = t
	case "Inspector.targetCrashed":
		t.crashed = t.crashed || event.Target == ""
	case "Inspector.targetReloadedAfterCrash":
		t.crashed = t.crashed && event.Target != ""
	}
	b.mu.Unlock()
	t.Deliver(event)
}
