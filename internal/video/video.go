// Package video films a session's steps as WebM, following them from tab to tab.
//
// The browser's stream of pictures cannot be masked. So it is held back, and used only if the page had nothing to hide both
// before and after it. Otherwise the video has a masked still of each step.
package video

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"log/slog"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/picture"
	"github.com/mcpextension/mcp-extension/internal/review"
	"github.com/mcpextension/mcp-extension/internal/spool"
	"github.com/mcpextension/mcp-extension/internal/webm"
)

const (
	minSide, maxSide, defaultSide = 16, 2560, 1280
	defaultFPS, maxFPS            = 25, 60
	maxChapters                   = 1000
	// gapLength stands for any length of time in which the tab could not be seen.
	gapLength = 400 * time.Millisecond
)

// Size is in pixels.
type Size struct {
	Width  int `json:"width"`
	Height int `json:"height"`
}

// Options shape a video.
type Options struct {
	Size   *Size `json:"size,omitzero" doc:"By default the viewport, scaled down to fit 1280×1280"`
	FPS    *int  `json:"fps,omitzero" doc:"Frames a second, at most; 25 by default"`
	Cursor bool  `json:"cursor,omitzero" doc:"Draw a pointer that travels to each action, which then takes 800 ms longer"`
}

func (o Options) check() error {
	switch {
	case o.Size != nil && (min(o.Size.Width, o.Size.Height) < minSide || max(o.Size.Width, o.Size.Height) > maxSide):
		return fmt.Errorf("the size of a video must be %d to %d pixels a side", minSide, maxSide)
	case o.FPS != nil && (*o.FPS < 1 || *o.FPS > maxFPS):
		return fmt.Errorf("fps must be from 1 to %d", maxFPS)
	}
	return nil
}

// Film is a video that is being recorded. It implements review.Watcher.
type Film struct {
	save    review.Saver
	pointer *Callouts // nil unless Options.Cursor is set

	mu       sync.Mutex // guards the fields below, and is held while the page is looked at
	movie    webm.Movie // the reel has it from the first picture on, but for the chapters
	reel     *reel
	stopped  bool
	tab      string
	camera   *camera
	release  func()    // lets the debugger leave the tab
	zero     time.Time // of the video's clock; it moves up over each gap
	gapSince time.Time
	last     []byte
	stills   bool // some of it has only those
	unable   bool // the browser cannot stream pictures
	gaps     bool
}

// New returns a film, which must be stopped.
func New(options Options, save review.Saver) (*Film, error) {
	if err := options.check(); err != nil {
		return nil, err
	}
	clusters, err := spool.New()
	f := &Film{save: save, movie: webm.Movie{Clusters: clusters, Interval: time.Second / time.Duration(*cmp.Or(options.FPS, new(defaultFPS)))}}
	if options.Size != nil {
		f.movie.Size = image.Pt(options.Size.Width, options.Size.Height)
	}
	if options.Cursor {
		f.pointer = pointerOnly()
	}
	return f, err
}

// Found implements review.Watcher.
func (f *Film) Found(ctx context.Context, scene *review.Scene, step review.Step, subject engine.Subject) {
	if f.pointer != nil && review.Find[*Callouts](scene.Audience) == nil {
		f.pointer.Found(ctx, scene, step, subject)
	}
}

// Ended implements review.Watcher.
func (f *Film) Ended(ctx context.Context, scene *review.Scene, step review.Step) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if step.Secret && f.camera != nil { // It was typed a key at a time, perhaps, or has been sent off already.
		f.camera.Cut()
	}
	if scene != nil {
		f.look(ctx, scene, step.Changes || scene.Tab != f.tab, scene.Still)
	}
}

// Idle implements review.Watcher.
func (f *Film) Idle(ctx context.Context, scene *review.Scene) {
	f.mu.Lock()
	defer f.mu.Unlock()
	if scene.Tab == f.tab && (scene.Last || f.camera == nil || !f.camera.Rolling() || f.camera.Exposed()) {
		f.look(ctx, scene, scene.Last, scene.Still)
	}
	if f.pointer != nil {
		f.pointer.Idle(ctx, scene)
	}
}

// staged makes sure of a picture of what has just been put over the page, or taken away.
func (f *Film) staged(ctx context.Context, scene *review.Scene) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.look(ctx, scene, true, scene.Retake)
}

