package session

import (
	"context"
	"time"

	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/protocol"
)

// restartQuietTimer runs under the lock. The browser shows its debugging banner while any tab is attached,
// so after a quiet spell the session lets go. It keeps its leases, refs and approvals, and the next call attaches again.
func (s *Session) restartQuietTimer() {
	if s.quiet != nil {
		s.quiet.Stop()
	}
	if s.options.DetachAfter > 0 && len(s.queue) == 0 && s.conn != nil && s.conn.bridge != nil && s.life.Err() == nil {
		conn := s.conn
		s.quiet = time.AfterFunc(s.options.DetachAfter, func() { safely.Do(func() { s.detachQuietTabs(conn) }) })
	}
}

func (s *Session) detachQuietTabs(conn *connection) {
	lookAgain := false
	for _, tab := range s.allTabs() {
		lookAgain = !s.detachIfQuiet(conn, tab) || lookAgain
	}
	if lookAgain {
		s.update(s.restartQuietTimer)
	}
}

// detachIfQuiet reports whether there is no more to be done for the tab.
func (s *Session) detachIfQuiet(conn *connection, tab *Tab) bool {
	select {
	case tab.turn <- struct{}{}:
		defer func() { <-tab.turn }()
	default:
		return false
	}
	if !tab.page.Attached() {
		return true
	}
	if tab.page.NeedsAttachment() {
		return false
	}
	ctx, cancel := context.WithTimeout(s.life, browserPatience)
	defer cancel()
	// An older extension refuses, and the banner then stays.
	_ = conn.bridge.Tab(tab.window.ID()).Send("", protocol.OpDetach, nil).Wait(ctx, nil)
	return true
}
