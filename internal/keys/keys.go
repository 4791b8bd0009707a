// Package keys is a US keyboard: its keys by name, chords of them, and what those mean to an editor.
package keys

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Modifiers is a set of modifier keys.
type Modifiers int64

// The modifiers.
const (
	Alt Modifiers = 1 << iota
	Control
	Meta
	Shift
	either // Control or Meta, until the system is known
)

// Key is a key of the keyboard, or a character that it lacks.
type Key struct {
	Name     string // KeyboardEvent.key
	Code     string
	KeyCode  int64
	Text     string
	Modifier Modifiers
	Location int64 // KeyboardEvent.location: 1 for left, 2 for right and 3 for the numeric keypad
	shifted  string
}

// byName is indexed by character, and by name and code in lower case.
var byName = func() map[string]Key {
	table := map[string]Key{}
	printable := func(plain, shifted, code string, keyCode int64) {
		table[plain] = Key{Name: plain, shifted: shifted, Code: code, KeyCode: keyCode, Text: plain}
		table[shifted] = Key{Name: shifted, shifted: shifted, Code: code, KeyCode: keyCode, Text: shifted}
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
	codes := map[string]int64{
		"Backspace": 8, "Tab": 9, "Pause": 19, "CapsLock": 20, "Escape": 27, "PageUp": 33, "PageDown": 34, "End": 35, "Home": 36,
		"ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40, "Insert": 45, "Delete": 46, "ContextMenu": 93,
		"NumLock": 144, "ScrollLock": 145, "PrintScreen": 44, "AltGraph": 225, "AudioVolumeMute": 173, "AudioVolumeDown": 174,
		"AudioVolumeUp": 175, "MediaTrackNext": 176, "MediaTrackPrevious": 177, "MediaPlayPause": 179,
	}
	for n := range int64(12) {
		codes[fmt.Sprint("F", n+1)] = 112 + n
	}
	for name, keyCode := range codes {
		table[strings.ToLower(name)] = Key{Name: name, Code: name, KeyCode: keyCode}
	}
	table["enter"] = Key{Name: "Enter", Code: "Enter", KeyCode: 13, Text: "\r"}
	for _, k := range sidedKeys() {
		if table[strings.ToLower(k.Code)] = k; k.Location == left {
			table[strings.ToLower(k.Name)] = k
		}
	}
	table["controlormeta"] = Key{Name: "Control", Code: "ControlLeft", KeyCode: 17, Modifier: either, Location: left}
	for alias, name := range map[string]string{
		"\n": "enter", "\r": "enter", "return": "enter", "\t": "tab", "esc": "escape", "del": "delete", "ctrl": "control", "cmd": "meta",
		"command": "meta", "option": "alt", "up": "arrowup", "down": "arrowdown", "left": "arrowleft", "right": "arrowright",
	} {
		table[alias] = table[name]
	}
	return table
}()

const left, right, keypad = 1, 2, 3

// sidedKeys returns the modifiers of both sides, and the numeric keypad as it is with Num Lock on.
func sidedKeys() []Key {
	sided := []Key{{Name: "Enter", Code: "NumpadEnter", KeyCode: 13, Text: "\r", Location: keypad}}
	for _, k := range []Key{
		{Name: "Shift", KeyCode: 16, Modifier: Shift}, {Name: "Control", KeyCode: 17, Modifier: Control},
		{Name: "Alt", KeyCode: 18, Modifier: Alt}, {Name: "Meta", KeyCode: 91, Modifier: Meta},
	} {
		k.Code, k.Location = k.Name+"Left", left
		sided = append(sided, k)
		if k.Code, k.Location = k.Name+"Right", right; k.Modifier == Meta {
			k.KeyCode++
		}
		sided = append(sided, k)
	}
	for i, name := range strings.Fields("0 1 2 3 4 5 6 7 8 9 Multiply Add Comma Subtract Decimal Divide") {
		text := "0123456789*+,-./"[i : i+1]
		sided = append(sided, Key{Name: text, Code: "Numpad" + name, KeyCode: int64(96 + i), Text: text, Location: keypad})
	}
	return sided
}

// For returns the key that types a character.
func For(character rune) Key {
	k, _ := named(string(character)) // One character always has a key.
	return k
}

func named(name string) (Key, error) {
	if utf8.RuneCountInString(name) == 1 {
		if k, known := byName[name]; known {
			return k, nil
		}
		return Key{Name: name, Text: name}, nil
	}
	if k, known := byName[strings.ToLower(name)]; known {
		return k, nil
	}
	return Key{}, fmt.Errorf("unknown key %.40q; use one character, or a name such as Enter, ArrowLeft or Control+a", name)
}

// ParseModifiers reads the names of modifiers.
func ParseModifiers(names []string) (bits Modifiers, err error) {
	for _, name := range names {
		k := byName[strings.ToLower(name)]
		if k.Modifier == 0 {
			return 0, fmt.Errorf("unknown modifier %.40q; use Alt, Control, ControlOrMeta, Meta or Shift", name)
		}
		bits |= k.Modifier
	}
	return bits, nil
}

// Chord is keys that go down in order and come up in reverse, such as Control+Shift+K.
type Chord []Key

// The chords that actions press by themselves.
var (
	Enter      = Chord{byName["enter"]}
	Delete     = Chord{byName["delete"]}
	ArrowLeft  = Chord{byName["arrowleft"]}
	ArrowRight = Chord{byName["arrowright"]}
	SelectAll  = Chord{byName["controlormeta"], byName["a"]}
	Paste      = Chord{byName["controlormeta"], byName["v"]}
	// TerminalPaste is for where Control+V is a character.
	TerminalPaste = Chord{byName["shift"], byName["insert"]}
)

// Under returns the key as it is while modifiers are held.
func (k Key) Under(held Modifiers) Key {
	if held&Shift != 0 && k.shifted != "" {
		k.Name, k.Text = k.shifted, k.shifted
	}
	if held&^Shift != 0 {
		k.Text = ""
	}
	return k
}

// ParseChord reads keys joined by +.
func ParseChord(text string) (chord Chord, err error) {
	names := strings.Split(text, "+")
	if n := len(names); n >= 2 && names[n-1] == "" && names[n-2] == "" { // The plus key itself.
		names = append(names[:n-2], "+")
	}
	for _, name := range names {
		k, err := named(name)
		if err != nil {
			return nil, err
		}
		// Any other key might move the focus, and the rest would go to a frame that nobody checked.
		if len(chord) > 0 && chord[len(chord)-1].Modifier == 0 {
			return nil, fmt.Errorf("only modifiers may come before a key, as in Control+Shift+k; press the keys of %.40q one by one", text)
		}
		chord = append(chord, k)
	}
	return chord, nil
}

// ClipboardUse says whether a chord may read or write the clipboard, given the modifiers that are held already.
// It errs towards yes, since the browser has bindings of its own.
func ClipboardUse(chord Chord, held Modifiers) (reads, writes bool) {
	for _, k := range chord {
		held |= k.Modifier
	}
	has := func(codes ...string) bool {
		return slices.ContainsFunc(chord, func(k Key) bool { return slices.Contains(codes, k.Code) })
	}
	command, shifted := held&(Control|Meta|either) != 0, held&Shift != 0
	return command && has("KeyV") || shifted && has("Insert"), command && has("KeyC", "KeyX", "Insert") || shifted && has("Delete")
}
