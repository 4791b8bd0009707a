// Package bundle links ES modules into one expression. The sources are modules so that they can be
// type-checked, but browsers' debugging protocols and goja evaluate only classic scripts.
package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	namedImport = regexp.MustCompile(`(?m)^import \{([^}]*)\} from '(\.[^']+)';`)
	declaration = regexp.MustCompile(`(?m)^export ((?:async )?function\*? |const |class )(\w+)`)
	unsupported = regexp.MustCompile(`(?m)^(import|export) .*`)
	// Whole-line comments and indentation are half of what would be sent to every document.
	dispensable = regexp.MustCompile(`(?m)^\s*//.*|^\s*/\*\*(?s:.*?)\*/|^ +`)
)

// Link returns an expression whose value holds the exports of entry. Each module keeps a scope of its own.
// Modules may import names from each other, in no circle, and export constants, functions and classes.
func Link(modules fs.FS, entry string) (string, error) {
	l := linker{modules: modules, variables: map[string]string{}}
	variable, err := l.link(entry, nil)
	if err != nil {
		return "", err
	}
	return "(() => {'use strict';\n" + l.output.String() + "return " + variable + "})()", nil
}

// MustLink is Link for embedded modules, which the tests have linked before.
func MustLink(modules fs.FS, entry string) string {
	source, err := Link(modules, entry)
	if err != nil {
		panic(err)
	}
	return source
}

type linker struct {
	modules   fs.FS
	variables map[string]string // of the modules written so far
	output    strings.Builder
}

// link writes a module after those that it imports, and returns the variable that holds its exports.
func (l *linker) link(name string, importers []string) (variable string, err error) {
	if variable, linked := l.variables[name]; linked {
		return variable, nil
	}
	chain := append(slices.Clone(importers), name)
	if slices.Contains(importers, name) {
		return "", fmt.Errorf("modules import each other in a circle: %s", strings.Join(chain, " → "))
	}
	text, err := fs.ReadFile(l.modules, name)
	if err != nil {
		return "", err
	}
	source := string(text)
	for _, found := range namedImport.FindAllStringSubmatch(source, -1) {
		from, err := l.link(path.Join(path.Dir(name), found[2]), chain)
		if err != nil {
			return "", err
		}
		source = strings.Replace(source, found[0], "const {"+strings.ReplaceAll(found[1], " as ", ": ")+"} = "+from+";", 1)
	}
	var exports []string
	for _, found := range declaration.FindAllStringSubmatch(source, -1) {
		exports = append(exports, found[2])
	}
	source = declaration.ReplaceAllString(source, "$1$2")
	if line := unsupported.FindString(source); line != "" {
		return "", fmt.Errorf("%s: %q cannot be linked; import names, and export a const, a function or a class", name, line)
	}
	variable = fmt.Sprint("$", len(l.variables))
	l.variables[name] = variable
	body := dispensable.ReplaceAllString(source, "")
	fmt.Fprintf(&l.output, "const %s = (() => {%s\nreturn {%s}})();\n", variable, body, strings.Join(exports, ","))
	return variable, nil
}
