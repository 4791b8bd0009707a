package mask

import (
	"bytes"
	"html"
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// decoder undoes backslash escapes, HTML entities and percent-encoding, in any mixture and to any depth. It keeps the decoded
// bytes on a stack. When the top spells an escape, that is taken off and its meaning is read in its place.
//
// Nothing says how often a text was escaped, so what one more round would change must decode alike: backslashes are dropped,
// an escaped control character is the letter of its short escape, and + is a space.
type decoder struct {
	search *search
	text   []byte
	cells  []cell // one for each byte of text

	slashed bool // backslashes have been read since the top
	slashAt int  // where they begin in the source
}

type cell struct {
	start   int // of the byte's spelling in the source
	slashAt int // of the backslashes before it; start if there are none
	state   state
}

// longestEscape is the length of &CounterClockwiseContourIntegral;.
const longestEscape = 33

func decode(value string) string {
	d := decoder{search: nothing.search()}
	for i := range len(value) {
		d.read(value[i], i, nil)
	}
	return string(d.text)
}

var nothing = newAutomaton(nil)

// read takes a byte whose spelling begins at start, and reports each pattern that ends with it.
func (d *decoder) read(b byte, start int, found func(start int, mask string)) {
	if b == '\\' {
		if !d.slashed {
			d.slashed, d.slashAt = true, start
		}
		return
	}
	if b == '+' {
		b = ' '
	}
	d.push(b, start)
	// This comes before the top is decoded, since what follows a value can make its end look like an escape.
	if rule := d.search.match(d.state()); rule != nil {
		found(d.startOf(len(d.text)-len(rule.Value)), rule.Mask)
	}
	length, meaning := d.escapeOnTop()
	if length == 0 {
		return
	}
	at := len(d.text) - length
	lead := d.cells[at]
	if d.text[at] != '%' && d.text[at] != '&' { // The backslashes are the escape's own.
		lead.start = lead.slashAt
	}
	d.text, d.cells, d.slashed, d.slashAt = d.text[:at], d.cells[:at], lead.slashAt < lead.start, lead.slashAt
	for _, b := range []byte(meaning) {
		if control := strings.IndexByte("\a\b\t\n\v\f\r", b); control >= 0 {
			b = "abtnvfr"[control]
		}
		d.read(b, lead.start, found)
	}
}

func (d *decoder) push(b byte, start int) {
	c := cell{start: start, slashAt: start, state: d.search.step(d.state(), b)}
	if d.slashed {
		c.slashAt, d.slashed = d.slashAt, false
	}
	d.text, d.cells = append(d.text, b), append(d.cells, c)
}

func (d *decoder) state() state {
	if len(d.cells) == 0 {
		return root
	}
	return d.cells[len(d.cells)-1].state
}

// startOf finds a decoded byte in the source. Backslashes belong to a quote, but not to the name after a folder's.
func (d *decoder) startOf(at int) int {
	if at = max(at, 0); d.text[at] == '"' || d.text[at] == '\'' {
		return d.cells[at].slashAt
	}
	return d.cells[at].start
}

// forget drops the bottom of the stack, once it is far below any pattern or escape that is under way.
func (d *decoder) forget(longestPattern int) {
	if keep := longestPattern + 100*longestEscape; len(d.text) > 2*keep {
		d.text, d.cells = append(d.text[:0], d.text[len(d.text)-keep:]...), append(d.cells[:0], d.cells[len(d.cells)-keep:]...)
	}
}

// escapeOnTop returns the length and the meaning of the escape with which the text ends, if it does.
func (d *decoder) escapeOnTop() (length int, meaning string) {
	switch last := d.text[len(d.text)-1]; {
	case last == ';':
		return d.entityOnTop()
	case last == '}': // \u{1F600}
		for digits := 1; digits <= 6; digits++ {
			if code, ok := d.hexAfter("u{", digits, 1); ok {
				return digits + 3, string(code)
			}
		}
		return 0, ""
	case (last < '0' || last > '9') && (last < 'a' || last > 'f') && (last < 'A' || last > 'F'):
		return 0, ""
	}
	if code, ok := d.hexAfter("%", 2, 0); ok {
		return 3, string([]byte{byte(code)})
	}
	if code, ok := d.hexAfter("x", 2, 0); ok {
		return 3, string(code)
	}
	if code, ok := d.hexAfter("U", 8, 0); ok {
		return 9, string(code)
	}
	if code, ok := d.hexAfter("u", 4, 0); ok {
		if !utf16.IsSurrogate(code) {
			return 5, string(code)
		}
		if high, ok := d.hexAfter("u", 4, 5); ok && utf16.DecodeRune(high, code) != utf8.RuneError {
			return 10, string(utf16.DecodeRune(high, code))
		}
	}
	return 0, ""
}

// hexAfter reads the digits that follow a lead and come before the last skip bytes. Any lead but % needs a backslash.
func (d *decoder) hexAfter(lead string, digits, skip int) (code rune, ok bool) {
	end := len(d.text) - skip
	at := end - digits - len(lead)
	if at < 0 || d.text[at] != lead[0] || string(d.text[at:end-digits]) != lead || lead != "%" && d.cells[at].slashAt == d.cells[at].start {
		return 0, false
	}
	number, err := strconv.ParseUint(string(d.text[end-digits:end]), 16, 31)
	return rune(number), err == nil
}

func (d *decoder) entityOnTop() (length int, meaning string) {
	top := d.text[max(0, len(d.text)-longestEscape):]
	at := bytes.LastIndexByte(top, '&')
	if at < 0 {
		return 0, ""
	}
	entity := string(top[at:])
	// Some entities need no semicolon, so "&lt1;" changes too. A whole one leaves nothing behind.
	if meaning = html.UnescapeString(entity); meaning != ";" && strings.HasSuffix(meaning, ";") {
		return 0, ""
	}
	return len(entity), meaning
}
