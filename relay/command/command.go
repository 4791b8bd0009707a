package command

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
)

const (
	maxLineBytes = 4 << 20
	maxCommands  = 100
	maxWait      = 5 * time.Minute
)

// Command is one checked command. Which fields are set depends on its verb.
type Command struct {
	*Spec
	Source  string // as it was typed
	Target  string
	Text    string
	Mode    string // the keyword that picks a variant, in lower case
	Words   []string
	Numbers []float64
	Count   int
	Timeout time.Duration
	Options map[string]string // by long name; a switch that is on has the value "true"
}

var errMissing = errors.New("Missing command. Example: navigate example.com. Send --help for the list")

// Parse checks a whole line before any of it can run.
func Parse(line string) ([]Command, error) {
	if len(line) > maxLineBytes {
		return nil, fmt.Errorf("browser_tool requires a line of at most %d MB; split it over several calls", maxLineBytes>>20)
	}
	parts, err := split(line)
	switch {
	case err != nil:
		return nil, err
	case len(parts) == 0:
		return nil, errMissing
	case len(parts) > maxCommands:
		return nil, fmt.Errorf("browser_tool requires a batch of at most %d commands; split it over several calls", maxCommands)
	}
	commands := make([]Command, len(parts))
	for i, words := range parts {
		if commands[i], err = build(words, false); err != nil {
			return nil, err
		}
	}
	return commands, nil
}

// FromWords makes one command of words that are taken as they are.
func FromWords(texts []string) (Command, error) {
	if len(texts) == 0 || strings.TrimSpace(texts[0]) == "" {
		return Command{}, errMissing
	}
	words := make([]word, len(texts))
	for i, text := range texts {
		words[i] = word{text: text, raw: text, gap: " "}
	}
	return build(words, true)
}

func build(words []word, literal bool) (Command, error) {
	verb := strings.ToLower(words[0].text)
	if verb == "help" || verb == "-h" {
		verb = "--help"
	}
	index := slices.IndexFunc(Table, func(spec *Spec) bool { return spec.Verb == verb })
	if index < 0 {
		verb = verb[:min(len(verb), 40)]
		nearest := slices.MinFunc(Table, func(a, b *Spec) int {
			return levenshtein.ComputeDistance(verb, a.Verb) - levenshtein.ComputeDistance(verb, b.Verb)
		})
		return Command{}, fmt.Errorf("Unknown browser_tool command %q. Did you mean %s? Example: %s. Send --help for the list",
			verb, nearest.Verb, nearest.Example)
	}
	spec := Table[index]
	a := &arguments{words: words[1:], literal: literal}
	a.Command = Command{Spec: spec, Source: freeText(words, func(w word) string { return w.raw }), Options: map[string]string{}}
	if spec.Stops {
		a.flag("continue")
	}
	if spec.read != nil {
		spec.read(a)
	}
	if len(a.words) > 0 {
		a.fail("requires other arguments than %.40q", a.words[0].text)
	}
	if a.problem != "" {
		return Command{}, fmt.Errorf("%s %s. Usage: %s. Example: %s", spec.Verb, a.problem, spec.Usage(), spec.Example)
	}
	return a.Command, nil
}

// arguments reads a command's words into its fields, and keeps the first problem.
type arguments struct {
	Command
	words   []word
	literal bool
	problem string
}

func (a *arguments) fail(format string, args ...any) {
	if a.problem == "" {
		a.problem = fmt.Sprintf(format, args...)
	}
}

func (a *arguments) next(what string) string {
	if len(a.words) == 0 {
		a.fail("requires %s", what)
		return ""
	}
	w := a.words[0]
	a.words = a.words[1:]
	return w.text
}

var quotedOrEscaped = regexp.MustCompile(`\\.|"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`)

