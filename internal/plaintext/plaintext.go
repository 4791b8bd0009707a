// Package plaintext makes text that may be a page's safe and short enough for a reply.
package plaintext

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

var (
	controls  = regexp.MustCompile(`[\x00-\x08\x0b-\x1f\x7f-\x9f\x{2028}\x{2029}]`)
	structure = regexp.MustCompile("(?m)^([ \t]*)(#{2,6} |```|- (?:Page URL|Page Title|HTTP status):)")
)

// Defuse keeps text that may be a page's from passing for a section of the reply, or steering a terminal.
func Defuse(text string) string {
	return structure.ReplaceAllString(escapeControls(text), `$1\$2`)
}

func escapeControls(text string) string {
	return controls.ReplaceAllStringFunc(strings.ReplaceAll(text, "\r\n", "\n"), func(c string) string {
		r, _ := utf8.DecodeRuneInString(c)
		return fmt.Sprintf(`\u%04x`, r)
	})
}

// OneLine keeps text that may be a page's on its line.
func OneLine(text string, limit int) string {
	return strings.ReplaceAll(Defuse(Cut(text, limit)), "\n", `\n`)
}

// Cut shortens text to a number of bytes, and marks that.
func Cut(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(limit, 0)], "") + "…"
}

// Sentence starts an error with a capital, unless its first word may be a name.
func Sentence(text string) string {
	for _, word := range []string{"cannot ", "the ", "there ", "a ", "it ", "no ", "that ", "timed ", "unknown ", "too ", "typing "} {
		if strings.HasPrefix(text, word) {
			return strings.ToUpper(text[:1]) + text[1:]
		}
	}
	return text
}

// Fit defuses text within room, and says so if some is left out.
func Fit(text string, room int) string {
	shown := Defuse(Cut(text, room))
	if len(text) <= room && len(shown) <= room {
		return shown
	}
	return fmt.Sprintf("%s\n(Cut short: the whole is %d bytes. Ask for less, or pass filename where the tool has it.)",
		Cut(shown, room), len(text))
}

// Window returns up to size bytes from offset, ending at a line's end if it can, and where the rest starts (0 if there is none).
func Window(text string, offset, size int) (part string, next int) {
	offset = min(offset, len(text))
	lead := ""
	if offset > 0 && text[offset-1] != '\n' {
		lead = "…" // The rest of a line must not pass for the start of one.
	}
	rest := text[offset:]
	if len(rest) <= size {
		return lead + strings.ToValidUTF8(rest, ""), 0
	}
	if end := strings.LastIndexByte(rest[:size], '\n'); end > size/2 {
		return lead + strings.ToValidUTF8(rest[:end], ""), offset + end + 1
	}
	for !utf8.RuneStart(rest[size]) {
		size--
	}
	return lead + strings.ToValidUTF8(rest[:size], ""), offset + size
}

// AsText gives a string as it is, and any other value as JSON.
func AsText(value json.RawMessage) (text string) {
	if !bytes.HasPrefix(value, []byte(`"`)) || json.Unmarshal(value, &text) != nil {
		return ReadableJSON(value)
	}
	return text
}

// ReadableJSON indents a short value. A long one stays compact, which costs the model far less.
func ReadableJSON(value json.RawMessage) string {
	const short = 1000
	var indented bytes.Buffer
	switch {
	case value == nil:
		return "undefined"
	case len(value) > short || json.Indent(&indented, value, "", "  ") != nil:
		return string(value)
	default:
		return indented.String()
	}
}

// sectionLike matches the lines that a client may take for the reply's own, whatever fence they are in.
var sectionLike = regexp.MustCompile(
	`(?im)^([ \t]*)(#{2,6}[ \t]+(?:Result|Error|Page|Snapshot|Events|Open tabs|Modal state|Ran Playwright)\b|- Page (?:URL|Title):)`)

// DefuseDocument is Defuse for text in a Fence, whose own headings and code blocks stay as they are.
func DefuseDocument(text string) string {
	return sectionLike.ReplaceAllString(escapeControls(text), `$1\$2`)
}

// Fence puts text in a code block that it cannot close.
func Fence(language, text string) string {
	longest, run := 2, 0
	for _, b := range []byte(text) {
		if run++; b != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + language + "\n" + strings.TrimSuffix(text, "\n") + "\n" + fence
}
