package picture

import (
	"bytes"
	"image"
	"strconv"

	"golang.org/x/image/draw"
	"golang.org/x/image/font"
	"golang.org/x/image/font/inconsolata"
	"golang.org/x/image/math/fixed"
)

// Fit returns the largest size of the same shape that is within another.
func Fit(size, within image.Point) image.Point {
	if size.X*within.Y > size.Y*within.X {
		return image.Pt(within.X, max(1, (size.Y*within.X+size.X/2)/size.X))
	}
	return image.Pt(max(1, (size.X*within.Y+size.Y/2)/size.Y), within.Y)
}

// Number draws boxes on a picture, numbered from 1, and returns a JPEG.
func Number(shot []byte, boxes []image.Rectangle) ([]byte, error) {
	decoded, _, err := image.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Rect, decoded, image.Point{}, draw.Src)
	for _, box := range boxes {
		outline(canvas, box.Inset(-1))
		outline(canvas, box.Inset(-2))
	}
	var labels []image.Rectangle
	for i, box := range boxes {
		number := strconv.Itoa(i + 1)
		labels = append(labels, placeLabel(box.Inset(-2), len(number), canvas.Rect, labels))
		drawLabel(canvas, labels[i], number)
	}
	return encode(canvas, "jpeg")
}

func drawLabel(canvas *image.RGBA, label image.Rectangle, text string) {
	draw.Draw(canvas, label, ink, image.Point{}, draw.Src)
	(&font.Drawer{Dst: canvas, Src: image.White, Face: inconsolata.Bold8x16, Dot: fixed.P(label.Min.X+2, label.Max.Y-3)}).DrawString(text)
}

// BoxIn returns the box on a snapshot's line, which is empty if the line has no ref or no box.
func BoxIn(line string) image.Rectangle {
	match := boxedLine.FindStringSubmatch(line)
	if match == nil {
		return image.Rectangle{}
	}
	number := func(i int) int { n, _ := strconv.Atoi(match[i]); return n }
	return image.Rect(number(3), number(4), number(3)+number(5), number(4)+number(6))
}
