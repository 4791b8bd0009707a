package cdp

import (
	"cmp"
	"context"
	"crypto/rand"
	"strconv"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

// scratchGroup holds the remote objects that one step needs and then releases.
const scratchGroup = "mcp-scratch"

// realm is an isolated world. Every call goes through a remote object, which dies with its document;
// a context id would not do, because those repeat across processes. It is for one goroutine.
type realm struct {
	tab       *Tab
	frame     driver.Frame
	context   runtime.ExecutionContextID
	helper    runtime.RemoteObjectID
	pageSide  runtime.RemoteObjectID // the document as the page's own scripts see it
	listeners listeners

	world    string
	token    string // by which Rejoin knows the document
	calls    int
	rejoined int
}

var _ driver.RootFinder = (*realm)(nil)

// Realm implements driver.Tab. A world outlives the debugger, so a helper of the same name is found again with its refs.
func (t *Tab) Realm(ctx context.Context, frame driver.Frame, helper driver.Helper) (driver.Realm, error) {
	params := page.CreateIsolatedWorldParams{FrameID: cdp.FrameID(frame.ID), WorldName: helper.Name}
	world, err := send(t, frame.Process, page.CreateIsolatedWorld, params).wait(ctx)
	if err != nil {
		return nil, err
	}
	r := &realm{tab: t, frame: frame, context: world.ExecutionContextID, world: helper.Name, token: rand.Text()}
	made, err := send(t, frame.Process, runtime.Evaluate, runtime.EvaluateParams{Expression: helper.Source, ContextID: r.context}).wait(ctx)
	if err = cmp.Or(err, thrown(made.ExceptionDetails)); err != nil {
		return nil, err
	}
	r.helper = made.Result.ObjectID
	return r, nil
}

func arguments(values ...any) []*runtime.CallArgument {
	args := make([]*runtime.CallArgument, len(values))
	for i, value := range values {
		if object, ok := value.(runtime.RemoteObjectID); ok {
			args[i] = &runtime.CallArgument{ObjectID: object}
		} else {
			args[i] = &runtime.CallArgument{Value: wire.Encode(value)}
		}
	}
	return args
}

func (r *realm) start(self runtime.RemoteObjectID, function string, args ...any) driver.Answer {
	return answerOf(send(r.tab, r.frame.Process, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: self, FunctionDeclaration: function, Arguments: arguments(args...), ReturnByValue: new(true), AwaitPromise: new(true),
	}))
}

// Values travel as one list, because cdproto drops an argument that is an empty string, list or map.
const callHelper = "function (list, ...objects) { return this.call(...list, ...objects) }"

func (r *realm) CallWithNode(ctx context.Context, node tabstate.Node, args ...any) (driver.Answer, error) {
	defer r.releaseScratch()
	id, _ := strconv.ParseInt(string(node), 10, 64) // nodeNamed wrote it.
	object, err := r.resolve(ctx, cdp.BackendNodeID(id), r.context, scratchGroup)
	if err != nil {
		return nil, err
	}
	return r.start(r.helper, callHelper, args, object), nil
}

func (r *realm) CallInPage(ctx context.Context, function string, handles []int) (_ driver.Answer, err error) {
	if err := r.findPageSide(ctx); err != nil {
		return nil, err
	}
	if len(handles) > 0 {
		defer r.releaseScratch()
	}
	elements := make([]any, len(handles))
	for i, handle := range handles {
		if elements[i], err = r.inPageWorld(ctx, handle, scratchGroup); err != nil {
			return nil, err
		}
	}
	return r.start(r.pageSide, function, elements...), nil
}

func (r *realm) findPageSide(ctx context.Context) (err error) {
	if r.pageSide != "" {
		return nil
	}
	if !r.frame.Main {
		r.pageSide, err = r.inPageWorld(ctx, 0, "")
		return err
	}
	// That takes four round trips, and the main frame needs only one.
	asked := send(r.tab, root, runtime.Evaluate, runtime.EvaluateParams{Expression: "document"})
	if err := r.stillThere(ctx); err != nil {
		return err
	}
	document, err := asked.wait(ctx)
	if err == nil {
		r.pageSide = document.Result.ObjectID
	}
	return err
}

