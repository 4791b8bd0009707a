// Package reference keeps the generated pages of docs/ in step with the code. With -update it rewrites them.
package reference

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpextension/mcp-extension/relay/command"
)

var update = flag.Bool("update", false, "rewrite the generated pages")

const notice = "<!-- Generated from the code by `make docs`. Do not edit. -->\n"

func docPath(name string) string { return filepath.Join("..", "..", "docs", name) }

func readDoc(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile(docPath(name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func checkDoc(t *testing.T, name, want string) {
	t.Helper()
	if *update {
		if err := os.WriteFile(docPath(name), []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if diff := cmp.Diff(want, readDoc(t, name)); diff != "" {
		t.Errorf("docs/%s is stale; run `make docs` (-code +page):\n%s", name, diff)
	}
}

func header(titles ...string) string {
	return row(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

func row(cells ...string) string {
	var line strings.Builder
	line.WriteString("|")
	for _, cell := range cells {
		line.WriteString(" " + strings.ReplaceAll(cell, "|", `\|`) + " |")
	}
	return line.String() + "\n"
}

// prose escapes what Markdown would swallow in text that was written for a terminal.
var prose = strings.NewReplacer(`\`, `\\`, `*`, `\*`, `<`, `\<`, "\n", " ").Replace

func code(texts ...string) string {
	if len(texts) == 0 {
		return ""
	}
	return "`" + strings.Join(texts, "`, `") + "`"
}

func TestCommands(t *testing.T) {
	const start, end = "<!-- commands -->\n", "<!-- /commands -->"
	before, rest, _ := strings.Cut(readDoc(t, "commands.md"), start)
	_, after, found := strings.Cut(rest, end)
	if !found {
		t.Fatalf("docs/commands.md needs the lines %q and %q", start, end)
	}
	var table strings.Builder
	table.WriteString(header("Command", "Meaning", "Example"))
	for _, spec := range command.Table {
		meaning := prose(spec.Meaning)
		if spec.Stops {
			meaning += " Ends a batch."
		}
		table.WriteString(row(code(spec.Usage()), meaning, code(spec.Example)))
	}
	checkDoc(t, "commands.md", fmt.Sprint(before, start, "\n", table.String(), "\n", end, after))
}
