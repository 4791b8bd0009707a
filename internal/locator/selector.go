package locator

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
)

// Step is one link of a locator. The helper's locate.js gives each kind its meaning, except "frame",
// which goes into the frame that the steps before it found.
type Step struct {
	Kind   string         `json:"kind"`
	Value  string         `json:"value,omitzero"`
	Index  int            `json:"index,omitzero"`
	Match  *Match         `json:"match,omitzero"`
	Inner  []Step         `json:"inner,omitzero"`
	Not    bool           `json:"not,omitzero"`
	States map[string]any `json:"states,omitzero"`
}

// Match is a text or a JavaScript regular expression to look for.
type Match struct {
	Text  string  `json:"text,omitzero"`
	Exact bool    `json:"exact,omitzero"`
	Regex *string `json:"regex,omitzero"`
	Flags string  `json:"flags,omitzero"`
}

// lazily keeps a pattern out of the program's start.
func lazily(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

var (
	refPattern    = lazily(`^(?:@|aria-ref=|\[?ref=)?e(\d{1,15})\]?$`)
	enginePattern = lazily(`(?s)^(\*?)\s*((?:internal:)?[\w-]+)(:light)?\s*=(.*)$`)
	regexLiteral  = lazily(`(?s)^/(.+)/([dgimsuvy]*)$`)
	// Quotes mean nothing in a text that does not start with one.
	bareText = lazily("^\\s*\\*?text\\s*=\\s*[^\\s\"'`]")
)

// ParseSelector reads a ref, or a selector in Playwright's language. One that is malformed is left for the page to refuse.
func ParseSelector(selector string) []Step {
	steps, err := parseSelector(selector)
	if err != nil {
		return []Step{{Kind: "css", Value: selector}}
	}
	return steps
}

func parseSelector(selector string) (steps []Step, err error) {
	captured := 0
	for _, part := range splitChain(selector) {
		part = strings.TrimSpace(part)
		star, engine, light, body := "", impliedEngine(part), "", part
		if match := enginePattern().FindStringSubmatch(part); match != nil && engine != "ref" {
			star, engine, light, body = match[1], match[2], match[3], strings.TrimSpace(match[4])
		}
		step, err := engineStep(engine, body)
		if err != nil {
			return nil, err
		}
		if steps = append(steps, step); light != "" {
			steps = append(steps, Step{Kind: "light"})
		}
		if star != "" && captured > 0 {
			return nil, errors.New("only one of its parts can be captured with *")
		} else if star != "" {
			captured = len(steps)
		}
	}
	if captured > 0 && captured < len(steps) {
		return append(steps[:captured:captured], Step{Kind: "has", Inner: steps[captured:]}), nil
	}
	return steps, nil
}

func impliedEngine(part string) string {
	switch {
	case refPattern().MatchString(part):
		return "ref"
	case strings.HasPrefix(strings.TrimLeft(part, "("), "//"), strings.HasPrefix(part, ".."):
		return "xpath"
	case isQuoted(part):
		return "text"
	default:
		return "css"
	}
}

func engineStep(engine, body string) (Step, error) {
	switch engine {
	case "ref":
		match := refPattern().FindStringSubmatch(body)
		if match == nil {
			return Step{}, fmt.Errorf("%q is not a ref", body)
		}
		number, err := strconv.Atoi(match[1])
		return Step{Kind: "ref", Index: number}, err
	case "css", "xpath":
		if body == "" {
			return Step{}, errors.New("one of its parts is empty")
		}
		return Step{Kind: engine, Value: body}, nil
	case "text":
		if isQuoted(body) {
			return Step{Kind: "ownText", Match: textMatch(body)}, nil
		}
		return Step{Kind: "text", Match: textMatch(body)}, nil
	case "role":
		return parseRole(body, false)
	case "nth":
		index, err := strconv.Atoi(body)
		if err != nil {
			return Step{}, fmt.Errorf("nth= needs a whole number, not %q", body)
		}
		return Step{Kind: "nth", Index: index}, nil
	case "visible":
		return Step{Kind: "visible", Not: body != "true"}, nil
	case "id", "data-testid", "data-test-id", "data-test":
		return Step{Kind: "attribute", Value: engine, Match: &Match{Text: unquote(body), Exact: true}}, nil
	default:
		return internalStep(engine, body)
	}
}

// internalStep reads the forms in which Playwright prints its own locators, and which agents copy from its messages.
func internalStep(engine, body string) (Step, error) {
	switch name, _ := strings.CutPrefix(engine, "internal:"); engine {
	case "internal:role":
		return parseRole(body, true)
	case "internal:text", "internal:label":
		return Step{Kind: name, Match: flaggedMatch(body)}, nil
	case "internal:has-text", "internal:has-not-text":
		return Step{Kind: "hasText", Match: flaggedMatch(body), Not: name == "has-not-text"}, nil
	case "internal:attr", "internal:testid":
		attribute, value, _ := strings.Cut(strings.TrimSuffix(strings.TrimPrefix(body, "["), "]"), "=")
		return Step{Kind: "attribute", Value: attribute, Match: flaggedMatch(value)}, nil
	case "internal:has", "internal:has-not", "internal:and", "internal:or", "internal:chain":
		var selector string
		if json.Unmarshal([]byte(body), &selector) != nil {
			return Step{}, fmt.Errorf("%s= needs a selector in double quotes", engine)
		}
		inner, err := parseSelector(selector)
		kind := strings.NewReplacer("-not", "", "chain", "within").Replace(name)
		return Step{Kind: kind, Inner: inner, Not: name == "has-not"}, err
	case "internal:control":
		if body == "enter-frame" {
			return Step{Kind: "frame"}, nil
		}
	}
	return Step{}, fmt.Errorf("%s= is not a kind of selector; there are css=, text=, role=, xpath=, id=, data-testid= and nth=", engine)
}

func isQuoted(text string) bool {
	return len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0]
}

// unquote takes off quotes, if there are any. A backslash within them stands for the character after it.
func unquote(text string) string {
	if !isQuoted(text) {
		return text
	}
	var plain strings.Builder
	for i := 1; i < len(text)-1; i++ {
		if text[i] == '\\' && i < len(text)-2 {
			i++
		}
		plain.WriteByte(text[i])
	}
	return plain.String()
}

func textMatch(text string) *Match {
	if regex := regexLiteral().FindStringSubmatch(text); regex != nil {
		return &Match{Regex: &regex[1], Flags: regex[2]}
	}
	return &Match{Text: unquote(text), Exact: isQuoted(text)}
}

// flaggedMatch is textMatch where an i after the quotes makes the match loose, and an s leaves it exact.
func flaggedMatch(text string) *Match {
	if quoted := strings.TrimRight(text, "is"); isQuoted(quoted) {
		return &Match{Text: unquote(quoted), Exact: !strings.HasSuffix(text, "i")}
	}
	return textMatch(text)
}

// splitChain cuts at each >> outside quotes.
func splitChain(selector string) (parts []string) {
	var quote byte
	start := 0
	for i := 0; i < len(selector); i++ {
		switch c := selector[i]; {
		case c == '\\':
			i++
		case quote != 0:
			if c == quote {
				quote = 0
			}
		case (c == '"' || c == '\'' || c == '`') && !bareText().MatchString(selector[start:]):
			quote = c
		case strings.HasPrefix(selector[i:], ">>"):
			parts = append(parts, selector[start:i])
			i++
			start = i + 1
		}
	}
	return append(parts, selector[start:])
}
