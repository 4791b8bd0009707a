package locator

import (
	"regexp"
	"strconv"
	"strings"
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

var (
	refPattern    = regexp.MustCompile(`^(?:@|aria-ref=|\[?ref=)?e(\d{1,15})\]?$`)
	enginePattern = regexp.MustCompile(`(?s)^(css|xpath|role|text|id|data-testid|nth|visible)=(.*)$`)
	regexLiteral  = regexp.MustCompile(`(?s)^/(.+)/([a-z]*)$`)
	// Playwright's own pseudo-classes, where they end a compound selector.
	pseudoPattern = regexp.MustCompile(`:(?:visible|(has-text|text-is|text)\(("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\))(\s|:|$)`)
)

// ParseSelector reads a ref, CSS, XPath, or Playwright's text=, nth= and >> forms.
func ParseSelector(selector string) (steps []Step) {
	for _, part := range splitChain(selector) {
		part = strings.TrimSpace(part)
		engine, body := "css", part
		if match := enginePattern.FindStringSubmatch(part); match != nil {
			engine, body = match[1], match[2]
		}
		switch ref := refPattern.FindStringSubmatch(part); {
		case ref != nil:
			number, _ := strconv.Atoi(ref[1])
			steps = append(steps, Step{Kind: "ref", Index: number})
		case engine == "xpath", strings.HasPrefix(part, "//"), strings.HasPrefix(part, ".."), strings.HasPrefix(part, "(//"):
			steps = append(steps, Step{Kind: "xpath", Value: body})
		case engine == "text", isQuoted(part):
			steps = append(steps, Step{Kind: "text", Match: textMatch(body)})
		case engine == "role":
			steps = append(steps, parseRole(part, body))
		case engine == "nth":
			index, _ := strconv.Atoi(body)
			steps = append(steps, Step{Kind: "nth", Index: index})
		case engine == "visible":
			steps = append(steps, Step{Kind: "visible", Not: body == "false"})
		case engine != "css":
			steps = append(steps, Step{Kind: "attribute", Value: engine, Match: &Match{Text: textMatch(body).Text, Exact: true}})
		default:
			steps = appendCSS(steps, body)
		}
	}
	return steps
}

var (
	roleSelector  = regexp.MustCompile(`^(\w+)((?:` + roleAttribute.String() + `)*)$`)
	roleAttribute = regexp.MustCompile(`\[\s*(name|checked|disabled|expanded|level|pressed|selected|include-hidden)\s*` +
		`(?:=\s*("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|/(?:[^/\\]|\\.)+/[a-z]*|\w+)\s*([is]?))?\s*\]`)
)

// parseRole reads button[name="Go"][pressed]. What it cannot read is left as CSS, which the page refuses by name.
func parseRole(whole, body string) Step {
	parts := roleSelector.FindStringSubmatch(body)
	if parts == nil {
		return Step{Kind: "css", Value: whole}
	}
	step := Step{Kind: "role", Value: parts[1], States: map[string]any{}}
	for _, attribute := range roleAttribute.FindAllStringSubmatch(parts[2], -1) {
		name, value := strings.Replace(attribute[1], "-h", "H", 1), attribute[2]
		switch number, err := strconv.Atoi(value); {
		case name == "name" && attribute[3] == "i":
			step.Match = &Match{Regex: new("^" + regexp.QuoteMeta(textMatch(value).Text) + "$"), Flags: "i"}
		case name == "name":
			step.Match = textMatch(value)
			step.Match.Exact = true
		case err == nil:
			step.States[name] = number
		case strings.Contains(value, "mixed"):
			step.States[name] = "mixed"
		default:
			step.States[name] = value != "false"
		}
	}
	return step
}

func appendCSS(steps []Step, css string) []Step {
	at := pseudoPattern.FindStringSubmatchIndex(css)
	if at == nil {
		return append(steps, Step{Kind: "css", Value: css})
	}
	before := css[:at[0]]
	if before == "" || strings.HasSuffix(before, " ") {
		before += "*"
	}
	steps = append(steps, Step{Kind: "css", Value: before})
	if at[2] < 0 {
		steps = append(steps, Step{Kind: "visible"})
	} else {
		match := textMatch(css[at[4]:at[5]])
		match.Exact = css[at[2]:at[3]] == "text-is"
		steps = append(steps, Step{Kind: "hasText", Match: match})
	}
	switch rest := css[at[6]:]; {
	case strings.TrimSpace(rest) == "":
		return steps
	case rest[0] == ':':
		return append(steps, Step{Kind: "and", Inner: appendCSS(nil, rest)})
	default:
		return appendCSS(steps, strings.TrimSpace(rest))
	}
}

func isQuoted(text string) bool {
	return len(text) >= 2 && (text[0] == '"' || text[0] == '\'') && text[len(text)-1] == text[0]
}

func textMatch(text string) *Match {
	if regex := regexLiteral.FindStringSubmatch(text); regex != nil {
		return &Match{Regex: &regex[1], Flags: regex[2]}
	}
	if isQuoted(text) {
		return &Match{Text: strings.NewReplacer(`\"`, `"`, `\'`, `'`, `\\`, `\`).Replace(text[1 : len(text)-1]), Exact: true}
	}
	return &Match{Text: text}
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
		case c == '"' || c == '\'':
			quote = c
		case strings.HasPrefix(selector[i:], ">>"):
			parts = append(parts, selector[start:i])
			i++
			start = i + 1
		}
	}
	return append(parts, selector[start:])
}
