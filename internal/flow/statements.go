package flow

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// writer builds a flow's source.
type writer struct {
	Options
	names map[string]string // of the parameters, by value
	boxes map[string]string // the parameter that ticks each checkbox, by its locator
	typed map[string]bool   // the values that some step entered

	lines     []string
	pages     map[string]string // the variable of each tab
	used      map[string]bool   // parameters
	secrets   []string
	passwords map[string]string // the secret that stands for what was typed into each field
	notes     []string

	current *step
	flaw    string // why the statement under way cannot run
}

func newWriter(options Options, steps []*step) (*writer, error) {
	w := &writer{
		Options: options, names: map[string]string{}, boxes: map[string]string{}, typed: map[string]bool{},
		pages: map[string]string{}, used: map[string]bool{}, passwords: map[string]string{},
	}
	for _, name := range slices.Sorted(maps.Keys(options.Parameters)) {
		value := options.Parameters[name]
		if strings.TrimSpace(name) == "" || value == "" {
			return nil, fmt.Errorf("the parameter %q needs a name, and the value that was typed or chosen", name)
		}
		if box := boxFor(name, value, steps); box != "" {
			w.boxes[box] = name
			continue
		}
		if other, taken := w.names[value]; taken {
			return nil, fmt.Errorf("the parameters %q and %q have the same value, so their steps cannot be told apart. "+
				"Do the chore with different values, or name one and edit the file", other, name)
		}
		w.names[value] = name
	}
	for _, s := range steps {
		for _, call := range slices.Concat(s.Replay.Calls, s.answers) {
			if len(call.Args) > 0 && slices.Contains(entering, call.Method) {
				w.typed[fmt.Sprint(call.Args[0])] = true
			}
		}
	}
	return w, nil
}

// boxFor returns the checkbox that was set to a parameter's value. Of several, it is the one with the parameter's name.
func boxFor(name, value string, steps []*step) string {
	var boxes []string
	for _, s := range steps {
		if call := s.Replay.Calls[0]; call.Method == "setChecked" && strings.EqualFold(fmt.Sprint(call.Args[0]), value) {
			boxes = append(boxes, call.On)
		}
	}
	if len(boxes) > 1 {
		boxes = slices.DeleteFunc(boxes, func(box string) bool { return !strings.Contains(strings.ToLower(box), strings.ToLower(name)) })
	}
	if len(boxes) != 1 {
		return ""
	}
	return boxes[0]
}

func (w *writer) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(w.notes, note) {
		w.notes = append(w.notes, note)
	}
}

// add writes a statement. One that cannot run stops the flow, since the steps after it might do harm without it.
func (w *writer) add(statement string) {
	if w.flaw != "" {
		w.note("The flow stops where %s; write that step by hand.", w.flaw)
		statement = "throw new Error(" + locator.Literal("Write this step by hand, since "+w.flaw+": "+statement) + ");"
	}
	w.lines, w.flaw = append(w.lines, statement), ""
}

func (w *writer) newPage(tab string) string {
	if w.pages[tab] = "page"; len(w.pages) > 1 {
		w.pages[tab] = fmt.Sprint("page", len(w.pages))
	}
	return w.pages[tab]
}

// enterTab writes the way to a step's tab, on its first use. The end of a longer chore is not anchored:
// it may be meant for any page of a kind, and going back to the first would change the wrong record.
func (w *writer) enterTab(s *step, origin string, anchored bool) {
	if w.current = s; w.pages[s.Tab] != "" {
		return
	}
	page := w.newPage(s.Tab)
	if page != "page" {
		w.add("const " + page + " = await page.context().newPage();")
	}
	switch {
	case s.Replay.Calls[0].Method == "goto":
	case !anchored || origin == "":
		w.note("The flow does not open its first page; it begins wherever the tab is.")
	case origin == "about:blank":
	case page == "page": // Loading it again would lose what the user has prepared there.
		address := w.address(origin)
		w.add("if (page.url() !== " + address + ") await page.goto(" + address + ");")
	default:
		w.add("await " + page + ".goto(" + w.address(origin) + ");")
	}
}

func (w *writer) step(s *step) {
	page, calls := w.pages[s.Tab], s.Replay.Calls
	for _, call := range calls[:len(calls)-1] {
		w.add("await " + w.call(page, call) + ";")
	}
	last := w.call(page, calls[len(calls)-1])
	if len(s.popups)+len(s.answers) == 0 {
		w.add("await " + last + ";")
		return
	}
	var popups, waits []string
	for _, tab := range s.popups {
		popups, waits = append(popups, w.newPage(tab)), append(waits, page+".waitForEvent('popup')")
	}
	if len(popups) > 1 {
		w.flaw = "one step opened several tabs"
	}
	if len(s.answers) > 0 {
		waits = append(waits, w.answering(page, s.answers))
	}
	statement := "await Promise.all([\n    " + strings.Join(append(waits, last), ",\n    ") + ",\n  ]);"
	if len(popups) > 0 {
		statement = "const [" + strings.Join(popups, ", ") + "] = " + statement
	}
	w.add(statement)
}

// answering waits for the next dialog before it answers this one, because the answer is what opens the next.
func (w *writer) answering(page string, answers []locator.Call) string {
	first := answers[0]
	variable := strings.TrimPrefix(first.On, "file")
	answer := variable + "." + first.Method + "(" + w.arguments(page, first) + ")"
	if len(answers) > 1 {
		answer = "Promise.all([" + w.answering(page, answers[1:]) + ", " + answer + "])"
	}
	return fmt.Sprintf("%s.waitForEvent('%s').then(%s => %s)", page, first.On, variable, answer)
}

func (w *writer) call(page string, call locator.Call) string {
	receiver := page
	switch call.On {
	case "":
		if len(call.Args) == 1 && call.Method == "goto" {
			return page + ".goto(" + w.address(fmt.Sprint(call.Args[0])) + ")"
		}
	case journal.ByHand:
		w.flaw = "no script can do it"
		return call.Method
	case "keyboard", "mouse", "touchscreen":
		receiver += "." + call.On
	default:
		receiver = w.locator(page, call.On)
	}
	if call.Expect {
		receiver = "expect(" + receiver + ")"
	}
	return receiver + "." + call.Method + "(" + w.arguments(page, call) + ")"
}

// source asks for each secret first, so that a missing one stops the flow before it has done anything.
func (w *writer) source() string {
	var opening []string
	for _, name := range w.secrets {
		opening = append(opening, "const "+secretVariable(name)+" = secret("+locator.Literal(name)+");")
	}
	return "async (page, args) => {\n  " + strings.Join(append(opening, w.lines...), "\n  ") + "\n}\n"
}
