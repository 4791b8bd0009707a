package engine

import (
	"context"
	"errors"
	"time"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/fault"
)

// Input is the keyboard and the mouse. An Actor lends it only for the length of an Act, in a document that the gate allows.
type Input struct{ actor *Actor }

// sent is events that have been sent, in order, and not yet acknowledged.
type sent struct {
	page    *Page
	at      time.Time
	pending []driver.Pending
}

func (in Input) begin() *sent { return &sent{page: in.actor.page, at: time.Now()} }

func (s *sent) add(event driver.Input) *sent {
	if _, text := event.(driver.Text); !text {
		s.page.update(func() { s.page.lastInput = event })
	}
	s.pending = append(s.pending, s.page.tab.Input(event))
	return s
}

func (s *sent) wait(ctx context.Context) error {
	p := s.page
	for _, pending := range s.pending {
		err := p.resuming(ctx, func() error { return p.wait(ctx, pending) })
		detached := errors.Is(err, driver.Detached)
		switch {
		case err == nil:
		case !detached && !errors.Is(err, fault.ErrNavigated):
			return err
		case p.closesSoon(ctx): // A click that closes its tab is never acknowledged.
			return fault.ErrClosed
		case detached && !locked(p, func() bool { return p.navigation().Since.After(s.at) }):
			// Nor is one that leads to a PDF or another program, which takes the debugger away. This was neither.
			return fault.ErrOutcomeUnknown
		}
	}
	s.pending = nil
	return nil
}

func (p *Page) closesSoon(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	ctx, stop := p.WhileOpen(ctx)
	defer stop()
	<-ctx.Done()
	return errors.Is(context.Cause(ctx), fault.ErrClosed)
}
