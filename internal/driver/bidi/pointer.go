package bidi

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

// press is a mouse button that is down, and the HTML drag that it may have begun. scripts/drag.js acts that out.
type press struct {
	place                    // where the pointer last was in the frame that has the press
	mayDrag bool             // and the frame watches for it
	cargo   wire.Raw         // of the drag, once there is one
	over    tabstate.FrameID // that the drag is in
}

var buttons = map[string]int{"left": 0, "middle": 1, "right": 2}

func (d *devices) pointer(ctx context.Context, c *chain, to place, e driver.Pointer) {
	switch e.Motion {
	case driver.Move:
		d.move(ctx, c, to, e)
	case driver.Press:
		d.pressed = &press{place: to}
		if e.MayDrag {
			d.pressed.mayDrag = c.tab.inFrame(ctx, to.frame, "watchDrag", nil) == nil
		}
		d.moveTo(ctx, c, to, e)
		c.add(ctx, to.frame, "pointer", object{"type": "pointerDown", "button": buttons[e.Button]})
	case driver.Release:
		if p := d.pressed; p != nil {
			p.finishDrag(ctx, c, to, true)
			to.frame = p.frame
		}
		d.pressed = nil
		c.add(ctx, to.frame, "pointer", object{"type": "pointerUp", "button": buttons[e.Button]})
	case driver.CancelDrag:
		if p := d.pressed; p != nil {
			p.finishDrag(ctx, c, to, false)
		}
	}
}

func (d *devices) moveTo(ctx context.Context, c *chain, to place, e driver.Pointer) {
	d.holdModifiers(ctx, c, to.frame, e.Held)
	c.add(ctx, to.frame, "pointer", object{"type": "pointerMove", "x": to.at.X, "y": to.at.Y})
}

func (d *devices) move(ctx context.Context, c *chain, to place, e driver.Pointer) {
	p, t := d.pressed, c.tab
	if p != nil && p.cargo != nil {
		p.enter(ctx, c, to)
		c.fail(t.inFrame(ctx, to.frame, "dragOver", nil, to.at, p.cargo))
		return
	}
	if p != nil && p.frame == t.top { // The frame with the press keeps the pointer, even over one inside it.
		to = place{t.top, e.At}
	}
	if d.moveTo(ctx, c, to, e); p == nil || !p.mayDrag || p.frame != to.frame {
		return
	}
	c.flush(ctx)
	var cargo wire.Raw
	if t.inFrame(ctx, p.frame, "startedDrag", &cargo) == nil && cargo.Kind() == '{' {
		p.cargo, p.place = cargo, to
	}
}

// enter takes the drag out of the frame that it was in, if it has left that.
func (p *press) enter(ctx context.Context, c *chain, to place) {
	if p.over != "" && p.over != to.frame {
		_ = c.tab.inFrame(ctx, p.over, "dragLeave", nil, driver.Point{}) // A frame that is gone needs no telling.
	}
	if p.over = to.frame; to.frame == p.frame {
		p.place = to
	}
}

func (p *press) finishDrag(ctx context.Context, c *chain, at place, drop bool) {
	if !p.mayDrag {
		return
	}
	effect := "none"
	if c.flush(ctx); p.cargo != nil && drop {
		p.enter(ctx, c, at)
		c.fail(c.tab.inFrame(ctx, at.frame, "drop", &effect, at.at, p.cargo))
	} else {
		p.enter(ctx, c, place{})
	}
	_ = c.tab.inFrame(ctx, p.frame, "endDrag", nil, p.at, effect) // The drop may have taken the document away.
	p.mayDrag, p.cargo = false, nil
}
