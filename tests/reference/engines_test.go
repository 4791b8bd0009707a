package reference

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpextension/mcp-extension/internal/driver"
)

var abilities = []struct {
	what string
	by   reflect.Type
}{
	{"Go back and forward", reflect.TypeFor[driver.History]()},
	{"Read and change cookies", reflect.TypeFor[driver.CookieJar]()},
	{"Set the viewport", reflect.TypeFor[driver.Emulator]()},
	{"Route, block and cut off requests", reflect.TypeFor[driver.Interceptor]()},
	{"Give the bodies of requests", reflect.TypeFor[driver.Bodies]()},
	{"Print to PDF", reflect.TypeFor[driver.Printer]()},
	{"Print with a script's layout", reflect.TypeFor[driver.LayoutPrinter]()},
	{"Use the clipboard", reflect.TypeFor[driver.Clipboard]()},
	{"See into closed shadow roots", reflect.TypeFor[driver.RootFinder]()},
	{"See click listeners", reflect.TypeFor[driver.ListenerFinder]()},
	{"Run a script's init scripts and exposed functions", reflect.TypeFor[driver.Preloader]()},
	{"Emulate a device, a locale or a location", reflect.TypeFor[driver.Impersonator]()},
	{"Tap", reflect.TypeFor[driver.Toucher]()},
	{"Film between steps", reflect.TypeFor[driver.Filmer]()},
	{"Run a page's own tools", reflect.TypeFor[driver.ToolRunner]()},
}

var refusal = regexp.MustCompile(`Unsupported\{What: "([^"]*\S)"\}`)

func sourceOf(t *testing.T, folder string) (source string) {
	paths, _ := filepath.Glob(filepath.Join("..", "..", folder, "*.go"))
	for _, path := range paths {
		content, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		source += string(content)
	}
	return source
}

func TestEngines(t *testing.T) {
	const start, end = "<!-- engines -->\n", "<!-- /engines -->"
	before, rest, _ := strings.Cut(readDoc(t, "engines.md"), start)
	_, after, _ := strings.Cut(rest, end)
	sources := []string{
		sourceOf(t, "internal/driver/cdp") + sourceOf(t, "relay/bridge"),
		sourceOf(t, "internal/driver/bidi"), sourceOf(t, "internal/driver/webdriver"),
	}
	table := header("", "Chromium", "Firefox", "WebKit")
	add := func(what string, able func(source string) bool) {
		cells := []string{what}
		for _, source := range sources {
			cells = append(cells, map[bool]string{true: "yes", false: "no"}[able(source)])
		}
		table += row(cells...)
	}
	declares := func(source string, by reflect.Type) bool {
		isMissing := func(m reflect.Method) bool { return !strings.Contains(source, ") "+m.Name+"(") }
		return !slices.ContainsFunc(slices.Collect(by.Methods()), isMissing)
	}
	add("List the console and requests, report downloads, and record the user's steps",
		func(source string) bool { return !declares(source, reflect.TypeFor[driver.Poller]()) })
	for _, ability := range abilities {
		add(ability.what, func(source string) bool { return declares(source, ability.by) })
	}
	alsoCannot := func(engine, source string) string {
		var refused []string
		for _, match := range refusal.FindAllStringSubmatch(source, -1) {
			refused = append(refused, match[1])
		}
		slices.Sort(refused)
		return "\n" + engine + " also cannot: " + strings.Join(slices.Compact(refused), "; ") + ".\n"
	}
	table += alsoCannot("Firefox", sources[1]) + alsoCannot("WebKit", sources[2])
	checkDoc(t, "engines.md", before+start+"\n"+table+"\n"+end+after)
}
