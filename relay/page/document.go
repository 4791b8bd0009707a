package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// scratchGroup holds the remote objects that one step needs and then releases.
const scratchGroup = "mcp-scratch"

var errNavigated = notYet("the page was replaced by another")

// document is the agent script in one document. Every call goes through a remote object that dies
// with that document, so a call that the gate let through can never land on the next one's site.
type document struct {
	page    *Page
	frame   *frame
	session string
	context runtime.ExecutionContextID
	agent   runtime.RemoteObjectID
	site    string

	// Only the call that has the tab uses these.
	pageSide runtime.RemoteObjectID // the document as the page's own scripts see it
	children map[int]cdp.FrameID    // by the handle of the frame's element
	seen     bool                   // the agent has had a snapshot of it
	awake    bool                   // it has been given the frames that it needs before it takes input
	tracked  bool                   // timers.js is in place
}

// top returns the main frame's document, for the call to work on.
func (v *View) top(ctx context.Context) (*document, error) {
	return v.use(ctx, locked(v.Page, func() *frame { return v.main }))
}

// use returns a frame's document, asking the user about its site if need be.
func (v *View) use(ctx context.Context, f *frame) (*document, error) {
	if site := locked(v.Page, func() string { return f.site }); f.parent == nil {
		if err := v.gate.Require(ctx, site); err != nil {
			return nil, err
		}
	}
	d, err := v.open(ctx, f)
	if err != nil {
		return nil, err
	}
	return d, v.gate.Require(ctx, d.site)
}

// WithheldError says that content belongs to a site with no grant.
type WithheldError struct{ Site string }

func (e *WithheldError) Error() string { return e.Site + " is not approved" }

// look returns a frame's document if it may be seen, and never asks.
func (v *View) look(ctx context.Context, f *frame) (*document, error) {
	if !v.shown(f) {
		return nil, &WithheldError{locked(v.Page, func() string { return f.site })}
	}
	d, err := v.open(ctx, f)
	if err == nil && !v.gate.Shows(d.site) {
		return nil, &WithheldError{d.site}
	}
	return d, err
}

func (p *Page) open(ctx context.Context, f *frame) (*document, error) {
	p.mu.Lock()
	known, generation := f.document, f.generation
	d := &document{page: p, frame: f, session: f.session, site: f.site, children: map[int]cdp.FrameID{}}
	p.mu.Unlock()
	if known != nil {
		return known, nil
	}
	source, name := agentScript()
	world, err := send(p, d.session, cdppage.CreateIsolatedWorld, cdppage.CreateIsolatedWorldParams{FrameID: f.id, WorldName: name}).wait(ctx)
	if err != nil {
		return nil, gone(err)
	}
	d.context = world.ExecutionContextID
	made, err := send(p, d.session, runtime.Evaluate, runtime.EvaluateParams{Expression: source, ContextID: d.context}).wait(ctx)
	if err = cmp.Or(gone(err), thrown(made.ExceptionDetails)); err != nil {
		return nil, err
	}
	d.agent = made.Result.ObjectID
	identified, err := d.invoke("identify", p.host.Refs().Space).wait(ctx)
	var identity struct {
		URL    string `json:"url"`
		Origin string `json:"origin"`
		Opened bool   `json:"opened"`
	}
	if err = cmp.Or(gone(err), unpack(identified, &identity)); err != nil {
		return nil, err
	}
	if strings.HasPrefix(identity.URL, "chrome-extension:") || strings.HasPrefix(identity.Origin, "chrome-extension:") {
		return nil, notYet("it shows an extension's page, which agents may not use; navigate to a web page")
	}
	// A blank document inherits its maker's origin, which only the document itself can tell.
	d.site = cmp.Or(browser.SiteOf(identity.URL), browser.SiteOf(identity.Origin), d.site)
	if d.site == "" && identity.Opened && !strings.HasPrefix(identity.URL, "data:") && locked(p, func() bool { return !p.steered }) {
		d.site = opaqueSite // A sandboxed document opened it, and may have written it.
	}
	p.update(func() {
		// Context ids repeat across processes, so after a navigation the script may have run anywhere.
		if f.generation != generation {
			err = errNavigated
			return
		}
		f.document, f.site = d, d.site
	})
	return d, err
}

// gone recognises the browser's ways of saying that a document no longer exists.
func gone(err error) error {
	if !errors.Is(err, protocol.CodeBrowser) {
		return err
	}
	for _, sign := range []string{"context", "navigated or closed", "No frame", "Session with given id", "not find object", "Not attached to an active page"} {
		if strings.Contains(err.Error(), sign) {
			return errNavigated
		}
	}
	return err
}

func thrown(details *runtime.ExceptionDetails) error {
	if details == nil {
		return nil
	}
	if details.Exception == nil {
		return errors.New(details.Text)
	}
	return errors.New(describeValue(details.Exception))
}

func arguments(values ...any) []*runtime.CallArgument {
	args := make([]*runtime.CallArgument, len(values))
	for i, value := range values {
		if object, ok := value.(runtime.RemoteObjectID); ok {
			args[i] = &runtime.CallArgument{ObjectID: object}
		} else {
			args[i] = &runtime.CallArgument{Value: browser.Encode(value)}
		}
	}
	return args
}

// invoke starts a method of the agent. Its arguments are plain values, or else one remote object.
func (d *document) invoke(method string, args ...any) reply[runtime.CallFunctionOnResult] {
	// They travel as one list, because cdproto drops an argument that is an empty string, list or map.
	values := []any{append([]any{method}, args...)}
	if len(args) == 1 {
		if object, ok := args[0].(runtime.RemoteObjectID); ok {
			values = []any{[]any{method}, object}
		}
	}
	return send(d.page, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: d.agent, FunctionDeclaration: "function (list, ...objects) { return this.call(...list, ...objects) }",
		Arguments: arguments(values...), ReturnByValue: new(true), AwaitPromise: new(true),
	})
}

