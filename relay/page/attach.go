package page

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/cdproto/webmcp"

	"github.com/mcpextension/mcp-extension/protocol"
)

const (
	attachLimit  = 3 * time.Second
	maxBodyBytes = 64 << 20
)

var errUnreachable = &protocol.Error{Code: protocol.CodeRestricted, Message: "the tab does not answer: a dialog may have been open " +
	"before it was handed over, or its page is stuck. Ask the user to close the dialog, or navigate away"}

// Attach makes sure that the debugger is on the tab, with everything set up as it was before any loss.
func (p *Page) Attach(ctx context.Context) error {
	if err := locked(p, p.lost); !errors.Is(err, errDetached) {
		return err
	}
	attached, err := p.tab.Attach(ctx)
	if err != nil {
		return err
	}
	p.update(func() {
		p.attached, p.dialog, p.chooser, p.drag, p.mouse, p.modifiers = true, nil, nil, nil, mouse{}, 0
		p.frames, p.targets, p.main = map[cdp.FrameID]*frame{}, map[string]string{"": ""}, &frame{}
		p.private, p.crashed = p.private || attached.Private, false
		p.pageTools.tools = nil
		p.forgetDrawing()
		p.network.abandon("")
	})
	if err := p.setUp(ctx, ""); err != nil {
		p.update(func() { p.attached = p.attached && p.crashed })
		if errors.Is(err, errStuck) {
			return errUnreachable
		}
		return err
	}
	p.update(func() {
		if p.attachments++; attached.Note != "" {
			p.notes = append(p.notes, attached.Note)
		} else if p.attachments > 1 {
			p.notes = append(p.notes, "The tab was attached again. Requests made in between are not in the request list.")
		}
	})
	return nil
}

// setUp enables what the engine needs in the tab or in an out-of-process frame.
// Runtime stays off: see console.go.
func (p *Page) setUp(ctx context.Context, session string) error {
	if locked(p, func() bool { return p.private }) {
		send(p, session, runtime.DiscardConsoleEntries, cdp.Empty{})
		send(p, session, log.Clear, cdp.Empty{})
	}
	send(p, session, cdppage.Enable, cdppage.EnableParams{})
	tree := send(p, session, cdppage.GetFrameTree, cdp.Empty{})
	send(p, session, inspector.Enable, cdp.Empty{})
	send(p, session, network.Enable, network.EnableParams{
		MaxTotalBufferSize: new(int64(2 * maxBodyBytes)), MaxResourceBufferSize: new(int64(maxBodyBytes)), MaxPostDataSize: new(int64(1)),
	})
	send(p, session, webmcp.Enable, cdp.Empty{})
	// Without this a hidden tab draws no frames, and acknowledges input only to drop it.
	send(p, session, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	for _, script := range p.options.InitScripts {
		send(p, session, cdppage.AddScriptToEvaluateOnNewDocument, cdppage.AddScriptToEvaluateOnNewDocumentParams{Source: script})
	}
	if p.options.BlockServiceWorkers {
		send(p, session, network.SetBypassServiceWorker, network.SetBypassServiceWorkerParams{Bypass: true})
	}
	rules := p.host.Rules()
	if rules.Offline != nil || rules.Intercept != nil {
		p.sendRules(session, rules)
	}
	p.sendEmulation(session)
	// There is no filter, because the browser holds back workers that a filter leaves out too, and nothing could start those.
	last := send(p, session, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true)})
	send(p, session, runtime.RunIfWaitingForDebugger, cdp.Empty{})

	result, err := tree.waitUnless(ctx, attachLimit, p.lost)
	if err != nil {
		return err
	}
	p.update(func() { p.addFrames(session, result.FrameTree) })
	if rules.Offline != nil { // Only now is the site known.
		last = p.sendRules(session, rules)
	}
	send(p, session, log.Enable, cdp.Empty{}) // It replays old entries, which need the frames to be known.
	_, err = last.waitForBrowser(ctx)
	return err
}

func (p *Page) sessions() []string {
	return locked(p, func() []string { return slices.Sorted(maps.Keys(p.targets)) })
}

// ready waits until the page can answer: the browser holds commands back while a navigation is on its way.
func (v *View) ready(ctx context.Context) error {
	if err := v.Attach(ctx); err != nil {
		return err
	}
	v.keepDrawing()
	err := v.until(ctx, v.answerLimit(), func() bool { return v.main.navigation.pending != started })
	if errors.Is(err, errTimeout) {
		return errors.New("the tab is still waiting for a page to start loading; try again, or navigate elsewhere")
	}
	return err
}

// Enter checks that the call may use the site that the tab is on, asking the user if need be.
func (v *View) Enter(ctx context.Context) error {
	if err := v.attachOrReload(ctx); err != nil {
		return err
	}
	if locked(v.Page, func() bool { return v.dialog != nil }) {
		return v.gate.Require(ctx, v.Site())
	}
	return v.retry(ctx, v.timeout, func() error {
		_, err := v.top(ctx)
		return err
	})
}
