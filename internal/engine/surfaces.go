package engine

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/engine/scripts"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

var errSwallowed = errors.New("the input did not reach the page, because a dialog of the browser's own is in the way. " +
	"Ask the user to answer it, or go on in a new tab")

// surfaces is what a page asked of the browser during an action, as surfaces.js tells it.
type surfaces struct {
	Print       bool   `json:"print"`
	App         string `json:"app"`        // the scheme of its address
	FullScreen  bool   `json:"fullScreen"` // and was refused
	Picker      bool   `json:"picker"`
	OtherPicker bool   `json:"otherPicker"`
}

func (p *Page) noteSurfaces(d *Document, met surfaces) {
	if met.Print {
		p.note("The page asked to print. The browser's print dialog was kept from opening, since only the user could close it. " +
			"Use browser_pdf_save (--caps=pdf) for a copy, or ask the user to print.")
	}
	if met.App != "" {
		p.note("The page asked to open another application, with a " + tabstate.Clip(met.App, 40) +
			" address. That was stopped; if it is wanted, ask the user to do this step.")
	}
	if met.FullScreen {
		p.note("The page asked for the full screen and the browser refused, as it does in a tab that is not in front. " +
			"Go on without it, or ask the user.")
	}
	if met.OtherPicker {
		p.note("The page asked for a folder, or for a place to save a file. Only the user can choose one, so that was cancelled.")
	}
	if met.Picker {
		p.apply(tabstate.ChooserOpened{Frame: d.frame.ID})
	}
}

// guardNewDocuments keeps the documents that an action loads from opening the browser's dialogs, until stop is called.
func (p *Page) guardNewDocuments() (stop func()) {
	if preloader, able := p.tab.(driver.Preloader); able {
		return preloader.Preload(scripts.GuardSurfaces() + "(" + locator.Literal(pageChannel) + ", true)")
	}
	return func() {}
}

// unlessSwallowed runs change. If the browser may have a dialog open and no input arrives, it fails with that as the cause.
func (d *Document) unlessSwallowed(ctx context.Context, change func() error) error {
	p := d.page
	var known, suspected *tabstate.Prompt
	p.update(func() { known, suspected, p.lastInput = p.state.Modals.Prompt, p.state.SuspectedPrompt(), nil })
	err := change()
	last := locked(p, func() driver.Input { return p.lastInput })
	var heard bool
	if suspected == nil || last == nil || d.Read(ctx, "heardInput", &heard) != nil {
		return err
	}
	_, keyed := last.(driver.Key)
	_, refused := errors.AsType[*fault.Obstacle](err)
	switch {
	case heard && known != nil:
		p.apply(tabstate.PromptGone{Prompt: known})
	case !heard && (keyed || refused || len(p.frames()) == 1): // Or else the pointer may have gone to a frame.
		p.apply(tabstate.PromptFound{Prompt: suspected})
		return errSwallowed
	}
	return err
}