// target reads a ref, a selector or a locator, which runs on over spaces until its brackets close.
func (a *arguments) target() {
	depth := 0
	for i := 0; i < len(a.words) && !a.literal && !a.words[0].quoted; i++ {
		bare := quotedOrEscaped.ReplaceAllString(a.words[i].raw, "")
		depth += strings.Count(bare, "(") + strings.Count(bare, "[") - strings.Count(bare, ")") - strings.Count(bare, "]")
		if depth <= 0 && i > 0 {
			a.Target, a.words = codeText(a.words[:i+1]), a.words[i+1:]
			return
		} else if depth <= 0 {
			break
		}
	}
	a.Target = a.next("a ref")
}

func (a *arguments) rest(what string, join func([]word) string) {
	if len(a.words) == 0 {
		a.fail("requires %s", what)
	}
	if a.literal {
		join = bareWords
	}
	a.Text, a.words = join(a.words), nil
}

func (a *arguments) restAsWords() {
	for len(a.words) > 0 {
		a.Words = append(a.Words, a.next(""))
	}
}

func (a *arguments) number(text, names string) float64 {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) || math.Abs(n) > 1e9 {
		a.fail("%s must be numbers", names)
	}
	return n
}

func (a *arguments) numbers(names string) {
	if count := len(strings.Fields(names)); len(a.words) < count {
		a.fail("requires %s", names)
	}
	for range strings.FieldsSeq(names) {
		a.Numbers = append(a.Numbers, a.number(a.next(names), names))
	}
}

var decimal = regexp.MustCompile(`^-?\d*\.?\d+$`)

func (a *arguments) nextIsNumber() bool {
	return len(a.words) > 0 && !a.words[0].quoted && decimal.MatchString(a.words[0].text)
}

// count reads an optional positive number.
func (a *arguments) count(fallback, most int) {
	if a.Count = fallback; a.nextIsNumber() {
		if a.Count = min(int(a.number(a.next(""), "counts")), most); a.Count < 1 {
			a.fail("requires a count of at least 1")
		}
	}
}

func (a *arguments) duration(text string) {
	if a.Timeout = time.Duration(a.number(text, "timeouts") * float64(time.Millisecond)); a.Timeout < 0 || a.Timeout > maxWait {
		a.fail("requires a timeout of 0 to %d ms", maxWait.Milliseconds())
	}
}

// timeout reads an optional number of milliseconds.
func (a *arguments) timeout(fallback time.Duration) {
	if a.Timeout = fallback; len(a.words) > 0 {
		a.duration(a.next(""))
	}
}

// mode reads one of some keywords, if one is next.
func (a *arguments) mode(keywords ...string) bool {
	if len(a.words) == 0 || !slices.Contains(keywords, strings.ToLower(a.words[0].text)) {
		return false
	}
	a.Mode = strings.ToLower(a.next(""))
	return true
}

func (a *arguments) requireMode(keywords ...string) {
	if !a.mode(keywords...) {
		a.fail("requires one of %s", strings.Join(keywords, ", "))
	}
}

func (w word) isOption() bool { return !w.quoted && strings.HasPrefix(w.text, "--") }

// flag takes a switch out of the words, wherever it is.
func (a *arguments) flag(name string, aliases ...string) {
	a.words = slices.DeleteFunc(a.words, func(w word) bool {
		found := !w.quoted && (w.text == "--"+name || slices.Contains(aliases, w.text))
		if found {
			a.Options[name] = "true"
		}
		return found
	})
}

// option takes out an option and its value, which runs up to the next option.
func (a *arguments) option(name string, join func([]word) string) (value string, given bool) {
	start := slices.IndexFunc(a.words, func(w word) bool { return w.isOption() && w.text == "--"+name })
	if start < 0 {
		return "", false
	}
	end := start + 1
	for end < len(a.words) && !a.words[end].isOption() {
		end++
	}
	if end == start+1 {
		a.fail("requires a value after --%s", name)
	}
	a.Options[name] = join(a.words[start+1 : end])
	a.words = slices.Delete(a.words, start, end)
	return a.Options[name], true
}
