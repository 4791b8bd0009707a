package bidi

import (
	"cmp"
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// Attach implements driver.Tab.
func (t *Tab) Attach(ctx context.Context, to driver.Follower, setup driver.Setup) (note string, err error) {
	if setup.BypassServiceWorkers {
		return "", &driver.Unsupported{What: "send requests past service workers, as --block-service-workers asks"}
	}
	t.uninstall()
	t.locked(func() { t.follower, t.patience = to, cmp.Or(setup.Patience, commandLimit) })
	to.Report(tabstate.Attached{})
	if err := t.ListFrames(ctx, tabstate.MainProcess); err != nil {
		return "", err
	}
	ctx, cancel := context.WithTimeoutCause(ctx, commandLimit, driver.ErrUnresponsive)
	defer cancel()
	for _, script := range setup.InitScripts {
		added, remove := t.preload(script)
		t.locked(func() { t.undo = append(t.undo, remove) })
		if err := added.done(ctx); err != nil {
			return "", err
		}
	}
	t.probe()
	return "", cmp.Or(t.ApplyRules(ctx), t.ApplyEmulation(ctx))
}

// uninstall takes the session's scripts and rules off the tab.
func (t *Tab) uninstall() {
	var undo []func()
	t.locked(func() { undo, t.undo = t.undo, nil })
	for _, one := range undo {
		one()
	}
	t.replaceIntercept("")
	t.cutOff(false)
}

// ListFrames implements driver.Tab.
func (t *Tab) ListFrames(ctx context.Context, _ tabstate.ProcessID) error {
	root, err := t.root(ctx, object{})
	if err == nil {
		t.locked(func() { t.jar = root.Jar })
		t.listFrame(root, "")
	}
	return err
}

func (t *Tab) listFrame(info contextInfo, parent tabstate.FrameID) {
	t.addFrame(info.ID, parent)
	t.report(tabstate.FrameListed{FrameInfo: tabstate.FrameInfo{ID: info.ID, Parent: parent, URL: info.URL}})
	for _, child := range info.Children {
		t.listFrame(child, info.ID)
	}
}

func (t *Tab) addFrame(id, parent tabstate.FrameID) {
	t.firefox.locked(func() {
		if t.firefox.owners[t.top] == t {
			t.firefox.owners[id] = t
		}
	})
	t.locked(func() {
		if t.frames[id] == nil {
			t.frames[id] = &frame{parent: parent}
		}
	})
}

func (t *Tab) removeFrame(info contextInfo) {
	t.firefox.locked(func() { delete(t.firefox.owners, info.ID) })
	t.locked(func() { delete(t.frames, info.ID) })
	for _, child := range info.Children {
		t.removeFrame(child)
	}
}

// Ping implements driver.Tab.
func (t *Tab) Ping(ctx context.Context, _ tabstate.ProcessID) error {
	return t.look(t.top, "glance")(ctx, nil)
}

// Preload implements driver.Preloader.
func (t *Tab) Preload(source string) (stop func()) {
	_, stop = t.preload(source)
	return stop
}

func (t *Tab) preload(source string) (added reply, remove func()) {
	added = t.firefox.send("script.addPreloadScript", object{"functionDeclaration": "() => {" + source + "\n}", "contexts": []any{t.top}})
	return added, func() {
		go safely.Do(func() {
			var script struct {
				ID string `json:"script"`
			}
			// A page that is busy answers late, and the script must go even then.
			if added.into(context.Background(), &script) == nil {
				t.firefox.send("script.removePreloadScript", object{"script": script.ID})
			}
		})
	}
}

// AnswerDialog implements driver.Tab.
func (t *Tab) AnswerDialog(ctx context.Context, accept bool, text string) error {
	err := t.send("browsingContext.handleUserPrompt", object{"accept": accept, "userText": text}).done(ctx)
	if errors.Is(err, noSuchAlert) {
		t.report(tabstate.DialogClosed{})
		return errors.New("the dialog is no longer open; take a snapshot to see the page")
	}
	return err
}

// ApplyEmulation implements driver.Emulator.
func (t *Tab) ApplyEmulation(ctx context.Context) error {
	wanted := t.followed().Emulation()
	for _, value := range wanted.Media {
		if value != "" {
			return &driver.Unsupported{What: "emulate CSS media"}
		}
	}
	if size := wanted.Viewport; size.Width > 0 {
		return t.send("browsingContext.setViewport", object{"viewport": object{"width": size.Width, "height": size.Height}}).done(ctx)
	}
	return nil
}
