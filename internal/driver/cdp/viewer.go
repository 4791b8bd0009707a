package cdp

import (
	"context"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

// viewerOrigin is the built-in extension that draws PDFs, in a frame inside the PDF's own document.
const viewerOrigin = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/"

func isViewer(url string) bool { return strings.HasPrefix(url, viewerOrigin) }

var _ driver.PDFViewer = (*Tab)(nil)

// viewerReady reads a private field, for want of any other sign. A viewer that has no such field counts as ready.
const viewerReady = `(async () => {
	const viewer = document.querySelector('pdf-viewer, pdf-viewer-print');
	if (!viewer?.matches(':defined') || viewer.loadState_ === 'loading' && !viewer.showPasswordDialog_) return false;
	for (let frames = 0; frames < 10; frames++) await new Promise(requestAnimationFrame);
	return true;
})()`

// PDFDrawn implements driver.PDFViewer.
func (t *Tab) PDFDrawn(ctx context.Context, viewer process) (bool, error) {
	params := runtime.EvaluateParams{Expression: viewerReady, AwaitPromise: new(true), ReturnByValue: new(true)}
	answer, err := send(t, viewer, runtime.Evaluate, params).wait(ctx)
	return err == nil && string(answer.Result.Value) == "true", err
}
