package session

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/recording"
)

// StartRecording follows the user's steps in the session's tabs, and brings the call's own to the front for them.
func (c *Call) StartRecording(ctx context.Context) error {
	s := c.s
	if s.teaching.Load() != nil {
		return errors.New("a recording is under way already; browser_stop_recording ends it")
	}
	if err := engine.NewActor(c.tab.page, gate{c}).CanRecord(); err != nil {
		return err
	}
	if err := c.tab.window.Show(ctx); err != nil {
		return err
	}
	watcher := &Call{s: s} // It never asks the user.
	s.teaching.Store(recording.Start(ctx, s.life, func() (tabs []recording.Tab) {
		for _, tab := range s.allTabs() {
			actor := engine.NewActor(tab.page, gate{watcher})
			tabs = append(tabs, recording.Tab{Name: tab.Name, Opener: s.openerOf(tab), Opened: tab.joined, Actor: actor})
		}
		return tabs
	}))
	return nil
}

// StopRecording puts the user's steps into the journal, as part of no call, and returns them.
func (c *Call) StopRecording() (steps journal.Steps, notes []string, err error) {
	running := c.s.teaching.Swap(nil)
	if running == nil {
		return nil, nil, errors.New("nothing is being recorded; browser_start_recording begins a recording")
	}
	steps, notes = running.Stop()
	for _, step := range steps {
		c.s.journal.Add(step)
	}
	return steps, notes, nil
}