// stillThere proves that the commands sent before it ran in the helper's document, and not in the next.
func (r *realm) stillThere(ctx context.Context) error {
	_, err := r.start(r.helper, "function () {}")(ctx)
	return err
}

// inPageWorld returns an element, or the document for handle 0, as the page's own scripts see it.
func (r *realm) inPageWorld(ctx context.Context, handle int, group string) (runtime.RemoteObjectID, error) {
	node, err := r.describe(ctx, handle)
	if err != nil {
		return "", err
	}
	object, err := r.resolve(ctx, node.BackendNodeID, 0, group)
	if err != nil {
		return "", err
	}
	return object, r.stillThere(ctx) // Node ids repeat across processes.
}

func (r *realm) describe(ctx context.Context, handle int) (*cdp.Node, error) {
	in := r.frame.Process
	object, err := send(r.tab, in, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: r.helper, FunctionDeclaration: "function (handle) { return handle ? this.element(handle) : document }",
		Arguments: arguments(handle), ObjectGroup: scratchGroup,
	}).wait(ctx)
	if err != nil {
		return nil, err
	}
	if object.ExceptionDetails != nil {
		return nil, driver.ErrRemoved
	}
	described := send(r.tab, in, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: object.Result.ObjectID})
	send(r.tab, in, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: object.Result.ObjectID})
	result, err := described.wait(ctx)
	return result.Node, err
}

// resolve returns a node as an object of the given context; 0 is the page's own.
func (r *realm) resolve(
	ctx context.Context, node cdp.BackendNodeID, in runtime.ExecutionContextID, group string,
) (runtime.RemoteObjectID, error) {
	params := dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: in, ObjectGroup: group}
	result, err := send(r.tab, r.frame.Process, dom.ResolveNode, params).wait(ctx)
	if err != nil {
		return "", err
	}
	return result.Object.ObjectID, nil
}

func nodeNamed(id cdp.BackendNodeID) tabstate.Node {
	return tabstate.Node(strconv.FormatInt(int64(id), 10))
}

func (r *realm) FrameIn(ctx context.Context, handle int) (tabstate.FrameID, error) {
	node, err := r.describe(ctx, handle)
	if err != nil || tabstate.FrameID(node.FrameID) == r.frame.ID { // The root element names its own frame.
		return "", err
	}
	return tabstate.FrameID(node.FrameID), nil
}

func (r *realm) OwnerOf(ctx context.Context, child tabstate.FrameID) (tabstate.Node, error) {
	found, err := send(r.tab, r.frame.Process, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: cdp.FrameID(child)}).wait(ctx)
	return nodeNamed(found.BackendNodeID), err
}

// ClosedRoots uses deep serialisation, which tells of the roots of many elements in one round trip.
func (r *realm) ClosedRoots(ctx context.Context, everywhere bool) (roots []tabstate.Node, err error) {
	defer r.releaseScratch()
	answer, err := send(r.tab, r.frame.Process, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: r.helper, FunctionDeclaration: "function (everywhere) { return this.hosts(everywhere) }",
		Arguments: arguments(everywhere), ObjectGroup: scratchGroup,
		SerializationOptions: &runtime.SerializationOptions{Serialization: "deep", MaxDepth: new(int64(2))},
	}).wait(ctx)
	if err = cmp.Or(err, thrown(answer.ExceptionDetails)); err != nil {
		return nil, err
	}
	type node[V any] struct {
		Value V `json:"value"`
	}
	var hosts []node[struct {
		Root node[struct {
			ID cdp.BackendNodeID `json:"backendNodeId"`
		}] `json:"shadowRoot"`
	}]
	err = wire.Decode(answer.Result.DeepSerializedValue.Value, &hosts)
	for _, host := range hosts {
		if id := host.Value.Root.Value.ID; id != 0 {
			roots = append(roots, nodeNamed(id))
		}
	}
	return roots, err
}

func (r *realm) releaseScratch() {
	send(r.tab, r.frame.Process, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: scratchGroup})
}

func (r *realm) Release() {
	send(r.tab, r.frame.Process, runtime.ReleaseObject, runtime.ReleaseObjectParams{ObjectID: r.helper})
}
