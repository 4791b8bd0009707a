package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
)

// Screenshot captures the viewport, an element, a region or the whole page.
var Screenshot = reading(Spec{Name: "screenshot"}, func(ctx context.Context, r *engine.Reader, o engine.ScreenshotOptions) ([]byte, error) {
	return r.Screenshot(ctx, o)
})

// PDFWith prints the page with a layout.
var PDFWith = acting(Spec{Name: "print with layout"},
	func(ctx context.Context, a *engine.Actor, layout engine.PrintLayout) ([]byte, error) {
		return a.PDFWith(ctx, layout)
	})

// PDF prints the page.
var PDF = acting(Spec{Name: "print"}, func(ctx context.Context, a *engine.Actor, _ None) ([]byte, error) { return a.PDF(ctx) })
