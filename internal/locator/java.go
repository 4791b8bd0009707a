package locator

import (
	"cmp"
	"fmt"
	"strings"
)

type java struct{}

func (j java) statement(s statement) string {
	receiver, class := j.chain(s.variable, s.receiver)
	if s.expect {
		receiver, class = "assertThat("+receiver+")", "LocatorAssertions"
		s.method = strings.NewReplacer("toBe", "is", "toHave", "has", "toContain", "contains").Replace(s.method)
	}
	return receiver + j.link(class, s.link) + ";"
}

// chain also gives the class that it ends in, since each class has option types of its own.
func (j java) chain(variable string, links chain) (written, class string) {
	written, class = variable, pascal(variable)
	for _, l := range links {
		written += j.link(class, l)
		switch {
		case l.method == "context":
			class = "BrowserContext"
		case isPart(l.method):
			class = pascal(l.method)
		case l.method == "frameLocator", l.method == "contentFrame":
			class = "FrameLocator"
		case l.method != "first" && l.method != "last" && l.method != "nth":
			class = "Locator"
		}
	}
	return written, class
}

func (j java) link(class string, l link) string {
	name := cmp.Or(map[string]string{"goto": "navigate", "continue": "resume"}[l.method], l.method)
	args := each(l.args, func(arg any) string {
		options, isOptions := arg.(Options)
		switch {
		case !isOptions:
			return j.value(l.method, arg)
		case l.method == "setViewportSize":
			return j.values("", options.values())
		case l.method == "clearCookies":
			return "new BrowserContext.ClearCookiesOptions()" + j.cookieSetters(options)
		case l.method == "drop":
			return "new DropPayload()" + j.setters(options)
		default:
			return "new " + class + "." + pascal(name) + "Options()" + j.setters(options)
		}
	})
	return "." + name + "(" + commas(args) + ")"
}

func (j java) setters(options Options) string {
	return strings.Join(options.fields(func(name string, value any) string {
		return ".set" + pascal(name) + "(" + j.value(name, value) + ")"
	}), "")
}

// cookieSetters is setters where a path is no file's.
func (j java) cookieSetters(options Options) string {
	return strings.Join(options.fields(func(name string, value any) string {
		return ".set" + pascal(name) + "(" + j.value(strings.TrimPrefix(name, "path"), value) + ")"
	}), "")
}

func (j java) values(of string, values []any) string {
	return commas(each(values, func(value any) string { return j.value(of, value) }))
}

// value writes an argument of the method, or the value of the option, that is named by of.
func (j java) value(of string, value any) string {
	isPath := of == "path" || of == "files" || of == "setFiles" || of == "setInputFiles" || of == "setStorageState"
	switch value := value.(type) {
	case string:
		if enum := enumOf(of); enum != "" {
			return enum + "." + strings.ToUpper(strings.ReplaceAll(value, "-", "_"))
		} else if isPath {
			return "Paths.get(" + quoted(value) + ")"
		}
		return quoted(value)
	case Env:
		return "System.getenv(" + quoted(string(value)) + ")"
	case *Match:
		flags := flagNames(value.Flags, "Pattern.CASE_INSENSITIVE", "Pattern.MULTILINE", "Pattern.DOTALL")
		return "Pattern.compile(" + quoted(*value.Regex) + flags + ")"
	case chain:
		written, _ := j.chain("page", value)
		return written
	case link:
		return "route -> route" + j.link("Route", value)
	case Options:
		return j.object(of, value)
	case []any:
		if of == "modifiers" || of == "addCookies" {
			return "Arrays.asList(" + j.values(of, value) + ")"
		}
		return map[bool]string{true: "new Path[] {", false: "new String[] {"}[isPath] + j.values(of, value) + "}"
	case nil:
		return "null"
	default:
		return fmt.Sprint(value)
	}
}

func (j java) object(of string, object Options) string {
	switch {
	case isDictionary(of):
		return "Map.of(" + j.values("", object) + ")"
	case of == "addCookies": // The name and the value come first.
		return "new Cookie(" + j.values("", object.values()[:2]) + ")" + j.cookieSetters(object[4:])
	default: // A position.
		return j.values("", object.values())
	}
}
