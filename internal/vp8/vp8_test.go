package vp8

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"

	"golang.org/x/image/vp8"
	"pgregory.net/rapid"
)

// noise has flat parts, faint ones and the harshest edges, so that every token is used.
func noise(size image.Point, seed uint64) *image.RGBA {
	random, picture := rand.New(rand.NewPCG(seed, 0)), image.NewRGBA(image.Rectangle{Max: size})
	for i := range picture.Pix {
		x, y := i/4%size.X, i/4/size.X
		picture.Pix[i] = [...]uint8{255, 0, uint8(120 + random.IntN(24)), uint8(random.IntN(2) * 255), uint8(x * 5)}[(x/16+y/24+int(seed%5))%5]
	}
	return picture
}

// The library decodes key frames only. A browser plays the others in the tests of the binary.
func TestADecoderSeesWhatTheEncoderThinksItDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		size := image.Pt(rapid.IntRange(1, 90).Draw(t, "width"), rapid.IntRange(1, 70).Draw(t, "height"))
		e := NewEncoder(size)
		frame := e.Encode(noise(size, rapid.Uint64().Draw(t, "seed")), true)
		decoder := vp8.NewDecoder()
		decoder.Init(bytes.NewReader(frame), len(frame))
		if _, err := decoder.DecodeFrameHeader(); err != nil {
			t.Fatal(err)
		}
		got, err := decoder.DecodeFrame()
		if err != nil || got.Rect.Max != size {
			t.Fatal(got, err)
		}
		for p, samples := range [][]uint8{got.Y, got.Cb, got.Cr} {
			for i, want := range e.decoded[p].samples {
				if off := int(want) - int(e.source[p].samples[i]); samples[i] != want || max(off, -off) > 24 {
					t.Fatalf("plane %d, sample %d: given %d, expected %d, decoded %d", p, i, e.source[p].samples[i], want, samples[i])
				}
			}
		}
	})
}

func TestAFrameCostsOnlyWhatChanged(t *testing.T) {
	size := image.Pt(640, 480)
	e, picture := NewEncoder(size), noise(size, 1)
	whole := len(e.Encode(picture, true))
	picture.Pix[100_000] ^= 0xff
	if changed := len(e.Encode(picture, false)); changed > whole/100 {
		t.Errorf("%d bytes for one pixel, and %d for all", changed, whole)
	}
}
