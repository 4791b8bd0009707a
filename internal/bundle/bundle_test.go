package bundle

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/dop251/goja"
)

func modules(sources map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, source := range sources {
		files[name] = &fstest.MapFile{Data: []byte(source)}
	}
	return files
}

func TestModulesKeepTheirScopesAndRunOnce(t *testing.T) {
	source, err := Link(modules(map[string]string{
		"main.js": "import { next as a } from './lib/count.js';\nimport {\n  b,\n} from './b.js';\n" +
			"const n = 'main';\nexport const all = [n, a(), b];",
		"b.js":         "// A comment.\nimport { next } from './lib/count.js';\nexport const b = next();",
		"lib/count.js": "let n = 0;\n/** @returns {number} */\nexport function next() { return ++n }",
	}), "main.js")
	if err != nil {
		t.Fatal(err)
	}
	if got, err := goja.New().RunString(source + ".all.join()"); err != nil || got.String() != "main,2,1" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestWhatCannotBeLinkedIsNamed(t *testing.T) {
	for want, other := range map[string]string{
		"a.js → b.js → a.js": "import { a } from './a.js';",
		`"export let b;"`:    "export let b;",
		"c.js":               "import { c } from './c.js';",
	} {
		_, err := Link(modules(map[string]string{"a.js": "import { b } from './b.js';", "b.js": other}), "a.js")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}
