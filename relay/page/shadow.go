package page

import (
	"context"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/relay/browser"
)

const maxRootDepth = 16

// findClosedRoots hands the agent the closed shadow roots that it cannot see for itself.
// Deep serialisation tells of the roots of many elements in one round trip.
func (d *document) findClosedRoots(ctx context.Context, everywhere bool) error {
	defer d.releaseScratch()
	// A root may hold more hosts, and a page may never stop making them.
	deadline := time.Now().Add(d.page.answerLimit())
	for found, round := true, 0; found && round < maxRootDepth && time.Now().Before(deadline); round++ {
		answer, err := send(d.page, d.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			ObjectID: d.agent, FunctionDeclaration: "function (everywhere) { return this.hosts(everywhere) }",
			Arguments: arguments(everywhere), ObjectGroup: scratchGroup,
			SerializationOptions: &runtime.SerializationOptions{Serialization: "deep", MaxDepth: new(int64(2))},
		}).waitUnless(ctx, d.page.answerLimit(), d.interruption)
		if err != nil {
			return d.failed(err)
		}
		if answer.ExceptionDetails != nil {
			return thrown(answer.ExceptionDetails)
		}
		type node[V any] struct {
			Value V `json:"value"`
		}
		var hosts []node[struct {
			Root node[struct {
				ID cdp.BackendNodeID `json:"backendNodeId"`
			}] `json:"shadowRoot"`
		}]
		if err := browser.Decode(answer.Result.DeepSerializedValue.Value, &hosts); err != nil {
			return err
		}
		found = false
		for _, host := range hosts {
			if root := host.Value.Root.Value.ID; root != 0 {
				if err := d.callOnNode(ctx, "adoptRoot", nil, root); err != nil {
					return err
				}
				found = true
			}
		}
	}
	return nil
}
