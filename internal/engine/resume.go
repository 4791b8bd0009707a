package engine

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// maxResumes bounds how often one wait attaches again.
const maxResumes = 4

// resuming runs wait, and again after each loss of the tab that the page's documents outlive, as when a password manager's
// menu opens. It is for what a driver does only once however often it is waited for: input, and calls to the helper.
func (p *Page) resuming(ctx context.Context, wait func() error) error {
	err := wait()
	for range maxResumes {
		if !errors.Is(err, driver.Detached) || !p.resume(ctx) {
			break
		}
		err = wait()
	}
	return err
}

// resume attaches again in the middle of a step, and reports whether that is worth going on with.
func (p *Page) resume(ctx context.Context) bool {
	if locked(p, func() bool { return p.navigation().Pending() }) { // The next page took the tab away, and the step is over.
		return false
	}
	p.mu.Lock()
	pointer, buttons, held := p.pointer, p.buttons, p.held
	p.mu.Unlock()
	err := p.Attach(ctx)
	for again := 0; again < maxResumes && errors.Is(err, driver.Detached); again++ { // A frame that was still loading has arrived.
		err = p.Attach(ctx)
	}
	p.update(func() { p.pointer, p.buttons, p.held = pointer, buttons, held })
	if err != nil {
		return false
	}
	p.keepDrawing()
	return locked(p, func() bool { return p.documents[p.state.Frames.Main] != nil })
}

// rejoin finds documents from before the tab was lost in its frames of now. Each keeps the site that it was cleared under.
func (p *Page) rejoin(ctx context.Context) error {
	for _, d := range p.lostDocuments {
		rejoiner, able := d.realm.(driver.Rejoiner)
		var f *tabstate.Frame
		var was tabstate.Frame
		p.update(func() {
			if f = p.state.Frames.Get(d.frame.ID); f != nil {
				was = *f
			}
		})
		if !able || f == nil {
			continue
		}
		err := p.wait(ctx, func(ctx context.Context) error {
			return rejoiner.Rejoin(ctx, driver.Frame{ID: was.ID, Process: was.Process})
		})
		if errors.Is(err, driver.Detached) {
			return err
		}
		var acting bool
		p.update(func() {
			if err == nil && f.Generation == was.Generation {
				delete(p.documents, d.frame)
				d.frame, d.generation, d.process, p.documents[f], acting = f, f.Generation, f.Process, d, p.state.Acting()
				f.Identify(d.site)
			}
		})
		if catcher, able := p.tab.(driver.ChooserCatcher); able && acting && d.catching {
			catcher.CatchChoosers(d.process, true)
		}
	}
	p.lostDocuments = nil
	return nil
}
