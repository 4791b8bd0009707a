package mask

import (
	"encoding/json"
	"flag"
	"fmt"
	"html"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf16"

	"pgregory.net/rapid"
)

// The same cases on every run, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func unquoted(quoted string) string { return quoted[1 : len(quoted)-1] }

// eachRune writes the runes that escapes picks in a format, and leaves the others.
func eachRune(escapes func(rune) bool, spell func(rune) string) func(string) string {
	return func(text string) string {
		var spelled strings.Builder
		for _, r := range text {
			if escapes(r) {
				spelled.WriteString(spell(r))
			} else {
				spelled.WriteRune(r)
			}
		}
		return spelled.String()
	}
}

func percent(r rune) string { return strings.ReplaceAll(fmt.Sprintf(" % x", string(r)), " ", "%") }

func always(rune) bool { return true }

var encoders = map[string]func(string) string{
	"JSON":   func(s string) string { data, _ := json.Marshal(s); return unquoted(string(data)) },
	"Go":     func(s string) string { return unquoted(strconv.QuoteToASCII(s)) },
	"PHP":    strings.NewReplacer(`\`, `\\`, `/`, `\/`, `"`, `\"`, "\n", `\n`, "\t", `\t`).Replace,
	"quotes": strings.NewReplacer(`\`, `\\`, `'`, `\'`, "\n", `\n`).Replace,
	"ASCII JSON": eachRune(func(r rune) bool { return r > '~' || r < ' ' || r == '\\' || r == '"' }, func(r rune) (escapes string) {
		for _, unit := range utf16.Encode([]rune{r}) {
			escapes += fmt.Sprintf(`\u%04X`, unit)
		}
		return escapes
	}),
	"ES6":        eachRune(func(r rune) bool { return r > '~' || r == '\\' }, func(r rune) string { return fmt.Sprintf(`\u{%x}`, r) }),
	"attribute":  html.EscapeString,
	"innerHTML":  strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", "\u00a0", "&nbsp;", "é", "&eacute;").Replace,
	"form":       url.QueryEscape,
	"path":       url.PathEscape,
	"encodeURI":  eachRune(func(r rune) bool { return r > '~' || r <= ' ' || strings.ContainsRune(`"%<>\{}`, r) }, percent),
	"URL parser": eachRune(func(r rune) bool { return r > '~' || strings.ContainsRune(` "<>`, r) }, percent),
}

// outermost are the last layer. Some escape even letters, as pages do to hide an address.
var outermost = []func(string) string{
	strings.Clone, eachRune(always, percent), eachRune(always, func(r rune) string { return fmt.Sprintf("&#x%x;", r) }),
}

var pieces = rapid.SampledFrom([]string{
	"a", "n", "u", "x", "4", "1", " ", "  ", "+", `"`, "'", `\`, "/", "%", "&", "#", ";", "<", "{", "}", "é", "😀", "\u00a0", "\n",
	"%41", "%25", "&amp;", "&lt;", `\n`, `\u0041`,
})

func TestAValueIsHiddenUnderAnyLayersOfEscapes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := func(label string) string { return strings.Join(rapid.SliceOfN(pieces, 0, 6).Draw(t, label), "") }
		value := text("start") + "KEYWORD" + text("end")
		spelled := "[" + value + "]"
		for _, name := range rapid.SliceOfN(rapid.SampledFrom(slices.Sorted(maps.Keys(encoders))), 0, 4).Draw(t, "layers") {
			spelled = encoders[name](spelled)
		}
		spelled = rapid.SampledFrom(outermost).Draw(t, "outermost")(spelled)
		masked := New([]Rule{{value, "*"}}).Apply(spelled)
		want := "[*]"
		if strings.HasSuffix(value, `\`) { // The mask may take the start of that backslash's escape, and leave the rest.
			masked, want = masked[:strings.IndexByte(masked, '*')+1], "[*"
		}
		if decode(masked) != want {
			t.Fatalf("%q became %q", spelled, masked)
		}
	})
}

func TestApply(t *testing.T) {
	m := New([]Rule{
		{"tom s", "<A>"}, {"ab cd&ef", "<B>"}, {"50%", "<C>"}, {"left-mid", "<D>"}, {"mid-right", "<E>"}, {"mid", "<F>"}, {"A", "<G>"},
		{"grün ☃", "<H>"}, {"one\ntwo\tthree", "<I>"}, {`"hi"`, "<J>"}, {"x y", "<K>"}, {"x+y", "<L>"}, {" ", "<blank>"}, {"mid", "<late>"},
	})
	for text, want := range map[string]string{
		`CORP\tom%20s`:              `CORP\<A>`,
		`"CORP\\tom s"`:             `"CORP\\<A>"`,
		`100%ab cd&amp;ef`:          `100<B>`,
		`%ab cd&ef`:                 `<B>`,
		`50%25 50%41`:               `<C> <C><G>`,
		`left-mid-right, mid mid`:   `<D><E>, <F> <F>`,
		`q=gr%FCn+%26%239731%3B&r`:  `q=<H>&r`,
		`one%0D%0atwo%09three`:      `<I>`,
		`'one\ntwo` + "\tthree'":    `'<I>'`,
		`one two three`:             `<I>`,
		`"say \"hi\""`:              `"say <J>"`,
		`x y, x+y`:                  `<K>, <L>`,
		`tom-s \u00 &nope; %zz \`:   `tom-s \u00 &nope; %zz \`,
		`&#0; \ud83d \u{110000} &;`: `&#0; \ud83d \u{110000} &;`,
	} {
		if got := m.Apply(text); got != want || m.Apply(got) != want {
			t.Errorf("%s: got %s, and then %s; want %s", text, got, m.Apply(got), want)
		}
	}
}

func TestManyValuesInALongText(t *testing.T) {
	var rules []Rule
	var text, want strings.Builder
	for i := range 5000 {
		rules = append(rules, Rule{fmt.Sprintf(`key %d&"é".`, i), fmt.Sprintf("<%d>", i)})
		text.WriteString(encoders["JSON"](url.QueryEscape(html.EscapeString(rules[i].Value))) + ",")
		want.WriteString(rules[i].Mask + ",")
	}
	if got := New(rules).Apply(text.String()); got != want.String() {
		t.Errorf("got %.300s", got)
	}
}

// With work that grew as the square of these, the test would not end.
func TestRepetitiveText(t *testing.T) {
	long := strings.Repeat("a", 50_000) + "b"
	m := New([]Rule{{long, "*"}})
	for _, unit := range []string{"%61", `\`, "%", "25", "&", "amp;", "%3"} {
		filler := strings.Repeat(unit, 300_000) + "1,"
		if got := m.Apply(filler + long); got != filler+"*" {
			t.Errorf("after %q: got …%s", unit, got[len(got)-20:])
		}
	}
}

func TestAValueOfEscapesDoesNotMaskWhatItDecodesTo(t *testing.T) {
	if got := New([]Rule{{"%61%62", "<s>"}}).Apply("about %61%62"); got != "about <s>" {
		t.Errorf("got %q", got)
	}
}
