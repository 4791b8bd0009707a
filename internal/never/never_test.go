package never

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/mcpextension/mcp-extension/internal/site"
)

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		"bank.example": "bank.example", " HTTPS://Bank.Example./login?x ": "bank.example", "*.bank.example": "bank.example",
		"http://*.bank.example": "bank.example", ".bank.example": "bank.example", "localhost:3000": "localhost:3000", "intranet": "intranet",
		"[::1]:80": "[::1]:80", "bücher.example": "xn--bcher-kva.example",
		"": "", "*": "", "bank.*": "", "file:///etc": "", "chrome://settings": "", "a.example b.example": "", "a.example,b.example": "",
	} {
		if got, err := Parse(text); got != want || (err == nil) != (want != "") {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
}

var list = List{"bank.example", "pay.shop.example", "localhost:3000", "[::1]:80"}

func TestCovers(t *testing.T) {
	for url, want := range map[string]bool{
		"https://bank.example": true, "http://www.bank.example:8080": true, "https://BANK.example.": true, "blob:https://bank.example/1": true,
		"http://localhost:3000": true, "http://[::1]": true,
		"https://mybank.example": false, "https://bank.example.org": false, "https://shop.example": false, "http://localhost:3001": false,
		"https://[::1]": false, "file:///bank.example": false,
	} {
		if list.Covers(site.Of(url)) != want {
			t.Errorf("%s: want %v", url, want)
		}
	}
}

func TestCoversCookie(t *testing.T) {
	for domain, want := range map[string]bool{
		"bank.example": true, ".Bank.example": true, "www.bank.example": true, ".shop.example": true, "localhost": true, "[::1]": true,
		"shop.example": false, ".www.shop.example": false, "mybank.example": false,
	} {
		if list.CoversCookie(domain) != want {
			t.Errorf("%s: want %v", domain, want)
		}
	}
}

func fileWith(t *testing.T, content string) File {
	t.Helper()
	f := In(t.TempDir())
	if err := os.WriteFile(f.path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func TestAFileThatWasEditedByHand(t *testing.T) {
	f := fileWith(t, "\ufeff# Money\r\nBank.example # mine\r\n\r\nhttps://bank.example/\r\nmail.example")
	if got, err := f.Read(); err != nil || !slices.Equal(got, List{"bank.example", "mail.example"}) {
		t.Fatalf("got %q, %v", got, err)
	}
	for _, step := range []struct {
		entry           string
		listed, changes bool
	}{{"mail.example", true, false}, {"tax.example", true, true}, {"bank.example", false, true}, {"bank.example", false, false}} {
		if changed, err := f.Set(step.entry, step.listed); err != nil || changed != step.changes {
			t.Errorf("%+v: got %v, %v", step, changed, err)
		}
	}
	if got, _ := os.ReadFile(f.path); string(got) != "# Money\n\nmail.example\ntax.example\n" {
		t.Errorf("the file holds %q", got)
	}
}

func TestALineThatNamesNoSiteIsNotSkipped(t *testing.T) {
	if _, err := fileWith(t, "a.example\nmy bank\n").Read(); err == nil || !strings.Contains(err.Error(), "never.txt, line 2") {
		t.Errorf("got %v", err)
	}
}

func TestWritersLoseNothing(t *testing.T) {
	f := In(t.TempDir())
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			if _, err := f.Set(fmt.Sprint("site", i, ".example"), true); err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	if got, err := f.Read(); len(got) != 8 {
		t.Errorf("got %q, %v", got, err)
	}
}
