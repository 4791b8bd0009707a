package pdftext

import (
	"bytes"
	"compress/zlib"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == Subcommand {
		if Child(os.Args[2], os.Stdin, os.Stdout) != nil {
			os.Exit(1)
		}
		return
	}
	m.Run()
}

// document has a page for each content stream. It has no index of its objects, which readers rebuild.
func document(trailer string, contents ...string) string {
	var kids, objects string
	for i, content := range contents {
		var packed bytes.Buffer
		w := zlib.NewWriter(&packed)
		_, _ = w.Write([]byte(content))
		w.Close()
		kids += fmt.Sprintf("%d 0 R ", 10+2*i)
		objects += fmt.Sprintf("%d 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Contents %d 0 R"+
			"/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj\n", 10+2*i, 11+2*i)
		objects += fmt.Sprintf("%d 0 obj <</Filter/FlateDecode/Length %d>> stream\n%s\nendstream endobj\n", 11+2*i, packed.Len(), &packed)
	}
	return fmt.Sprintf("%%PDF-1.4\n1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj\n2 0 obj <</Type/Pages/Kids[%s]/Count %d>> endobj\n%s"+
		"trailer <</Root 1 0 R%s>>\n%%%%EOF", kids, len(contents), objects, trailer)
}

func saying(text string) string { return "BT /F 12 Tf 50 700 Td (" + text + ") Tj ET\n" }

func TestRead(t *testing.T) {
	cache := t.TempDir()
	three := document("", saying("one"), "", saying("three"))
	key := "(" + strings.Repeat("k", 32) + ")"
	for name, c := range map[string]struct {
		pdf         string
		skip, bytes int
		want        string
		problem     error
	}{
		"whole":      {pdf: three, bytes: 1000, want: "1:one 2: 3:three "},
		"first page": {pdf: three, bytes: 1, want: "1:one "},
		"last page":  {pdf: three, skip: 2, bytes: 1000, want: "3:three "},
		"scanned":    {pdf: document("", "0 0 9 9 re f"), problem: Scanned},
		"encrypted":  {pdf: document("/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O"+key+"/U"+key+">>", saying("x")), problem: Encrypted},
		"cut short":  {pdf: three[:40], problem: Damaged},
		"login page": {pdf: "<!doctype html>", problem: NotPDF},
	} {
		t.Run(name, func(t *testing.T) {
			path := filepath.Join(t.TempDir(), "a.pdf")
			if err := os.WriteFile(path, []byte(c.pdf), 0o600); err != nil {
				t.Fatal(err)
			}
			text, err := Read(t.Context(), path, Request{Skip: c.skip, Bytes: c.bytes, Cache: cache})
			var got strings.Builder
			for _, page := range text.Pages {
				fmt.Fprintf(&got, "%d:%s ", page.Number, page.Text)
			}
			if got.String() != c.want || !errors.Is(err, c.problem) {
				t.Errorf("got %q, %v", got.String(), err)
			}
		})
	}
}
