package session

import (
	"cmp"
	"html"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/mcpextension/mcp-extension/relay/browser"
	"github.com/mcpextension/mcp-extension/relay/page"
)

const (
	// A shorter password is still hidden in its field, but hunting for it everywhere would garble ordinary text.
	minPasswordLength = 6
	maxMasks          = 2000
)

// redactor hides secrets in whatever leaves the relay.
type redactor struct {
	params *regexp.Regexp

	mu       sync.Mutex // guards the fields below
	masks    map[string]string
	replacer *strings.Replacer // nil when masks has changed
}

func newRedactor(secrets map[string]string, params []string) *redactor {
	r := &redactor{masks: map[string]string{}}
	for name, value := range secrets {
		r.add(value, "<secret>"+name+"</secret>")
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

func (r *redactor) addPassword(password string) {
	if len(password) >= minPasswordLength {
		r.add(password, "<password>")
	}
}

// add hides a value in each of the spellings that replies and pages give it.
func (r *redactor) add(value, mask string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if strings.TrimSpace(value) == "" || r.masks[value] != "" || len(r.masks) > maxMasks {
		return
	}
	unquote := func(quoted string) string { return quoted[1 : len(quoted)-1] }
	query := url.QueryEscape(value)
	component := strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*").Replace(query)
	for _, spelling := range []string{
		value, strings.Join(strings.Fields(value), " "), unquote(string(browser.Encode(value))), unquote(strconv.Quote(value)),
		unquote(page.Literal(value)), html.EscapeString(value), url.PathEscape(value), query, component,
		strings.NewReplacer("%2A", "*", "~", "%7E").Replace(query),
	} {
		r.masks[spelling] = mask
	}
	r.replacer = nil
}

func (r *redactor) redact(text string) string {
	r.mu.Lock()
	if r.replacer == nil && len(r.masks) > 0 {
		var pairs []string
		// Longest first, so that one secret inside another leaves no remainder.
		for _, spelling := range slices.SortedFunc(maps.Keys(r.masks), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
			pairs = append(pairs, r.masks[spelling], r.masks[spelling], spelling, r.masks[spelling])
		}
		r.replacer = strings.NewReplacer(pairs...)
	}
	replacer := r.replacer
	r.mu.Unlock()
	if replacer != nil {
		text = replacer.Replace(text)
	}
	if r.params != nil {
		text = r.params.ReplaceAllString(text, "${1}<redacted>")
	}
	return text
}
