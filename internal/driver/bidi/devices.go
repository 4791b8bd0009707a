package bidi

import (
	"cmp"
	"context"
	"strconv"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/keys"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// devices is the keyboard and the mouse of a tab. Firefox keeps a separate pair for each frame,
// so keys and buttons must come up in the frame where they went down.
type devices struct {
	held      keys.Modifiers                      // on the keyboard, as opposed to for one click
	modifiers map[tabstate.FrameID]keys.Modifiers // that Firefox takes to be down
	keysDown  map[string]tabstate.FrameID
	pressed   *press
}

// chain is the actions of one command, each in a tick of its own.
type chain struct {
	tab   *Tab
	frame tabstate.FrameID
	ticks []tick
	err   error
}

type tick struct {
	source string // key, pointer or wheel
	action object
}

func (c *chain) add(ctx context.Context, frame tabstate.FrameID, source string, action object) {
	if frame != c.frame {
		c.flush(ctx)
	}
	c.frame, c.ticks = frame, append(c.ticks, tick{source, action})
}

// flush sends what has been added. It goes on after a failure, so that nothing stays down.
func (c *chain) flush(ctx context.Context) {
	if len(c.ticks) == 0 {
		return
	}
	var sources []object
	for _, source := range []string{"key", "pointer", "wheel"} {
		var actions []object
		for i, tick := range c.ticks {
			if tick.source == source {
				for len(actions) < i {
					actions = append(actions, object{"type": "pause"})
				}
				actions = append(actions, tick.action)
			}
		}
		if actions != nil {
			sources = append(sources, object{"type": source, "id": source, "actions": actions})
		}
	}
	c.ticks = nil
	c.fail(c.tab.firefox.send("input.performActions", object{"context": c.frame, "actions": sources}).done(ctx))
}

func (c *chain) fail(err error) { c.err = cmp.Or(c.err, err) }

func (d *devices) perform(ctx context.Context, t *Tab, events []driver.Input) error {
	if d.keysDown == nil {
		d.keysDown, d.modifiers = map[string]tabstate.FrameID{}, map[tabstate.FrameID]keys.Modifiers{}
	}
	c := &chain{tab: t}
	// A run is one click or one chord, so where it goes is looked up once.
	type question struct {
		method string
		at     driver.Point
	}
	places := map[question]place{}
	find := func(method string, at driver.Point) (p place, found bool) {
		if p, found = places[question{method, at}]; found || c.err != nil {
			return p, found
		}
		p, err := t.descend(ctx, method, at)
		if c.fail(err); err == nil {
			places[question{method, at}] = p
		}
		return p, err == nil
	}
	for _, event := range events {
		switch e := event.(type) {
		case driver.Key:
			if frame, down := d.keysDown[keyID(e.Key)]; down && !e.Down {
				d.key(ctx, c, frame, e)
			} else if p, found := find("frameWithFocus", driver.Point{}); found {
				d.key(ctx, c, p.frame, e)
			}
		case driver.Text:
			if p, found := find("frameWithFocus", driver.Point{}); found {
				c.flush(ctx)
				c.fail(t.inFrame(ctx, p.frame, "insertText", nil, e))
			}
		case driver.Wheel:
			if p, found := find("frameAt", e.At); found {
				d.holdModifiers(ctx, c, p.frame, e.Held)
				c.add(ctx, p.frame, "wheel", object{
					"type": "scroll", "x": int(p.at.X), "y": int(p.at.Y), "deltaX": int(e.By.X), "deltaY": int(e.By.Y),
				})
			}
		case driver.Pointer:
			if p, found := find("frameAt", e.At); found {
				d.pointer(ctx, c, p, e)
			}
		}
	}
	for frame, down := range d.modifiers {
		d.holdModifiers(ctx, c, frame, down&d.held)
	}
	c.flush(ctx)
	return c.err
}

// keyID is the same for a key's way down and up, whatever has become of Shift in between.
func keyID(k keys.Key) string { return cmp.Or(k.Code, k.Name) }

func (d *devices) key(ctx context.Context, c *chain, frame tabstate.FrameID, e driver.Key) {
	d.held = e.Held
	if d.holdModifiers(ctx, c, frame, e.Held); e.Modifier != 0 {
		return
	}
	if delete(d.keysDown, keyID(e.Key)); e.Down {
		d.keysDown[keyID(e.Key)] = frame
	}
	c.add(ctx, frame, "key", keyAction(e.Name, e.Down))
}

// holdModifiers presses and releases keys until just these are down in a frame.
func (d *devices) holdModifiers(ctx context.Context, c *chain, frame tabstate.FrameID, wanted keys.Modifiers) {
	for i, name := range []string{"Alt", "Control", "Meta", "Shift"} {
		if bit := keys.Alt << i; (d.modifiers[frame]^wanted)&bit != 0 {
			c.add(ctx, frame, "key", keyAction(name, wanted&bit != 0))
		}
	}
	if d.modifiers[frame] = wanted; wanted == 0 {
		delete(d.modifiers, frame)
	}
}

func keyAction(name string, down bool) object {
	if down {
		return object{"type": "keyDown", "value": keyValue(name)}
	}
	return object{"type": "keyUp", "value": keyValue(name)}
}

// namedKeys lists keys in the order of the private characters by which WebDriver knows them, from U+E003.
const namedKeys = "Backspace Tab Clear Enter - Shift Control Alt Pause Escape - PageUp PageDown End Home " +
	"ArrowLeft ArrowUp ArrowRight ArrowDown Insert Delete"

// keyValue returns WebDriver's character for a key. One that it has none for keeps its name, which Firefox refuses.
func keyValue(name string) string {
	if len(name) == 1 {
		return name
	}
	for i, known := range strings.Fields(namedKeys) {
		if known == name {
			return string(rune(0xE003 + i))
		}
	}
	if number, err := strconv.Atoi(strings.TrimPrefix(name, "F")); err == nil {
		return string(rune(0xE030 + number))
	}
	if name == "Meta" {
		return "\uE03D"
	}
	return name
}
