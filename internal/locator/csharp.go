package locator

import (
	"fmt"
	"strings"
)

type csharp struct{}

func (c csharp) statement(s statement) string {
	receiver := s.variable + c.chain(s.receiver)
	if s.expect {
		receiver = "Expect(" + receiver + ")"
	}
	return "await " + receiver + c.call(s.link, "Async") + ";"
}

func (c csharp) chain(links chain) string {
	return strings.Join(each(links, func(l link) string {
		if l.isProperty() {
			return "." + pascal(l.method)
		}
		return c.call(l, "")
	}), "")
}

func (c csharp) call(l link, suffix string) string {
	if size, isOptions := l.arg(0).(Options); isOptions && l.method == "setViewportSize" {
		l.args = size.values()
	}
	return "." + strings.Replace(pascal(l.method), "Dblclick", "DblClick", 1) + suffix + "(" + c.values(l.method, l.args) + ")"
}

func (c csharp) values(of string, values []any) string {
	return commas(each(values, func(value any) string { return c.value(of, value) }))
}

// value writes an argument of the method, or the value of the option, that is named by of.
func (c csharp) value(of string, value any) string {
	switch value := value.(type) {
	case string:
		if enum := enumOf(of); enum != "" {
			return enum + "." + pascal(value)
		}
		return quoted(value)
	case Env:
		return "Environment.GetEnvironmentVariable(" + quoted(string(value)) + ")"
	case *Match:
		flags := flagNames(value.Flags, "RegexOptions.IgnoreCase", "RegexOptions.Multiline", "RegexOptions.Singleline")
		return "new Regex(" + quoted(*value.Regex) + flags + ")"
	case chain:
		return "page" + c.chain(value)
	case link:
		return "route => route" + c.call(value, "Async")
	case Options:
		return c.object(of, value)
	case []any:
		if len(value) == 0 {
			return "Array.Empty<string>()"
		}
		return "new[] { " + c.values(of, value) + " }"
	case nil:
		if enum := enumOf(of); enum != "" {
			return enum + ".Null"
		}
		return "null"
	default:
		return fmt.Sprint(value)
	}
}

func (c csharp) object(of string, object Options) string {
	constructor := "new()"
	if of == "addCookies" {
		constructor = "new Cookie"
	} else if isDictionary(of) {
		constructor = "new Dictionary<string, string>"
	}
	return constructor + " { " + commas(object.fields(func(name string, value any) string {
		if isDictionary(of) {
			return "[" + quoted(name) + "] = " + c.value("", value)
		}
		if _, isRegex := value.(*Match); isRegex {
			name += "Regex"
		}
		return pascal(name) + " = " + c.value(name, value)
	})) + " }"
}
