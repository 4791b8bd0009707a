package markdown

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	os.Exit(m.Run())
}

func TestNoNestingLosesAWord(t *testing.T) {
	tags := strings.Fields("div p h2 ul ol li table tr td th caption pre code b a blockquote dl dd")
	rapid.Check(t, func(t *rapid.T) {
		var nodes []Node
		for i, depth := 0, 0; i < 25; i++ {
			depth = rapid.IntRange(max(0, depth-2), depth).Draw(t, "depth")
			if rapid.Bool().Draw(t, "text") {
				nodes = append(nodes, Node{Depth: depth, Text: fmt.Sprintf("w%dw", i)})
			} else {
				nodes = append(nodes, Node{Depth: depth, Tag: rapid.SampledFrom(tags).Draw(t, "tag")})
				depth++
			}
		}
		text, _, err := Convert(nodes, Options{All: true, Redact: strings.Clone})
		for _, node := range nodes {
			if err != nil || node.Text != "" && strings.Count(text, node.Text) != 1 {
				t.Fatalf("%s in %v became %q, %v", node.Text, nodes, text, err)
			}
		}
	})
}

func TestAnArticleIsFoundWithoutLandmarks(t *testing.T) {
	nodes := []Node{{Tag: "div"}, {Depth: 1, Tag: "a"}, {Depth: 2, Text: "Home"}, {Tag: "div"}}
	for i := range 6 {
		nodes = append(nodes, Node{Depth: 1, Tag: "p"}, Node{Depth: 2, Text: fmt.Sprint("Part ", i, strings.Repeat(", and on it goes", 12))})
	}
	text, leftOut, err := Convert(nodes, Options{Redact: strings.Clone})
	if err != nil || !strings.HasPrefix(text, "Part 0") || !strings.Contains(text, "Part 5") || leftOut != len("Home") {
		t.Errorf("%q, %d left out, %v", text, leftOut, err)
	}
}
