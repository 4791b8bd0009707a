package review

import (
	"bytes"
	"cmp"
	"context"
	"image"
	"image/color"
	"image/draw"
	"image/jpeg"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
)

// Still is the viewport as a screenshot has it, with secrets and passwords painted over too.
type Still struct {
	At   time.Time
	JPEG []byte
	Size image.Point
}

// Still takes a picture, once for all who watch the scene.
func (s *Scene) Still(ctx context.Context) (*Still, error) {
	if s.still != nil {
		return s.still, nil
	}
	return s.Retake(ctx)
}

// Retake is Still for a watcher that has changed the scene.
func (s *Scene) Retake(ctx context.Context) (*Still, error) {
	before, err := s.Secrets(ctx)
	if err != nil {
		return nil, err
	}
	data, err := s.Reader.Screenshot(ctx, engine.ScreenshotOptions{Format: "jpeg"})
	if err != nil {
		return nil, err
	}
	after, err := s.Secrets(ctx) // The page may have moved meanwhile.
	if boxes := slices.Concat(before, after); err == nil && len(boxes) > 0 {
		data, err = s.paintOver(ctx, data, boxes)
	}
	if err != nil {
		return nil, err
	}
	config, err := jpeg.DecodeConfig(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	s.still = &Still{At: time.Now(), JPEG: data, Size: image.Pt(config.Width, config.Height)}
	return s.still, nil
}

// Secrets returns where the page draws text that holds a secret, in or out of the viewport. It fails if the page may not be seen.
func (s *Scene) Secrets(ctx context.Context) (boxes []image.Rectangle, err error) {
	if _, err := s.Reader.About(ctx); err != nil || !s.Secretive {
		return nil, err
	}
	var inFrame error
	_, err = s.Reader.InFrames(ctx, func(d *engine.Document) (bool, error) {
		found, err := s.secretsIn(ctx, d)
		boxes, inFrame = append(boxes, found...), err
		return err != nil, nil
	})
	return boxes, cmp.Or(err, inFrame, ctx.Err())
}

func (s *Scene) secretsIn(ctx context.Context, d *engine.Document) (boxes []image.Rectangle, err error) {
	var texts []string
	if err := d.Read(ctx, "listLegible", &texts); err != nil {
		return nil, err
	}
	if all := strings.Join(texts, "\n"); s.Redact(all) == all {
		return nil, nil
	}
	indexes := []int{}
	for i, text := range texts {
		if s.Redact(text) != text {
			indexes = append(indexes, i)
		}
	}
	var corners []engine.Point
	if err = d.Read(ctx, "cornersOfLegible", &corners, indexes); err == nil {
		corners, err = s.Reader.InViewport(ctx, d, corners)
	}
	for four := range slices.Chunk(corners, 4) {
		var box image.Rectangle
		for _, corner := range four {
			box = box.Union(image.Rect(-2, -2, 3, 3).Add(image.Pt(int(corner.X), int(corner.Y))))
		}
		boxes = append(boxes, box)
	}
	return boxes, err
}

func (s *Scene) paintOver(ctx context.Context, data []byte, boxes []image.Rectangle) ([]byte, error) {
	about, err := s.Reader.About(ctx)
	if err != nil {
		return nil, err
	}
	shot, err := jpeg.Decode(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	canvas, paint := image.NewRGBA(shot.Bounds()), image.NewUniform(color.Gray{Y: 0x60})
	draw.Draw(canvas, canvas.Rect, shot, image.Point{}, draw.Src)
	scaled := func(p image.Point) image.Point { return p.Mul(canvas.Rect.Dx()).Div(max(1, about.Width)) }
	for _, box := range boxes {
		draw.Draw(canvas, image.Rectangle{scaled(box.Min), scaled(box.Max)}, paint, image.Point{}, draw.Src)
	}
	var painted bytes.Buffer
	err = jpeg.Encode(&painted, canvas, &jpeg.Options{Quality: 85})
	return painted.Bytes(), err
}
