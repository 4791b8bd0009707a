package locator

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"unicode"
)

// Language is one of Playwright's, by its name for --codegen. Any that is not named here is JavaScript.
type Language string

// The other languages.
const (
	Python Language = "python"
	Java   Language = "java"
	CSharp Language = "csharp"
)

// Fence is the language's name in Markdown.
func (l Language) Fence() string {
	if slices.Contains([]Language{Python, Java, CSharp}, l) {
		return string(l)
	}
	return "js"
}

// statement is a call as the other languages see it: each value is a scalar, an Env, a *Match, a chain, Options,
// a list of those, or the link of a Handler.
type statement struct {
	variable string
	receiver chain
	link
	expect bool
}

// Write writes a call as a statement. What can only be said in JavaScript becomes a comment.
func (l Language) Write(c Call) string {
	if l.Fence() == "js" {
		return c.JavaScript()
	}
	s := statement{variable: cmp.Or(c.Variable, "page"), link: linkOf(c), expect: c.Expect}
	var err error
	if isPart(c.On) {
		s.receiver = chain{{method: strings.TrimSuffix(c.On, "()")}}
	} else if c.On != "" {
		s.receiver, err = parseChain(c.On)
	}
	switch {
	case err != nil || c.Function != "":
		mark := map[bool]string{true: "# ", false: "// "}[l == Python]
		return mark + strings.NewReplacer("\r\n", "\n"+mark, "\n", "\n"+mark, "\r", "\n"+mark).Replace(c.JavaScript())
	case l == Python:
		return python{}.statement(s)
	case l == Java:
		return java{}.statement(s)
	default:
		return csharp{}.statement(s)
	}
}

// isPart reports whether a name is one of the objects that a page has.
func isPart(name string) bool {
	parts := []string{"keyboard", "mouse", "touchscreen", "context", "localStorage", "sessionStorage"}
	return slices.Contains(parts, strings.TrimSuffix(name, "()"))
}

// isProperty reports whether Python and C# take a link without parentheses.
func (l link) isProperty() bool {
	return isPart(l.method) || slices.Contains([]string{"first", "last", "contentFrame", "owner"}, l.method)
}

func linkOf(c Call) link {
	l := link{method: c.Method}
	for _, arg := range c.Args {
		value := plain(arg)
		if options, isOptions := value.(Options); !isOptions || len(options) > 0 {
			l.args = append(l.args, value)
		}
	}
	return l
}

func plain(value any) any {
	switch value := value.(type) {
	case string, Env:
		return value
	case Handler:
		return linkOf(Call(value))
	case Code:
		if written, err := parseChain(string(value)); err == nil {
			return written
		}
		return string(value)
	case Options:
		return Options(each(value, plain))
	case []Options:
		return each(value, func(o Options) any { return plain(o) })
	default:
		data, _ := json.Marshal(value) // Only the program's own plain values get here.
		decoder := json.NewDecoder(bytes.NewReader(data))
		decoder.UseNumber()
		return readJSON(decoder)
	}
}

// readJSON keeps the order of an object's fields.
func readJSON(decoder *json.Decoder) any {
	token, _ := decoder.Token()
	if _, opens := token.(json.Delim); !opens {
		return token
	}
	inner := []any{}
	for decoder.More() {
		inner = append(inner, readJSON(decoder))
	}
	if end, _ := decoder.Token(); end == json.Delim('}') {
		return Options(inner)
	}
	return inner
}

func each[S ~[]E, E, R any](list S, convert func(E) R) []R {
	converted := make([]R, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}

func commas(parts []string) string { return strings.Join(parts, ", ") }

// fields writes each of the options.
func (o Options) fields(write func(name string, value any) string) (written []string) {
	for name, value := range o.all() {
		written = append(written, write(name, value))
	}
	return written
}

// values is for the objects that a typed language takes as separate arguments.
func (o Options) values() (values []any) {
	for _, value := range o.all() {
		values = append(values, value)
	}
	return values
}

// quoted writes a string that all three languages read alike.
func quoted(text string) string {
	var written strings.Builder
	encoder := json.NewEncoder(&written)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(text) // A string always encodes.
	return strings.TrimSuffix(written.String(), "\n")
}

func snake(name string) string {
	var written strings.Builder
	for _, r := range name {
		if unicode.IsUpper(r) {
			written.WriteByte('_')
		}
		written.WriteRune(unicode.ToLower(r))
	}
	return written.String()
}

func pascal(name string) string {
	return strings.Join(each(strings.FieldsFunc(name, func(r rune) bool { return r == '-' }), func(word string) string {
		letters := []rune(word)
		return string(unicode.ToUpper(letters[0])) + string(letters[1:])
	}), "")
}

// flagNames spells a regular expression's flags, given the names of i, m and s.
func flagNames(flags string, names ...string) string {
	var set []string
	for i, flag := range "ims" {
		if strings.ContainsRune(flags, flag) {
			set = append(set, names[i])
		}
	}
	if len(set) == 0 {
		return ""
	}
	return ", " + strings.Join(set, " | ")
}

// enumOf names the type that Java and C# have for the strings of an option, if they have one.
func enumOf(option string) string {
	switch option {
	case "getByRole":
		return "AriaRole"
	case "button":
		return "MouseButton"
	case "modifiers":
		return "KeyboardModifier"
	case "state":
		return "WaitForSelectorState"
	case "type", "scale":
		return "Screenshot" + pascal(option)
	case "sameSite":
		return "SameSiteAttribute"
	case "colorScheme", "reducedMotion", "forcedColors", "contrast", "media":
		return pascal(option)
	default:
		return ""
	}
}

// isDictionary reports whether the keys of an option's object are data.
func isDictionary(option string) bool { return option == "headers" || option == "data" }
