package page

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/mcpextension/mcp-extension/protocol"
)

var buttonBits = map[string]int64{"left": 1, "right": 2, "middle": 4}

type mouse struct {
	at      Point
	button  string // the one that is down
	entered bool   // the drag under way has been announced to the page
}

// ClickOptions vary a click. The zero value is one click of the left button.
type ClickOptions struct {
	Button    string
	Count     int
	Modifiers []string
	Delay     time.Duration // between press and release
	Position  *Point        // within the element
	Force     bool          // skip the checks that a person could click it
	Trial     bool          // make the checks, and send nothing
}

// inputs are events that have been sent, in order, and not yet acknowledged.
type inputs []reply[cdp.Empty]

// ErrOutcomeUnknown marks input that may or may not have reached the page. It is never sent again.
var ErrOutcomeUnknown = errors.New("the connection to the tab was lost while input was under way, so it may or may not have arrived. " +
	"It was not sent again: take a snapshot to see")

func (sent inputs) wait(ctx context.Context) error {
	for _, event := range sent {
		_, err := event.wait(ctx)
		if !errors.Is(err, protocol.CodeDetached) && !errors.Is(gone(err), errNavigated) {
			if err != nil {
				return err
			}
			continue
		}
		// A click that closes its tab is never acknowledged.
		if event.page.closesSoon(ctx) {
			return ErrClosed
		}
		// Nor is one that leads to a PDF or another program, which takes the debugger away.
		if p := event.page; errors.Is(err, protocol.CodeDetached) && !locked(p, func() bool { return p.main.navigation.since.After(event.sent) }) {
			return ErrOutcomeUnknown
		}
	}
	return nil
}

func (p *Page) closesSoon(ctx context.Context) bool {
	ctx, cancel := context.WithTimeout(ctx, 300*time.Millisecond)
	defer cancel()
	ctx, stop := p.watch(ctx, func() error {
		if p.closed {
			return ErrClosed
		}
		return nil
	})
	defer stop()
	<-ctx.Done()
	return errors.Is(context.Cause(ctx), ErrClosed)
}

func (v *View) sendMouse(event input.DispatchMouseEventParams) reply[cdp.Empty] {
	v.update(func() {
		event.X, event.Y = v.mouse.at.X, v.mouse.at.Y
		event.Modifiers |= v.modifiers
		if event.Buttons = buttonBits[v.mouse.button]; event.Button == "" && event.Buttons != 0 {
			event.Button = input.MouseButton(v.mouse.button)
		}
		if event.Buttons != 0 {
			event.Force = 0.5
		}
	})
	return send(v.Page, "", input.DispatchMouseEvent, event)
}

func (v *View) sendMove(to Point, modifiers int64) reply[cdp.Empty] {
	var drag *input.DragData
	var entered bool
	v.update(func() {
		drag, entered = v.drag, v.mouse.entered
		v.mouse.at, v.mouse.entered = to, drag != nil
	})
	if drag == nil {
		return v.sendMouse(input.DispatchMouseEventParams{Type: "mouseMoved", Modifiers: modifiers})
	}
	if !entered {
		v.sendDrag("dragEnter", to, drag)
	}
	return v.sendDrag("dragOver", to, drag)
}

func (v *View) sendDrag(kind input.DispatchDragEventType, at Point, data *input.DragData) reply[cdp.Empty] {
	return send(v.Page, "", input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: at.X, Y: at.Y, Data: data})
}

func (v *View) sendButton(down bool, button string, count int, modifiers int64) reply[cdp.Empty] {
	event := input.DispatchMouseEventParams{Type: "mouseReleased", Button: input.MouseButton(button), ClickCount: int64(count), Modifiers: modifiers}
	v.update(func() {
		if v.mouse.button = ""; down {
			event.Type, v.mouse.button = "mousePressed", button
		}
	})
	return v.sendMouse(event)
}

func buttonOr(button string) string {
	if button == "" {
		return "left"
	}
	return button
}

// clickAt sends the move, presses and releases in one go: waiting for each would cost a frame.
func (v *View) clickAt(ctx context.Context, at Point, options ClickOptions) error {
	modifiers, err := modifierBits(options.Modifiers)
	if err != nil {
		return err
	}
	withheld, err := v.withheldFrames(ctx)
	if err != nil {
		return err
	}
	sent := inputs{v.sendMove(at, modifiers)}
	for count := 1; count <= max(options.Count, 1); count++ {
		sent = append(sent, v.sendButton(true, buttonOr(options.Button), count, modifiers))
		if options.Delay > 0 || len(withheld) > 0 { // The press may bring such a frame under the pointer.
			if err := cmp.Or(sent.wait(ctx), v.holdDown(ctx, at, options.Delay)); err != nil {
				return err
			}
		}
		sent = append(sent, v.sendButton(false, buttonOr(options.Button), count, modifiers))
	}
	return sent.wait(ctx)
}

