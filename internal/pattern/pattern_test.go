package pattern

import (
	"errors"
	"strings"
	"testing"
)

func TestPatternsAsInJavaScript(t *testing.T) {
	for source, want := range map[string]bool{
		`/TOTAL/i`: true, `/TOTAL/`: false, `/api/x`: false, `(?<=€)\d+`: true, `/^(?!SUB)total/i`: true, `total(?! €)`: false,
		`(\d)\1`: true, `\u20ac`: true, ``: true,
	} {
		p, err := Compile(source)
		if err != nil || p.MatchString("total €44") != want || p.Err() != nil {
			t.Errorf("%s: want %t, got the error %v", source, want, err)
		}
	}
	if _, err := Compile("(?<=a"); err == nil {
		t.Error("an unclosed group was taken")
	}
}

func TestBacktrackingEnds(t *testing.T) {
	p, _ := Compile(`^(?=a)(a|a?)+(a+)+\1\2b$`)
	for range 100 {
		p.MatchString(strings.Repeat("a", 80) + "!b")
	}
	if !errors.Is(p.Err(), ErrSlow) {
		t.Errorf("got %v", p.Err())
	}
}
