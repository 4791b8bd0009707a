package layout

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

const (
	maxPackageLines = 4000
	maxColumns      = 140
)

// sources returns the Go and JavaScript files, by name.
func sources(t *testing.T) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS("../.."), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && (slices.Contains([]string{"node_modules", "bin", "dist"}, name) || entry.Name() == "node_modules") {
			return fs.SkipDir
		}
		if err != nil || path.Ext(name) != ".go" && path.Ext(name) != ".js" {
			return err
		}
		content, err := os.ReadFile(path.Join("../..", name))
		files[name] = string(content)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// product returns the Go files that are built into the binary.
func product(t *testing.T) map[string]string {
	files := sources(t)
	maps.DeleteFunc(files, func(name, _ string) bool {
		return path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, "tests/")
	})
	return files
}

func TestPackagesStaySmall(t *testing.T) {
	lines := map[string]int{}
	for name, content := range product(t) {
		lines[path.Dir(name)] += strings.Count(content, "\n")
	}
	for pkg, count := range lines {
		if count > maxPackageLines {
			t.Errorf("%s has %d lines: split it by job", pkg, count)
		}
	}
}

func TestLinesStayShort(t *testing.T) {
	for name, content := range sources(t) {
		if strings.HasPrefix(name, "tests/compat/") { // It is kept as it was released.
			continue
		}
		for i, line := range strings.Split(content, "\n") {
			if utf8.RuneCountInString(line) > maxColumns {
				t.Errorf("%s:%d is over %d columns", name, i+1, maxColumns)
			}
		}
	}
}

func TestWhatOnlySomeMaySay(t *testing.T) {
	for _, rule := range []struct {
		pattern string
		only    []string
		reason  string
	}{
		{`"(Browser|DOM|Emulation|Fetch|Input|Network|Page|Runtime|Storage|Target)\.[a-z]\w+"`,
			append(speakCDP, "relay/launch", "internal/endpoint"),
			"only the CDP driver, the transports, the wrapper that owns a browser and the probe of an address name the protocol's methods"},
		{`engine\.New(Reader|Actor)?\(`, []string{"internal/action", "relay/session", "relay/page"},
			"a front end runs an action with session.Do, which brings the gate and the journal"},
		{`strings\.\w+\(\w+\.Error\(\)`, []string{"internal/driver/cdp"},
			"errors are told apart by type; only a driver reads the words of its browser"},
	} {
		pattern := regexp.MustCompile(rule.pattern)
		for name, content := range product(t) {
			if found := pattern.FindString(content); found != "" && !slices.Contains(rule.only, path.Dir(name)) {
				t.Errorf("%s has %s: %s", name, found, rule.reason)
			}
		}
	}
}
