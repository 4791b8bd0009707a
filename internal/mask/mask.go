// Package mask hides known values in text, however they have been escaped.
//
// Escapes nest without end, so a value's spellings cannot be listed. Instead the value and the text are both decoded as far
// as they go, and compared in that form. The time is linear in the text, for any number of values.
package mask

import (
	"slices"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

// Rule puts Mask in the place of Value.
type Rule struct{ Value, Mask string }

// Masker applies a fixed set of rules. It is safe for concurrent use.
type Masker struct{ patterns *automaton }

// New returns a Masker. Of two rules for one value the first wins, and a blank value is ignored.
func New(rules []Rule) *Masker {
	rules = slices.DeleteFunc(slices.Clone(rules), func(rule Rule) bool { return strings.TrimSpace(rule.Value) == "" })
	var patterns []Rule
	for _, rule := range rules {
		patterns = append(patterns, rule, Rule{rule.Mask, rule.Mask}) // Text that is masked twice keeps its masks whole.
	}
	for _, rule := range rules {
		for _, form := range decodedForms(rule.Value) {
			patterns = append(patterns, Rule{form, rule.Mask})
		}
	}
	return &Masker{newAutomaton(patterns)}
}

var (
	// What a browser does to a value in ways that decoding does not undo.
	rewrites = []func(string) string{
		strings.Clone,
		func(value string) string { return strings.Join(strings.Fields(value), " ") },
		strings.NewReplacer("\r\n", "\r\n", "\n", "\r\n").Replace, // in a form
		func(value string) string { // in a form on a page that names no charset
			encoded, _ := encoding.HTMLEscapeUnsupported(charmap.Windows1252.NewEncoder()).String(value)
			return encoded
		},
	}
	escapeLineBreaks = strings.NewReplacer("\n", `\n`, "\r", `\r`)
	escapeControls   = strings.NewReplacer("\n", `\n`, "\r", `\r`, "\t", `\t`, "\a", `\a`, "\b", `\b`, "\f", `\f`, "\v", `\v`)
)

// minJoined is the length from which a value is still told from other text once its first characters have gone into an escape.
const minJoined = 6

const minForm = 4

// decodedForms lists what a value can look like in decoded text.
func decodedForms(value string) (forms []string) {
	for _, rewrite := range rewrites {
		text := rewrite(value)
		forms = append(forms, decode(text), decode(escapeLineBreaks.Replace(text)), decode(escapeControls.Replace(text)))
	}
	// After a stray % or \, the start of a value such as "ab cd" reads as the rest of an escape.
	for _, lead := range []string{"%", `\`, "&"} {
		if joined := decode(lead + value); len(value) >= minJoined && !strings.HasSuffix(joined, forms[0]) {
			forms = append(forms, joined)
		}
	}
	// A value that is mostly escapes decodes to so little that it would match ordinary text.
	forms = slices.DeleteFunc(forms, func(form string) bool { return len(form) < min(len(value)/2, minForm) })
	slices.Sort(forms)
	return slices.Compact(forms)
}

// Apply returns text with every value masked.
func (m *Masker) Apply(text string) string {
	if m.patterns.longest == 0 {
		return text
	}
	var found spans
	search := m.patterns.search()
	decoded, verbatim := decoder{search: search}, root
	for i := range len(text) {
		verbatim = search.step(verbatim, text[i])
		if rule := search.match(verbatim); rule != nil {
			found.add(span{i + 1 - len(rule.Value), i + 1, rule.Mask})
		}
		decoded.read(text[i], i, func(start int, mask string) { found.add(span{start, i + 1, mask}) })
		decoded.forget(m.patterns.longest)
	}
	return found.replace(text)
}

type span struct {
	start, end int
	mask       string
}

// spans are in order. Two of them overlap only if they have different masks and neither holds the other.
type spans []span

// add takes a span that ends no earlier than any other.
func (s *spans) add(next span) {
	for len(*s) > 0 {
		last := (*s)[len(*s)-1]
		if last.start <= next.start && last.end == next.end {
			return
		}
		if last.start < next.start && (last.end <= next.start || last.mask != next.mask) {
			break
		}
		*s, next.start = (*s)[:len(*s)-1], min(last.start, next.start)
	}
	*s = append(*s, next)
}

func (s spans) replace(text string) string {
	if len(s) == 0 {
		return text
	}
	var masked strings.Builder
	done := 0
	for _, span := range s {
		masked.WriteString(text[done:max(done, span.start)])
		masked.WriteString(span.mask)
		done = span.end
	}
	masked.WriteString(text[done:])
	return masked.String()
}
