package session

import (
	"strings"
	"testing"
)

func TestCompileGlob(t *testing.T) {
	for _, c := range []struct{ glob, hit, miss string }{
		{"**/api/*", "https://a.test/v1/api/users", "https://a.test/api/users/1"},
		{"**/api/**", "https://a.test/api/users/1?q", "https://a.test/apis/1"},
		{"https://a.test/**/*.js", "https://a.test/app.js", "https://a.test/app.json"},
		{"https://*.test/", "https://a.b.test/", "https://a/b.test/"},
		{"**/*.{png,jp{,e}g}", "https://a.test/x/y.jpeg", "https://a.test/y.gif"},
		{"**/search?q=a,b", "https://a.test/search?q=a,b", "https://a.test/searchXq=a,b"},
		{"**/[a]+(b).c", "https://a.test/[a]+(b).c", "https://a.test/aab.c"},
		{`**/\*\{`, "https://a.test/*{", "https://a.test/x{"},
		{"a.test/", "a.test/", "https://a.test/"},
	} {
		if pattern, err := CompileGlob(c.glob); err != nil || !pattern.MatchString(c.hit) || pattern.MatchString(c.miss) {
			t.Errorf("%+v: got %v, %v", c, pattern, err)
		}
	}
	for _, glob := range []string{"", "{a,b", "a}", "}{"} {
		if _, err := CompileGlob(glob); err == nil || !strings.Contains(err.Error(), "empty or has unmatched braces") {
			t.Errorf("%q: got %v", glob, err)
		}
	}
}
