package locator

import (
	"encoding/json"
	"iter"
	"strings"
)

// Call is one call of Playwright's API, as data.
type Call struct {
	// On is a locator, or "keyboard" or "mouse"; empty for the page itself.
	On     string
	Method string
	Args   []any
	Expect bool // Method is a matcher of expect(On)
}

// These kinds of argument are written as code. Any other is a plain value.
type (
	// Env stands for a value that must not be written down, by the variable that holds it.
	Env string
	// Code is a locator.
	Code string
	// Options are names and values by turns.
	Options []any
)

// Call returns a call on the target's element.
func (t *Target) Call(method string, args ...any) []Call {
	return []Call{{On: t.Code, Method: method, Args: args}}
}

// JavaScript writes the call as a statement.
func (c Call) JavaScript() string {
	receiver := strings.TrimSuffix("page."+c.On, ".")
	if c.Expect {
		receiver = "expect(" + receiver + ")"
	}
	args := make([]string, len(c.Args))
	for i, arg := range c.Args {
		args[i] = JavaScript(arg)
	}
	return "await " + receiver + "." + c.Method + "(" + strings.Join(args, ", ") + ");"
}

// JavaScript writes a value as an expression.
func JavaScript(value any) string {
	switch value := value.(type) {
	case string:
		return Literal(value)
	case Env:
		return "process.env[" + Literal(string(value)) + "]"
	case Code:
		return "page." + string(value)
	case Options:
		var fields []string
		for name, inner := range value.all() {
			fields = append(fields, name+": "+JavaScript(inner))
		}
		return "{ " + strings.Join(fields, ", ") + " }"
	default:
		data, _ := json.Marshal(value) // Only the program's own plain values get here.
		return string(data)
	}
}

var escapes = strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`, "\r", `\r`, "\u2028", `\u2028`, "\u2029", `\u2029`)

// Literal writes text as a JavaScript string.
func Literal(text string) string { return "'" + escapes.Replace(text) + "'" }

func (o Options) all() iter.Seq2[string, any] {
	return func(yield func(string, any) bool) {
		for i := 0; i+1 < len(o); i += 2 {
			if !yield(o[i].(string), o[i+1]) {
				return
			}
		}
	}
}
