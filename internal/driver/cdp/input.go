package cdp

import (
	"context"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/input"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

// sendInput starts an event. The bits of keys.Modifiers are those of CDP.
func (t *Tab) sendInput(event driver.Input) driver.Pending {
	switch e := event.(type) {
	case driver.Key:
		return t.sendKey(e)
	case driver.Text:
		return send(t, root, input.InsertText, input.InsertTextParams{Text: string(e)}).done
	case driver.Wheel:
		return send(t, root, dispatchWheel, wheelParams{"mouseWheel", e.At, e.By.X, e.By.Y, int64(e.Held)}).done
	default:
		return t.sendPointer(event.(driver.Pointer))
	}
}

// cdproto's parameters leave out a delta of zero, which the browser requires.
type wheelParams struct {
	Type string `json:"type"`
	driver.Point
	DeltaX    float64 `json:"deltaX"`
	DeltaY    float64 `json:"deltaY"`
	Modifiers int64   `json:"modifiers"`
}

var dispatchWheel = cdp.Command[wheelParams, cdp.Empty]{Method: input.DispatchMouseEvent.Method}

func (t *Tab) sendKey(e driver.Key) driver.Pending {
	params := input.DispatchKeyEventParams{
		Type: "keyUp", Key: e.Name, Code: e.Code, WindowsVirtualKeyCode: e.KeyCode, Modifiers: int64(e.Held),
		Location: e.Location, IsKeypad: new(strings.HasPrefix(e.Code, "Numpad")), AutoRepeat: &e.Repeat,
	}
	if e.Down {
		params.Type = "rawKeyDown"
		if command := e.Command(e.Held, e.System); command != "" {
			params.Commands = []string{command}
		}
		if e.Text != "" {
			params.Type, params.Text, params.UnmodifiedText = "keyDown", e.Text, e.Text
		}
	}
	return send(t, root, input.DispatchKeyEvent, params).done
}

var (
	mouseEvents = map[driver.Motion]input.DispatchMouseEventType{
		driver.Move: "mouseMoved", driver.Press: "mousePressed", driver.Release: "mouseReleased",
	}
	buttonBits = map[string]int64{"left": 1, "right": 2, "middle": 4}
)

// sendPointer sends a mouse event, or what stands for it once the page has begun an HTML drag.
func (t *Tab) sendPointer(e driver.Pointer) driver.Pending {
	if e.MayDrag && e.Motion == driver.Press {
		send(t, root, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true})
	} else if e.MayDrag && e.Motion == driver.Release {
		defer send(t, root, input.SetInterceptDrags, input.SetInterceptDragsParams{})
	}
	if dragged := t.sendDrag(e); dragged != nil {
		return dragged
	}
	if e.Motion == driver.CancelDrag {
		return func(context.Context) error { return nil }
	}
	params := input.DispatchMouseEventParams{
		Type: mouseEvents[e.Motion], X: e.At.X, Y: e.At.Y,
		Button: input.MouseButton(e.Button), ClickCount: int64(e.Count), Modifiers: int64(e.Held),
	}
	for _, button := range e.Down {
		params.Buttons, params.Force = params.Buttons|buttonBits[button], 0.5
	}
	return send(t, root, input.DispatchMouseEvent, params).done
}

func (t *Tab) dragIntercepted(_ process, e *input.EventDragIntercepted) {
	t.locked(func() { t.drag = e.Data })
}

// sendDrag returns nil if no HTML drag is under way.
func (t *Tab) sendDrag(e driver.Pointer) driver.Pending {
	var data *input.DragData
	var shown bool
	t.locked(func() {
		data, shown = t.drag, t.dragShown
		if t.dragShown = data != nil && e.Motion == driver.Move; e.Motion != driver.Move {
			t.drag = nil
		}
	})
	dispatch := func(kind input.DispatchDragEventType) driver.Pending {
		return send(t, root, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: e.At.X, Y: e.At.Y, Data: data}).done
	}
	switch {
	case data == nil || e.Motion == driver.Press:
		return nil
	case e.Motion == driver.CancelDrag:
		return dispatch("dragCancel")
	case !shown:
		dispatch("dragEnter")
	}
	over := dispatch("dragOver")
	if e.Motion == driver.Move {
		return over
	}
	// The browser drops only where the page has answered the last dragover.
	drop := sync.OnceValue(func() driver.Pending { return dispatch("drop") })
	return func(ctx context.Context) error {
		if err := over(ctx); err != nil {
			return err
		}
		return drop()(ctx)
	}
}
