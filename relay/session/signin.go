package session

import (
	"encoding/base64"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// hasLogins reports whether any secret is meant for a site's HTTP sign-in.
func (s *Session) hasLogins() bool {
	for name := range s.options.Secrets {
		if strings.HasPrefix(name, site.LoginPrefix) {
			return true
		}
	}
	return false
}

// login gives the secret that is named after a site, if that site may be acted on.
func (s *Session) login(where site.Site) (driver.Login, bool) {
	secret, named := s.options.Secrets[where.LoginName()]
	if !named || !where.OnWeb() || !(&Call{s: s}).mayAct(where) {
		return driver.Login{}, false
	}
	user, password, _ := strings.Cut(secret, ":")
	s.redactor.addPassword(password)
	s.redactor.addPassword(base64.StdEncoding.EncodeToString([]byte(user + ":" + password))) // As the Authorization header has it.
	return driver.Login{User: user, Password: password}, true
}
