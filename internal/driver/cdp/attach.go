package cdp

import (
	"cmp"
	"context"
	"math"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/cdproto/webmcp"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const (
	attachLimit = 3 * time.Second
	// drawingLinger is how long a hidden tab goes on being drawn after it was last used.
	drawingLinger = 15 * time.Second
)

// Attach implements driver.Tab.
func (t *Tab) Attach(ctx context.Context, to driver.Follower, setup driver.Setup) (note string, err error) {
	t.first.Do(func() {
		t.follower, t.setup = to, setup
		t.transport.Listen(t.receive)
	})
	attached, err := t.transport.Attach(ctx)
	if err != nil {
		return "", err
	}
	t.attachments.Add(1)
	t.Rest()
	t.locked(func() { t.film = nil })
	t.locked(func() { t.private, t.drag, t.dragShown = t.private || attached.Private, nil, false })
	t.locked(func() { clear(t.worn) })
	to.Report(tabstate.Attached{})
	return attached.Note, t.setUp(ctx, root)
}

// setUp enables what the engine needs in the tab or in an out-of-process frame. Runtime comes later: see console.go.
func (t *Tab) setUp(ctx context.Context, in process) error {
	var private bool
	t.locked(func() {
		private = t.private
		delete(t.replay.allowance, in)
	})
	if private {
		send(t, in, runtime.DiscardConsoleEntries, cdp.Empty{})
		send(t, in, log.Clear, cdp.Empty{})
	}
	send(t, in, page.Enable, page.EnableParams{})
	tree := send(t, in, page.GetFrameTree, cdp.Empty{})
	send(t, in, inspector.Enable, cdp.Empty{})
	send(t, in, network.Enable, network.EnableParams{
		MaxTotalBufferSize: new(int64(2 * maxBodyBytes)), MaxResourceBufferSize: new(int64(maxBodyBytes)),
		MaxPostDataSize: new(int64(maxFormBytes)),
	})
	send(t, in, webmcp.Enable, cdp.Empty{})
	// Without this a hidden tab draws no frames, and acknowledges input only to drop it.
	send(t, in, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	for _, script := range t.setup.InitScripts {
		send(t, in, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	}
	if t.setup.BypassServiceWorkers {
		send(t, in, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	}
	rules := t.follower.Rules(in)
	if rules.Offline || rules.Intercept != nil || rules.SignIn != nil {
		t.sendRules(in, rules)
	}
	if t.sendEmulation(in); in != root { // The tab's own site is not known yet.
		t.sendPersona(in)
	}
	// There is no filter, because the browser holds back workers that a filter leaves out too, and nothing could start those.
	children := target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)}
	last := send(t, in, target.SetAutoAttach, children).done
	send(t, in, runtime.RunIfWaitingForDebugger, cdp.Empty{})

	listing, cancel := context.WithTimeoutCause(ctx, attachLimit, driver.ErrUnresponsive)
	defer cancel()
	if err := t.reportFrames(listing, in, tree); err != nil {
		return err
	}
	if now := t.follower.Rules(in); now.Offline != rules.Offline { // Only now is the site known.
		last = t.sendRules(in, now)
	}
	if in != root {
		t.sendPersona(in)
	}
	send(t, in, log.Enable, cdp.Empty{}) // It replays old entries, which need the frames to be known.
	ctx, cancel = context.WithTimeoutCause(ctx, t.setup.Patience, driver.ErrUnresponsive)
	defer cancel()
	return last(ctx)
}

// ListFrames implements driver.Tab.
func (t *Tab) ListFrames(ctx context.Context, in process) error {
	return t.reportFrames(ctx, in, send(t, in, page.GetFrameTree, cdp.Empty{}))
}

func (t *Tab) reportFrames(ctx context.Context, in process, sent reply[page.GetFrameTreeResult]) error {
	result, err := sent.wait(ctx)
	if err != nil {
		return err
	}
	for trees := []*page.FrameTree{result.FrameTree}; len(trees) > 0; trees = append(trees[1:], trees[0].ChildFrames...) {
		t.follower.Report(tabstate.FrameListed{FrameInfo: frameInfo(in, trees[0].Frame)})
	}
	return nil
}

func frameInfo(in process, f *cdp.Frame) tabstate.FrameInfo {
	return tabstate.FrameInfo{
		Process: in, ID: tabstate.FrameID(f.ID), Parent: tabstate.FrameID(f.ParentID), Name: f.Name, URL: cmp.Or(f.UnreachableURL, f.URL),
		PDF: f.MimeType == "application/pdf", Viewer: isViewer(f.URL), Fragment: f.URLFragment,
	}
}

// targetAttached takes a frame or a worker that the browser holds back until it is told to run.
func (t *Tab) targetAttached(parent process, e *target.EventAttachedToTarget) {
	in, info := process(e.SessionID), e.TargetInfo
	if info.Type != "iframe" {
		t.follower.Report(tabstate.WorkerStarted{Request: tabstate.RequestID(info.TargetID), URL: info.URL})
		go safely.Do(func() { t.releaseWorker(parent, e.SessionID) })
		return
	}
	t.follower.Report(tabstate.ProcessStarted{Within: parent, FrameInfo: tabstate.FrameInfo{
		Process: in, ID: tabstate.FrameID(info.TargetID), Parent: tabstate.FrameID(info.ParentFrameID), URL: info.URL,
	}})
	go safely.Do(func() { _ = t.setUp(context.Background(), in) }) // A frame that fails here is gone or shows as empty.
}

// releaseWorker starts a worker or a worklet and lets go of it: with a debugger on it, a service worker would never stop.
func (t *Tab) releaseWorker(parent process, session target.SessionID) {
	ctx, cancel := t.patient()
	defer cancel()
	_ = send(t, process(session), runtime.RunIfWaitingForDebugger, cdp.Empty{}).done(ctx)
	send(t, parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: session})
}

// KeepDrawing implements driver.Drawer with a tiny screencast that sends no pictures. Without one, a hidden tab falls
// to a frame a second once it has painted a few: pages lag, captures hang, and input is routed by where frames used to be.
func (t *Tab) KeepDrawing() {
	var running bool
	t.locked(func() {
		if running = t.film != nil; running {
			return
		}
		if running = t.drawing != nil && t.drawing.Reset(drawingLinger); t.drawing == nil {
			t.drawing = time.AfterFunc(drawingLinger, func() { send(t, root, page.StopScreencast, cdp.Empty{}) })
		}
	})
	if !running {
		send(t, root, page.StartScreencast, page.StartScreencastParams{Format: "jpeg", MaxWidth: 16, MaxHeight: 16, EveryNthFrame: math.MaxInt32})
	}
}

// Rest implements driver.Drawer. The screencast itself ends with the debugger.
func (t *Tab) Rest() {
	t.locked(func() {
		if t.drawing != nil {
			t.drawing.Stop()
			t.drawing = nil
		}
	})
}
