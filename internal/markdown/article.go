package markdown

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	readability "codeberg.org/readeck/go-readability/v2"
	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

const (
	// minProse is the text in paragraphs below which a page is an application rather than an article.
	minProse = 500
	// maxScored is the number of nodes past which Readability would take too long.
	maxScored = 60_000
)

var furnitureName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(^|[\s_-])(ads?|advert\w*|breadcrumbs?|comments?|cookies?|footer|menu|nav|navbar|navigation|newsletter|` +
		`promo|recommended|related|share|sharing|sidebar|social|sponsored)($|[\s_-])`)
})

// size is how much a node holds. Text is counted in bytes, without the space around it.
type size struct{ text, linked, links, nodes int }

func (s size) isMostlyLinks() bool { return 2*s.linked > s.text }

// isLinkRail is true of a column of teasers and offers: many links, and little text between them.
func (s size) isLinkRail() bool {
	return s.links >= 5 && s.text-s.linked < 40*s.links && 4*s.linked > s.text
}

func measure(root *html.Node) map[*html.Node]size {
	sizes := map[*html.Node]size{}
	var visit func(*html.Node) size
	visit = func(n *html.Node) size {
		s := size{nodes: 1}
		if n.Type == html.TextNode {
			s.text = len(strings.TrimSpace(n.Data))
		}
		for child := range n.ChildNodes() {
			inner := visit(child)
			s = size{s.text + inner.text, s.linked + inner.linked, s.links + inner.links, s.nodes + inner.nodes}
		}
		if is(n, "a") {
			s.linked, s.links = s.text, 1
		}
		sizes[n] = s
		return s
	}
	visit(root)
	return sizes
}

// keepMainContent removes what stands around a page's content.
//
// Readability finds an article well, but its own copy lacks tables, lists of links, headings and whole sections
// of reference pages. So it only says where the article is, and what it passed over is judged here.
func keepMainContent(body *html.Node) {
	p := pruner{sizes: measure(body), root: body}
	dialogs := below(body, "dialog")
	if mains := below(body, "main"); len(mains) == 1 && p.sizes[mains[0]].text > 0 {
		p.root = mains[0]
		outside := slices.DeleteFunc(dialogs, func(n *html.Node) bool { return isWithin(n, "main", "dialog") || len(below(n, "main")) > 0 })
		adopt(body, append(outside, p.root)) // An open dialog is what a person is looking at.
	}
	p.findArticle()
	var doomed []*html.Node
	p.judge(p.root, p.article == nil, &doomed)
	lost := 0
	for _, n := range doomed {
		lost += p.sizes[n].text
	}
	if lost == p.sizes[p.root].text { // A page of nothing but menus is its menus.
		return
	}
	for _, n := range doomed {
		dom.RemoveNode(n)
	}
}

type pruner struct {
	sizes   map[*html.Node]size
	root    *html.Node
	article *html.Node         // the innermost element around all that Readability chose; nil in an application
	chosen  map[*html.Node]int // how much of each node's text it chose
}

func (p *pruner) findArticle() {
	if p.sizes[p.root].nodes > maxScored {
		return
	}
	p.chosen = map[*html.Node]int{}
	prose := 0
	for _, text := range readableTexts(p.root) {
		length := p.sizes[text].text
		if length > 80 && !isWithin(text, "a", "th") {
			prose += length
		}
		for n := text; n != nil; n = n.Parent {
			p.chosen[n] += length
		}
	}
	if prose < minProse {
		p.chosen = nil
		return
	}
	for n := range p.root.Descendants() {
		if n.Type == html.ElementNode && p.chosen[n] == p.chosen[p.root] {
			p.article = n
		}
	}
	if p.article == nil {
		p.article = p.root
	}
}

// readableTexts returns the text nodes that Readability takes for the article.
func readableTexts(root *html.Node) (texts []*html.Node) {
	// Readability copies and rebuilds nodes, so a text is known again by its content. One that occurs twice tells nothing.
	byContent := map[string][]*html.Node{}
	var clone func(*html.Node) *html.Node
	clone = func(n *html.Node) *html.Node {
		if n.Type == html.TextNode {
			byContent[n.Data] = append(byContent[n.Data], n)
		}
		copied := &html.Node{Type: n.Type, Data: n.Data, DataAtom: n.DataAtom, Attr: slices.Clone(n.Attr)}
		for child := range n.ChildNodes() {
			copied.AppendChild(clone(child))
		}
		return copied
	}
	document, page, body := &html.Node{Type: html.DocumentNode}, element("html"), clone(root)
	rename(body, "body")
	document.AppendChild(page)
	page.AppendChild(body)
	parser := readability.NewParser()
	article, err := parser.ParseAndMutate(document, nil)
	if err != nil || article.Node == nil {
		return nil
	}
	for n := range article.Node.Descendants() {
		if same := byContent[n.Data]; n.Type == html.TextNode && len(same) == 1 {
			texts = append(texts, same[0])
		}
	}
	return texts
}

// judge collects the parts of a node that are no content.
func (p *pruner) judge(parent *html.Node, inside bool, doomed *[]*html.Node) {
	inside = inside || parent == p.article
	for n := range parent.ChildNodes() {
		switch {
		case n.Type != html.ElementNode || is(n, "pre", "p", "dialog") || is(n, headings...) || is(n, inline...) && inside:
		case p.isFurniture(n, inside):
			*doomed = append(*doomed, n)
		case !is(n, "table") || p.chosen[n] > 0 && !inside:
			p.judge(n, inside || p.chosen[n] == 0 && len(below(n, "h1")) == 0, doomed)
		}
	}
}

func (p *pruner) isFurniture(n *html.Node, inside bool) bool {
	s := p.sizes[n]
	if is(n, "nav", "search") {
		return 2*p.chosen[n] <= p.chosen[p.root]
	}
	if p.chosen[n] > 0 || len(below(n, "h1")) > 0 && !isWithin(n, "aside", "footer") {
		return false
	}
	ofThePage := p.root.Data == "body" && !isWithin(n, "article", "section")
	switch {
	case is(n, "header", "footer") && ofThePage:
		return true
	case p.article == nil:
		return is(n, "aside") && s.isMostlyLinks()
	case furnitureName().MatchString(attribute(n, "class")), !is(n, "section") && !inside && furnitureName().MatchString(attribute(n, "id")):
		return true
	case inside:
		return is(n, "aside", "footer", "form") && s.isMostlyLinks()
	case !is(n, "section", "table") && s.isLinkRail():
		return true
	case p.continuesArticle(n):
		return false
	case p.root.Data == "main":
		return is(n, "aside", "footer") || s.isMostlyLinks() && !is(n, "table")
	default:
		return is(n, "aside", "footer") || s.isMostlyLinks() || s.text < minProse/2 && len(below(n, "pre", "table")) == 0
	}
}

// continuesArticle reports whether a node is a section like one beside it that Readability chose.
func (p *pruner) continuesArticle(n *html.Node) bool {
	if !is(n, "section") && attribute(n, "class") == "" {
		return false
	}
	for above := p.article; above != nil; above = above.Parent {
		if above.Parent == n.Parent {
			return above.Data == n.Data && attribute(above, "class") == attribute(n, "class")
		}
	}
	return false
}
