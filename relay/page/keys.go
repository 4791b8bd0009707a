package page

import (
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// The modifier bits of CDP.
const (
	alt int64 = 1 << iota
	control
	meta
	shift
)

// key is a key of a US keyboard, or a character that none has.
type key struct {
	name     string // KeyboardEvent.key
	shifted  string
	code     string
	keyCode  int64
	text     string
	modifier int64
}

// keys is indexed by character, and by name and code in lower case.
var keys = func() map[string]key {
	table := map[string]key{}
	printable := func(plain, shifted, code string, keyCode int64) {
		table[plain] = key{name: plain, shifted: shifted, code: code, keyCode: keyCode, text: plain}
		table[shifted] = key{name: shifted, shifted: shifted, code: code, keyCode: keyCode, text: shifted}
		table[strings.ToLower(code)] = table[plain]
	}
	for c := 'A'; c <= 'Z'; c++ {
		printable(strings.ToLower(string(c)), string(c), "Key"+string(c), int64(c))
	}
	for digit, symbol := range ")!@#$%^&*(" {
		printable(strconv.Itoa(digit), string(symbol), "Digit"+strconv.Itoa(digit), int64('0'+digit))
	}
	for _, k := range []struct {
		pair, code string
		keyCode    int64
	}{
		{"  ", "Space", 32}, {";:", "Semicolon", 186}, {"=+", "Equal", 187}, {",<", "Comma", 188}, {"-_", "Minus", 189},
		{".>", "Period", 190}, {"/?", "Slash", 191}, {"`~", "Backquote", 192}, {"[{", "BracketLeft", 219},
		{`\|`, "Backslash", 220}, {"]}", "BracketRight", 221}, {`'"`, "Quote", 222},
	} {
		printable(k.pair[:1], k.pair[1:], k.code, k.keyCode)
	}
	named := map[string]int64{
		"Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46, "ContextMenu": 93,
	}
	for n := range int64(12) {
		named[fmt.Sprint("F", n+1)] = 112 + n
	}
	for name, keyCode := range named {
		table[strings.ToLower(name)] = key{name: name, code: name, keyCode: keyCode}
	}
	table["enter"] = key{name: "Enter", code: "Enter", keyCode: 13, text: "\r"}
	table["shift"] = key{name: "Shift", code: "ShiftLeft", keyCode: 16, modifier: shift}
	table["control"] = key{name: "Control", code: "ControlLeft", keyCode: 17, modifier: control}
	table["alt"] = key{name: "Alt", code: "AltLeft", keyCode: 18, modifier: alt}
	table["meta"] = key{name: "Meta", code: "MetaLeft", keyCode: 91, modifier: meta}
	table["controlormeta"] = table["control"]
	if runtime.GOOS == "darwin" {
		table["controlormeta"] = table["meta"]
	}
	for alias, name := range map[string]string{
		"\n": "enter", "\r": "enter", "return": "enter", "\t": "tab", "esc": "escape", "del": "delete", "ctrl": "control", "cmd": "meta",
		"command": "meta", "option": "alt", "up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
	} {
		table[alias] = table[name]
	}
	return table
}()

func keyNamed(name string) (key, error) {
	if utf8.RuneCountInString(name) == 1 {
		if k, known := keys[name]; known {
			return k, nil
		}
		return key{name: name, text: name}, nil
	}
	if k, known := keys[strings.ToLower(name)]; known {
		return k, nil
	}
	return key{}, fmt.Errorf("unknown key %.40q; use one character, or a name such as Enter, ArrowLeft or Control+a", name)
}

func modifierBits(names []string) (bits int64, err error) {
	for _, name := range names {
		k := keys[strings.ToLower(name)]
		if k.modifier == 0 {
			return 0, fmt.Errorf("unknown modifier %.40q; use Alt, Control, ControlOrMeta, Meta or Shift", name)
		}
		bits |= k.modifier
	}
	return bits, nil
}

// Chord is keys that go down in order and come up in reverse, such as Control+Shift+K.
type Chord []key

// ParseChord reads keys joined by +.
func ParseChord(text string) (chord Chord, err error) {
	names := strings.Split(text, "+")
	if n := len(names); n >= 2 && names[n-1] == "" && names[n-2] == "" { // The plus key itself.
		names = append(names[:n-2], "+")
	}
	for _, name := range names {
		k, err := keyNamed(name)
		if err != nil {
			return nil, err
		}
		// Any other key might move the focus, and the rest would go to a frame that nobody checked.
		if len(chord) > 0 && chord[len(chord)-1].modifier == 0 {
			return nil, fmt.Errorf("only modifiers may come before a key, as in Control+Shift+k; press the keys of %.40q one by one", text)
		}
		chord = append(chord, k)
	}
	return chord, nil
}

// command returns the editing command that a key stands for. Naming it makes it work in a hidden tab and on macOS.
func (k key) command(modifiers int64) string {
	primary := keys["controlormeta"].modifier
	switch letter := strings.ToLower(k.name); {
	case modifiers&^shift == primary && letter == "v", modifiers == shift && k.name == "Insert":
		return "paste"
	case modifiers == primary && (letter == "c" || k.name == "Insert"):
		return "copy"
	case modifiers == primary|shift && letter == "z":
		return "redo"
	case modifiers == primary:
		return map[string]string{"a": "selectAll", "x": "cut", "z": "undo", "y": "redo"}[letter]
	default:
		return ""
	}
}

// ClipboardUse says whether a chord may read or write the clipboard, given the modifiers that are held already.
// It errs towards yes, since the browser has bindings of its own.
func (p *Page) ClipboardUse(chord Chord) (reads, writes bool) {
	held := locked(p, func() int64 { return p.modifiers })
	for _, k := range chord {
		held |= k.modifier
	}
	has := func(codes ...string) bool {
		return slices.ContainsFunc(chord, func(k key) bool { return slices.Contains(codes, k.code) })
	}
	command, shifted := held&(control|meta) != 0, held&shift != 0
	return command && has("KeyV") || shifted && has("Insert"), command && has("KeyC", "KeyX", "Insert") || shifted && has("Delete")
}
