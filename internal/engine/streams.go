package engine

import (
	"fmt"
	"maps"

	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/mask"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// Messages returns what is kept of a socket's frames or a stream's events, without their passwords.
func (a *Actor) Messages(request tabstate.Request) (messages []tabstate.StreamMessage, err error) {
	if !a.MayAct(request.Site) {
		return nil, fmt.Errorf("the messages are withheld: %w", &fault.WithheldError{Site: request.Site.String()})
	}
	var names map[string]bool
	a.page.update(func() { messages, names = a.page.state.Streams.Of(request.Index), maps.Clone(a.page.passwordNames) })
	for i, m := range messages {
		messages[i].Data = mask.PasswordsInStart(m.Data, names)
	}
	return messages, nil
}
