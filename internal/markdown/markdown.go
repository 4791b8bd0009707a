// Package markdown turns what a page renders into Markdown, and finds its main content.
package markdown

import (
	"maps"
	"slices"
	"strings"

	"github.com/JohannesKaufmann/dom"
	"github.com/JohannesKaufmann/html-to-markdown/v2/converter"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/base"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/commonmark"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/strikethrough"
	"github.com/JohannesKaufmann/html-to-markdown/v2/plugin/table"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// maxDepth is where nesting is flattened. The libraries take time that grows faster than the depth.
const maxDepth = 100

// Node is an element or a text, as the helper's content.js lists them: each before those inside it.
type Node struct {
	Depth      int               `json:"depth"`
	Tag        string            `json:"tag"`
	Text       string            `json:"text"`
	Attributes map[string]string `json:"attributes"`
	Frame      int               `json:"frame"` // its handle, if it is one
}

// Options vary a conversion.
type Options struct {
	All   bool // and not only the main content
	Links bool // the addresses of links and images
	// Redact hides secrets. It sees each run of text before any markup comes between its parts.
	Redact func(string) string
}

// Convert returns the Markdown, and how many bytes of text were left out as no part of the main content.
func Convert(nodes []Node, options Options) (text string, leftOut int, err error) {
	body := build(nodes)
	if !options.All {
		whole := measure(body)[body].text
		keepMainContent(body)
		leftOut = whole - measure(body)[body].text
	}
	tidy(body, options)
	written, err := converter.NewConverter(converter.WithPlugins(
		base.NewBasePlugin(),
		commonmark.NewCommonmarkPlugin(commonmark.WithListEndComment(false),
			commonmark.WithLinkEmptyContentBehavior(commonmark.LinkBehaviorSkip)),
		strikethrough.NewStrikethroughPlugin(),
		table.NewTablePlugin(table.WithCellPaddingBehavior(table.CellPaddingBehaviorMinimal), table.WithHeaderPromotion(true),
			table.WithSkipEmptyRows(true)),
	)).ConvertNode(body)
	return options.Redact(strings.TrimSpace(string(written))), leftOut, err
}

func build(nodes []Node) *html.Node {
	open := []*html.Node{element("body")}
	for _, node := range nodes {
		open = open[:min(node.Depth+1, len(open), maxDepth)]
		parent := open[len(open)-1]
		if node.Tag == "" {
			parent.AppendChild(textNode(node.Text))
			continue
		}
		n := element(node.Tag)
		for _, name := range slices.Sorted(maps.Keys(node.Attributes)) {
			n.Attr = append(n.Attr, html.Attribute{Key: name, Val: node.Attributes[name]})
		}
		parent.AppendChild(n)
		open = append(open, n)
	}
	return open[0]
}

func element(tag string) *html.Node {
	n := &html.Node{Type: html.ElementNode}
	rename(n, tag)
	return n
}

func textNode(text string) *html.Node { return &html.Node{Type: html.TextNode, Data: text} }

func rename(n *html.Node, tag string) { n.Data, n.DataAtom = tag, atom.Lookup([]byte(tag)) }

func is(n *html.Node, tags ...string) bool {
	return n.Type == html.ElementNode && slices.Contains(tags, n.Data)
}

func below(n *html.Node, tags ...string) []*html.Node {
	return dom.FindAllNodes(n, func(n *html.Node) bool { return is(n, tags...) })
}

func attribute(n *html.Node, name string) string { return dom.GetAttributeOr(n, name, "") }
