package tests

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestLargeBodiesArriveWholeAndMasked(t *testing.T) {
	// The first cut falls within a pair of surrogates, and the second within the secret.
	prose := strings.Repeat("a", 1<<20-1) + "😀" + strings.Repeat("b", 1<<20-4) + "opensesame é"
	binary := strings.Repeat("\xff\x00\x01\x02\x03", 400_000)
	a := launch(t, "--secrets="+writeFile(t, scratch(t)+"/secrets.env", "KEY=opensesame"))
	a.open(serve(t, pages{
		"/":       "Files",
		"/prose":  answer(200, prose, "Content-Type", "text/plain; charset=utf-8"),
		"/binary": answer(200, binary, "Content-Type", "application/octet-stream"),
	}).url)
	a.eval("async () => { for (const path of ['/prose', '/binary']) await (await fetch(path)).arrayBuffer() }")
	list := a.call("network_requests", nil)
	body := func(path, filename string) result {
		return a.call("network_request", args{"index": list.find(`(\d+)\. \S+ \S+/` + path), "part": "response-body", "filename": filename})
	}
	body("prose", "").has("aaaa", fmt.Sprintf("the whole is %d bytes", len(prose)))
	for path, want := range map[string]string{"prose": strings.Replace(prose, "opensesame", "<secret>KEY</secret>", 1), "binary": binary} {
		body(path, path)
		if got := string(must(os.ReadFile(filepath.Join(a.workspace, path)))); got != want {
			t.Errorf("%s came as %d bytes that end in %q; want %d", path, len(got), got[max(0, len(got)-40):], len(want))
		}
	}
}
