package locator

import (
	"cmp"
	"encoding/json"
	"iter"
	"reflect"
	"strings"
)

// Call is one call of Playwright's API, as data.
type Call struct {
	// On is a locator, or a part of the page such as "keyboard" or "context()"; empty for the page itself.
	On     string
	Method string
	Args   []any
	Expect bool // Method is a matcher of expect(On)
	// Variable, if set, is what the call starts from in place of the page.
	Variable string
	// Function, if set, is the whole call: JavaScript that is given the page.
	Function string
}

// These kinds of argument are written as code. Any other is a plain value.
type (
	// Env stands for a value that must not be written down, by the variable that holds it.
	Env string
	// Code is a locator.
	Code string
	// Options are names and values by turns.
	Options []any
	// Handler is a function that makes a call on the route that it is given.
	Handler Call
)

// Call returns a call on the target's element.
func (t *Target) Call(method string, args ...any) []Call {
	return []Call{{On: t.Code, Method: method, Args: args}}
}

// JavaScript writes the call as a statement.
func (c Call) JavaScript() string {
	if c.Function != "" {
		return "await (" + strings.TrimRight(c.Function, "; \t\r\n") + ")(page);"
	}
	return "await " + c.expression() + ";"
}

func (c Call) expression() string {
	receiver := strings.TrimSuffix(cmp.Or(c.Variable, "page")+"."+c.On, ".")
	if c.Expect {
		receiver = "expect(" + receiver + ")"
	}
	return receiver + "." + c.Method + "(" + commas(each(c.Args, JavaScript)) + ")"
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
	case Handler:
		value.Variable = "route"
		return "route => " + Call(value).expression()
	case []Options:
		return "[" + commas(each(value, func(o Options) string { return JavaScript(o) })) + "]"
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

// Given returns those of the options whose values are not zero.
func Given(options ...any) (given Options) {
	for name, value := range Options(options).all() {
		if !reflect.ValueOf(value).IsZero() {
			given = append(given, name, value)
		}
	}
	return given
}

// AsArgs returns the options as an argument, or no argument if there are none.
func (o Options) AsArgs() []any {
	if len(o) == 0 {
		return nil
	}
	return []any{o}
}
