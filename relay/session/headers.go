package session

import (
	"maps"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// changesHeaders reports whether requests must be stopped for the sake of their headers. The caller holds the lock.
func (s *Session) changesHeaders() bool {
	everySiteApproved := s.backend != nil && (s.backend.Hub == nil || s.backend.Temporary)
	return len(s.options.Headers) > 0 || s.options.Page.Persona.InHeaders() && !everySiteApproved
}

// headersFor gives a request the persona and the extra headers as far as it is approved, and takes the persona off if it is not.
// It returns nil if nothing changes.
func (c *Call) headersFor(request engine.Paused, from site.Site) map[string]string {
	options, to := &c.s.options, site.Of(request.URL)
	who := options.Page.Persona
	if len(options.Headers) == 0 && !who.InHeaders() {
		return nil
	}
	headers := who.Undress(request.Headers)
	if c.shows(to) {
		headers = who.Dress(request.Headers, request.Type == "document")
	}
	if c.mayAct(to) && c.mayAct(from) {
		maps.Copy(headers, options.Headers)
	}
	if maps.Equal(headers, request.Headers) {
		return nil
	}
	return headers
}
