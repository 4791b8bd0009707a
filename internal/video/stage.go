package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/review"
	"github.com/mcpextension/mcp-extension/internal/webm"
)

const (
	maxCardMS, maxCalloutMS = 30_000, 5000
	maxWordsBytes           = 2000
)

func milliseconds(given *float64, fallback, most float64) (time.Duration, error) {
	ms := *cmp.Or(given, &fallback)
	if ms < 0 || ms > most {
		return 0, fmt.Errorf("duration must be from 0 to %.0f ms", most)
	}
	return time.Duration(ms * float64(time.Millisecond)), nil
}

// stage calls one of the helper's methods for drawing over the page.
func stage(ctx context.Context, scene *review.Scene, method string, args ...any) error {
	top, err := scene.Actor.Top(ctx)
	if err != nil {
		return err
	}
	return scene.Actor.Tell(ctx, top, method, nil, args...)
}

// Card opens a chapter.
type Card struct {
	Title       string   `json:"title"`
	Description string   `json:"description,omitzero"`
	Duration    *float64 `json:"duration,omitzero" doc:"Milliseconds for which the card shows, and the call waits; 2000 by default"`
}

// Chapter marks a chapter in the file, and shows its card.
func (f *Film) Chapter(ctx context.Context, scene *review.Scene, card Card) error {
	length, err := milliseconds(card.Duration, 2000, maxCardMS)
	switch {
	case err != nil:
		return err
	case strings.TrimSpace(card.Title) == "":
		return errors.New("title is empty; give the chapter one")
	case len(card.Title)+len(card.Description) > maxWordsBytes:
		return fmt.Errorf("a chapter's title and description may have %d bytes in all; shorten them", maxWordsBytes)
	}
	title := scene.Redact(card.Title)
	if err := f.mark(title); err != nil {
		return err
	}
	const spare = 5000 // The card goes by itself only if the relay is killed.
	words := map[string]any{"title": title, "description": scene.Redact(card.Description), "ms": length.Milliseconds() + spare}
	if err := stage(ctx, scene, "showCard", words); err != nil {
		return err
	}
	f.staged(ctx, scene)
	err = engine.Sleep(ctx, length)
	_ = stage(context.WithoutCancel(ctx), scene, "clearStage") // A page that has been left has no card.
	f.staged(ctx, scene)
	return err
}

func (f *Film) mark(title string) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	if len(f.movie.Chapters) == maxChapters {
		return fmt.Errorf("a video has at most %d chapters; stop it and start another", maxChapters)
	}
	chapter := webm.Chapter{Title: title}
	if f.reel != nil {
		chapter.At = cmp.Or(f.gapSince, time.Now()).Sub(f.zero)
	}
	f.movie.Chapters = append(f.movie.Chapters, chapter)
	return nil
}

// Look is how actions are shown.
type Look struct {
	Duration *float64 `json:"duration,omitzero" doc:"Milliseconds for which each is shown before it is done; 500 by default"`
	Position string   `json:"position,omitzero" enum:"top-left top top-right bottom-left bottom bottom-right" doc:"top-right by default"`
	Cursor   string   `json:"cursor,omitzero" enum:"none pointer" doc:"pointer, the default, travels from one action to the next"`
	Style    Style    `json:"style,omitzero" doc:"CSS declarations"`
}

// Style dresses the parts of a callout.
type Style struct {
	Point     string `json:"point,omitzero" doc:"CSS for a marker of no size at the action's point; without it there is none"`
	Highlight string `json:"highlight,omitzero" doc:"CSS for a box over the element; without it there is none"`
	Title     string `json:"title,omitzero" doc:"CSS for the action's name"`
}

// Callouts shows each action on the page before it is done. It implements review.Watcher.
type Callouts struct {
	look    Look
	length  time.Duration
	unnamed bool
	pointer atomic.Pointer[engine.Point]
}

// NewCallouts checks a look.
func NewCallouts(look Look) (*Callouts, error) {
	length, err := milliseconds(look.Duration, 500, maxCalloutMS)
	return &Callouts{look: look, length: length}, err
}

func pointerOnly() *Callouts { return &Callouts{length: 800 * time.Millisecond, unnamed: true} }

// Found implements review.Watcher.
func (c *Callouts) Found(ctx context.Context, scene *review.Scene, step review.Step, subject engine.Subject) {
	if !step.Changes {
		return
	}
	callout, point := map[string]any{}, subject.Point
	if e := subject.Element; e != nil {
		if slices.Contains([]string{"click", "hover", "fill", "check", "select"}, step.Action) { // They are about to do so anyway.
			_ = e.Read(ctx, "scrollTo", nil)
		}
		if state, err := scene.Reader.StateOf(ctx, *e); err == nil && state.Visible {
			box := state.Box
			callout["box"], point = box, &engine.Point{X: box.X + box.Width/2, Y: box.Y + box.Height/2}
		}
	}
	if point != nil {
		if callout["point"] = point; c.look.Cursor != "none" {
			callout["pointer"] = map[string]any{"from": cmp.Or(c.pointer.Swap(point), &engine.Point{}), "to": point}
		}
	}
	if point != nil || !c.unnamed {
		c.show(ctx, scene, step, callout)
	}
}

// Ended implements review.Watcher. A step with no subject, such as a navigation, is named afterwards.
func (c *Callouts) Ended(ctx context.Context, scene *review.Scene, step review.Step) {
	if scene != nil && step.Changes && step.Subject == "" && step.Failure == "" {
		c.show(ctx, scene, step, map[string]any{})
	}
}

func (c *Callouts) show(ctx context.Context, scene *review.Scene, step review.Step, callout map[string]any) {
	callout["position"], callout["style"], callout["ms"] = cmp.Or(c.look.Position, "top-right"), c.look.Style, c.length.Milliseconds()
	if !c.unnamed {
		callout["title"] = review.Line(step.Entry)
	}
	if stage(ctx, scene, "showCallout", callout) != nil { // The step itself will say what is wrong with the page.
		return
	}
	until := time.Now().Add(c.length)
	if film := review.Find[*Film](scene.Audience); film != nil && !film.live() {
		film.staged(ctx, scene)
	}
	_ = engine.Sleep(ctx, time.Until(until))
}

func (f *Film) live() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.camera != nil && f.camera.Rolling()
}

// Idle implements review.Watcher.
func (*Callouts) Idle(ctx context.Context, scene *review.Scene) {
	if scene.Last {
		_ = stage(ctx, scene, "clearStage") // The pointer would soon go by itself.
	}
}

// Abandon implements review.Watcher.
func (*Callouts) Abandon() {}
