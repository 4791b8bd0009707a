package session

import (
	"context"
	"log/slog"
	"reflect"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/album"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/review"
	"github.com/mcpextension/mcp-extension/internal/safely"
)

const (
	// watchPatience bounds what each watcher adds to a step.
	watchPatience = 8 * time.Second
	// idlePatience bounds how long a call waits for a watcher that has its tab.
	idlePatience = 2 * time.Second
	idleInterval = 500 * time.Millisecond
)

// Audience returns those who watch the session.
func (c *Call) Audience() review.Audience {
	return locked(c.s, func() review.Audience { return c.s.audience })
}

// Watch adds a watcher, unless there is one of its type.
func (c *Call) Watch(w review.Watcher) (added bool) {
	s := c.s
	s.update(func() {
		added = !slices.ContainsFunc(s.audience, func(other review.Watcher) bool { return reflect.TypeOf(other) == reflect.TypeOf(w) })
		if added {
			s.audience = append(slices.Clip(s.audience), w)
		}
	})
	if added {
		go safely.Do(func() { s.showIdleTabs(w) })
	}
	return added
}

// Unwatch removes a watcher, if it is there, and gives it a last look.
func (c *Call) Unwatch(ctx context.Context, w review.Watcher) (removed bool) {
	c.s.update(func() {
		removed = slices.Contains(c.s.audience, w)
		c.s.audience = slices.DeleteFunc(slices.Clone(c.s.audience), func(other review.Watcher) bool { return other == w })
	})
	if removed {
		c.showTabs(ctx, w, true)
	}
	return removed
}

func (s *Session) showIdleTabs(w review.Watcher) {
	for c := (&Call{s: s}); engine.Sleep(s.life, idleInterval) == nil && slices.Contains(c.Audience(), w); {
		c.showTabs(s.life, w, false)
	}
}

// showTabs shows a watcher the attached tabs that no other call is using. For its last look it waits a while for those that are.
func (c *Call) showTabs(ctx context.Context, w review.Watcher, last bool) {
	wait, patience := time.Millisecond, idlePatience
	if last {
		wait, patience = idlePatience, watchPatience
	}
	show := func(tab *Tab) {
		if tab != c.tab {
			select {
			case tab.turn <- struct{}{}:
				defer func() { <-tab.turn }()
			case <-time.After(wait):
				return
			}
		}
		ctx, cancel := context.WithTimeout(ctx, patience)
		defer cancel()
		if scene := c.sceneOf(tab); tab.page.Attached() {
			scene.Last = last
			w.Idle(ctx, scene)
		}
	}
	for _, tab := range c.s.allTabs() {
		show(tab)
	}
}

// Scene returns the call's tab as watchers see it. The call must have used it.
func (c *Call) Scene() *review.Scene { return c.sceneOf(c.tab) }

func (c *Call) sceneOf(tab *Tab) *review.Scene {
	return &review.Scene{
		Tab: tab.Name, Reader: engine.NewReader(tab.page, gate{c}).Unasking(), Actor: engine.NewActor(tab.page, gate{c}).Unasking(),
		Redact: c.Redact, Secretive: c.s.redactor.hasRules(), Audience: c.Audience(),
	}
}

func tell(ctx context.Context, audience review.Audience, news func(context.Context, review.Watcher)) {
	for _, w := range audience {
		ctx, cancel := context.WithTimeout(ctx, watchPatience)
		safely.Do(func() { news(ctx, w) })
		cancel()
	}
}

func (c *Call) watched(entry journal.Entry) review.Step {
	return review.Step{Entry: entry, Changes: c.running.Changes, Secret: c.running.secret}
}

func (c *Call) showSubject(ctx context.Context, subject engine.Subject) {
	if audience := c.Audience(); len(audience) > 0 && c.tab != nil {
		scene, step := c.Scene(), c.watched(c.step)
		step.Call, step.Action = c.number, c.running.Name
		tell(ctx, audience, func(ctx context.Context, w review.Watcher) { w.Found(ctx, scene, step, subject) })
	}
}

// showStep tells the watchers of a step that has ended. It returns the name of the step's picture, if the user wants those kept.
func (c *Call) showStep(ctx context.Context, entry journal.Entry, failure error) (picture string) {
	audience, backend := c.Audience(), locked(c.s, func() *Backend { return c.s.backend })
	pictured := backend != nil && backend.Store != nil && album.In(backend.Store.Dir()).On()
	if len(audience) == 0 && !pictured {
		return ""
	}
	var scene *review.Scene
	if c.currentPage(ctx) != nil {
		scene = c.Scene()
	}
	step := c.watched(entry)
	if failure != nil {
		step.Failure = c.Redact(failure.Error())
	}
	tell(ctx, audience, func(ctx context.Context, w review.Watcher) { w.Ended(ctx, scene, step) })
	if !pictured || scene == nil {
		return ""
	}
	ctx, cancel := context.WithTimeout(ctx, watchPatience)
	defer cancel()
	still, err := scene.Still(ctx)
	if err != nil { // The site may not be seen, or a dialog is open.
		return ""
	}
	if picture, err = album.In(backend.Store.Dir()).Keep(still.JPEG); err != nil {
		slog.Warn("picture not kept", "cause", err)
	}
	return picture
}

func (s *Session) abandonAudience() {
	var audience review.Audience
	s.update(func() { audience, s.audience = s.audience, nil })
	for _, w := range audience {
		safely.Do(w.Abandon)
	}
}

func (r *redactor) hasRules() bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	return len(r.secrets) > 0 || len(r.passwords) > 0 || r.params != nil
}
