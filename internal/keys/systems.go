package keys

import "strings"

// System is the conventions of the machine that the browser runs on, which need not be the relay's.
type System bool

// The systems.
const (
	PC  System = false
	Mac System = true
)

func (s System) primary() Key {
	if s == Mac {
		return byName["meta"]
	}
	return byName["control"]
}

// On settles what ControlOrMeta stands for.
func (k Key) On(s System) Key {
	if k.Modifier&either != 0 {
		return s.primary()
	}
	return k
}

// On settles what ControlOrMeta stands for.
func (m Modifiers) On(s System) Modifiers {
	if m&either != 0 {
		return m&^either | s.primary().Modifier
	}
	return m
}

type binding struct {
	held Modifiers
	code string
}

// macMoves extend the selection instead when Shift is held too.
var macMoves = map[binding]string{
	{0, "ArrowLeft"}: "moveLeft", {0, "ArrowRight"}: "moveRight", {0, "ArrowUp"}: "moveUp", {0, "ArrowDown"}: "moveDown",
	{Alt, "ArrowLeft"}: "moveWordLeft", {Alt, "ArrowRight"}: "moveWordRight",
	{Alt, "ArrowUp"}: "moveParagraphBackward", {Alt, "ArrowDown"}: "moveParagraphForward",
	{Meta, "ArrowLeft"}: "moveToBeginningOfLine", {Meta, "ArrowRight"}: "moveToEndOfLine",
	{Meta, "ArrowUp"}: "moveToBeginningOfDocument", {Meta, "ArrowDown"}: "moveToEndOfDocument",
	{Control, "KeyA"}: "moveToBeginningOfParagraph", {Control, "KeyE"}: "moveToEndOfParagraph",
	{Control, "KeyB"}: "moveBackward", {Control, "KeyF"}: "moveForward", {Control, "KeyP"}: "moveUp", {Control, "KeyN"}: "moveDown",
}

var macEdits = map[binding]string{
	{0, "Backspace"}: "deleteBackward", {Shift, "Backspace"}: "deleteBackward", {Control, "KeyH"}: "deleteBackward",
	{0, "Delete"}: "deleteForward", {Control, "KeyD"}: "deleteForward",
	{Alt, "Backspace"}: "deleteWordBackward", {Alt, "Delete"}: "deleteWordForward",
	{Meta, "Backspace"}: "deleteToBeginningOfLine", {Control, "KeyK"}: "deleteToEndOfParagraph",
	{Shift, "Home"}: "moveToBeginningOfDocumentAndModifySelection", {Shift, "End"}: "moveToEndOfDocumentAndModifySelection",
}

// Command returns the editing command that a key stands for, where the page would not get it otherwise:
// the clipboard's in a hidden tab, and on macOS nearly all, since there it is the system that binds them.
func (k Key) Command(held Modifiers, s System) string {
	primary := s.primary().Modifier
	switch letter := strings.ToLower(k.Name); {
	case held&^Shift == primary && letter == "v", held == Shift && k.Name == "Insert":
		return "paste"
	case held == primary && (letter == "c" || k.Name == "Insert"):
		return "copy"
	case held == primary|Shift && letter == "z":
		return "redo"
	case held == primary && len(letter) == 1:
		return map[string]string{"a": "selectAll", "x": "cut", "z": "undo", "y": "redo"}[letter]
	case s != Mac:
		return ""
	}
	move := macMoves[binding{held &^ Shift, k.Code}]
	switch {
	case move == "":
		return macEdits[binding{held, k.Code}]
	case held&Shift != 0:
		return move + "AndModifySelection"
	default:
		return move
	}
}
