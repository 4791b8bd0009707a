package cdp

import (
	"cmp"
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/keys"
)

var (
	_ driver.Activator     = (*realm)(nil)
	_ driver.Toucher       = (*Tab)(nil)
	_ driver.LayoutPrinter = (*Tab)(nil)
)

// Activate implements driver.Activator. The activation is the frame's, whichever world gets it.
func (r *realm) Activate() {
	send(r.tab, r.frame.Process, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
		ObjectID: r.helper, FunctionDeclaration: "function () {}", UserGesture: new(true),
	})
}

// cdproto's parameters leave out an empty list of points and a margin of zero, and the browser has other defaults for both.
var (
	dispatchTouch = cdp.Command[map[string]any, cdp.Empty]{Method: input.DispatchTouchEvent.Method}
	printToPDF    = cdp.Command[map[string]any, page.PrintToPDFResult]{Method: page.PrintToPDF.Method}
)

// Tap implements driver.Toucher.
func (t *Tab) Tap(at driver.Point, held keys.Modifiers) driver.Pending {
	down := send(t, root, dispatchTouch, map[string]any{"type": "touchStart", "touchPoints": []driver.Point{at}, "modifiers": held})
	up := send(t, root, dispatchTouch, map[string]any{"type": "touchEnd", "touchPoints": []driver.Point{}, "modifiers": held})
	return func(ctx context.Context) error { return cmp.Or(down.done(ctx), up.done(ctx)) }
}

// PDFWith implements driver.LayoutPrinter.
func (t *Tab) PDFWith(ctx context.Context, l driver.PrintLayout) ([]byte, error) {
	result, err := send(t, root, printToPDF, map[string]any{
		"paperWidth": l.Width, "paperHeight": l.Height, "landscape": l.Landscape, "scale": l.Scale, "preferCSSPageSize": l.PreferCSSPageSize,
		"marginTop": l.Top, "marginRight": l.Right, "marginBottom": l.Bottom, "marginLeft": l.Left, "pageRanges": l.PageRanges,
		"displayHeaderFooter": l.DisplayHeaderFooter, "headerTemplate": l.HeaderTemplate, "footerTemplate": l.FooterTemplate,
		"printBackground": l.PrintBackground, "generateTaggedPDF": l.Tagged, "generateDocumentOutline": l.Outline,
	}).wait(ctx)
	return result.Data, err
}