// look adds what the camera has, if the page has nothing to hide, and then a still if that is wanted or needed.
func (f *Film) look(ctx context.Context, scene *review.Scene, wantStill bool, take func(context.Context) (*review.Still, error)) {
	if f.stopped || f.reel != nil && f.reel.ended.Load() {
		f.leaveTab()
		return
	}
	began := time.Now()
	secrets, err := scene.Secrets(ctx)
	if _, withheld := errors.AsType[*fault.WithheldError](err); withheld {
		f.follow(scene)
		f.camera.Cut()
		f.beginGap(began)
	}
	if err != nil { // Perhaps a dialog is open. What the camera has can wait for the next look.
		return
	}
	f.follow(scene)
	open := len(secrets) == 0 && !scene.Reader.WithholdsFrames(ctx)
	if !open {
		f.camera.Cut()
		f.stills = true
	}
	f.add(f.camera.Take(scene.Reader, began)...)
	if wantStill || f.reel == nil || !f.gapSince.IsZero() || open && !f.camera.Rolling() && !f.unable {
		still, err := take(ctx)
		if err != nil {
			return
		}
		f.addStill(still)
	} else if !f.camera.Rolling() {
		return // Only a fresh still proves that nothing is left on the screen from before.
	}
	if open {
		f.camera.Roll(engine.Size{Width: f.movie.Size.X, Height: f.movie.Size.Y}, f.movie.Interval)
		f.unable = !f.camera.Rolling()
	}
}

// follow puts the camera on the scene's tab.
func (f *Film) follow(scene *review.Scene) {
	if f.camera != nil && (scene.Tab != f.tab || !f.camera.Lost().IsZero()) {
		f.leaveTab()
	}
	if f.camera == nil {
		f.tab, f.camera, f.release = scene.Tab, newCamera(scene.Reader), scene.Reader.KeepAttached()
	}
}

func (f *Film) leaveTab() {
	if f.camera == nil {
		return
	}
	if lost := f.camera.Lost(); !lost.IsZero() {
		f.beginGap(lost)
	}
	f.camera.Close()
	f.release()
	f.camera = nil
}

// beginGap blanks the picture and stops the clock, until the next still.
func (f *Film) beginGap(at time.Time) {
	if f.reel != nil && f.gapSince.IsZero() {
		f.add(exposure{At: at})
		f.gapSince = at
	}
}

func (f *Film) addStill(still *review.Still) {
	if f.reel == nil {
		if f.zero = still.At; f.movie.Size == (image.Point{}) {
			f.movie.Size = picture.Fit(still.Size, image.Pt(min(still.Size.X, defaultSide), min(still.Size.Y, defaultSide)))
		}
		f.reel = newReel(&f.movie)
	}
	if !f.gapSince.IsZero() {
		skipped := max(0, still.At.Sub(f.gapSince)-gapLength)
		f.zero, f.gapSince, f.gaps = f.zero.Add(skipped), time.Time{}, f.gaps || skipped > 0
	}
	f.add(exposure{At: still.At, JPEG: still.JPEG})
}

func (f *Film) add(footage ...exposure) {
	var shots []shot
	for _, exposure := range footage {
		shots, f.last = append(shots, shot{exposure.At.Sub(f.zero), exposure.JPEG}), exposure.JPEG
	}
	if len(shots) > 0 {
		f.reel.add(shots...)
	}
}

// Stop finishes the video and saves it.
func (f *Film) Stop() (made review.Recording, err error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	defer f.movie.Clusters.Discard()
	f.leaveTab()
	if f.stopped = true; f.reel == nil {
		return made, errors.New("the tab could not be seen at any time, so there is no video")
	}
	if f.gapSince.IsZero() {
		f.add(exposure{At: time.Now(), JPEG: f.last})
	}
	movie, early := f.reel.finish()
	if early != nil {
		made.Remarks = append(made.Remarks, fmt.Sprintf("It ends early: %v.", early))
	}
	if f.stills || f.unable {
		made.Remarks = append(made.Remarks, "In part it has only a masked picture of each step: the page showed a secret "+
			"or a frame of an unapproved site, or the browser cannot stream pictures.")
	}
	if f.gaps || !f.gapSince.IsZero() {
		made.Remarks = append(made.Remarks, "The time in which the tab was on an unapproved site, closed or with the user is left out.")
	}
	made.Label = fmt.Sprintf("Video of %.1f s, %d×%d", movie.Length().Seconds(), movie.Size.X, movie.Size.Y)
	made.Path, err = f.save(movie.Content)
	return made, err
}

// Abandon implements review.Watcher.
func (f *Film) Abandon() {
	if _, err := f.Stop(); err != nil {
		slog.Warn("video not saved", "cause", err)
	}
}

// Discard frees a film that never began.
func (f *Film) Discard() { f.movie.Clusters.Discard() }
