package album

import (
	"bytes"
	"fmt"
	"image"
	"image/jpeg"
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"time"
)

func TestPicturesAreBoundedInSizeAgeAndNumber(t *testing.T) {
	a := In(t.TempDir())
	if a.On() || a.Turn(true) != nil || !a.On() {
		t.Fatal("it must be off until it is turned on")
	}
	for i := range maxPictures + 1 {
		age := time.Hour
		if i < 10 {
			age += maxAge
		}
		if err := os.WriteFile(filepath.Join(a.dir, fmt.Sprint(stamp(time.Now().Add(-age)), "-", i, ".jpg")), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	noise, shot := image.NewGray(image.Rect(0, 0, 640, 640)), bytes.Buffer{}
	_, _ = rand.NewChaCha8([32]byte{}).Read(noise.Pix)
	_ = jpeg.Encode(&shot, noise, nil)
	name, err := a.Keep(shot.Bytes())
	if data, _ := a.Read(name); err != nil || len(data) == 0 || len(data) > maxBytes || len(a.names()) != maxPictures-8 {
		t.Fatalf("%d bytes, %d pictures, %v", len(data), len(a.names()), err)
	}
	for i := range 20 {
		_ = os.WriteFile(filepath.Join(a.dir, fmt.Sprint(stamp(time.Now().Add(-2*time.Hour)), "-", i, ".jpg")), nil, 0o600)
	}
	if kept := a.Prune(); len(a.names()) != maxPictures || kept[len(kept)-1] != name {
		t.Errorf("%d pictures are left", len(a.names()))
	}
	if _, err := a.Read("../pictures/" + name); err == nil {
		t.Error("a name led out of the folder")
	}
	if _, err := a.Clear(); err != nil || len(a.names()) > 0 || !a.On() {
		t.Errorf("%d pictures are left, %v", len(a.names()), err)
	}
}
