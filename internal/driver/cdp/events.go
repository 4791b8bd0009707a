package cdp

import (
	"log/slog"

	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"

	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// handler takes an event on the transport's goroutine, so it must not block.
type handler func(t *Tab, event browser.Event)

func on[E any](take func(t *Tab, in process, event *E)) handler {
	return func(t *Tab, event browser.Event) {
		var decoded E
		if len(event.Params) > 0 && wire.Decode(event.Params, &decoded) != nil {
			slog.Warn("unreadable event", "method", event.Method)
			return
		}
		take(t, process(event.Target), &decoded)
	}
}

// translated is for an event that only has to be put in other words. One that turns into nil is of no interest.
func translated[E any](translate func(in process, event *E) tabstate.Event) handler {
	return on(func(t *Tab, in process, event *E) {
		if neutral := translate(in, event); neutral != nil {
			t.follower.Report(neutral)
		}
	})
}

func always(event tabstate.Event) handler {
	return func(t *Tab, _ browser.Event) { t.follower.Report(event) }
}

// inRoot is for an event that counts only in the tab's own process.
func inRoot(event tabstate.Event) handler {
	return func(t *Tab, e browser.Event) {
		if process(e.Target) == root {
			t.follower.Report(event)
		}
	}
}

var handlers = map[string]handler{
	protocol.EventDetached: always(tabstate.Detached{}),
	protocol.EventDownload: translated(downloadEnded),

	"Fetch.authRequired":                 on((*Tab).authRequired),
	"Fetch.requestPaused":                on((*Tab).requestPaused),
	"Input.dragIntercepted":              on((*Tab).dragIntercepted),
	"Inspector.targetCrashed":            translated(func(in process, _ *struct{}) tabstate.Event { return tabstate.Crashed{Process: in} }),
	"Inspector.targetReloadedAfterCrash": inRoot(tabstate.Detached{}), // The new page has none of the set-up.
	"Log.entryAdded":                     translated(entryAdded),

	"Network.loadingFailed":              translated(requestEnded),
	"Network.loadingFinished":            translated(requestEnded),
	"Network.requestWillBeSent":          on((*Tab).requestBegan),
	"Network.requestWillBeSentExtraInfo": translated(headersSent),
	"Network.responseReceived":           on((*Tab).responseBegan),
	"Network.responseReceivedExtraInfo":  on((*Tab).headersReceived),

	"Network.eventSourceMessageReceived":         translated(eventStreamed),
	"Network.webSocketClosed":                    translated(socketClosed),
	"Network.webSocketCreated":                   translated(socketOpened),
	"Network.webSocketFrameError":                translated(socketClosed),
	"Network.webSocketFrameReceived":             socketFrame(false),
	"Network.webSocketFrameSent":                 socketFrame(true),
	"Network.webSocketHandshakeResponseReceived": translated(responded),
	"Network.webSocketWillSendHandshakeRequest":  translated(socketGreeted),

	"Page.domContentEventFired":            inRoot(tabstate.Navigated{Stage: tabstate.Parsed}),
	"Page.downloadWillBegin":               translated(downloadBegan),
	"Page.fileChooserOpened":               translated(chooserOpened),
	"Page.frameAttached":                   translated(frameAdded),
	"Page.frameClearedScheduledNavigation": navigated(tabstate.Withdrawn),
	"Page.frameDetached":                   translated(frameRemoved),
	"Page.frameNavigated":                  on((*Tab).documentReplaced),
	"Page.frameRequestedNavigation":        navigated(tabstate.Requested),
	"Page.frameStartedNavigating":          navigated(tabstate.Started),
	"Page.frameStoppedLoading":             navigated(tabstate.Stopped),
	"Page.javascriptDialogClosed":          translated(dialogEnded),
	"Page.javascriptDialogOpening":         translated(dialogOpened),
	"Page.navigatedWithinDocument":         navigated(tabstate.MovedWithin),
	"Page.screencastFrame":                 on((*Tab).filmed),
	"Page.windowOpen":                      always(tabstate.PopupOpened{}),

	"Runtime.consoleAPICalled":        on((*Tab).consoleCalled),
	"Runtime.exceptionThrown":         on((*Tab).exceptionThrown),
	"Runtime.executionContextCreated": on((*Tab).contextCreated),

	"Target.attachedToTarget":   on((*Tab).targetAttached),
	"Target.detachedFromTarget": translated(processEnded),

	"WebMCP.toolResponded": on((*Tab).toolResponded),
	"WebMCP.toolsAdded":    on((*Tab).toolsAdded),
	"WebMCP.toolsRemoved":  on((*Tab).toolsRemoved),
}

func (t *Tab) receive(event browser.Event) {
	if handle := handlers[event.Method]; handle != nil {
		handle(t, event)
	}
}

type navigationEvent struct {
	Frame       tabstate.FrameID   `json:"frameId"`
	Loader      tabstate.RequestID `json:"loaderId"`
	Disposition string             `json:"disposition"`
	Type        string             `json:"navigationType"`
	URL         string             `json:"url"`
}

func navigated(stage tabstate.Stage) handler {
	return translated(func(_ process, e *navigationEvent) tabstate.Event {
		event := tabstate.Navigated{Frame: e.Frame, Stage: stage, Loader: e.Loader, URL: e.URL}
		switch {
		case stage == tabstate.Started && opensApp(e.URL):
			return tabstate.AppRequested{}
		case stage == tabstate.Requested && e.Disposition != "currentTab":
			return nil
		case stage == tabstate.Started && (e.Type == "sameDocument" || e.Type == "historySameDocument"):
			event.Stage = tabstate.StartedWithin
		}
		return event
	})
}

func frameAdded(in process, e *page.EventFrameAttached) tabstate.Event {
	return tabstate.FrameAdded{Process: in, ID: tabstate.FrameID(e.FrameID), Parent: tabstate.FrameID(e.ParentFrameID)}
}

func (t *Tab) documentReplaced(in process, e *page.EventFrameNavigated) {
	t.rescueConsole(tabstate.FrameID(e.Frame.ID), in == root && e.Frame.ParentID == "")
	if event := frameCommitted(in, e); event != nil {
		t.follower.Report(event)
	}
}

func frameCommitted(in process, e *page.EventFrameNavigated) tabstate.Event {
	return tabstate.FrameCommitted{
		FrameInfo: frameInfo(in, e.Frame), Loader: tabstate.RequestID(e.Frame.LoaderID), Restored: e.Type == "BackForwardCacheRestore",
	}
}

func frameRemoved(in process, e *page.EventFrameDetached) tabstate.Event {
	return tabstate.FrameRemoved{Process: in, ID: tabstate.FrameID(e.FrameID), Moving: e.Reason == "swap"}
}

func processEnded(_ process, e *target.EventDetachedFromTarget) tabstate.Event {
	return tabstate.ProcessEnded{Process: process(e.SessionID)}
}

func dialogOpened(_ process, e *page.EventJavascriptDialogOpening) tabstate.Event {
	return tabstate.DialogOpened{
		Frame: tabstate.FrameID(e.FrameID), URL: e.URL, Type: string(e.Type), Message: e.Message, Default: e.DefaultPrompt,
	}
}

func dialogEnded(_ process, e *page.EventJavascriptDialogClosed) tabstate.Event {
	return tabstate.DialogEnded{Accepted: e.Result, Text: e.UserInput}
}

func chooserOpened(_ process, e *page.EventFileChooserOpened) tabstate.Event {
	if e.BackendNodeID == 0 {
		return nil
	}
	return tabstate.ChooserOpened{Frame: tabstate.FrameID(e.FrameID), Input: nodeNamed(e.BackendNodeID)}
}

type downloadEvent struct {
	Frame tabstate.FrameID `json:"frameId"`
	ID    string           `json:"guid"`
	URL   string           `json:"url"`
	Name  string           `json:"suggestedFilename"`
}

func downloadBegan(_ process, e *downloadEvent) tabstate.Event { return tabstate.DownloadBegan(*e) }

func downloadEnded(_ process, e *protocol.Download) tabstate.Event {
	return tabstate.DownloadEnded{ID: e.GUID, Path: e.Path, Size: e.Size, Error: e.Error}
}
