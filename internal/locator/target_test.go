package locator

import (
	"flag"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"
)

// The same cases on every run, unless -rapid.seed asks for others.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestParseTarget(t *testing.T) {
	css := func(selector string) Step { return Step{Kind: "css", Value: selector} }
	ref, frame, loose, exact := Step{Kind: "ref", Index: 12}, Step{Kind: "frame"}, &Match{Text: "Go"}, &Match{Text: "Go", Exact: true}
	for _, c := range []struct {
		text string
		want []Step
	}{
		{"e12", []Step{ref}},
		{" @e12 ", []Step{ref}},
		{"[ref=e12]", []Step{ref}},
		{"#e12", []Step{css("#e12")}},
		{`ul > li[title="a >> b"]`, []Step{css(`ul > li[title="a >> b"]`)}},
		{"e12 >> text=Go >> nth=-1", []Step{ref, {Kind: "text", Match: loose}, {Kind: "nth", Index: -1}}},
		{`"Go"`, []Step{{Kind: "ownText", Match: exact}}},
		{"//a[1]", []Step{{Kind: "xpath", Value: "//a[1]"}}},
		{"id=Go", []Step{{Kind: "attribute", Value: "id", Match: exact}}},
		{`text=it's >> b`, []Step{{Kind: "text", Match: &Match{Text: "it's"}}, css("b")}},
		{`*css=li >> text=Go`, []Step{css("li"), {Kind: "has", Inner: []Step{{Kind: "text", Match: loose}}}}},
		{`role=link[name="Go"][level=2]`, []Step{{Kind: "role", Value: "link", Match: exact, States: map[string]any{"level": 2}}}},
		{`role=link[name^='a.b' i]`, []Step{{Kind: "role", Value: "link", Match: &Match{Regex: new(`^a\.b`), Flags: "i"}}}},
		{`internal:role=link[name="Go"i]`, []Step{{Kind: "role", Value: "link", Match: loose}}},
		{"frameLocator('#f').nth(1).owner()", []Step{css("#f"), {Kind: "nth", Index: 1}}},
		{"locator('a').locator(locator('b').first())", []Step{css("a"), {Kind: "within", Inner: []Step{css("b"), {Kind: "nth"}}}}},
		{
			"frameLocator('#f').locator('a').or(frameLocator('#f').locator('b'))",
			[]Step{css("#f"), frame, css("a"), {Kind: "or", Inner: []Step{css("b")}}},
		},
		{"page.getByRole('link', { name: `Go`, exact: true })", []Step{{Kind: "role", Value: "link", Match: exact}}},
		{`getByRole("heading", { level: 2 })`, []Step{{Kind: "role", Value: "heading", States: map[string]any{"level": 2}}}},
		{`getByText(/(?<=a)\d/i).last()`, []Step{{Kind: "text", Match: &Match{Regex: new(`(?<=a)\d`), Flags: "i"}}, {Kind: "nth", Index: -1}}},
		{"getByLabel('Go').nth(-2)", []Step{{Kind: "label", Match: loose}, {Kind: "nth", Index: -2}}},
		{"getByTestId('Go')", []Step{{Kind: "attribute", Value: "data-qa", Match: exact}}},
		{"frameLocator('#f').getByAltText('Go')", []Step{css("#f"), frame, {Kind: "attribute", Value: "alt", Match: loose}}},
		{"locator('#f').contentFrame().locator('a', { hasText: 'Go' })", []Step{css("#f"), frame, css("a"), {Kind: "hasText", Match: loose}}},
		{"locator('li').filter({ hasNot: page.locator('b') })", []Step{css("li"), {Kind: "has", Not: true, Inner: []Step{css("b")}}}},
		{"locator('a').or(locator('b'))", []Step{css("a"), {Kind: "or", Inner: []Step{css("b")}}}},
	} {
		if got, err := Parse(c.text, "data-qa"); err != nil {
			t.Errorf("%s: %v", c.text, err)
		} else if diff := cmp.Diff(c.want, got.Steps, cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.text, diff)
		}
	}
}

func TestBadTargetsAreExplained(t *testing.T) {
	for text, want := range map[string]string{
		" ":                                   "empty",
		strings.Repeat("a", maxTargetBytes+1): "over the limit",
		"getByText('open":                     "cannot be used",
		"getByText('a'); getByText('b')":      "not one expression",
		"getByText(document.title)":           "literal arguments",
		"getByText(`${1}`)":                   "literal arguments",
		"getByText('a').click()":              "click() is not a locator method",
		"a >> >> b":                           "is empty",
		"label=Go":                            "label= is not a kind of selector",
		"*css=a >> *css=b":                    "only one",
		"role=link[name":                      "is not of the form",
		"a >> nth=last":                       "whole number",
		"getByRole('a', { level: '2' })":      "wrong kind",
		"locator('a').or(frameLocator('b').locator('a'))": "same frame",
		"getByRole()":                          "wrong arguments",
		"getByRole('a', { label: 'b' })":       `no option "label"`,
		"getByRole('a', { name })":             "name: value",
		"locator('a').filter({ has: 'text' })": `"has"`,
	} {
		if _, err := Parse(text, ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %q", text, err, want)
		}
	}
}

// Replies quote names with Literal, and agents pass those locators back.
func TestLiteralsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringOf(rapid.RuneFrom([]rune("an '\"`\\\n\r\t\u2028é😀${})"))).Draw(t, "text")
		got, err := Parse("getByText("+Literal(text)+")", "")
		if err != nil || got.Steps[0].Match.Text != text {
			t.Fatalf("got %+v, %v", got, err)
		}
	})
}

func TestAnySelectorIsReadOrRefused(t *testing.T) {
	pieces := strings.Fields(`>> * = css text role nth internal: has attr :light " ' \ [ ] name / i a 1 ( ) e1 ref`)
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
		if got, err := Parse(text, ""); err == nil && len(got.Steps) == 0 {
			t.Fatalf("%q was taken, and finds the whole page", text)
		}
	})
}
