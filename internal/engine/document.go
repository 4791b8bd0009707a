package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/engine/scripts"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

// Document is the helper in one document of a frame. Its realm dies with that document,
// so a call that the gate let through can never land on the next one's site.
type Document struct {
	page       *Page
	id         int
	frame      *tabstate.Frame
	generation int // of the frame, while it holds this document
	process    tabstate.ProcessID
	realm      driver.Realm
	site       site.Site

	// Only the call that has the tab uses these.
	children map[int]tabstate.FrameID // by the handle of the frame's element
	seen     bool                     // the agent has had a snapshot of it
	briefed  bool                     // and a part of it may have been folded
	awake    bool                     // it has been given the frames that it needs before it takes input
	catching bool                     // its file choosers are caught
	tracked  bool                     // timers.js and surfaces.js are in place
}

// Top returns the main frame's document, asking the user about its site if need be.
func (r *Reader) Top(ctx context.Context) (*Document, error) {
	return r.requireDocument(ctx, r.page.mainFrame())
}

// VisibleTop is Top, except that it never asks.
func (r *Reader) VisibleTop(ctx context.Context) (*Document, error) {
	return r.visibleDocument(ctx, r.page.mainFrame())
}

// requireDocument returns a frame's document, asking the user about its site if need be.
func (r *Reader) requireDocument(ctx context.Context, f *tabstate.Frame) (*Document, error) {
	if sites := locked(r.page, f.Sites); len(sites) == 1 { // Not even the helper goes into a page that has no grant.
		if err := r.require(ctx, sites[0]); err != nil {
			return nil, err
		}
	}
	d, err := r.page.open(ctx, f)
	if err == nil {
		err = r.require(ctx, d.site)
	}
	if err != nil {
		return nil, err
	}
	return d, nil
}

// visibleDocument returns a frame's document if it may be seen, and never asks.
func (r *Reader) visibleDocument(ctx context.Context, f *tabstate.Frame) (*Document, error) {
	if !r.showsFrame(f) {
		return nil, &fault.WithheldError{Site: locked(r.page, f.Sites)[0].String()}
	}
	d, err := r.page.open(ctx, f)
	if err == nil && !r.shows(d.site) {
		return nil, &fault.WithheldError{Site: d.site.String()}
	}
	return d, err
}

// current reports whether its frame still holds the document. The caller holds the page's lock.
func (d *Document) current() bool {
	return d.page.documents[d.frame] == d && d.frame.Generation == d.generation
}

func (p *Page) forget(d *Document) {
	p.update(func() {
		if d.current() {
			delete(p.documents, d.frame)
		}
	})
}

func (p *Page) openDocuments() (documents []*Document) {
	p.update(func() {
		for _, d := range p.documents {
			if d.current() {
				documents = append(documents, d)
			}
		}
	})
	return documents
}

// open returns a frame's document, and starts the helper in it if that is new. It does not ask the gate.
func (p *Page) open(ctx context.Context, f *tabstate.Frame) (d *Document, err error) {
	if locked(p, f.InViewer) {
		return nil, ErrPDFViewer
	}
	if locked(p, func() bool { return p.state.Frames.Get(f.ID) != f }) { // It is gone, or dates from before the tab was attached again.
		return nil, fault.ErrNavigated
	}
	p.update(func() {
		if d = p.documents[f]; d == nil || !d.current() {
			p.lastDocument++
			d = &Document{page: p, id: p.lastDocument, frame: f, generation: f.Generation, process: f.Process, site: f.Site}
		}
	})
	if d.realm != nil {
		return d, nil
	}
	if err := d.start(ctx); err != nil {
		return nil, err
	}
	p.update(func() {
		if f.Generation != d.generation { // The helper may have started in the next document.
			d, err = nil, fault.ErrNavigated
			return
		}
		maps.DeleteFunc(p.documents, func(_ *tabstate.Frame, old *Document) bool { return !old.current() })
		p.documents[f] = d
		f.Identify(d.site)
	})
	return d, err
}

// start starts the helper, and has the document say whose it is.
func (d *Document) start(ctx context.Context) error {
	p := d.page
	var identity struct {
		URL    string      `json:"url"`
		Origin string      `json:"origin"`
		Opened bool        `json:"opened"`
		Mac    keys.System `json:"mac"`
	}
	err := p.wait(ctx, func(ctx context.Context) (err error) {
		source, name := scripts.Helper()
		frame := driver.Frame{ID: d.frame.ID, Process: d.process, Main: d.frame == p.mainFrame()}
		d.realm, err = p.tab.Realm(ctx, frame, driver.Helper{Source: source, Name: name})
		if err != nil {
			return err
		}
		answer, err := d.realm.Call(false, "identify", p.host.Refs().Space)(ctx)
		return cmp.Or(err, unpack(answer, &identity))
	})
	if err != nil {
		return err
	}
	if strings.HasPrefix(identity.URL, "chrome-extension:") || strings.HasPrefix(identity.Origin, "chrome-extension:") {
		return fault.NotYet("it shows an extension's page, which agents may not use; navigate to a web page")
	}
	// A blank document inherits its maker's origin, which only the document itself can tell.
	d.site, d.children = cmp.Or(site.Of(identity.URL), site.Of(identity.Origin), d.site), map[int]tabstate.FrameID{}
	var steered bool
	p.update(func() { steered, p.platform = p.state.Steered, identity.Mac })
	if d.site == site.Blank && identity.Opened && !strings.HasPrefix(identity.URL, "data:") && !steered {
		d.site = site.Opaque // A sandboxed document opened it, and may have written it.
	}
	return nil
}

