package tests

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// nameCase is markup whose first element of a role is to be named.
type nameCase struct{ role, markup string }

const nameStyles = `<style>
	.before::before { content: "pre" } .after::after { content: " \"post\" a/b" } .block::before { content: "top"; display: block }
	.alt::before { content: "★" / "star" } .mute::after { content: "★" / "" } .attr::after { content: "-" attr(data-x) }
	.off::before { content: "off"; display: none } .glyph::before { content: "\f013" }
	.picture::before { content: url("data:,(a)/b") "pic" }
	.steps { counter-reset: step 3 } .steps > * { counter-increment: step 2 } .step::before { content: "" / counter(step) }
	.path::before { content: "" / counters(step, ".", upper-roman) } .drawn::before { content: counter(step, lower-alpha) ") " }
	.offscreen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%) }
</style>`

// In these cases, # stands for a prefix that keeps the ids of one apart from those of the others.
var writtenNameCases = []nameCase{
	{"textbox", `<label class="offscreen" for="#a">For screen readers</label><input id="#a">`},
	{"button", `<button><span class="offscreen">Close</span><span aria-hidden="true">×</span></button>`},
	{"textbox", `<label>Before<input value="own">after</label>`},
	{"textbox", `<input id="#a" value="own" aria-label="Self" aria-labelledby="#a #b"><i id="#b">other</i>`},
	{"textbox", `<input aria-labelledby="#a" title="Fallback"><i id="#a"> </i>`},
	{"button", `<button id="#a" aria-labelledby="#b">a</button><i id="#b" aria-labelledby="#a">circle</i>`},
	{"button", `<button aria-labelledby="#a #a">x</button><i id="#a">twice</i>`},
	{"button", `<button id="#a">x</button><i id="#b">Assigned</i><script>#a.ariaLabelledByElements = [#b]</script>`},
	{"button", `<button aria-labelledby="#a">x</button><p id="#a" style="display: contents">Shown <i hidden>not</i></p>`},
	{"heading", `<h2>One <span style="visibility: hidden">two <b style="visibility: visible">three</b></span></h2>`},
	{"checkbox", `<label><input type="checkbox">Pick
		<ul role="listbox"><li role="option">a<li role="option" aria-selected="true">b</ul></label>`},
	{"checkbox", `<label><input type="checkbox">Say <span role="textbox" contenteditable aria-label="no">hello</span></label>`},
	{"checkbox", `<label><input type="checkbox">At <meter value="0.5">half</meter></label>`},
	{"heading", `<h2>Left <i id="#a">moved</i></h2><p aria-owns="#a"></p>`},
	{"heading", `<h2 aria-owns="#a">Alone</h2><p hidden><i id="#a">gone</i></p>`},
	{"link", `<a href="/">Go <img role="presentation" alt="decor" src="data:,"></a>`},
	{"heading", `<h2><b>One</b><b><div>two</div></b></h2>`},
	{"link", `<a href="/">Said <q>so</q></a>`},
	{"treeitem", `<ul role="tree"><li role="treeitem">Parent<ul role="group"><li role="treeitem">Child</ul></ul>`},
	{"menuitem", `<ul role="menu"><li role="menuitem">File<ul role="menu"><li role="menuitem">Open</ul></ul>`},
	{"table", `<table><caption>Sums <b hidden>not</b><img alt="due" src="data:,"></caption><tr><th>a<th>b<tr><td>1<td>2</table>`},
	{"columnheader", `<table><tr><th>Price <abbr title="euro">€</abbr><th>b<tr><td>1<td>2</table>`},
	{"group", `<fieldset><legend>First</legend><legend>Second</legend>x</fieldset>`},
	{"link", `<svg><a href="/"><title>Titled</title><text y="20">drawn</text></a></svg>`},
	{"link", `<svg><a xlink:href="/" xlink:title="Old style"><circle r="9"/></a></svg>`},
	{"img", `<svg role="img" aria-labelledby="#a #b"><title id="#a">Sales</title><desc id="#b">by year</desc><circle r="9"/></svg>`},
	{"img", `<svg><image href="data:," width="9" height="9"><title>Portrait</title></image></svg>`},
	{"button", `<div class="steps"><p>a</p><p hidden>b</p><button class="step">Next</button></div>`},
	{"button", `<div class="steps"><div><div class="steps"><p>a</p><button class="path">Deep</button></div></div></div>`},
	{"button", `<div class="steps"><div><p class="steps"><i>a</i></p></div><button class="path">After</button></div>`},
}

