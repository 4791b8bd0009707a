package markdown

import (
	"slices"
	"strconv"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"golang.org/x/net/html"
)

// maxSpanned bounds the empty cells that the spans of a page can make.
const maxSpanned = 100_000

var (
	headings = []string{"h1", "h2", "h3", "h4", "h5", "h6"}
	inline   = []string{"a", "b", "br", "code", "del", "em", "i", "img", "kbd", "s", "samp", "strong", "tt"}
)

// tidy reshapes what Markdown has no way to say, so that its text is not lost or run together.
func tidy(body *html.Node, options Options) {
	redactRuns(body, options.Redact)
	for _, pre := range below(body, "pre") {
		for _, n := range below(pre, "img") {
			dom.RemoveNode(n)
		}
	}
	breakLines(body)
	for _, n := range below(body, "img") {
		if alt := strings.TrimSpace(attribute(n, "alt")); alt == "" {
			dom.RemoveNode(n)
		} else if !options.Links || attribute(n, "src") == "" {
			dom.ReplaceNode(n, textNode(" (image: "+alt+") "))
		}
	}
	for _, n := range below(body, "a") {
		if !options.Links {
			dom.UnwrapNode(n)
		}
	}
	spare := maxSpanned
	for _, n := range below(body, "table") {
		tidyTable(n, &spare)
	}
	for _, n := range below(body, "tr", "td", "th", "caption", "dl", "dt", "dd", "figure", "figcaption", "search", "dialog") {
		if !is(n, "tr", "td", "th", "caption") || !inTable(n) {
			rename(n, "div")
		}
	}
}

// redactRuns drops the markup of a run of text that holds a secret, since that may cut the secret in two.
func redactRuns(n *html.Node, redact func(string) string) {
	var run []*html.Node
	end := func() {
		var text strings.Builder
		for _, part := range run {
			text.WriteString(dom.CollectText(part))
		}
		if masked := redact(text.String()); masked != text.String() {
			n.InsertBefore(textNode(masked), run[0])
			for _, part := range run {
				n.RemoveChild(part)
			}
		}
		run = nil
	}
	for _, child := range dom.AllChildNodes(n) {
		if child.Type == html.TextNode || is(child, inline...) {
			run = append(run, child)
		} else {
			end()
			redactRuns(child, redact)
		}
	}
	end()
}

// breakLines keeps the line breaks that a page shows outside code. The helper has collapsed all others.
func breakLines(n *html.Node) {
	for _, child := range dom.AllChildNodes(n) {
		if child.Type == html.TextNode && strings.Contains(strings.TrimSpace(child.Data), "\n") {
			lines := strings.Split(child.Data, "\n")
			for _, line := range lines[:len(lines)-1] {
				n.InsertBefore(textNode(line), child)
				n.InsertBefore(element("br"), child)
			}
			child.Data = lines[len(lines)-1]
		} else if !is(child, "pre", "code") {
			breakLines(child)
		}
	}
}

// tidyTable puts each cell of a table on one line, or gives up a table that only lays a page out.
func tidyTable(table *html.Node, spare *int) {
	rows, cells := below(table, "tr"), below(table, "td", "th")
	widest := 0
	for _, row := range rows {
		widest = max(widest, len(below(row, "td", "th")))
	}
	*spare -= widest*len(rows) - len(cells)
	structured := len(below(table, append([]string{"pre"}, headings...)...)) > 0 && len(below(table, "th")) == 0
	if structured || len(below(table, "table")) > 0 || len(rows) < 2 || widest < 2 || *spare < 0 || isWithin(table, inline...) ||
		hasTextOutsideCells(table) {
		rename(table, "div")
		return
	}
	for _, cell := range cells {
		across, _ := strconv.Atoi(attribute(cell, "colspan"))
		down, _ := strconv.Atoi(attribute(cell, "rowspan"))
		if *spare -= max(across, 1)*max(down, 1) - 1 + max(across-1, 0)*len(rows); *spare < 0 {
			cell.Attr = nil
		}
		for _, n := range slices.Collect(cell.Descendants()) {
			switch {
			case n.Type == html.TextNode:
				n.Data = strings.ReplaceAll(n.Data, "\n", " ")
			case is(n, "br") || !is(n, inline...):
				n.Parent.InsertBefore(textNode(" "), n)
				n.AppendChild(textNode(" "))
				dom.UnwrapNode(n)
			}
		}
	}
	// The converter looks for rows and cells only where HTML has them, and a grid wraps them in more.
	captions := below(table, "caption")
	adopt(table, rows)
	for _, row := range rows {
		adopt(row, below(row, "td", "th"))
	}
	for _, caption := range captions {
		dom.RemoveNode(caption)
		table.Parent.InsertBefore(caption, table)
	}
}

func hasTextOutsideCells(n *html.Node) bool {
	if n.Type == html.TextNode {
		return strings.TrimSpace(n.Data) != ""
	}
	if is(n, "caption") || is(n, "td", "th") && isWithin(n, "tr") {
		return false
	}
	return slices.ContainsFunc(dom.AllChildNodes(n), hasTextOutsideCells)
}

// adopt makes some of a node's descendants its only children.
func adopt(parent *html.Node, children []*html.Node) {
	for _, child := range slices.Concat(children, dom.AllChildNodes(parent)) {
		dom.RemoveNode(child)
	}
	for _, child := range children {
		parent.AppendChild(child)
	}
}

func inTable(n *html.Node) bool { return isWithin(n, "table") }

func isWithin(n *html.Node, tags ...string) bool {
	for above := range n.Ancestors() {
		if is(above, tags...) {
			return true
		}
	}
	return false
}
