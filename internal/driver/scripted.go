package driver

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/keys"
)

// Activator is a Realm that can have its page take what comes next for the user's doing, so that it may open a window.
type Activator interface {
	Activate()
}

// Toucher is a Tab with a touch screen.
type Toucher interface {
	Tap(at Point, held keys.Modifiers) Pending
}

// LayoutPrinter is a Printer that takes a layout.
type LayoutPrinter interface {
	PDFWith(ctx context.Context, layout PrintLayout) ([]byte, error)
}

// PrintLayout is how a page is put on paper. Lengths are in inches.
type PrintLayout struct {
	Width, Height                                 float64
	Top, Right, Bottom, Left                      float64 // the margins
	Scale                                         float64
	PageRanges, HeaderTemplate, FooterTemplate    string
	Landscape, PrintBackground, PreferCSSPageSize bool
	DisplayHeaderFooter, Tagged, Outline          bool
}
