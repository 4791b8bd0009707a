// Package layout holds the rules about the code's shape: which package may import which, and how large things may get.
package layout

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/mcpextension/mcp-extension"

// rows is the architecture, from the bottom up. "." is the root package, which embeds the extension.
var rows = [][]string{
	{".", "protocol", "store", "internal/bundle", "internal/keys", "internal/locator", "internal/mask", "internal/reach"},
	{"internal/excerpt", "internal/plaintext", "internal/private"},
	{"internal/picture", "internal/program", "internal/refs", "internal/schema", "internal/turns"},
	{"internal/pdftext", "internal/safely", "internal/site", "internal/wire", "relay/command", "relay/files"},
	{"internal/endpoint", "internal/indexeddb", "internal/pattern", "internal/persona"},
	{"internal/journal", "internal/tabstate", "internal/engine/scripts"},
	{"internal/markdown", "internal/never", "internal/rows"},
	{"internal/flow", "internal/worklist"},
	{"internal/driver"},
	{"internal/fault"},
	{"internal/engine"},
	{"internal/action", "internal/recording"},
	{"internal/har", "internal/driver/webdriver"},
	{"internal/album", "internal/spool", "internal/vp8"},
	{"internal/review", "internal/webm"},
	{"internal/trace", "internal/video"},
	{"relay/browser", "relay/discovery"},
	{"internal/driver/bidi"},
	{"internal/driver/cdp", "internal/driver/fake", "relay/bridge", "relay/direct", "relay/native", "relay/consent"},
	{"internal/clients", "internal/managed", "internal/release"},
	{"internal/unpack"},
	{"relay/install", "relay/page"},
	{"relay/session"},
	{"internal/scripting", "relay/launch"},
	{"internal/replay", "relay/script"},
	{"relay/tools"},
	{"relay/server"},
	{"relay/config"},
	{"cmd/mcp-extension"},
}

// speakCDP is the CDP driver, and the transport that speaks to a browser's own endpoint.
var speakCDP = []string{"internal/driver/cdp", "relay/direct"}

var drivers = []string{"internal/driver/cdp", "internal/driver/bidi", "internal/driver/webdriver", "internal/driver/fake"}

func rowOf(pkg string) int {
	return slices.IndexFunc(rows, func(row []string) bool { return slices.Contains(row, pkg) })
}

// imports maps each package of the product to what it imports, on any system. The module's own go by their folders.
func imports(t *testing.T) map[string][]string {
	t.Helper()
	root, graph := os.DirFS("../.."), map[string][]string{}
	err := fs.WalkDir(root, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == "tests" || name == "node_modules" || name != "." && entry.Name()[0] == '.'):
			return fs.SkipDir
		case !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		file, err := parser.ParseFile(token.NewFileSet(), path.Join("../..", name), nil, parser.ImportsOnly)
		if err != nil {
			return err
		}
		list := graph[path.Dir(name)]
		for _, spec := range file.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			if folder, own := strings.CutPrefix(imported, module); own {
				imported = path.Join(".", folder)
			}
			list = append(list, imported)
		}
		slices.Sort(list)
		graph[path.Dir(name)] = slices.Compact(list)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return graph
}

func TestImportsComeFromEarlierRows(t *testing.T) {
	graph := imports(t)
	for _, pkg := range slices.Concat(rows...) {
		if _, exists := graph[pkg]; !exists {
			t.Errorf("%s is in the table, but is no package", pkg)
		}
	}
	for pkg, list := range graph {
		if rowOf(pkg) < 0 {
			t.Errorf("%s has no row: decide where it stands in the architecture", pkg)
			continue
		}
		for _, imported := range list {
			if rowOf(imported) >= rowOf(pkg) {
				t.Errorf("%s imports %s: a package must be readable and testable with only the rows before it", pkg, imported)
			}
		}
	}
}

func TestOnlySomeMayImport(t *testing.T) {
	graph := imports(t)
	for _, rule := range []struct {
		imported string
		only     []string
		reason   string
	}{
		{"relay/launch", []string{"relay/config", "cmd/mcp-extension"},
			"nothing that serves a session may be able to start or quit a browser; only the wiring chooses to launch"},
		{"go.etcd.io/bbolt", []string{"store"}, "a file that is held open anywhere else locks every other relay out"},
		{"github.com/dop251/goja", []string{"internal/scripting"}, "an agent's script must run in the child process, where it can be stopped"},
		{"github.com/klippa-app/go-pdfium/*", []string{"internal/pdftext"}, "a PDF must be parsed in the child process, where it can be stopped"},
		{"github.com/chromedp/cdproto/*", speakCDP, "only the CDP driver and the transports know the protocol"},
		{"internal/driver/cdp", []string{"relay/session", "relay/page"}, "a driver is chosen once, where the connection is made"},
		{"internal/driver/bidi", []string{"relay/launch", "relay/config"}, "nothing above the seam may ask which engine it has"},
		{"internal/driver/fake", nil, "it is for tests"},
		{"internal/program", []string{"relay/launch", "cmd/mcp-extension"}, "only the wrapper starts a browser"},
		{"internal/driver", slices.Concat(drivers, []string{"internal/fault", "internal/engine", "relay/session", "relay/page", "relay/launch"}),
			"an action or a front end reaches a page only through a Reader or an Actor"},
	} {
		for pkg, list := range graph {
			within := func(imported string) bool {
				return imported == rule.imported || path.Dir(imported)+"/*" == rule.imported
			}
			if slices.ContainsFunc(list, within) && !slices.Contains(rule.only, pkg) {
				t.Errorf("%s imports %s: %s", pkg, rule.imported, rule.reason)
			}
		}
	}
}
