package page

import (
	"log/slog"

	"github.com/chromedp/cdproto/input"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// handler applies an event to the page's state. It runs under the page's lock, so it must not block.
type handler func(p *Page, event browser.Event)

func on[E any](apply func(p *Page, session string, event *E)) handler {
	return func(p *Page, event browser.Event) {
		var decoded E
		if err := browser.Decode(event.Params, &decoded); err != nil {
			slog.Warn("unreadable event", "method", event.Method)
			return
		}
		apply(p, event.Target, &decoded)
	}
}

var handlers = map[string]handler{
	protocol.EventDetached: func(p *Page, _ browser.Event) { p.attached, p.dialog, p.chooser = false, nil, nil },
	protocol.EventDownload: on((*Page).downloadEnded),

	"Fetch.requestPaused":   on((*Page).requestPaused),
	"Input.dragIntercepted": on(func(p *Page, _ string, e *input.EventDragIntercepted) { p.drag = e.Data }),

	"Inspector.targetCrashed":            (*Page).targetCrashed,
	"Inspector.targetReloadedAfterCrash": (*Page).targetRecovered,

	"Log.entryAdded": on((*Page).entryAdded),

	"Network.loadingFailed":              on((*Page).requestEnded),
	"Network.loadingFinished":            on((*Page).requestEnded),
	"Network.requestWillBeSent":          on((*Page).requestStarted),
	"Network.requestWillBeSentExtraInfo": on((*Page).requestHeadersSent),
	"Network.responseReceived":           on((*Page).responseReceived),
	"Network.responseReceivedExtraInfo":  on((*Page).responseHeadersReceived),

	"Page.domContentEventFired": func(p *Page, e browser.Event) {
		if e.Target == "" {
			p.main.navigation.parse()
		}
	},
	"Page.downloadWillBegin":               on((*Page).downloadBegan),
	"Page.fileChooserOpened":               on((*Page).chooserOpened),
	"Page.frameAttached":                   on((*Page).frameAttached),
	"Page.frameClearedScheduledNavigation": onNavigation((*navigation).withdraw),
	"Page.frameDetached":                   on((*Page).frameDetached),
	"Page.frameNavigated":                  on((*Page).frameNavigated),
	"Page.frameRequestedNavigation":        onNavigation((*navigation).request),
	"Page.frameStartedNavigating":          onNavigation((*navigation).start),
	"Page.frameStoppedLoading":             onNavigation((*navigation).stop),
	"Page.javascriptDialogClosed":          func(p *Page, _ browser.Event) { p.dialog = nil },
	"Page.javascriptDialogOpening":         on((*Page).dialogOpened),
	"Page.navigatedWithinDocument":         onNavigation((*navigation).moveWithinDocument),
	"Page.windowOpen":                      func(p *Page, _ browser.Event) { p.popups++ },

	"Runtime.consoleAPICalled":        on((*Page).consoleCalled),
	"Runtime.exceptionThrown":         on((*Page).exceptionThrown),
	"Runtime.executionContextCreated": on((*Page).contextCreated),

	"Target.attachedToTarget":   on((*Page).targetAttached),
	"Target.detachedFromTarget": on((*Page).targetDetached),

	"WebMCP.toolResponded": on((*Page).pageToolResponded),
	"WebMCP.toolsAdded":    on((*Page).pageToolsAdded),
	"WebMCP.toolsRemoved":  on((*Page).pageToolsRemoved),
}

func onNavigation(apply func(*navigation, navigationEvent)) handler {
	return on(func(p *Page, _ string, event *navigationEvent) {
		if f := p.frames[event.FrameID]; f != nil {
			apply(&f.navigation, *event)
		}
	})
}

func (p *Page) receive(event browser.Event) {
	handle := handlers[event.Method]
	if handle == nil {
		return
	}
	p.update(func() {
		if p.attached || event.Method == protocol.EventDownload {
			handle(p, event)
		}
	})
}