// differentNames are where a snapshot departs from Chromium on purpose.
var differentNames = []struct {
	nameCase
	want, why string
}{
	{nameCase{"button", `<button style="text-transform: uppercase">Save all</button>`}, "Save all",
		"locators and generated Playwright code match the text as it is written"},
	{nameCase{"button", `<button>&nbsp;Save&nbsp;all</button>`}, "Save all", "an agent cannot tell a no-break space from a space"},
	{nameCase{"button", `<button class="glyph">Settings ` + "\ue001</button>"}, "Settings", "a font glyph is no text"},
	{nameCase{"button", `<button class="glyph" title="Settings"></button>`}, "Settings", "a font glyph is no text"},
	{nameCase{"checkbox", `<label><input type="checkbox">Use <input type="password" value="hunter2"></label>`}, "Use",
		"not even a password's length is given away"},
	{nameCase{"button", `<button aria-labelledby="#a #b"></button><i id="#a">Use</i>
		<input id="#b" autocomplete="new-password" value="hunter2">`}, "Use", "a password stays secret while it is shown"},
	{nameCase{"checkbox", `<label><input type="checkbox">Use <input style="-webkit-text-security: disc" value="hunter2"></label>`}, "Use",
		"a field that CSS masks is a password"},
	{nameCase{"button", `<div class="steps"><button class="drawn">Pay</button></div>`}, "e) Pay", "a person sees the counter"},
	{nameCase{"button", `<input type="submit" value="" title="Emptied">`}, "Emptied", "HTML-AAM falls back on the title"},
	{nameCase{"heading", `<h2><template shadowrootmode="open">Un<slot></slot></template>broken</h2>`}, "Unbroken",
		"a slot draws no gap"},
	{nameCase{"heading", `<h2><span aria-hidden="true">
		<span><template shadowrootmode="open"><slot></slot></template>no</span></span>Yes</h2>`},
		"Yes", "aria-hidden reaches into shadow trees"},
	{nameCase{"checkbox", `<label><input type="checkbox">
		<i style="visibility: hidden">no <b style="visibility: visible">Yes</b></i></label>`},
		"Yes", "what is visible inside something invisible counts in a label as it does in content"},
}

// nameMaker combines the sources of a name at random. Each word that it writes is new, so a difference shows its origin.
type nameMaker struct {
	*rand.Rand
	words int
}

