package flow

import (
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/locator"
)

// controls are the roles whose names are the page's own words. One that reads like a typed value does so by chance.
var controls = strings.Fields("button combobox searchbox slider spinbutton switch textbox columnheader tab")

// locator writes a locator, with arguments for the names in it that were chosen.
//
// A name that came from the element or from an argument must match whole: where "Delete" is gone, "Delete all" will not do.
func (w *writer) locator(page, code string) string {
	if _, err := locator.Parse(code, ""); err != nil || !strings.HasSuffix(code, ")") {
		w.flaw = "its element has no locator"
		return page + "." + w.masked(code)
	}
	whole := w.current.Replay.Taught || slices.ContainsFunc(w.current.Replay.Refs, func(t *locator.Target) bool { return t.Code == code })
	t := tokenize("page." + code)
	return w.respell(page, t, func(i int, text string) string {
		role, option := t.roleNamedAt(i), t.key(i-2)
		named := role != "" || t.at(i-1) == "(" && slices.Contains(byWords, t.at(i-2))
		written := ""
		byChance := w.typed[text] && slices.Contains(controls, role)
		if role != "" && !byChance || t.at(i-2) == "getByText" || option == "hasText" {
			written, _ = w.argument(text)
		}
		exact := named && (whole || written != "") && !t.setsExact(i)
		mayNameRecord := role == "button" || role != "" && !slices.Contains(controls, role) || t.at(i-2) == "getByText" || option == "hasText"
		if written == "" && mayNameRecord && !byChance {
			written = w.phrase(text)
		}
		if written == "" {
			written = w.literal(text)
		}
		switch {
		case exact && role != "":
			return written + ", exact: true"
		case exact && t.at(i+1) == ")":
			return written + ", { exact: true }"
		default:
			return written
		}
	})
}

var byWords = []string{"getByText", "getByLabel", "getByPlaceholder", "getByAltText", "getByTitle"}

// roleNamedAt returns the role of the getByRole whose name is at a place, if there is one.
func (t tokens) roleNamedAt(i int) string {
	if t.at(i-1) != ":" || t.key(i-2) != "name" {
		return ""
	}
	for ; i > 0 && t[i] != "("; i-- {
	}
	return t.key(i + 1)
}

// setsExact reports whether the call around a place sets exact, either way.
func (t tokens) setsExact(i int) bool {
	for ; i > 0 && t[i] != "("; i-- {
	}
	for ; i < len(t) && t[i] != ")"; i++ {
		if t.at(i+1) == ":" && t.key(i) == "exact" {
			return true
		}
	}
	return false
}

// respell writes calls and literals in one style, whoever wrote them. spell writes each string that is a value.
func (w *writer) respell(page string, t tokens, spell func(i int, text string) string) string {
	var out strings.Builder
	for i, token := range t {
		text, quoted := t.text(i)
		switch {
		case t.at(i+1) == ":" && identifier().MatchString(t.key(i)):
			token = t.key(i)
		case quoted:
			token = spell(i, text)
		case token == "page":
			token = page
		case token == "," || token == ":" || token == "{" && t.at(i+1) != "}":
			token += " "
		case token == "}" && t.at(i-1) != "{":
			token = " }"
		default:
			token = w.masked(token)
		}
		out.WriteString(token)
	}
	return out.String()
}
