// Package locator holds targets and calls as data: parsed once from what an agent wrote, and printed as code.
package locator

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

const maxTargetBytes = 4096

// Target names one element.
type Target struct {
	Text  string // as the agent wrote it
	Steps []Step
	// Code is the Playwright locator, without "page.". For a ref it is filled in when the element is found.
	Code string
}

var locatorCall = lazily(`^(?:page\.)?(getBy\w+|locator|frameLocator)\(`)

// Parse reads a ref, a selector, or a locator such as getByRole('button', { name: 'Save' }).
// A locator is parsed, never run.
func Parse(text, testIDAttribute string) (*Target, error) {
	text = strings.TrimSpace(text)
	switch {
	case text == "":
		return nil, errors.New("target is empty; pass a ref from browser_snapshot, such as e12")
	case len(text) > maxTargetBytes:
		return nil, fmt.Errorf("target is over the limit of %d bytes; pass a ref from browser_snapshot", maxTargetBytes)
	case refPattern().MatchString(text):
		return &Target{Text: text, Steps: ParseSelector(text)}, nil
	case !locatorCall().MatchString(text):
		steps, err := parseSelector(text)
		if err != nil {
			return nil, fmt.Errorf("%q is not a valid selector: %w", text, err)
		}
		return &Target{Text: text, Steps: steps, Code: "locator(" + Literal(text) + ")"}, nil
	}
	var steps []Step
	written, err := parseChain(text)
	if err == nil {
		steps, err = locatorReader{testIDAttribute}.steps(written)
	}
	if err != nil {
		return nil, fmt.Errorf("the locator %s cannot be used: %w; write one such as getByRole('button', { name: 'Save' })", text, err)
	}
	return &Target{Text: text, Steps: steps, Code: strings.TrimPrefix(text, "page.")}, nil
}

type locatorReader struct{ testIDAttribute string }

func (r locatorReader) steps(written chain) (steps []Step, err error) {
	for _, call := range written {
		if steps, err = r.extend(steps, call); err != nil {
			return nil, err
		}
	}
	return steps, nil
}

func (r locatorReader) extend(steps []Step, call link) ([]Step, error) {
	method := call.method
	text, isText := call.arg(0).(string)
	inner, isLocator := call.arg(0).(chain)
	index, isIndex := call.arg(0).(int)
	options, _ := call.arg(1).(Options)
	switch {
	case strings.HasPrefix(method, "getBy"):
		step, err := r.getBy(method, call.arg(0), maps.Collect(options.all()))
		return append(steps, step), err
	case method == "locator" && isText:
		more, err := parseSelector(text)
		if err != nil {
			return nil, err
		}
		return r.filter(append(steps, more...), options)
	case method == "locator" && isLocator:
		more, err := r.inSameFrame(steps, inner)
		if err != nil {
			return nil, err
		}
		return r.filter(append(steps, Step{Kind: "within", Inner: more}), options)
	case len(options) > 0:
		return nil, fmt.Errorf("%s() has no option %q", method, options[0])
	case method == "filter":
		options, _ = call.arg(0).(Options)
		return r.filter(steps, options)
	case (method == "and" || method == "or") && isLocator:
		more, err := r.inSameFrame(steps, inner)
		return append(steps, Step{Kind: method, Inner: more}), err
	case method == "frameLocator" && isText:
		more, err := parseSelector(text)
		return append(append(steps, more...), Step{Kind: "frame"}), err
	case method == "contentFrame":
		return append(steps, Step{Kind: "frame"}), nil
	case method == "owner" && endsInFrame(steps):
		return steps[:len(steps)-1], nil
	case method == "describe" && isText:
		return steps, nil
	case method == "visible":
		return append(steps, Step{Kind: "visible"}), nil
	case method == "nth" && isIndex, method == "first":
		return pick(steps, index), nil
	case method == "last":
		return pick(steps, -1), nil
	default:
		return nil, notAMethod(method)
	}
}

func notAMethod(name string) error {
	return fmt.Errorf("%s() is not a locator method, or has the wrong arguments", name)
}

func isFrame(step Step) bool        { return step.Kind == "frame" }
func endsInFrame(steps []Step) bool { return len(steps) > 0 && isFrame(steps[len(steps)-1]) }

// pick takes one of the matches, which for a frame locator are the frames.
func pick(steps []Step, index int) []Step {
	at := len(steps)
	if endsInFrame(steps) {
		at--
	}
	return slices.Insert(steps, at, Step{Kind: "nth", Index: index})
}

// inSameFrame reads a locator that is an argument of outer, and leaves out the way to the frame that both are in.
func (r locatorReader) inSameFrame(outer []Step, written chain) ([]Step, error) {
	steps, err := r.steps(written)
	way := len(steps)
	for way > 0 && !isFrame(steps[way-1]) {
		way--
	}
	if way > 0 && (way > len(outer) || !reflect.DeepEqual(steps[:way], outer[:way]) || slices.ContainsFunc(outer[way:], isFrame)) {
		return nil, errors.New("locators that are combined must be in the same frame")
	}
	return steps[way:], err
}

func (r locatorReader) getBy(method string, first any, options map[string]any) (Step, error) {
	if role, isText := first.(string); isText && method == "getByRole" {
		return roleStep(role, options)
	}
	for name := range options {
		if name != "exact" || method == "getByTestId" {
			return Step{}, fmt.Errorf("%s() has no option %q", method, name)
		}
	}
	step, known := map[string]Step{
		"getByText":        {Kind: "text"},
		"getByLabel":       {Kind: "label"},
		"getByTestId":      {Kind: "attribute", Value: r.testIDAttribute},
		"getByPlaceholder": {Kind: "attribute", Value: "placeholder"},
		"getByAltText":     {Kind: "attribute", Value: "alt"},
		"getByTitle":       {Kind: "attribute", Value: "title"},
	}[method]
	if step.Match = matchOf(first, options["exact"] == true || method == "getByTestId"); !known || step.Match == nil {
		return step, notAMethod(method)
	}
	return step, nil
}

func matchOf(value any, exact bool) *Match {
	if text, ok := value.(string); ok {
		return &Match{Text: text, Exact: exact}
	}
	regex, _ := value.(*Match)
	return regex
}

func (r locatorReader) filter(steps []Step, options Options) ([]Step, error) {
	for name, value := range options.all() {
		match := matchOf(value, false)
		written, isLocator := value.(chain)
		visible, isBool := value.(bool)
		switch {
		case (name == "hasText" || name == "hasNotText") && value == "": // Playwright takes it for no filter.
		case (name == "hasText" || name == "hasNotText") && match != nil:
			steps = append(steps, Step{Kind: "hasText", Match: match, Not: name == "hasNotText"})
		case (name == "has" || name == "hasNot") && isLocator:
			inner, err := r.inSameFrame(steps, written)
			if err != nil {
				return nil, err
			}
			steps = append(steps, Step{Kind: "has", Inner: inner, Not: name == "hasNot"})
		case name == "visible" && isBool:
			steps = append(steps, Step{Kind: "visible", Not: !visible})
		default:
			return nil, fmt.Errorf("the filter %q is unknown, or has the wrong kind of value", name)
		}
	}
	return steps, nil
}
