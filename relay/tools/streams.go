package tools

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// messageList is a socket's frames or a stream's events, oldest first.
func (c *call) messageList(r action.RequestDetails, to toFile, keep func(tabstate.StreamMessage) bool) string {
	var lines []string
	for _, m := range r.Kept {
		if keep(m) {
			lines = append(lines, c.streamLine(m))
		}
	}
	return c.list(lines, to, "No messages.", r.Dropped())
}

func (c *call) streamLine(m tabstate.StreamMessage) string {
	label, text := cmp.Or(m.Event, "received"), m.Data
	if m.Sent {
		label = "sent"
	}
	if m.ID != "" {
		label += " #" + m.ID
	}
	if m.Binary {
		text = fmt.Sprintf("(binary, %d bytes)", m.Size)
	}
	// Masking comes first, since a secret may span lines.
	line := c.Redact(fmt.Sprintf("%s [%s] %s", m.Time.Format("15:04:05.000"), label, text))
	return strings.ReplaceAll(line, "\n", "\n  | ")
}
