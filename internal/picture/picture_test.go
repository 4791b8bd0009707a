package picture

import (
	"bytes"
	"image"
	"math/rand/v2"
	"testing"
)

func TestShrinkFitsAnyRoom(t *testing.T) {
	noise := image.NewRGBA(image.Rect(0, 0, 900, 600))
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	shot, _ := encode(noise, "png")
	for room, shows := range map[int]bool{len(shot): true, 650_000: true, 60_000: true, 500: false, 0: false} {
		data, _, scale, err := Shrink(shot, room)
		if err != nil || len(data) > room || shows != (data != nil) {
			t.Fatalf("in %d bytes: got %d, %v", room, len(data), err)
		}
		if size, _, _ := image.DecodeConfig(bytes.NewReader(data)); shows && size.Width != int(900*scale) {
			t.Errorf("in %d bytes: it is %d wide, at a scale of %v", room, size.Width, scale)
		}
	}
}
