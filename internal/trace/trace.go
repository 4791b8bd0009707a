// Package trace records a session's steps as a zip that Playwright's trace viewer opens, in version 8 of its format.
// Each step comes with a picture, a copy of the DOM, and the console messages and requests since the last.
package trace

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"strings"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/har"
	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/review"
)

// Trace is one that is being recorded. It implements review.Watcher.
type Trace struct {
	save  review.Saver
	masks har.Masks
	began time.Time

	mu       sync.Mutex // guards the fields below, and is held while the page is looked at
	archive  *archive
	stopped  bool
	steps    int
	tabs     map[string]*tab
	lastTab  *tab
	aimed    map[int]aim // by call
	uncopied bool        // some step has no copy of the DOM
}

// tab is how far a tab has been recorded.
type tab struct {
	id       string
	release  func() // lets the debugger leave it
	message  int    // the number of the last
	requests map[int]bool
	frames   map[string]*frameHistory
}

// aim is the page as a step found it.
type aim struct {
	documents []document
	point     *engine.Point
}

// New starts a trace, which must be stopped.
func New(masks har.Masks, save review.Saver) (*Trace, error) {
	archive, err := newArchive()
	if err != nil {
		return nil, err
	}
	t := &Trace{save: save, masks: masks, began: time.Now(), archive: archive, tabs: map[string]*tab{}, aimed: map[int]aim{}}
	t.event(object{
		"type": "context-options", "version": 8, "origin": "library", "title": "mcp-extension", "browserName": "", "options": object{},
		"platform": runtime.GOOS, "sdkLanguage": "javascript", "wallTime": t.began.UnixMilli(), "monotonicTime": t.clock(t.began),
	})
	return t, nil
}

// clock gives milliseconds. It starts above zero, which the viewer takes for no time at all.
func (t *Trace) clock(at time.Time) float64 {
	return 1000 + float64(max(0, at.Sub(t.began).Microseconds()))/1000
}

func (t *Trace) event(line object) { t.archive.log(t.archive.events, line) }

func (t *Trace) running() bool { return !t.stopped && t.archive.err == nil }

func (t *Trace) tabOf(ctx context.Context, scene *review.Scene) *tab {
	if t.tabs[scene.Tab] == nil {
		joined := &tab{id: "page@" + scene.Tab, release: scene.Reader.KeepAttached(), frames: map[string]*frameHistory{}}
		if len(t.tabs) == 0 {
			joined.newMessages(ctx, scene) // Those are from before the trace.
		}
		t.tabs[scene.Tab] = joined
		t.event(object{
			"type": "event", "time": t.clock(time.Now()), "class": "BrowserContext", "method": "page", "params": object{"pageId": joined.id},
		})
	}
	return t.tabs[scene.Tab]
}

// Found implements review.Watcher.
func (t *Trace) Found(ctx context.Context, scene *review.Scene, step review.Step, subject engine.Subject) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, again := t.aimed[step.Call]; t.running() && step.Changes && !again {
		t.aimed[step.Call] = aim{copyPage(ctx, scene, t.tabOf(ctx, scene).id, subject.Element), subject.Point}
	}
}

// Ended implements review.Watcher.
func (t *Trace) Ended(ctx context.Context, scene *review.Scene, step review.Step) {
	t.mu.Lock()
	defer t.mu.Unlock()
	aimed := t.aimed[step.Call]
	if delete(t.aimed, step.Call); !t.running() {
		return
	}
	t.steps++
	id := fmt.Sprint("call@", t.steps)
	before := object{
		"type": "before", "callId": id, "startTime": t.clock(step.Start), "class": "Agent", "method": step.Action,
		"title": review.Line(step.Entry), "params": t.parameters(step.Entry),
	}
	after := object{"type": "after", "callId": id, "endTime": t.clock(step.End)}
	if step.Failure != "" {
		after["error"] = object{"name": "Error", "message": step.Failure}
	}
	if scene == nil {
		t.event(before)
		t.event(after)
		return
	}
	own := t.tabOf(ctx, scene)
	var documents []document
	if step.Changes || own != t.lastTab {
		t.picture(ctx, scene, own, step.End)
		documents = copyPage(ctx, scene, own.id, nil)
		t.uncopied = t.uncopied || documents == nil
	}
	if t.lastTab, before["pageId"] = own, own.id; documents != nil {
		after["afterSnapshot"] = "after@" + id
	}
	if t.event(before); aimed.documents != nil && step.Tab == scene.Tab {
		t.event(object{"type": "input", "callId": id, "inputSnapshot": "input@" + id, "point": aimed.point})
		t.snapshots(own, id, "input@"+id, step.Start, aimed.documents)
	}
	t.event(after)
	t.snapshots(own, id, "after@"+id, step.End, documents)
	t.logs(ctx, scene, own, step.End)
}

func (t *Trace) parameters(step journal.Entry) object {
	parameters := object{}
	if code := (journal.Steps{step}).JavaScript(); len(code) > 0 {
		parameters["code"] = t.masks.Text(strings.Join(code, " "))
	}
	if step.Site.OnWeb() {
		parameters["site"] = step.Site.String()
	}
	return parameters
}

func (t *Trace) picture(ctx context.Context, scene *review.Scene, of *tab, at time.Time) {
	if still, err := scene.Still(ctx); err == nil {
		t.event(object{
			"type": "screencast-frame", "pageId": of.id, "sha1": t.archive.resource(still.JPEG, ".jpeg"),
			"width": still.Size.X, "height": still.Size.Y, "timestamp": t.clock(at),
		})
	}
}

// Idle implements review.Watcher. A tab keeps only its newest messages and requests, and their bodies only until it navigates.
func (t *Trace) Idle(ctx context.Context, scene *review.Scene) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if own := t.tabs[scene.Tab]; own != nil && t.running() {
		t.logs(ctx, scene, own, time.Now())
	}
}

// Stop finishes the trace and saves it.
func (t *Trace) Stop() (made review.Recording, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	defer t.archive.discard()
	t.stopped = true
	for _, own := range t.tabs {
		own.release()
	}
	if t.archive.err != nil {
		made.Remarks = append(made.Remarks, fmt.Sprintf("It ends early: %v.", t.archive.err))
	}
	if t.uncopied {
		made.Remarks = append(made.Remarks, "Some steps have no copy of the page: it had no grant to act, was too large, or could not answer.")
	}
	if err := t.archive.finish(); err != nil {
		return made, fmt.Errorf("the trace could not be written: %w", err)
	}
	made.Label, made.Remarks = "Trace", append(made.Remarks, "Open it with npx playwright show-trace.")
	made.Path, err = t.save(t.archive.file.Content)
	return made, err
}

// Abandon implements review.Watcher.
func (t *Trace) Abandon() {
	if _, err := t.Stop(); err != nil {
		slog.Warn("trace not saved", "cause", err)
	}
}

// Discard frees a trace that never began.
func (t *Trace) Discard() { t.archive.discard() }
