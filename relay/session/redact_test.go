package session

import (
	"strings"
	"testing"
)

func TestASecretIsHiddenInEverySpelling(t *testing.T) {
	r := newRedactor(map[string]string{"KEY": `a "b"  <é>&'*~`}, nil)
	for spelling, text := range map[string]string{
		"plain":              `a "b"  <é>&'*~`,
		"collapsed spaces":   `a "b" <é>&'*~`,
		"JSON":               `a \"b\"  <é>&'*~`,
		"JavaScript":         `a "b"  <é>&\'*~`,
		"encodeURIComponent": `a%20%22b%22%20%20%3C%C3%A9%3E%26'*~`,
		"a form":             `a+%22b%22++%3C%C3%A9%3E%26%27*%7E`,
	} {
		if got := r.redact("x=" + text + ";"); got != "x=<secret>KEY</secret>;" {
			t.Errorf("%s: got %s", spelling, got)
		}
	}
}

func TestRedact(t *testing.T) {
	r := newRedactor(map[string]string{"SHORT": "abc", "LONG": "abcdef", "WORD": "secret", "EMPTY": "", "BLANK": " "}, nil)
	r.redact("") // Passwords come after replies have gone out.
	r.addPassword("hunter2")
	r.addPassword("the")
	for text, want := range map[string]string{
		"abcdef abc":      "<secret>LONG</secret> <secret>SHORT</secret>",
		"a secret":        "a <secret>WORD</secret>",
		"the hunter2 one": "the <password> one",
	} {
		if got := r.redact(text); got != want || r.redact(got) != want {
			t.Errorf("%q: got %q, and then %q", text, got, r.redact(got))
		}
	}
}

func TestOnlyTheOldestPasswordsAreForgotten(t *testing.T) {
	r := newRedactor(map[string]string{"KEY": "abc"}, nil)
	for _, password := range []string{"oldest", "second", strings.Repeat("x", maxPasswordBytes-12), "newest"} {
		r.addPassword(password)
	}
	if got := r.redact("abc oldest second newest"); got != "<secret>KEY</secret> oldest <password> <password>" {
		t.Errorf("got %s", got)
	}
}

func TestOnlyNamedURLParametersAreHidden(t *testing.T) {
	r := newRedactor(nil, []string{"code", "a.b"})
	got := r.redact(`[Title](https://a.test/?CODE=hide&zipcode=1&aXb=2#a.b=hide) "/?code=hide" code=3`)
	for _, kept := range []string{"?CODE=", "&zipcode=1&aXb=2#a.b=", `) "/?code=`, `" code=3`} {
		if !strings.Contains(got, kept) || strings.Contains(got, "hide") {
			t.Errorf("got %s, want it to keep %s", got, kept)
		}
	}
}
