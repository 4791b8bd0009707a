package video

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/jpeg"
	"sync/atomic"
	"time"

	"golang.org/x/image/draw"

	"github.com/mcpextension/mcp-extension/internal/picture"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/vp8"
	"github.com/mcpextension/mcp-extension/internal/webm"
)

const (
	maxLength = time.Hour
	maxBytes  = 1 << 30
)

var errFull = fmt.Errorf("a video holds %.0f minutes and %d MB", maxLength.Minutes(), maxBytes>>20)

// shot is a picture at its time in the video. One with no JPEG is blank.
type shot struct {
	at   time.Duration
	jpeg []byte
}

// reel encodes shots behind the steps' backs.
type reel struct {
	batches chan []shot
	done    chan struct{}
	ended   atomic.Bool // it takes no more, for the reason in err

	// Until done is closed, only run uses these.
	movie   *webm.Movie
	err     error
	encoder *vp8.Encoder
	canvas  *image.RGBA
	drawn   []byte // what is on the canvas
}

func newReel(movie *webm.Movie) *reel {
	r := &reel{
		batches: make(chan []shot, 2), done: make(chan struct{}),
		movie: movie, encoder: vp8.NewEncoder(movie.Size), canvas: image.NewRGBA(image.Rectangle{Max: movie.Size}),
	}
	go r.run()
	return r
}

// add keeps only the last of the shots if the encoder has fallen behind.
func (r *reel) add(shots ...shot) {
	select {
	case r.batches <- shots:
	default:
		r.batches <- shots[max(0, len(shots)-1):]
	}
}

// finish returns the movie, and why it ends early if it does.
func (r *reel) finish() (*webm.Movie, error) {
	close(r.batches)
	<-r.done
	return r.movie, r.err
}

// run encodes the last shot of each frame's interval. A page at rest gives none, and its last frame stays on show.
func (r *reel) run() {
	defer close(r.done)
	var held *shot
	write := func() {
		if held != nil && r.err == nil {
			r.err = safely.Call(func() error { return r.encode(*held) })
			r.ended.Store(r.err != nil)
		}
	}
	for batch := range r.batches {
		for _, next := range batch {
			switch next.at = next.at.Truncate(r.movie.Interval); {
			case held != nil && next.at < held.at: // A still has overtaken it.
				continue
			case held != nil && next.at > held.at:
				write()
			}
			held = &next
		}
	}
	write()
}

func (r *reel) encode(s shot) error {
	if s.at > maxLength || r.movie.Clusters.Size() > maxBytes {
		return errFull
	}
	if s.jpeg == nil || !bytes.Equal(s.jpeg, r.drawn) {
		r.paint(s.jpeg)
	}
	return r.movie.Add(s.at, r.encoder.Encode(r.canvas, r.movie.NeedsKey(s.at)))
}

// paint fits a picture into the middle of the canvas.
func (r *reel) paint(data []byte) {
	r.drawn = data
	draw.Draw(r.canvas, r.canvas.Rect, image.NewUniform(color.Gray{Y: 0x30}), image.Point{}, draw.Src)
	source, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return
	}
	size := picture.Fit(source.Bounds().Size(), r.movie.Size)
	place := image.Rectangle{Max: size}.Add(r.movie.Size.Sub(size).Div(2))
	if size == source.Bounds().Size() {
		draw.Draw(r.canvas, place, source, image.Point{}, draw.Src)
	} else {
		draw.BiLinear.Scale(r.canvas, place, source, source.Bounds(), draw.Src, nil)
	}
}