// holdDown waits between a press and its release, and checks that the gate allows what is under the pointer by then.
func (v *View) holdDown(ctx context.Context, at Point, delay time.Duration) error {
	_ = Sleep(ctx, delay) // The button is released even if the call is cancelled.
	_, err := v.unasking().documentAt(context.WithoutCancel(ctx), at)
	if err == nil {
		return nil
	}
	v.update(func() { v.mouse.button = "" })
	if v.tookOver(err) {
		return err
	}
	return fmt.Errorf("the click stopped between press and release: %s", err.Error()) // Not wrapped: it must not be tried again.
}

// documentAt returns the document that input at a point would reach, once the gate allows every frame on the way.
func (v *View) documentAt(ctx context.Context, at Point) (*document, error) {
	d, err := v.topForInput(ctx)
	for err == nil {
		var hit struct {
			Frame int   `json:"frame"`
			Point Point `json:"point"`
		}
		if err = d.call(ctx, "at", &hit, at); err != nil || hit.Frame == 0 {
			break
		}
		d, err = v.useChild(ctx, Element{d, hit.Frame})
		at = hit.Point
	}
	return d, err
}

// actAt sends input at a point of the viewport.
func (v *View) actAt(ctx context.Context, at Point, input func() error) error {
	return v.retry(ctx, v.timeout, func() error {
		d, err := v.documentAt(ctx, at)
		if err != nil {
			return err
		}
		return v.act(ctx, d, input)
	})
}

func (v *View) pointer() Point { return locked(v.Page, func() Point { return v.mouse.at }) }

// ClickAt clicks at a point of the viewport.
func (v *View) ClickAt(ctx context.Context, at Point, options ClickOptions) error {
	return v.actAt(ctx, at, func() error { return v.clickAt(ctx, at, options) })
}

// MoveMouse moves the pointer, in steps if steps is more than 1.
func (v *View) MoveMouse(ctx context.Context, to Point, steps int) error {
	return v.actAt(ctx, to, func() error { return v.glide(ctx, to, steps) })
}

// glide moves a step at a time, so that a drag can start on the way. Steps over frames with no grant are left out.
func (v *View) glide(ctx context.Context, to Point, steps int) error {
	from := v.pointer()
	steps = max(steps, 1)
	for step := 1; step <= steps; step++ {
		part := float64(step) / float64(steps)
		at := Point{from.X + (to.X-from.X)*part, from.Y + (to.Y-from.Y)*part}
		if _, err := v.unasking().documentAt(ctx, at); err != nil && step < steps {
			continue
		} else if err != nil {
			return err
		}
		if err := (inputs{v.sendMove(at, 0)}).wait(ctx); err != nil {
			return err
		}
	}
	return nil
}

// MouseDown presses a button where the pointer is.
func (v *View) MouseDown(ctx context.Context, button string) error {
	return v.actAt(ctx, v.pointer(), func() error { return v.press(ctx, button) })
}

// MouseUp releases a button where the pointer is.
func (v *View) MouseUp(ctx context.Context, button string) error {
	return v.actAt(ctx, v.pointer(), func() error { return v.release(ctx, button) })
}

// press takes over any HTML5 drag that follows, which the system would otherwise run with the user's real pointer.
func (v *View) press(ctx context.Context, button string) error {
	return inputs{
		send(v.Page, "", input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true}),
		v.sendButton(true, buttonOr(button), 1, 0),
	}.wait(ctx)
}

func (v *View) release(ctx context.Context, button string) error {
	defer send(v.Page, "", input.SetInterceptDrags, input.SetInterceptDragsParams{})
	if locked(v.Page, func() bool { return v.drag == nil }) {
		return inputs{v.sendButton(false, buttonOr(button), 1, 0)}.wait(ctx)
	}
	if err := (inputs{v.sendMove(v.pointer(), 0)}).wait(ctx); err != nil {
		return err
	}
	return v.endDrag(ctx, "drop")
}

func (v *View) endDrag(ctx context.Context, how input.DispatchDragEventType) error {
	var drag *input.DragData
	v.update(func() { drag, v.drag, v.mouse.button, v.mouse.entered = v.drag, nil, "", false })
	return inputs{v.sendDrag(how, v.pointer(), drag)}.wait(ctx)
}

// cdproto's parameters leave out a delta of zero, which the browser requires.
type wheelParams struct {
	Type string `json:"type"`
	Point
	DeltaX    float64 `json:"deltaX"`
	DeltaY    float64 `json:"deltaY"`
	Modifiers int64   `json:"modifiers"`
}

var dispatchWheel = cdp.Command[wheelParams, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

// Wheel turns the mouse wheel where the pointer is.
func (v *View) Wheel(ctx context.Context, by Point) error {
	return v.actAt(ctx, v.pointer(), func() error {
		event := locked(v.Page, func() wheelParams { return wheelParams{"mouseWheel", v.mouse.at, by.X, by.Y, v.modifiers} })
		return inputs{send(v.Page, "", dispatchWheel, event)}.wait(ctx)
	})
}
