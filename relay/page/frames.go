package page

import (
	"cmp"
	"context"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"

	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// opaqueSite stands for a document whose maker is unknown. Only an all-sites grant, or its own, covers it.
const opaqueSite = "null"

type frame struct {
	id         cdp.FrameID
	parent     *frame
	parentID   cdp.FrameID
	session    string
	name       string
	site       string // the site that served or made the present document
	document   *document
	generation int // counts documents
	navigation navigation
}

func (p *Page) frame(id, parent cdp.FrameID, session string) *frame {
	f := p.frames[id]
	if f == nil {
		f = &frame{id: id, session: session}
		p.frames[id] = f
		for _, early := range p.frames { // Another process may have told of its frame first.
			if early.parent == nil && early.parentID == id {
				early.parent = f
			}
		}
	}
	if f.parent == nil && parent != "" {
		f.parentID, f.parent = parent, p.frames[parent]
	}
	return f
}

// show records the document that a frame now holds.
func (f *frame) show(session string, info *cdp.Frame) {
	f.session, f.name = session, info.Name
	address := cmp.Or(info.UnreachableURL, info.URL)
	switch site := browser.SiteOf(address); {
	case site != "":
		f.site = site
	case f.parent != nil && (f.site == "" || address == "about:srcdoc"):
		f.site = f.parent.site
	case info.ParentID != "" || strings.HasPrefix(address, "blob:"):
		// It may have sent itself to data: or about:blank, so it stays with the site that it came from.
		f.site = cmp.Or(f.site, opaqueSite)
	case address == "" || address == ":" || strings.HasPrefix(address, "about:") || strings.HasPrefix(address, "data:"):
		f.site = ""
	default:
		f.site = opaqueSite
	}
}

// addFrames fills in the frames that no event has told of.
func (p *Page) addFrames(session string, tree *cdppage.FrameTree) {
	f := p.frame(tree.Frame.ID, tree.Frame.ParentID, session)
	if f.generation == 0 {
		f.show(session, tree.Frame)
	}
	if session == "" && tree.Frame.ParentID == "" {
		p.main = f
	}
	for _, child := range tree.ChildFrames {
		p.addFrames(session, child)
	}
}

func (p *Page) frameAttached(session string, e *cdppage.EventFrameAttached) {
	if f := p.frame(e.FrameID, e.ParentFrameID, session); f.site == "" && f.parent != nil {
		f.site = f.parent.site
	}
}

func (p *Page) frameNavigated(session string, e *cdppage.EventFrameNavigated) {
	f := p.frame(e.Frame.ID, e.Frame.ParentID, session)
	restored := e.Type == "BackForwardCacheRestore"
	p.dropDocument(f, restored)
	f.show(session, e.Frame)
	f.navigation.commit(restored)
	if session == "" && e.Frame.ParentID == "" {
		p.main, p.chooser, p.restored = f, nil, restored
		p.console.pageStart = p.console.total
		p.network.newPage(e.Frame.LoaderID)
	}
}

func (p *Page) frameDetached(session string, e *cdppage.EventFrameDetached) {
	f := p.frames[e.FrameID]
	if f == nil || e.Reason == "swap" && f.session != session {
		return
	}
	if p.dropDocument(f, false); e.Reason != "swap" {
		delete(p.frames, f.id)
	}
}

// dropDocument forgets a frame's document and the frames inside it. The out-of-process frames
// of a page that Back restores are announced before the page itself.
func (p *Page) dropDocument(f *frame, keepRemote bool) {
	f.document = nil
	f.generation++
	p.dropPageTools(func(tool WebTool) bool { return tool.frame == f.id })
	for _, child := range p.frames {
		if child.parent == f && (!keepRemote || child.session == f.session) {
			p.dropDocument(child, false)
			delete(p.frames, child.id)
		}
	}
}

func (p *Page) targetAttached(parent string, e *target.EventAttachedToTarget) {
	session := string(e.SessionID)
	if e.TargetInfo.Type != "iframe" {
		// The end of a worker's script is told only to the worker's own session.
		p.network.handOver(network.RequestID(e.TargetInfo.TargetID), e.TargetInfo.URL)
		go p.releaseWorker(parent, e.SessionID)
		return
	}
	p.targets[session] = parent
	f := p.frame(cdp.FrameID(e.TargetInfo.TargetID), e.TargetInfo.ParentFrameID, session)
	p.dropDocument(f, false)
	f.session, f.generation, f.site = session, 0, cmp.Or(browser.SiteOf(e.TargetInfo.URL), f.site)
	go safely.Do(func() { _ = p.setUp(context.Background(), session) }) // A frame that fails here is gone or shows as empty.
}

// releaseWorker starts a worker or a worklet and lets go of it: with a debugger on it, a service worker would never stop.
func (p *Page) releaseWorker(parent string, session target.SessionID) {
	_, _ = send(p, string(session), runtime.RunIfWaitingForDebugger, cdp.Empty{}).waitForBrowser(context.Background())
	send(p, parent, target.DetachFromTarget, target.DetachFromTargetParams{SessionID: session})
}

func (p *Page) targetDetached(_ string, e *target.EventDetachedFromTarget) {
	p.dropTarget(string(e.SessionID))
}

// dropTarget forgets a CDP session and those inside it, whose end the browser does not announce.
func (p *Page) dropTarget(session string) {
	delete(p.targets, session)
	p.network.abandon(session)
	for child, parent := range p.targets {
		if parent == session {
			p.dropTarget(child)
		}
	}
	for _, f := range p.frames {
		if f.session == session {
			p.dropDocument(f, false)
			delete(p.frames, f.id)
		}
	}
}

// siteOf returns the site of a frame that an event names.
func (p *Page) siteOf(id cdp.FrameID) string {
	if f := p.frames[id]; f != nil {
		return f.site
	}
	return opaqueSite
}

// siteOfTarget returns the site of a CDP session's outermost frame.
func (p *Page) siteOfTarget(session string) string {
	for _, f := range p.frames {
		if f.session == session && (f.parent == nil || f.parent.session != session) {
			return f.site
		}
	}
	return opaqueSite
}

// shown reports whether a frame and all around it may be seen.
func (v *View) shown(f *frame) bool {
	for _, site := range locked(v.Page, f.sites) {
		if !v.gate.Shows(site) {
			return false
		}
	}
	return true
}

func (f *frame) sites() (sites []string) {
	for ; f != nil; f = f.parent {
		sites = append(sites, f.site)
	}
	return sites
}

// allFrames returns the main frame, then the others.
func (p *Page) allFrames() []*frame {
	return locked(p, func() []*frame {
		frames := []*frame{p.main}
		for _, f := range p.frames {
			if f != p.main {
				frames = append(frames, f)
			}
		}
		return frames
	})
}

func (p *Page) documents() (documents []*document) {
	for _, f := range p.allFrames() {
		if d := locked(p, func() *document { return f.document }); d != nil {
			documents = append(documents, d)
		}
	}
	return documents
}
