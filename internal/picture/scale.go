package picture

import (
	"bytes"
	"image"
	"math"

	"golang.org/x/image/draw"
)

// Scale resizes a PNG or a JPEG by a factor, for a browser that cannot do so as it captures.
func Scale(shot []byte, factor float64) ([]byte, error) {
	full, format, err := image.Decode(bytes.NewReader(shot))
	if err != nil {
		return nil, err
	}
	side := func(pixels int) int { return max(1, int(math.Round(float64(pixels)*factor))) }
	scaled := image.NewRGBA(image.Rect(0, 0, side(full.Bounds().Dx()), side(full.Bounds().Dy())))
	draw.BiLinear.Scale(scaled, scaled.Bounds(), full, full.Bounds(), draw.Src, nil)
	return encode(scaled, format)
}