func (d *document) call(ctx context.Context, method string, result any, args ...any) error {
	return d.finish(ctx, d.invoke(method, args...), d.page.answerLimit(), result)
}

func (d *document) finish(ctx context.Context, sent reply[runtime.CallFunctionOnResult], limit time.Duration, result any) error {
	answer, err := sent.waitUnless(ctx, limit, d.interruption)
	if err != nil {
		return d.failed(err)
	}
	return unpack(answer, result)
}

// failed forgets a document that the browser no longer knows, as after document.open().
func (d *document) failed(err error) error {
	if errors.Is(err, protocol.CodeBrowser) && errors.Is(gone(err), errNavigated) {
		d.page.update(func() {
			if d.frame.document == d {
				d.frame.document = nil
			}
		})
	}
	return gone(err)
}

func (d *document) interruption() error {
	if err := d.page.blocked(); err != nil {
		return err
	}
	if d.frame.document != d || d.page.main.navigation.pending == started {
		return errNavigated
	}
	return nil
}

func unpack(answer runtime.CallFunctionOnResult, result any) error {
	if answer.Result == nil || answer.ExceptionDetails != nil {
		return thrown(answer.ExceptionDetails)
	}
	var outcome struct {
		Value    jsonv2.Value `json:"value"`
		Obstacle string       `json:"obstacle"`
		Retry    bool         `json:"retry"`
	}
	switch err := browser.Decode(answer.Result.Value, &outcome); {
	case err != nil:
		return fmt.Errorf("the page's answer cannot be read: %w", err)
	case outcome.Obstacle != "":
		return &obstacle{outcome.Obstacle, outcome.Retry}
	case result == nil || outcome.Value == nil:
		return nil
	default:
		return browser.Decode(outcome.Value, result)
	}
}

// node describes the element behind a handle, or the document for handle 0.
func (d *document) node(ctx context.Context, handle int) (*cdp.Node, error) {
	object, err := send(d.page, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: d.agent, FunctionDeclaration: "function (handle) { return handle ? this.element(handle) : document }",
		Arguments: arguments(handle), ObjectGroup: scratchGroup,
	}).waitUnless(ctx, d.page.answerLimit(), d.interruption)
	if err != nil {
		return nil, d.failed(err)
	}
	if object.ExceptionDetails != nil {
		return nil, notYet("it was removed from the page")
	}
	described := send(d.page, d.session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object.Result.ObjectID})
	send(d.page, d.session, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object.Result.ObjectID})
	result, err := described.wait(ctx)
	return result.Node, gone(err)
}

// resolve returns a node as an object of the given context; 0 is the page's own.
func (d *document) resolve(ctx context.Context, node cdp.BackendNodeID, in runtime.ExecutionContextID, group string) (runtime.RemoteObjectID, error) {
	result, err := send(d.page, d.session, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: in, ObjectGroup: group}).wait(ctx)
	// Node ids repeat across processes too.
	if err = cmp.Or(locked(d.page, d.interruption), gone(err)); err != nil {
		return "", err
	}
	return result.Object.ObjectID, nil
}

// callOnNode hands a node to a method of the agent.
func (d *document) callOnNode(ctx context.Context, method string, result any, node cdp.BackendNodeID) error {
	defer d.releaseScratch()
	object, err := d.resolve(ctx, node, d.context, scratchGroup)
	if err != nil {
		return err
	}
	return d.call(ctx, method, result, object)
}

func (d *document) releaseScratch() {
	send(d.page, d.session, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: scratchGroup})
}

// inPageWorld returns an element, or the document for handle 0, as the page's own scripts see it.
func (d *document) inPageWorld(ctx context.Context, handle int) (runtime.RemoteObjectID, error) {
	if handle == 0 && d.pageSide != "" {
		return d.pageSide, nil
	}
	node, err := d.node(ctx, handle)
	if err != nil {
		return "", err
	}
	if handle != 0 {
		return d.resolve(ctx, node.BackendNodeID, 0, scratchGroup)
	}
	d.pageSide, err = d.resolve(ctx, node.BackendNodeID, 0, "")
	return d.pageSide, err
}

// child returns the frame that an element holds.
func (d *document) child(ctx context.Context, handle int) (*frame, error) {
	find := func() *frame { return d.page.frames[d.children[handle]] }
	if f := locked(d.page, find); f != nil {
		return f, nil
	}
	node, err := d.node(ctx, handle)
	if err != nil {
		return nil, err
	}
	if node.FrameID == "" || node.FrameID == d.frame.id {
		return nil, &obstacle{reason: "it is not a frame"}
	}
	if d.children[handle] = node.FrameID; locked(d.page, find) == nil {
		_ = d.page.relistFrames(ctx, d.session) // If that fails, it has not loaded.
	}
	if f := locked(d.page, find); f != nil {
		return f, nil
	}
	return nil, notYet("its frame has not loaded")
}

// owner returns the element that holds a frame, in the parent's document.
func (v *View) owner(ctx context.Context, f *frame) (Element, error) {
	parent, err := v.look(ctx, f.parent)
	if err != nil {
		return Element{}, err
	}
	for handle, id := range parent.children {
		if id == f.id {
			return Element{parent, handle}, nil
		}
	}
	found, err := send(v.Page, parent.session, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: f.id}).wait(ctx)
	if err != nil {
		return Element{}, errNavigated
	}
	owner := Element{document: parent}
	if err := parent.callOnNode(ctx, "adoptFrame", &owner.handle, found.BackendNodeID); err != nil {
		return Element{}, err
	}
	parent.children[owner.handle] = f.id
	return owner, nil
}