func (m *nameMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

// fill replaces each $ with a word and each @ with content that nests up to depth.
func (m *nameMaker) fill(template string, depth int) string {
	var markup strings.Builder
	for _, r := range template {
		switch r {
		case '$':
			m.words++
			fmt.Fprintf(&markup, "w%d", m.words)
		case '@':
			for range 1 + m.IntN(2) {
				markup.WriteString(m.fill(m.part(depth), depth-1))
			}
		default:
			markup.WriteRune(r)
		}
	}
	return markup.String()
}

func (m *nameMaker) part(depth int) string {
	if depth == 0 {
		return m.pick("$", " $ ", "\n$\t $", "$<br>$", "$<!-- $ -->$")
	}
	return m.pick(
		"$", " $ ", "<b>$@$</b>", "<div>@</div>", `<span style="display: inline-block">@</span>`, `<span class="offscreen">@</span>`,
		"$<span hidden>@</span>$", `$ <span aria-hidden="true">$ <b>$</b></span> $`,
		`$ <span style="visibility: hidden">$ <b>$</b></span> $`,
		`<span aria-label="$">@</span>`, `<span aria-label=" ">$</span>`, `<img alt="$" src="data:,">`, `<img title="$" src="data:,">`,
		`<svg width="9" height="9"><title>$</title></svg>`, ` <input value="$" aria-label="$"> `, ` <input type="range" value="7"> `,
		` <select><option>$<option selected>$</select> `, ` <span role="slider" aria-valuenow="3" aria-valuetext="$"></span> `,
		` <span data-x="$" class="`+m.pick("before", "after", "block", "alt", "mute", "attr", "off", "picture")+`">$</span> `,
		`<span><template shadowrootmode="open">$ <slot></slot> $</template>@</span>`,
		`<span><template shadowrootmode="open">$ <slot name="s">$</slot> $</template>$</span>`,
	)
}

func (m *nameMaker) nameCase() nameCase {
	shapes := []nameCase{
		{"link", `<a href="/" title="$">@</a>`},
		{"heading", `<h2>@</h2>`},
		{"button", `<div role="button">@</div>`},
		{"columnheader", `<table><tr><th>@<th>$<tr><td>$<td>$</table>`},
		{"group", `<fieldset><legend>@</legend>$</fieldset>`},
		{"checkbox", `<label><input type="checkbox">@</label>`},
		{"radio", `<label for="#a">@</label><input type="radio" id="#a"><label for="#a">@</label>`},
		{"button", `<button aria-labelledby="#b #none #a" aria-label="$">$</button><div id="#a">@</div><div id="#b">@</div>`},
		{"button", `<button aria-labelledby="#a">$</button><div id="#a" aria-labelledby="#b">@</div><div id="#b">$</div>`},
		{"button", `<button aria-labelledby="#a">$</button><div id="#a" hidden>$ <b hidden>$</b> <i aria-label="$">$</i></div>`},
		{"link", `<a href="/">@<span aria-labelledby="#a">$</span></a><div id="#a">@</div>`},
	}
	shape := shapes[m.IntN(len(shapes))]
	return nameCase{shape.role, m.fill(shape.markup, 2)}
}

// namesPage puts each case in a region that is named by its number.
func namesPage(cases []nameCase) string {
	var page strings.Builder
	page.WriteString(`<!doctype html><meta charset="utf-8"><title>Names</title>` + nameStyles)
	for i, c := range cases {
		fmt.Fprintf(&page, `<section aria-label="case %d">%s</section>`, i, strings.ReplaceAll(c.markup, "#", fmt.Sprint("case", i)))
	}
	return page.String()
}

// snapshotNames reads the name of each case's element from a snapshot.
func snapshotNames(t *testing.T, snapshot string, cases []nameCase) []string {
	regions := strings.Split(snapshot, `- region "case `)[1:]
	if len(regions) != len(cases) {
		t.Fatalf("the snapshot has %d of %d cases:\n%.3000s", len(regions), len(cases), snapshot)
	}
	names := make([]string, len(cases))
	for i, c := range cases {
		quoted := text{t, regions[i]}.find(`- ` + c.role + `\b ?("(?:[^"\\]|\\.)*")?`)
		must(0, json.Unmarshal([]byte(cmp.Or(quoted, `""`)), &names[i]))
	}
	return names
}

type axNode struct {
	ID       string   `json:"nodeId"`
	Children []string `json:"childIds"`
	Role     axValue  `json:"role"`
	Name     axValue  `json:"name"`
}

type axValue struct {
	Value string `json:"value"`
}

// chromiumNames reads the name of each case's element from Chromium's accessibility tree.
func chromiumNames(d *desktop, cases []nameCase) []string {
	var tree struct {
		Nodes []axNode `json:"nodes"`
	}
	d.with("Names", func(session string) { must(0, d.send(session, "Accessibility.getFullAXTree", nil, &tree)) })
	byID, byName := map[string]axNode{}, map[string]axNode{}
	for _, node := range tree.Nodes {
		byID[node.ID], byName[node.Name.Value] = node, node
	}
	spaces := regexp.MustCompile(`\s+`)
	names := make([]string, len(cases))
	for i, c := range cases {
		pending := []string{byName[fmt.Sprint("case ", i)].ID}
		for len(pending) > 0 && strings.Replace(byID[pending[0]].Role.Value, "image", "img", 1) != c.role {
			pending = slices.Concat(byID[pending[0]].Children, pending[1:])
		}
		if len(pending) == 0 {
			d.t.Fatalf("Chromium finds no %s in %s", c.role, c.markup)
		}
		names[i] = strings.Trim(spaces.ReplaceAllString(byID[pending[0]].Name.Value, " "), " ")
	}
	return names
}

func TestNamesFollowChromium(t *testing.T) {
	var cases []nameCase
	for _, different := range differentNames {
		cases = append(cases, different.nameCase)
	}
	cases = append(cases, writtenNameCases...)
	maker := nameMaker{Rand: rand.New(rand.NewPCG(1, 2))}
	for range 400 {
		// A snapshot leaves unseen text out of a heading.
		if c := maker.nameCase(); c.role != "heading" || !strings.Contains(c.markup, "offscreen") {
			cases = append(cases, c)
		}
	}
	d := newDesktop(t, pages{"/names": namesPage(cases)})
	a := d.onInbox("Allow once")
	a.open(d.url + "/names")
	a.call("snapshot", args{"filename": "names.yml"})
	ours, theirs := snapshotNames(t, readFile(t, filepath.Join(d.workspace, "names.yml")).s, cases), chromiumNames(d, cases)

	for i, c := range cases {
		want, why := theirs[i], "Chromium says so"
		if i < len(differentNames) {
			if want, why = differentNames[i].want, differentNames[i].why; theirs[i] == want {
				t.Errorf("Chromium now agrees on %s", c.markup)
			}
		}
		if ours[i] != want {
			t.Errorf("named %q, want %q (%s): %q", ours[i], want, why, c.markup)
		}
	}
}

func TestNamesAreBounded(t *testing.T) {
	a, _ := visit(t, pages{"/": `<button id="ring" aria-owns="link">Ring</button><i id="link" aria-owns="ring">closed</i>
		<button id="wide"></button><p id="many" hidden></p><button id="long"></button><p id="much" hidden></p>
		<script>
			many.innerHTML = '<b>x </b>'.repeat(20000);
			wide.setAttribute('aria-labelledby', 'many '.repeat(20000));
			much.textContent = 'y '.repeat(5e5);
			long.setAttribute('aria-labelledby', 'much '.repeat(1000));
		</script>`})
	a.snapshot().has(`button "Ring closed"`, `button "x x x`, `button "y y y`)
}
