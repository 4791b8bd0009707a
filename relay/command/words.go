// Package command is the grammar of browser_tool. It turns a line into checked commands, and runs nothing.
package command

import (
	"errors"
	"strings"
	"unicode"
	"unicode/utf8"
)

type word struct {
	text   string // without grouping quotes, and with \; \" \' resolved
	raw    string // as typed
	gap    string // the white space before it
	quoted bool
}

var errUnclosed = errors.New(`An opening quote requires a closing one; write \" or \' for the character itself. ` +
	`Example: fill @e1 "two words"`)

var unescape = strings.NewReplacer(`\\`, `\\`, `\;`, `;`, `\"`, `"`, `\'`, `'`)

func isSpace(c byte) bool { return c == ' ' || c == '\t' || c == '\n' || c == '\r' }

// split cuts a line into commands, and those into words.
func split(line string) (commands [][]word, err error) {
	var words []word
	s := scanner{line: line, unclosed: map[byte]bool{}}
	for i := 0; i <= len(line); {
		start := i
		for i < len(line) && isSpace(line[i]) {
			i++
		}
		if i == len(line) || line[i] == ';' {
			if len(words) > 0 {
				commands, words = append(commands, words), nil
			}
			i++
			continue
		}
		w, err := s.word(i)
		if err != nil {
			return nil, err
		}
		w.gap = line[start:i]
		words, i = append(words, w), i+len(w.raw)
	}
	return commands, nil
}

type scanner struct {
	line     string
	unclosed map[byte]bool // quotes with no partner in the rest of the line, so that it is searched only once
}

// word reads the word at start. A quote inside a word stays, but still shields spaces and semicolons,
// unless it follows a letter, as an apostrophe does.
func (s scanner) word(start int) (word, error) {
	i := start
	for i < len(s.line) && !s.endsWord(i) {
		c := s.line[i]
		previous, _ := utf8.DecodeLastRuneInString(s.line[start:i])
		switch {
		case c == '\\' && i+1 < len(s.line) && !isSpace(s.line[i+1]):
			i++
		case (c == '"' || c == '\'' || c == '`' && i > start) && !unicode.IsLetter(previous) && !unicode.IsDigit(previous):
			end := s.closing(i)
			if i == start && end < 0 {
				return word{}, errUnclosed
			}
			if i == start && s.endsWord(end+1) {
				return word{text: unescape.Replace(s.line[i+1 : end]), raw: s.line[i : end+1], quoted: true}, nil
			}
			i = max(i, end)
		}
		i++
	}
	return word{text: unescape.Replace(s.line[start:i]), raw: s.line[start:i]}, nil
}

func (s scanner) endsWord(i int) bool {
	return i == len(s.line) || s.line[i] == ';' || isSpace(s.line[i])
}

func (s scanner) closing(open int) int {
	quote := s.line[open]
	for i := open + 1; i < len(s.line) && !s.unclosed[quote]; i++ {
		switch s.line[i] {
		case '\\':
			i++
		case quote:
			return i
		}
	}
	s.unclosed[quote] = true
	return -1
}

// freeText joins words with the spacing that they were typed with.
func freeText(words []word, part func(word) string) string {
	var text strings.Builder
	for i, w := range words {
		if i > 0 {
			text.WriteString(w.gap)
		}
		text.WriteString(part(w))
	}
	return text.String()
}

// bareWords drops the quotes around each word, for keywords and for words that were never parsed.
func bareWords(words []word) string { return freeText(words, func(w word) string { return w.text }) }

// plainText keeps the quotes in a text, unless they are around all of it. In $'…', escapes stand for line breaks and tabs.
func plainText(words []word) string {
	if text, escaped := escapedText(words); escaped {
		return text
	}
	if len(words) == 1 && words[0].quoted {
		return words[0].text
	}
	return freeText(words, func(w word) string { return quotedOrEscaped.ReplaceAllStringFunc(w.raw, unescapeUnlessQuoted) })
}

// unescapeUnlessQuoted leaves the escapes within quotes that stay, as in x = "a\"b".
func unescapeUnlessQuoted(part string) string {
	if part[0] == '\\' {
		return unescape.Replace(part)
	}
	return strings.ReplaceAll(part, `\;`, ";")
}

var whiteSpaceEscapes = strings.NewReplacer(`\\`, `\`, `\t`, "\t", `\n`, "\n", `\r`, "\r")

func escapedText(words []word) (text string, escaped bool) {
	if len(words) != 1 || !strings.HasPrefix(words[0].raw, "$'") {
		return "", false
	}
	raw := words[0].raw
	if (scanner{line: raw, unclosed: map[byte]bool{}}).closing(1) != len(raw)-1 {
		return "", false
	}
	return whiteSpaceEscapes.Replace(unescape.Replace(raw[2 : len(raw)-1])), true
}

// clipboardText decodes escapes with or without $'…'.
func clipboardText(words []word) string {
	if text, escaped := escapedText(words); escaped {
		return text
	}
	return whiteSpaceEscapes.Replace(plainText(words))
}

// codeText keeps the quotes of a script or a selector, unless they are around all of it.
func codeText(words []word) string {
	if len(words) == 1 && words[0].quoted {
		return words[0].text
	}
	return freeText(words, func(w word) string { return strings.ReplaceAll(w.raw, `\;`, ";") })
}
