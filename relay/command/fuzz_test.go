package command

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"
)

// The same cases on every run, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

var errorForms = regexp.MustCompile(`^Missing command|^Unknown browser_tool command|requires|must be numbers`)

func FuzzParse(f *testing.F) {
	for _, spec := range Table {
		f.Add(spec.Example)
	}
	for _, line := range []string{
		"", `"`, `\`, `type a\`, `type "a\`, `key ""`, "key ++ +", `fill "" '';;click [a="b;c"]`,
		"evaluate a`;`", "type \xff\x00", "wait text -", "select --timeout",
	} {
		f.Add(line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		commands, err := Parse(line)
		if err != nil && (!errorForms.MatchString(err.Error()) || len(err.Error()) > 1000) {
			t.Fatalf("an error of no known form: %v", err)
		}
		// A stopped batch lists what did not run, and agents send those pieces again.
		for _, c := range commands {
			again, err := Parse(c.Source)
			if err != nil || len(again) != 1 || again[0].Spec != c.Spec || !cmp.Equal(c, again[0], argumentsOnly) {
				t.Fatalf("%q means something else on its own: %+v, %v", c.Source, again, err)
			}
		}
	})
}

func textOf(alphabet string) *rapid.Generator[string] {
	return rapid.StringOf(rapid.RuneFrom([]rune(alphabet)))
}

const awkward = "ab1 \t\n;\"'`-[]=é😀"

func quote(t *rapid.T, text string) string {
	mark := rapid.SampledFrom([]string{`"`, `'`}).Draw(t, "mark")
	return mark + strings.ReplaceAll(text, mark, `\`+mark) + mark
}

func TestQuotedTextsSurviveABatch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(textOf(awkward), 1, 5).Draw(t, "texts")
		var parts, got []string
		for _, text := range texts {
			parts = append(parts, "fill @e1 "+quote(t, text))
		}
		commands, err := Parse(strings.Join(parts, rapid.SampledFrom([]string{";", " ; ", ";\n"}).Draw(t, "separator")))
		for _, c := range commands {
			got = append(got, c.Text)
		}
		if diff := cmp.Diff(texts, got); diff != "" {
			t.Fatalf("%v (-want +got):\n%s", err, diff)
		}
	})
}

func TestAnyTextCanBePasted(t *testing.T) {
	escape := strings.NewReplacer(`\`, `\\`, "\t", `\t`, "\n", `\n`, "\r", `\r`)
	rapid.Check(t, func(t *rapid.T) {
		text := textOf(awkward+"\\\\tn\r").Draw(t, "text")
		commands, err := Parse("paste " + quote(t, escape.Replace(text)) + "; back")
		if err != nil || len(commands) != 2 || commands[0].Text != text {
			t.Fatalf("got %+v, %v", commands, err)
		}
	})
}

func TestEscapedTextNeedsNoQuotes(t *testing.T) {
	escape := strings.NewReplacer(`;`, `\;`, `"`, `\"`, `'`, `\'`)
	rapid.Check(t, func(t *rapid.T) {
		text := "<" + textOf(strings.ReplaceAll(awkward, "`", "")).Draw(t, "text") + ">"
		commands, err := Parse("type " + escape.Replace(text) + "; back")
		if err != nil || len(commands) != 2 || commands[0].Text != text {
			t.Fatalf("got %+v, %v", commands, err)
		}
	})
}
