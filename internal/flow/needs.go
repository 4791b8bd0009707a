package flow

import (
	"slices"
	"strings"
)

// Needs returns the names of the arguments that a script reads, and of those that it cannot do without:
// it never tests them, and gives them no default.
func Needs(source string) (read, required []string) {
	t := tokenize(source)
	var optional []string
	note := func(name string, tested bool) {
		if !slices.Contains(read, name) {
			read = append(read, name)
		}
		if tested {
			optional = append(optional, name)
		}
	}
	destructured := func(open int) {
		for i := open + 1; i < len(t) && t[i-1] != "}"; i++ {
			if (t[i-1] == "{" || t[i-1] == ",") && identifier().MatchString(t[i]) {
				note(t[i], t.at(i+1) == "=" || t.at(i+3) == "=" && t.at(i+1) == ":")
			}
		}
	}
	second := slices.Index(t, "(") + 3
	switch {
	case second >= len(t) || t.at(second-1) != "," || slices.Contains(t[:second], "=>"):
		return nil, nil
	case t.at(second) == "{":
		destructured(second)
	default:
		for i, open := second+1, 0; i < len(t); i++ {
			if t[i] == "{" {
				open = i
			}
			if name, end := t.member(i); t[i] == t[second] && t[i-1] != "." && end > 0 {
				note(name, t.tested(i, end))
			} else if t[i] == t[second] && t[i-1] == "=" && t[i-2] == "}" {
				destructured(open)
			}
		}
	}
	return read, slices.DeleteFunc(slices.Clone(read), func(name string) bool { return slices.Contains(optional, name) })
}

// member reads .name or ['name'] after a token, and gives the place after that, or else 0.
func (t tokens) member(i int) (name string, end int) {
	if t.at(i+1) == "." && identifier().MatchString(t.at(i+2)) {
		return t[i+2], i + 3
	}
	if t.at(i+1) == "[" && t.at(i+3) == "]" {
		if name, quoted := t.text(i + 2); quoted {
			return name, i + 4
		}
	}
	return "", 0
}

func (t tokens) tested(start, end int) bool {
	if _, quoted := t.text(end + 1); quoted && strings.HasSuffix(t.at(end), "==") && t.at(start-1) != "typeof" {
		return false // That asks which value it has, and not whether it has one.
	}
	return t.at(start-2) == "if" || slices.Contains(strings.Fields("! typeof && ||"), t.at(start-1)) ||
		slices.Contains(strings.Fields("?? || && ? ?. = == === != !=="), t.at(end))
}

const readingCalls = `function async if return of in typeof at closest concat endsWith entries every filter find flat flatMap from
	getAttribute getBoundingClientRect getComputedStyle getElementById getElementsByClassName getElementsByTagName getItem hasAttribute
	includes indexOf join keys map match matches Number parse parseFloat parseInt querySelector querySelectorAll serializeToString
	slice some split startsWith String stringify substring test toLowerCase toString toUpperCase trim values XMLSerializer`

// onlyLooks reports whether code for the page plainly changes nothing: it assigns to no property, and calls only what reads.
func onlyLooks(source string) bool {
	t, reading := tokenize(source), strings.Fields(readingCalls)
	for i, token := range t {
		before := t.at(i - 1)
		switch token {
		case "++", "--", "delete":
			return false
		case "=":
			if t.at(i-2) != "const" && t.at(i-2) != "let" {
				return false
			}
		case "(":
			if before == ")" || before == "]" || before == "?." || identifier().MatchString(before) && !slices.Contains(reading, before) {
				return false
			}
		}
	}
	return true
}

// FirstAddress returns the address that a script opens first, or its start, if that is written out.
func FirstAddress(source string) string {
	t := tokenize(source)
	if i := slices.Index(t, "goto"); i >= 0 && t.at(i+1) == "(" {
		address, _ := t.text(i + 2)
		return address
	}
	return ""
}
