package flow

import (
	"regexp"
	"strings"
	"sync"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

var (
	nextToken = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(?:\s+|//.*|/\*(?s:.*?)\*/|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|[\pL\pN_$]+|` +
			`=>|[=!]==?|[<>]=|\+\+|--|&&|\|\||\?\?|\?\.|\.\.\.|(?s:.))`)
	})
	nextPattern = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^/(?:[^/*\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.)*\])*/\w*`)
	})
	identifier = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^[\pL_$][\pL\pN_$]*$`) })
)

// tokens is JavaScript without its spaces and comments. It takes no parser, which an agent's code could keep busy for ever.
// A template's text counts as code, so that what it embeds is seen.
type tokens []string

func tokenize(source string) (all tokens) {
	for source != "" {
		token := ""
		if source[0] == '/' && strings.Trim(all.at(len(all)-1), "(,:=>[!&|?") == "" {
			token = nextPattern().FindString(source)
		}
		if token == "" {
			token = nextToken().FindString(source)
		}
		if source = source[len(token):]; strings.TrimSpace(token) != "" && !strings.HasPrefix(token, "//") && !strings.HasPrefix(token, "/*") {
			all = append(all, token)
		}
	}
	return all
}

// at is empty beyond either end.
func (t tokens) at(i int) string {
	if i < 0 || i >= len(t) {
		return ""
	}
	return t[i]
}

// text gives the value of a string literal.
func (t tokens) text(i int) (value string, is bool) {
	token := t.at(i)
	if len(token) < 2 || token[0] != '"' && token[0] != '\'' {
		return "", false
	}
	program, err := parser.ParseFile(nil, "", token, 0, parser.WithDisableSourceMaps)
	if err != nil {
		return "", false
	}
	return program.Body[0].(*ast.ExpressionStatement).Expression.(*ast.StringLiteral).Value.String(), true
}

// key gives a property's name, quoted or not.
func (t tokens) key(i int) string {
	if name, quoted := t.text(i); quoted {
		return name
	}
	return t.at(i)
}
