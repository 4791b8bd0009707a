package locator

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// roleStep takes getByRole's arguments.
func roleStep(role string, options map[string]any) (Step, error) {
	exact, _ := options["exact"].(bool)
	step := Step{Kind: "role", Value: strings.ToLower(role), States: map[string]any{}}
	for name, value := range options {
		_, isBool := value.(bool)
		_, isNumber := value.(int)
		var fits bool
		switch match := matchOf(value, exact); name {
		case "exact":
			continue
		case "name":
			step.Match, fits = match, match != nil
		case "description":
			step.States[name], fits = match, match != nil
		case "checked", "pressed":
			step.States[name], fits = value, isBool || value == "mixed"
		case "disabled", "expanded", "includeHidden", "selected":
			step.States[name], fits = value, isBool
		case "level":
			step.States[name], fits = value, isNumber
		default:
			return step, fmt.Errorf("getByRole() has no option %q", name)
		}
		if !fits {
			return step, fmt.Errorf("the option %q has the wrong kind of value", name)
		}
	}
	return step, nil
}

var (
	roleName      = lazily(`^[\w-]+\s*`)
	roleAttribute = lazily(`(?s)^\[\s*([\w-]+)\s*(?:([*^$|~]?=)\s*` +
		`("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|/(?:[^/\\[]|\\.|\[(?:[^\]\\]|\\.)*\])+/[a-z]*|[^\s\]]+)\s*([iIsS]?))?\s*\]\s*`)
)

// parseRole reads button[name="Go"][pressed]. In the internal form, a name that ignores case may be a part of the whole.
func parseRole(body string, internal bool) (Step, error) {
	role, options := roleName().FindString(body), map[string]any{}
	for rest := body[len(role):]; rest != "" || role == ""; {
		attribute := roleAttribute().FindStringSubmatch(rest)
		if attribute == nil || role == "" {
			return Step{}, fmt.Errorf(`role=%s is not of the form role=button[name="Save"][pressed]`, body)
		}
		rest = rest[len(attribute[0]):]
		name, operator, value := strings.Replace(attribute[1], "include-hidden", "includeHidden", 1), attribute[2], attribute[3]
		anyCase := strings.EqualFold(attribute[4], "i")
		switch number, err := strconv.Atoi(unquote(value)); {
		case operator == "":
			options[name] = true
		case (name == "name" || name == "description") && internal && anyCase && operator == "=":
			options[name] = &Match{Text: unquote(value)}
		case name == "name" || name == "description":
			options[name] = operatorMatch(operator, value, anyCase)
		case operator != "=":
			return Step{}, fmt.Errorf("%s cannot be compared with %s", name, operator)
		case err == nil:
			options[name] = number
		case value == "true" || value == "false":
			options[name] = value == "true"
		default:
			options[name] = unquote(value)
		}
	}
	return roleStep(strings.TrimSpace(role), options)
}

// operatorMatch compares as CSS compares an attribute.
func operatorMatch(operator, value string, anyCase bool) *Match {
	match := textMatch(value)
	if match.Exact = match.Regex == nil; match.Regex != nil || operator == "=" && !anyCase {
		return match
	}
	form := map[string]string{"=": "^%s$", "*=": "%s", "^=": "^%s", "$=": "%s$", "|=": "^%s(-|$)", "~=": "(^| )%s( |$)"}[operator]
	match = &Match{Regex: new(fmt.Sprintf(form, regexp.QuoteMeta(strings.Join(strings.Fields(match.Text), " "))))}
	if anyCase {
		match.Flags = "i"
	}
	return match
}
