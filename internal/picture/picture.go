// Package picture fits screenshots to what models accept, and draws refs on them.
package picture

import (
	"bytes"
	"image"
	"image/color"
	"image/jpeg"
	"image/png"
	"math"
	"regexp"
	"slices"

	"golang.org/x/image/draw"
	_ "golang.org/x/image/webp" // Screenshots may be WebP.
)

const (
	maxImageSide   = 2000
	leastImageSide = 200
)

func encode(picture image.Image, format string) ([]byte, error) {
	var data bytes.Buffer
	var err error
	if format == "png" {
		err = png.Encode(&data, picture)
	} else {
		err = jpeg.Encode(&data, picture, &jpeg.Options{Quality: 85})
	}
	return data.Bytes(), err
}

// Shrink brings an image within 2,000 pixels a side and a number of bytes. It returns the format, which may have changed,
// and the factor by which it was scaled. There is no data if so few bytes would show nothing.
func Shrink(shot []byte, room int) (data []byte, format string, scale float64, err error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(shot))
	side := float64(max(size.Width, size.Height))
	if scale = min(1, maxImageSide/side); err != nil || scale == 1 && len(shot) <= room {
		return shot, format, 1, err
	}
	full, _, err := image.Decode(bytes.NewReader(shot))
	if err != nil {
		return shot, format, 1, err
	}
	for sharp := format == "png" && len(shot) <= 2*room; scale == 1 || scale*side >= leastImageSide; sharp = false {
		small := image.NewRGBA(image.Rect(0, 0, max(1, int(float64(size.Width)*scale)), max(1, int(float64(size.Height)*scale))))
		draw.BiLinear.Scale(small, small.Bounds(), full, full.Bounds(), draw.Src, nil)
		format = map[bool]string{true: "png", false: "jpeg"}[sharp]
		if data, err = encode(small, format); err != nil || len(data) <= room {
			return data, format, scale, err
		}
		if !sharp {
			scale *= 0.9 * math.Sqrt(float64(max(room, 0))/float64(len(data)))
		}
	}
	return nil, format, scale, nil
}

var (
	boxedLine = regexp.MustCompile(`^\s*- (\w+).*\[ref=(e\d+)\] \[box=(-?\d+),(-?\d+),(\d+),(\d+)\]`)
	labelled  = regexp.MustCompile(`^\s*- (button|canvas|checkbox|combobox|link|listbox|menuitem\w*|` +
		`option|radio|searchbox|slider|spinbutton|switch|tab|textbox|treeitem)\b|\[clickable\]`)
	ink = image.NewUniform(color.RGBA{R: 0xc4, G: 0x12, B: 0x5e, A: 0xff})
)

// Label draws the refs of the controls in a snapshot onto a screenshot, so that the page itself is never touched.
// It returns the lines that it labelled.
func Label(shot []byte, format string, lines []string) (data []byte, legend []string, err error) {
	decoded, err := png.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, nil, err
	}
	canvas := image.NewRGBA(decoded.Bounds())
	draw.Draw(canvas, canvas.Bounds(), decoded, image.Point{}, draw.Src)
	var labels []image.Rectangle
	var refs []string
	for _, line := range lines {
		match := boxedLine.FindStringSubmatch(line)
		if match == nil || !labelled.MatchString(line) {
			continue
		}
		box := BoxIn(line).Intersect(canvas.Bounds())
		if box.Empty() {
			continue
		}
		outline(canvas, box)
		refs, legend = append(refs, "@"+match[2]), append(legend, line)
		labels = append(labels, placeLabel(box, len(match[2])+1, canvas.Bounds(), labels))
	}
	for i, label := range labels { // After the outlines, so that none is struck through.
		drawLabel(canvas, label, refs[i])
	}
	data, err = encode(canvas, format)
	return data, legend, err
}

func outline(canvas *image.RGBA, box image.Rectangle) {
	for _, edge := range []image.Rectangle{
		image.Rect(box.Min.X, box.Min.Y, box.Max.X, box.Min.Y+1), image.Rect(box.Min.X, box.Max.Y-1, box.Max.X, box.Max.Y),
		image.Rect(box.Min.X, box.Min.Y, box.Min.X+1, box.Max.Y), image.Rect(box.Max.X-1, box.Min.Y, box.Max.X, box.Max.Y),
	} {
		draw.Draw(canvas, edge, ink, image.Point{}, draw.Src)
	}
}

// placeLabel takes the first free spot out of above, below, beside and inside the box.
func placeLabel(box image.Rectangle, letters int, bounds image.Rectangle, taken []image.Rectangle) image.Rectangle {
	label := image.Rect(0, 0, letters*8+4, 15)
	for _, corner := range []image.Point{{box.Min.X, box.Min.Y - label.Dy()}, {box.Min.X, box.Max.Y}, {box.Max.X, box.Min.Y}} {
		if spot := label.Add(corner); spot.In(bounds) && !slices.ContainsFunc(taken, spot.Overlaps) {
			return spot
		}
	}
	return label.Add(box.Min)
}
