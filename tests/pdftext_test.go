package tests

import (
	"path/filepath"
	"testing"
)

const invoice = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R 5 0 R]/Count 2/MediaBox[0 0 600 800]
  /Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/Contents 4 0 R>> endobj
4 0 obj <</Length 41>> stream
BT /F 12 Tf 50 700 Td (Invoice 42) Tj ET
endstream endobj
5 0 obj <</Type/Page/Parent 2 0 R/Contents 6 0 R>> endobj
6 0 obj <</Length 41>> stream
BT /F 12 Tf 50 700 Td (Total 9.50) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF`

func TestReadingAPDF(t *testing.T) {
	a, s := visit(t, pages{
		"/":            answer(200, "Home", "Set-Cookie", "member=1"),
		"/invoice.pdf": forMembers(answer(200, invoice, "Content-Type", "application/pdf", "Cache-Control", "no-store")),
	})
	a.do("save /invoice.pdf copy.pdf")
	a.call("read", args{"target": "copy.pdf", "offset": 1}).has("[Page 2 of 2]\nTotal 9.50").lacks("Invoice")
	a.fails("read", args{"target": writeFile(t, filepath.Join(a.workspace, "own.pdf"), invoice)}).has("this session downloaded")
	a.open(s.url + "/invoice.pdf")
	a.call("read", nil).has("[Page 1 of 2]\nInvoice 42", "Total 9.50")
	a.call("find", args{"text": "total"}).has("- page 2 of 2:\n  - Total 9.50").lacks("Invoice")
	a.fails("read", args{"offset": 2}).has("has 2 pages")
}

func TestReadOnlyReadsAPDFAndSavesNothing(t *testing.T) {
	d := newDesktop(t, pages{"/invoice.pdf": answer(200, invoice, "Content-Type", "application/pdf")})
	d.cli("grants", "add", "--client", "editor", "--read-only", d.url)
	a := d.agent("editor")
	a.open(d.url + "/invoice.pdf")
	a.call("read", nil).has("Invoice 42")
	for _, command := range []string{"save /invoice.pdf", "har", "request 1"} {
		a.fails("tool", args{"command": command}).has("read-only")
	}
}
