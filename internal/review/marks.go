package review

import (
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/picture"
)

const maxMarks, maxElementsOfMark = 50, 10

// Sheet is a page as it is put before the user to be marked.
type Sheet struct {
	JPEG  []byte
	Lines []string // of a snapshot with boxes, from the same moment
}

// mark is a box or a point on the picture, with the user's words about it.
type mark struct {
	X      int    `json:"x"`
	Y      int    `json:"y"`
	Width  int    `json:"width"`
	Height int    `json:"height"`
	Note   string `json:"note"`
}

// Marked draws what the extension's annotate page sent onto the picture, and says what each mark is on.
func (s Sheet) Marked(answer string) (jpeg []byte, text string, err error) {
	var sent struct {
		Marks   []mark `json:"marks"`
		Comment string `json:"comment"`
	}
	if json.Unmarshal([]byte(answer), &sent) != nil || len(sent.Marks) > maxMarks {
		return nil, "", errors.New("the extension sent no marks that can be read; run `mcp-extension install` to upgrade it")
	}
	lines, boxes := []string{fmt.Sprintf("The user's marks: %d.", len(sent.Marks))}, []image.Rectangle{}
	if sent.Comment != "" {
		lines = append(lines, fmt.Sprintf("Comment: %q", sent.Comment))
	}
	for i, m := range sent.Marks {
		box := image.Rect(m.X, m.Y, m.X+max(1, m.Width), m.Y+max(1, m.Height))
		lines = append(lines, fmt.Sprintf("%d. %q at x=%d, y=%d, %d×%d", i+1, m.Note, m.X, m.Y, box.Dx(), box.Dy()))
		for _, line := range s.under(box) {
			lines = append(lines, "   "+strings.TrimSpace(line))
		}
		boxes = append(boxes, box)
	}
	jpeg, err = picture.Number(s.JPEG, boxes)
	return jpeg, strings.Join(lines, "\n"), err
}

// under returns the lines of the elements that lie mostly in a box, or else that of the smallest one at its middle.
func (s Sheet) under(box image.Rectangle) []string {
	area := func(r image.Rectangle) int { return r.Dx() * r.Dy() }
	var inside, around []string
	for _, line := range s.Lines {
		if element := picture.BoxIn(line); area(element.Intersect(box))*2 > area(element) {
			inside = append(inside, line)
		} else if box.Min.Add(box.Size().Div(2)).In(element) {
			around = append(around, line)
		}
	}
	if more := len(inside) - maxElementsOfMark; more > 0 {
		return append(inside[:maxElementsOfMark], fmt.Sprintf("(and %d more)", more))
	}
	if len(inside) > 0 || len(around) == 0 {
		return inside
	}
	slices.Reverse(around) // Of two that are as large, the inner one.
	return []string{slices.MinFunc(around, func(a, b string) int { return area(picture.BoxIn(a)) - area(picture.BoxIn(b)) })}
}
