package locator

import (
	"errors"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// chain is calls on the page, one after another, as they were written.
type chain []link

// link is a call whose arguments are each a string, a bool, an int, a *Match, Options or a chain.
type link struct {
	method string
	args   []any
}

var errNotLiteral = errors.New("only locator calls with literal arguments are understood")

// parseChain reads JavaScript, and never runs it.
func parseChain(text string) (chain, error) {
	program, err := parser.ParseFile(nil, "", text, parser.IgnoreRegExpErrors, parser.WithDisableSourceMaps)
	if err != nil {
		return nil, err
	}
	if len(program.Body) == 1 {
		if statement, ok := program.Body[0].(*ast.ExpressionStatement); ok {
			return readChain(statement.Expression)
		}
	}
	return nil, errors.New("it is not one expression")
}

func readChain(expression ast.Expression) (before chain, err error) {
	if name, ok := expression.(*ast.Identifier); ok && name.Name == "page" {
		return nil, nil
	}
	call, ok := expression.(*ast.CallExpression)
	if !ok {
		return nil, errNotLiteral
	}
	last := link{args: make([]any, len(call.ArgumentList))}
	switch callee := call.Callee.(type) {
	case *ast.Identifier:
		last.method = callee.Name.String()
	case *ast.DotExpression:
		if before, err = readChain(callee.Left); err != nil {
			return nil, err
		}
		last.method = callee.Identifier.Name.String()
	default:
		return nil, errNotLiteral
	}
	for i, argument := range call.ArgumentList {
		if last.args[i], err = readValue(argument); err != nil {
			return nil, err
		}
	}
	return append(before, last), nil
}

func readValue(expression ast.Expression) (any, error) {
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
		operand, _ := readValue(e.Operand)
		if number, ok := operand.(int); ok && e.Operator.String() == "-" {
			return -number, nil
		}
	case *ast.RegExpLiteral:
		return &Match{Regex: &e.Pattern, Flags: e.Flags}, nil
	case *ast.ObjectLiteral:
		return readOptions(e)
	}
	return readChain(expression)
}

func readOptions(literal *ast.ObjectLiteral) (options Options, err error) {
	for _, property := range literal.Value {
		keyed, _ := property.(*ast.PropertyKeyed)
		if keyed == nil {
			return nil, errors.New("options must be written as name: value")
		}
		key, _ := keyed.Key.(*ast.StringLiteral)
		if key == nil {
			return nil, errors.New("options must have plain names")
		}
		value, err := readValue(keyed.Value)
		if err != nil {
			return nil, err
		}
		options = append(options, key.Value.String(), value)
	}
	return options, nil
}

// arg returns an argument, or nil if there are fewer.
func (l link) arg(index int) any {
	if index >= len(l.args) {
		return nil
	}
	return l.args[index]
}
