// Package album keeps a small picture of each step in the state folder, for a user who has asked for that.
package album

import (
	"bytes"
	"crypto/rand"
	"errors"
	"fmt"
	"image"
	"image/jpeg"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/image/draw"

	"github.com/mcpextension/mcp-extension/internal/picture"
)

const (
	maxAge      = 7 * 24 * time.Hour
	maxPictures = 2000
	maxSide     = 640
	maxBytes    = 40 << 10
)

// Album is the pictures of one state folder. Any number of processes may use it at once.
type Album struct{ dir string }

// In returns the album of a state folder.
func In(home string) Album { return Album{filepath.Join(home, "pictures")} }

// The switch is a file, so that a step can ask about it without opening the store.
func (a Album) switchFile() string { return filepath.Join(a.dir, "on") }

// On reports whether the user wants pictures.
func (a Album) On() bool {
	_, err := os.Stat(a.switchFile())
	return err == nil
}

// Turn starts or stops the keeping of pictures, in running sessions too. Those that there are stay.
func (a Album) Turn(on bool) error {
	if !on {
		return os.RemoveAll(a.switchFile())
	}
	return errors.Join(os.MkdirAll(a.dir, 0o700), os.WriteFile(a.switchFile(), nil, 0o600))
}

// stamp starts a picture's name, so that names sort by age.
func stamp(t time.Time) string { return fmt.Sprintf("%015d", t.UnixMilli()) }

// Keep stores a small copy of a JPEG, and returns its name.
func (a Album) Keep(shot []byte) (name string, err error) {
	full, err := jpeg.Decode(bytes.NewReader(shot))
	if err != nil {
		return "", err
	}
	var data bytes.Buffer
	for side := maxSide; err == nil && (data.Len() == 0 || data.Len() > maxBytes); side = side * 3 / 4 {
		small := image.NewRGBA(image.Rectangle{Max: picture.Fit(full.Bounds().Size(), image.Pt(side, side))})
		draw.BiLinear.Scale(small, small.Rect, full, full.Bounds(), draw.Src, nil)
		data.Reset()
		err = jpeg.Encode(&data, small, &jpeg.Options{Quality: 65})
	}
	if err != nil {
		return "", err
	}
	name = stamp(time.Now()) + "-" + rand.Text()[:8] + ".jpg"
	defer a.Prune()
	return name, os.WriteFile(filepath.Join(a.dir, name), data.Bytes(), 0o600)
}

// names returns those of the pictures, oldest first.
func (a Album) names() []string {
	names, _ := fs.Glob(os.DirFS(a.dir), "*.jpg") // The pattern is well formed.
	return names
}

// Prune deletes the pictures that are too old or too many, and returns the names of the rest, sorted.
func (a Album) Prune() (kept []string) {
	names := a.names()
	first, _ := slices.BinarySearch(names, stamp(time.Now().Add(-maxAge)))
	first = max(first, len(names)-maxPictures)
	_ = a.remove(names[:first]) // The next call tries again.
	return names[first:]
}

// Read returns a picture.
func (a Album) Read(name string) ([]byte, error) { return fs.ReadFile(os.DirFS(a.dir), name) }

// Clear deletes every picture, and says how many there were.
func (a Album) Clear() (int, error) {
	names := a.names()
	return len(names), a.remove(names)
}

func (a Album) remove(names []string) (err error) {
	for _, name := range names {
		err = errors.Join(err, os.RemoveAll(filepath.Join(a.dir, name)))
	}
	return err
}
