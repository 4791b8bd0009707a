// Package locator holds targets and calls as data: parsed once from what an agent wrote, and printed as code.
package locator

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

const maxTargetBytes = 4096

// Target names one element.
type Target struct {
	Text  string // as the agent wrote it
	Steps []Step
	// Code is the Playwright locator, without "page.". For a ref it is filled in when the element is found.
	Code string
}

var locatorCall = regexp.MustCompile(`^(?:page\.)?(getBy\w+|locator|frameLocator)\(`)

// Parse reads a ref, a selector, or a locator such as getByRole('button', { name: 'Save' }).
// A locator is parsed, never run.
func Parse(text, testIDAttribute string) (*Target, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return nil, errors.New("target is empty; pass a ref from browser_snapshot, such as e12")
	case len(text) > maxTargetBytes:
		return nil, fmt.Errorf("target is over the limit of %d bytes; pass a ref from browser_snapshot", maxTargetBytes)
	case refPattern.MatchString(text):
		return &Target{Text: text, Steps: ParseSelector(text)}, nil
	case !locatorCall.MatchString(text):
		return &Target{Text: text, Steps: ParseSelector(text), Code: "locator(" + Literal(text) + ")"}, nil
	}
	invalid := func(cause error) error {
		return fmt.Errorf("the locator %s cannot be used: %w; write one such as getByRole('button', { name: 'Save' })", text, cause)
	}
	program, err := parser.ParseFile(nil, "", text, parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, invalid(err)
	}
	statement, ok := program.Body[0].(*ast.ExpressionStatement)
	if !ok || len(program.Body) > 1 {
		return nil, invalid(errors.New("it is not one expression"))
	}
	steps, err := locatorReader{testIDAttribute}.chain(statement.Expression)
	if err != nil {
		return nil, invalid(err)
	}
	return &Target{Text: text, Steps: steps, Code: strings.TrimPrefix(text, "page.")}, nil
}

type locatorReader struct{ testIDAttribute string }

func (r locatorReader) chain(expression ast.Expression) (steps []Step, err error) {
	if name, ok := expression.(*ast.Identifier); ok && name.Name == "page" {
		return nil, nil
	}
	call, ok := expression.(*ast.CallExpression)
	if !ok {
		return nil, errors.New("only locator calls with literal arguments are understood")
	}
	var method string
	switch callee := call.Callee.(type) {
	case *ast.Identifier:
		method = callee.Name.String()
	case *ast.DotExpression:
		if steps, err = r.chain(callee.Left); err != nil {
			return nil, err
		}
		method = callee.Identifier.Name.String()
	}
	args := make([]any, 2+len(call.ArgumentList))
	for i, argument := range call.ArgumentList {
		if args[i], err = r.value(argument); err != nil {
			return nil, err
		}
	}
	more, err := r.steps(method, args[0], args[1])
	return append(steps, more...), err
}

func (r locatorReader) value(expression ast.Expression) (any, error) {
	switch e := expression.(type) {
	case *ast.StringLiteral:
		return e.Value.String(), nil
	case *ast.TemplateLiteral:
		if len(e.Expressions) == 0 {
			return e.Elements[0].Parsed.String(), nil
		}
	case *ast.BooleanLiteral:
		return e.Value, nil
	case *ast.NumberLiteral:
		if number, ok := e.Value.(int64); ok {
			return int(number), nil
		}
	case *ast.UnaryExpression:
		operand, _ := r.value(e.Operand)
		if number, ok := operand.(int); ok && e.Operator.String() == "-" {
			return -number, nil
		}
	case *ast.RegExpLiteral:
		return &Match{Regex: &e.Pattern, Flags: e.Flags}, nil
	case *ast.ObjectLiteral:
		return r.object(e)
	}
	return r.chain(expression)
}

