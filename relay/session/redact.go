package session

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/mcpextension/mcp-extension/internal/mask"
)

const (
	// A shorter password is still hidden in its field, but hunting for it everywhere would garble ordinary text.
	minPasswordLength = 6
	// maxPasswordBytes bounds what pages can make a session remember. Past it, the oldest passwords go.
	maxPasswordBytes = 1 << 20
)

// redactor hides secrets in whatever leaves the relay.
type redactor struct {
	secrets []mask.Rule
	params  *regexp.Regexp

	mu            sync.Mutex  // guards the fields below
	passwords     []mask.Rule // oldest first
	known         map[string]bool
	passwordBytes int
	masker        func() *mask.Masker // nil when passwords has changed
}

func newRedactor(secrets map[string]string, params []string) *redactor {
	r := &redactor{known: map[string]bool{}}
	for _, name := range slices.Sorted(maps.Keys(secrets)) {
		r.secrets = append(r.secrets, mask.Rule{Value: secrets[name], Mask: "<secret>" + name + "</secret>"})
	}
	if len(params) > 0 {
		names := make([]string, len(params))
		for i, name := range params {
			names[i] = regexp.QuoteMeta(name)
		}
		r.params = regexp.MustCompile(`(?i)([?&#](?:` + strings.Join(names, "|") + `)=)[^&#\s"'<>)\]]+`)
	}
	return r
}

// addKeys masks those of the user's extra headers that are named as credentials are.
func (r *redactor) addKeys(headers map[string]string) {
	for name, value := range headers {
		if len(value) >= minPasswordLength && keyHeader.MatchString(name) {
			r.secrets = append(r.secrets, mask.Rule{Value: value, Mask: "<" + name + ">"})
		}
	}
}

var keyHeader = regexp.MustCompile(`(?i)auth|key|pass|secret|session|signature|token`)

func (r *redactor) addPassword(password string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(password) < minPasswordLength || len(password) > maxPasswordBytes || r.known[password] {
		return
	}
	for r.passwordBytes += len(password); r.passwordBytes > maxPasswordBytes; r.passwords = r.passwords[1:] {
		r.passwordBytes -= len(r.passwords[0].Value)
		delete(r.known, r.passwords[0].Value)
	}
	r.passwords, r.known[password], r.masker = append(r.passwords, mask.Rule{Value: password, Mask: "<password>"}), true, nil
}

// currentMasker leaves the building to its caller, outside the lock, which pages take under their own.
func (r *redactor) currentMasker() func() *mask.Masker {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.masker == nil {
		rules := slices.Concat(r.secrets, r.passwords)
		r.masker = sync.OnceValue(func() *mask.Masker { return mask.New(rules) })
	}
	return r.masker
}

func (r *redactor) redact(text string) string {
	masker := r.currentMasker()
	if text = masker().Apply(text); r.params != nil {
		text = r.params.ReplaceAllString(text, "${1}<redacted>")
	}
	return text
}

var (
	possibleName = regexp.MustCompile(`^[\pL_][\pL\pN_.-]*$`)
	likelyName   = regexp.MustCompile(`^[A-Z][A-Z0-9]*(_[A-Z0-9]+)+$`)
)

// noteMissingSecret tells the agent when text that names no secret seems meant to. It never repeats the text, which may be a password.
func (s *Session) noteMissingSecret(text string) {
	secrets := s.options.Secrets
	switch {
	case secrets == nil || !possibleName.MatchString(text):
	case len(secrets) == 0:
		s.note("The secrets file is empty, so the text was used as it is. If it names a secret, ask the user to add that and restart the relay.")
	case likelyName.MatchString(text), slices.ContainsFunc(slices.Collect(maps.Keys(secrets)), func(name string) bool {
		return strings.EqualFold(name, text)
	}):
		s.note("No secret has exactly that name, so the text was used as it is.")
	}
}