// Receiver is a Document or an Element.
type Receiver interface {
	// address returns the document, and the arguments as its helper takes them.
	address(args []any) (*Document, []any)
}

func (d *Document) address(args []any) (*Document, []any) { return d, args }

// Read calls one of the helper's reads, and decodes what it returns into result, which may be nil.
func (d *Document) Read(ctx context.Context, method string, result any, args ...any) error {
	return d.finish(ctx, d.invoke(Read, method, args...), d.page.answerLimit(), result)
}

// Tell is Read for any method of the helper, those that change the page too.
func (a *Actor) Tell(ctx context.Context, to Receiver, method string, result any, args ...any) error {
	d, args := to.address(args)
	if err := a.Unasking().require(ctx, d.site); err != nil {
		return err
	}
	return d.finish(ctx, d.invoke(Act, method, args...), a.page.answerLimit(), result)
}

func (d *Document) invoke(level Level, method string, args ...any) driver.Answer {
	return d.realm.Call(append([]any{level == Act, method}, args...)...)
}

// callWithNode hands a node to a method of the helper.
func (d *Document) callWithNode(ctx context.Context, level Level, method string, result any, node tabstate.Node) error {
	return d.finish(ctx, func(ctx context.Context) (json.RawMessage, error) {
		answer, err := d.realm.CallWithNode(ctx, node, level == Act, method)
		if err != nil {
			return nil, err
		}
		return answer(ctx)
	}, d.page.answerLimit(), result)
}

func (d *Document) finish(ctx context.Context, sent driver.Answer, limit time.Duration, result any) error {
	var answer json.RawMessage
	err := d.page.resuming(ctx, func() error {
		return d.waitUnless(ctx, limit, d.interruption, func(ctx context.Context) (err error) {
			answer, err = sent(ctx)
			return err
		})
	})
	if err != nil {
		return err
	}
	return unpack(answer, result)
}

func (d *Document) wait(ctx context.Context, pending driver.Pending) error {
	return d.page.resuming(ctx, func() error { return d.waitUnless(ctx, d.page.answerLimit(), d.interruption, pending) })
}

// waitUnless forgets a document that the browser no longer knows, as after document.open().
func (d *Document) waitUnless(ctx context.Context, limit time.Duration, interruption func() error, pending driver.Pending) error {
	return d.page.waitUnless(ctx, limit, interruption, func(ctx context.Context) error {
		err := pending(ctx)
		if errors.Is(err, driver.ErrGone) {
			d.page.forget(d)
		}
		return err
	})
}

// interruption says why the document cannot answer, if it cannot. The caller holds the page's lock.
func (d *Document) interruption() error {
	if err := d.page.blocked(); err != nil {
		return err
	}
	if !d.current() || d.page.navigation().Fetching() {
		return fault.ErrNavigated
	}
	return nil
}

// Interruption says why the document cannot answer, if it cannot.
func (d *Document) Interruption() error { return locked(d.page, d.interruption) }

// NextFrames waits until the document has been drawn so many times.
func (d *Document) NextFrames(ctx context.Context, count int) (err error) {
	for ; count > 0 && err == nil; count-- {
		err = d.Read(ctx, "nextFrame", nil)
	}
	return err
}

func unpack(answer json.RawMessage, result any) error {
	var outcome struct {
		Value    wire.Raw `json:"value"`
		Obstacle string   `json:"obstacle"`
		Retry    bool     `json:"retry"`
	}
	switch err := wire.Decode(answer, &outcome); {
	case err != nil:
		return fmt.Errorf("the page's answer cannot be read: %w", err)
	case outcome.Obstacle != "":
		return &fault.Obstacle{Reason: outcome.Obstacle, Passing: outcome.Retry}
	case result == nil || outcome.Value == nil:
		return nil
	default:
		return wire.Decode(outcome.Value, result)
	}
}

const maxRootDepth = 16

// findClosedRoots hands the helper the closed shadow roots that it cannot see for itself, where the driver can.
func (d *Document) findClosedRoots(ctx context.Context, everywhere bool) error {
	finder, able := d.realm.(driver.RootFinder)
	// A root may hold more hosts, and a page may never stop making them.
	deadline := time.Now().Add(d.page.answerLimit())
	for round := 0; able && round < maxRootDepth && time.Now().Before(deadline); round++ {
		var roots []tabstate.Node
		err := d.wait(ctx, func(ctx context.Context) (err error) {
			roots, err = finder.ClosedRoots(ctx, everywhere)
			return err
		})
		for i := 0; i < len(roots) && err == nil; i++ {
			err = d.callWithNode(ctx, Read, "adoptRoot", nil, roots[i])
		}
		if err != nil || len(roots) == 0 {
			return err
		}
	}
	return nil
}

// findListeners hands the helper the elements that listen for clicks, where the driver can see that.
func (d *Document) findListeners(ctx context.Context) error {
	finder, able := d.realm.(driver.ListenerFinder)
	if !able {
		return nil
	}
	return d.wait(ctx, func(ctx context.Context) error { return finder.CallWithListeners(ctx, false, "adoptListeners") })
}
