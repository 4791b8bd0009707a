package flow

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// entering names the methods whose first argument is something that was typed or chosen.
var entering = []string{"fill", "pressSequentially", "type", "insertText", "paste", "selectOption", "accept", "setInputFiles", "setFiles"}

// anyPassword is the name that the journal gives to whatever went into a password field.
const anyPassword = "PASSWORD"

func (w *writer) arguments(page string, call locator.Call) string {
	written := make([]string, len(call.Args))
	for i, arg := range call.Args {
		if i == 0 && (slices.Contains(entering, call.Method) || call.Expect) {
			written[i] = w.entered(call, arg)
		} else if name := w.boxes[call.On]; i == 0 && name != "" && call.Method == "setChecked" {
			written[i] = w.use(name)
		} else {
			written[i] = w.value(page, arg)
		}
	}
	return strings.Join(written, ", ")
}

// entered writes what was typed or chosen, as a parameter or a secret where it is one.
func (w *writer) entered(call locator.Call, value any) string {
	var items []string
	switch value := value.(type) {
	case locator.Env:
		return w.secret(string(value), call.On)
	case string:
		if argument, is := w.argument(value); is {
			return argument
		}
		masked := w.Redact(value)
		if name, is := strings.CutPrefix(masked, "<secret>"); is && masked != value && strings.Index(name, "<") == len(name)-len("</secret>") {
			return w.secret(strings.TrimSuffix(name, "</secret>"), call.On)
		} else if masked != value && masked == "<password>" {
			return w.secret(anyPassword, call.On)
		}
		return w.literal(value)
	case []string: // Paths.
		for _, path := range value {
			items = append(items, w.entered(call, w.fileName(path)))
		}
	case []any:
		for _, item := range value {
			items = append(items, w.entered(call, item))
		}
	default:
		return w.value("page", value)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// fileName lets the flow move with its folder. A file that is a parameter keeps the name that it was given by.
func (w *writer) fileName(path string) string {
	if relative, err := filepath.Rel(w.Workspace, path); err == nil && filepath.IsLocal(relative) && w.names[path] == "" {
		return filepath.ToSlash(relative)
	}
	return path
}

func (w *writer) value(page string, value any) string {
	switch value := value.(type) {
	case string:
		return w.literal(value)
	case locator.Code:
		return w.locator(page, string(value))
	case journal.Source:
		return w.function(string(value))
	case journal.URLWith:
		return "url => url.href.includes(" + w.literal(string(value)) + ")"
	case locator.Options:
		var fields []string
		for pair := range slices.Chunk(value, 2) {
			fields = append(fields, fmt.Sprint(pair[0], ": ", w.value(page, pair[1])))
		}
		return "{ " + strings.Join(fields, ", ") + " }"
	default:
		data, _ := json.Marshal(value) // Only the program's own plain values get here.
		return w.respell(page, tokenize(string(data)), func(_ int, text string) string { return w.literal(text) })
	}
}

// function writes code for the page: a short function as it is, and anything else as a string, which cannot break the flow around it.
func (w *writer) function(source string) string {
	if shortFunction().MatchString(source) {
		return w.masked(source)
	}
	return w.literal(source)
}

var shortFunction = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(async )?(\w+|\([\w, ]*\)) =>[^\n;/]+$`) })

func (w *writer) literal(text string) string { return locator.Literal(w.masked(text)) }

func (w *writer) masked(text string) string {
	masked := w.Redact(text)
	if masked != text {
		w.flaw = "a secret is part of a longer text"
	}
	return masked
}

func (w *writer) argument(value string) (expression string, is bool) {
	name, is := w.names[value]
	if !is {
		return "", false
	}
	return w.use(name), true
}

func (w *writer) use(parameter string) string {
	if w.used[parameter] = true; identifier().MatchString(parameter) {
		return "args." + parameter
	}
	return "args[" + locator.Literal(parameter) + "]"
}

// phrase writes a text that has a parameter's value among its words, as "Delete Ann" has, or else nothing.
// Left as it was, it would send every later run to the first one's record.
func (w *writer) phrase(text string) string {
	const shortest = 3 // A shorter value is there by chance.
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }
	for _, value := range slices.SortedFunc(maps.Keys(w.names), longestFirst) {
		at := regexp.MustCompile(`(?:^|[^\pL\pN])(` + regexp.QuoteMeta(value) + `)(?:$|[^\pL\pN])`).FindStringSubmatchIndex(text)
		if at == nil || len(value) < shortest || w.Redact(text) != text {
			continue
		}
		var parts []string
		for i, part := range []string{text[:at[2]], value, text[at[3]:]} {
			if i == 1 {
				parts = append(parts, w.use(w.names[value]))
			} else if part != "" {
				parts = append(parts, cmp.Or(w.phrase(part), w.literal(part)))
			}
		}
		return strings.Join(parts, " + ")
	}
	return ""
}

// address writes a URL, with an argument for each part of its path or value of its query that is a parameter's whole value.
func (w *writer) address(address string) string {
	if argument, is := w.argument(address); is {
		return argument
	}
	var parts []string
	plain, afterHost := 0, len(address)
	if _, rest, has := strings.Cut(address, "://"); has && strings.Contains(rest, "/") {
		afterHost = len(address) - len(rest) + strings.Index(rest, "/")
	}
	for start := afterHost + 1; start < len(address); {
		end := start + strings.IndexAny(address[start:]+"/", "/?&=#")
		text, _ := url.QueryUnescape(address[start:end])
		// What was typed into a field is in an address only by chance, unless a search put it there.
		if !strings.HasPrefix(address[end:], "=") && (!w.typed[text] || address[start-1] == '=') {
			if argument, is := w.argument(text); is {
				parts, plain = append(parts, w.literal(address[plain:start]), "encodeURIComponent("+argument+")"), end
			}
		}
		start = end + 1
	}
	if plain < len(address) {
		parts = append(parts, w.literal(address[plain:]))
	}
	return strings.Join(parts, " + ")
}

// secret gives each field that took an unnamed password a name of its own, since an old and a new one differ.
func (w *writer) secret(name, field string) string {
	if name == anyPassword && !w.HasSecret(name) {
		if _, known := w.passwords[field]; !known && len(w.passwords) > 0 {
			w.passwords[field] = fmt.Sprint(anyPassword, "_", len(w.passwords)+1)
		} else if !known {
			w.passwords[field] = anyPassword
		}
		name = w.passwords[field]
		w.note("If the password is for a login, a second run in the same browser will not find that form. " +
			"For --each, log in first or with --init-page, open the chore's first page, and save only the steps from there.")
	}
	if !slices.Contains(w.secrets, name) {
		w.secrets = append(w.secrets, name)
	}
	return secretVariable(name)
}

// secretVariable is the name itself where that is in capitals, and so is no word of JavaScript's or of the flow's.
func secretVariable(name string) string {
	if identifier().MatchString(name) && name == strings.ToUpper(name) && name != "URL" && name != "JSON" {
		return name
	}
	var spelled strings.Builder
	for _, r := range name {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '_' {
			spelled.WriteRune(r)
		} else {
			fmt.Fprintf(&spelled, "$%x", r)
		}
	}
	return "secret_" + spelled.String()
}
