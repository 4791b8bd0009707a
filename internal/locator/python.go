package locator

import (
	"fmt"
	"slices"
	"strings"
)

// python writes for the synchronous API.
type python struct{}

func (p python) statement(s statement) string {
	receiver := snake(s.variable) + p.chain(s.receiver)
	if s.expect {
		receiver = "expect(" + receiver + ")"
	}
	return receiver + p.link(s.link)
}

func (p python) chain(links chain) string { return strings.Join(each(links, p.link), "") }

func (p python) link(l link) string {
	name := "." + snake(l.method)
	if l.isProperty() {
		return name
	}
	if l.method == "and" || l.method == "or" {
		name += "_"
	}
	var args []string
	for _, arg := range l.args {
		if options, named := arg.(Options); named && l.method != "setViewportSize" && l.method != "drop" {
			args = append(args, options.fields(p.keyword)...)
		} else {
			args = append(args, p.value(arg))
		}
	}
	return name + "(" + commas(args) + ")"
}

func (p python) keyword(name string, value any) string {
	if value == nil { // None would leave the option out.
		value = "null"
	}
	return snake(name) + "=" + p.value(value)
}

func (p python) value(value any) string {
	switch value := value.(type) {
	case string:
		return quoted(value)
	case bool:
		return pascal(fmt.Sprint(value))
	case Env:
		return "os.environ[" + quoted(string(value)) + "]"
	case *Match:
		pattern := quoted(*value.Regex)
		if !slices.ContainsFunc([]rune(*value.Regex), func(r rune) bool { return r == '"' || r < ' ' }) {
			pattern = `r"` + *value.Regex + `"`
		}
		return "re.compile(" + pattern + flagNames(value.Flags, "re.IGNORECASE", "re.MULTILINE", "re.DOTALL") + ")"
	case chain:
		return "page" + p.chain(value)
	case link:
		return "lambda route: route" + strings.Replace(p.link(value), ".continue(", ".continue_(", 1)
	case Options:
		return "{" + commas(value.fields(func(name string, inner any) string { return quoted(name) + ": " + p.value(inner) })) + "}"
	case []any:
		return "[" + commas(each(value, p.value)) + "]"
	case nil:
		return "None"
	default:
		return fmt.Sprint(value)
	}
}
