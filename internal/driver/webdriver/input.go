package webdriver

import (
	"cmp"
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/keys"
)

// The browser counts clicks by itself: a press this soon after the last, and this near it, is the next of a row.
const (
	rowTime     = 500 * time.Millisecond
	rowDistance = 5
)

// devices is what the browser remembers of the keyboard and the mouse.
type devices struct {
	held      keys.Modifiers
	down      map[string]string // what each key went down as, by its code
	pressed   time.Time
	pressedAt driver.Point
}

// keyValue returns a key as WebDriver names it, or "" if it has no name for it.
func keyValue(name string) string {
	if utf8.RuneCountInString(name) == 1 {
		return name
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(name, "F")); err == nil {
		return string(rune(0xE030 + number))
	}
	return map[string]string{
		"Backspace": "\uE003", "Tab": "\uE004", "Enter": "\uE006", "Shift": "\uE008", "Control": "\uE009", "Alt": "\uE00A",
		"Pause": "\uE00B", "Escape": "\uE00C", "PageUp": "\uE00E", "PageDown": "\uE00F", "End": "\uE010", "Home": "\uE011",
		"ArrowLeft": "\uE012", "ArrowUp": "\uE013", "ArrowRight": "\uE014", "ArrowDown": "\uE015", "Insert": "\uE016",
		"Delete": "\uE017", "Meta": "\uE03D",
	}[name]
}

// Input implements driver.Tab.
func (t *Tab) Input(event driver.Input) driver.Pending {
	return t.start(func(ctx context.Context) error {
		switch e := event.(type) {
		case driver.Key:
			return t.sendKey(ctx, e)
		case driver.Text:
			return t.insert(ctx, string(e))
		case driver.Wheel:
			turn := object{"type": "scroll", "x": int(e.At.X), "y": int(e.At.Y), "deltaX": math.Round(e.By.X), "deltaY": math.Round(e.By.Y)}
			return t.holding(ctx, e.Held, func() error { return t.perform(ctx, "wheel", turn) })
		default:
			pointer := event.(driver.Pointer)
			return t.holding(ctx, pointer.Held, func() error { return t.sendPointer(ctx, pointer) })
		}
	})
}

func (t *Tab) perform(ctx context.Context, device string, actions ...object) error {
	source := object{"type": device, "id": device, "actions": actions}
	err := t.sendWhenFree(ctx, t.main, command{path: "/actions", body: object{"actions": []object{source}}})
	if errors.Is(err, outOfBounds) {
		return &driver.Unsupported{What: "move the pointer outside the viewport"}
	}
	return err
}

func keyAction(value string, down bool) object {
	if down {
		return object{"type": "keyDown", "value": value}
	}
	return object{"type": "keyUp", "value": value}
}

func (t *Tab) sendKey(ctx context.Context, e driver.Key) error {
	d := &t.devices
	value := cmp.Or(d.down[e.Code], keyValue(e.Name)) // Shift may have come or gone since it went down.
	if value == "" {
		return &driver.Unsupported{What: "press " + e.Name}
	}
	if delete(d.down, e.Code); e.Down && e.Code != "" {
		d.down[e.Code] = value
	}
	d.held = e.Held
	return t.perform(ctx, "key", keyAction(value, e.Down))
}

// holding presses the modifiers that an event of the mouse is to have, for as long as that takes.
func (t *Tab) holding(ctx context.Context, wanted keys.Modifiers, send func() error) error {
	var presses, releases []object
	for bit, name := range map[keys.Modifiers]string{keys.Alt: "Alt", keys.Control: "Control", keys.Meta: "Meta", keys.Shift: "Shift"} {
		if wanted&^t.devices.held&bit != 0 {
			presses, releases = append(presses, keyAction(keyValue(name), true)), append(releases, keyAction(keyValue(name), false))
		}
	}
	if presses == nil {
		return send()
	}
	if err := t.perform(ctx, "key", presses...); err != nil {
		return err
	}
	return cmp.Or(send(), t.perform(ctx, "key", releases...))
}

func (t *Tab) sendPointer(ctx context.Context, e driver.Pointer) error {
	d := &t.devices
	move := object{"type": "pointerMove", "x": int(e.At.X), "y": int(e.At.Y), "duration": 0}
	button := map[string]int{"middle": 1, "right": 2}[e.Button]
	switch e.Motion {
	case driver.Move:
		return t.perform(ctx, "pointer", move)
	case driver.Press:
		if e.Count <= 1 && max(math.Abs(e.At.X-d.pressedAt.X), math.Abs(e.At.Y-d.pressedAt.Y)) <= rowDistance {
			time.Sleep(time.Until(d.pressed.Add(rowTime)))
		}
		err := t.perform(ctx, "pointer", move, object{"type": "pointerDown", "button": button})
		d.pressed, d.pressedAt, t.dragged = time.Now(), e.At, false
		return err
	case driver.Release:
		if err := t.perform(ctx, "pointer", move, object{"type": "pointerUp", "button": button}); err != nil || !e.MayDrag {
			return err
		}
		if err := t.look(ctx); err != nil || !t.dragged {
			return err
		}
		return &driver.Unsupported{What: "finish an HTML drag and drop"}
	default: // No HTML drag gets further than its start.
		return nil
	}
}

// insert uses the browser's editing command, in the frame that has the focus. Its events are trusted.
func (t *Tab) insert(ctx context.Context, text string) error {
	for f := t.main; f != nil; {
		var child int
		err := t.askFor(ctx, f, call{method: "insert", args: []any{text}, in: f.document}, &child)
		if errors.Is(err, errCutOff) || err == nil && child == 0 {
			return nil
		} else if err != nil {
			return err
		}
		f = f.document.children[child]
	}
	return driver.ErrGone
}