func (r locatorReader) object(literal *ast.ObjectLiteral) (_ map[string]any, err error) {
	object := map[string]any{}
	for _, property := range literal.Value {
		keyed, _ := property.(*ast.PropertyKeyed)
		if keyed == nil {
			return nil, errors.New("options must be written as name: value")
		}
		key, _ := keyed.Key.(*ast.StringLiteral)
		if key == nil {
			return nil, errors.New("options must have plain names")
		}
		if object[key.Value.String()], err = r.value(keyed.Value); err != nil {
			return nil, err
		}
	}
	return object, nil
}

var attributeByMethod = map[string]string{"getByPlaceholder": "placeholder", "getByAltText": "alt", "getByTitle": "title"}

func (r locatorReader) steps(method string, first, second any) ([]Step, error) {
	options, _ := second.(map[string]any)
	exact, _ := options["exact"].(bool)
	match := matchOf(first, exact || method == "getByTestId")
	text, isText := first.(string)
	inner, isLocator := first.([]Step)
	index, isIndex := first.(int)
	for name := range options {
		known := method == "getByRole" || method == "locator" || name == "exact" && strings.HasPrefix(method, "getBy") && method != "getByTestId"
		if !known {
			return nil, fmt.Errorf("%s() has no option %q", method, name)
		}
	}
	switch {
	case method == "getByRole" && isText:
		return roleStep(text, options)
	case method == "getByText" && match != nil:
		return []Step{{Kind: "text", Match: match}}, nil
	case method == "getByLabel" && match != nil:
		return []Step{{Kind: "label", Match: match}}, nil
	case method == "getByTestId" && match != nil:
		return []Step{{Kind: "attribute", Value: r.testIDAttribute, Match: match}}, nil
	case attributeByMethod[method] != "" && match != nil:
		return []Step{{Kind: "attribute", Value: attributeByMethod[method], Match: match}}, nil
	case method == "locator" && isText:
		return filterSteps(ParseSelector(text), options)
	case method == "locator" && isLocator:
		return filterSteps(inner, options)
	case method == "frameLocator" && isText:
		return append(ParseSelector(text), Step{Kind: "frame"}), nil
	case method == "contentFrame":
		return []Step{{Kind: "frame"}}, nil
	case method == "filter":
		options, _ = first.(map[string]any)
		return filterSteps(nil, options)
	case (method == "and" || method == "or") && isLocator:
		return []Step{{Kind: method, Inner: inner}}, nil
	case method == "nth" && isIndex, method == "first":
		return []Step{{Kind: "nth", Index: index}}, nil
	case method == "last":
		return []Step{{Kind: "nth", Index: -1}}, nil
	default:
		return nil, fmt.Errorf("%s() is not a locator method, or has the wrong arguments", method)
	}
}

func matchOf(value any, exact bool) *Match {
	if text, ok := value.(string); ok {
		return &Match{Text: text, Exact: exact}
	}
	regex, _ := value.(*Match)
	return regex
}

func roleStep(role string, options map[string]any) ([]Step, error) {
	exact, _ := options["exact"].(bool)
	step := Step{Kind: "role", Value: role, Match: matchOf(options["name"], exact), States: map[string]any{}}
	for name, value := range options {
		switch name {
		case "name", "exact":
		case "checked", "disabled", "expanded", "includeHidden", "level", "pressed", "selected":
			step.States[name] = value
		default:
			return nil, fmt.Errorf("getByRole() has no option %q", name)
		}
	}
	return []Step{step}, nil
}

func filterSteps(steps []Step, options map[string]any) ([]Step, error) {
	for name, value := range options {
		match := matchOf(value, false)
		inner, isLocator := value.([]Step)
		switch {
		case (name == "hasText" || name == "hasNotText") && match != nil:
			steps = append(steps, Step{Kind: "hasText", Match: match, Not: name == "hasNotText"})
		case (name == "has" || name == "hasNot") && isLocator:
			steps = append(steps, Step{Kind: "has", Inner: inner, Not: name == "hasNot"})
		case name == "visible":
			steps = append(steps, Step{Kind: "visible", Not: value == false})
		default:
			return nil, fmt.Errorf("the filter %q is unknown, or has the wrong kind of value", name)
		}
	}
	return steps, nil
}
