package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// Element is an element that a target was found to name.
type Element struct {
	in     *Document
	handle int
}

// Element returns the element behind a handle that the document's helper gave.
func (d *Document) Element(handle int) Element { return Element{d, handle} }

// Site returns the site that the document was cleared under.
func (d *Document) Site() site.Site { return d.site }

// Whole stands for the document, for the helper's methods that take an element or none.
func (d *Document) Whole() Element { return Element{in: d} }

// Document returns the document that holds the element.
func (e Element) Document() *Document { return e.in }

func (e Element) address(args []any) (*Document, []any) {
	return e.in, append([]any{e.handle}, args...)
}

// Read calls one of the helper's reads on the element.
func (e Element) Read(ctx context.Context, method string, result any, args ...any) error {
	d, args := e.address(args)
	return d.Read(ctx, method, result, args...)
}

// Target returns a target that names this element and no other. Errors call it name.
func (e Element) Target(name string) *locator.Target {
	return &locator.Target{Text: name, Code: name, Steps: []locator.Step{{Kind: "handle", Value: strconv.Itoa(e.in.id), Index: e.handle}}}
}

// Matches is what a locator found in the document where it ends.
type Matches struct {
	Count    int      `json:"count"`
	Handles  []int    `json:"handles"`
	Sketches []string `json:"sketches"`
	Code     string   `json:"code"`    // the locator of an only match within its document, if it was asked for
	Summary  string   `json:"summary"` // the role and name of an only match
	in       *Document
}

// Elements returns as many of the matches as were asked for.
func (m Matches) Elements() (elements []Element) {
	for _, handle := range m.Handles {
		elements = append(elements, Element{m.in, handle})
	}
	return elements
}

func (m Matches) only() (Element, error) {
	switch m.Count {
	case 0:
		return Element{}, fault.NotYet("no element matches; take a snapshot to see what is there")
	case 1:
		return Element{m.in, m.Handles[0]}, nil
	default:
		return Element{}, &fault.Obstacle{Kind: fault.ErrAmbiguous, Reason: fmt.Sprintf(
			"it matches %d elements (%s); use a ref, or narrow it down, as with .first()", m.Count, strings.Join(m.Sketches, ", "))}
	}
}

// Wanted says what to report of a locator's matches.
type Wanted struct {
	Handles int `json:"handles"` // at most this many
	// CodeWith names the test id attribute, to have the locator of an only match written.
	CodeWith string `json:"codeWith,omitzero"`
}

// Locate follows a locator through its frames.
func (r *Reader) Locate(ctx context.Context, steps []locator.Step, want Wanted) (Matches, error) {
	d, err := r.Top(ctx)
	switch {
	case err != nil || len(steps) == 0:
	case steps[0].Kind == "handle":
		d, err = r.documentNamed(ctx, steps[0].Value)
	case steps[0].Kind == "inFrame":
		d, err = r.DocumentIn(ctx, tabstate.FrameID(steps[0].Value))
		steps = steps[1:]
	case steps[0].Kind == "ref":
		var found Matches
		if found, err = r.locateRef(ctx, steps[0], want); len(steps) == 1 {
			return found, err
		}
		d = found.in
	}
	for err == nil {
		cut := slices.IndexFunc(steps, func(s locator.Step) bool { return s.Kind == "frame" })
		if cut < 0 {
			return d.Locate(ctx, steps, want)
		}
		var found Matches
		if found, err = d.Locate(ctx, steps[:cut], Wanted{Handles: 1}); err != nil || found.Count == 0 {
			return found, err
		}
		var owner Element
		if owner, err = found.only(); err == nil {
			d, err = r.Content(ctx, owner)
		}
		steps = steps[cut+1:]
	}
	return Matches{}, err
}

func (r *Reader) documentNamed(ctx context.Context, id string) (*Document, error) {
	for _, d := range r.page.openDocuments() {
		if strconv.Itoa(d.id) == id {
			return r.requireDocument(ctx, d.frame)
		}
	}
	return nil, &fault.Obstacle{Reason: "the page was replaced by another", Kind: fault.ErrGone}
}

// Locate follows a locator within the document.
func (d *Document) Locate(ctx context.Context, steps []locator.Step, want Wanted) (Matches, error) {
	found := Matches{in: d}
	if len(steps) == 0 {
		steps = []locator.Step{{Kind: "css", Value: ":root"}}
	}
	if !d.seen && steps[0].Kind != "ref" && steps[0].Kind != "handle" {
		if err := d.findClosedRoots(ctx, true); err != nil {
			return found, err
		}
	}
	err := d.Read(ctx, "locate", &found, steps, want)
	return found, err
}

// locateRef looks for a ref in every frame that may be seen.
func (r *Reader) locateRef(ctx context.Context, ref locator.Step, want Wanted) (Matches, error) {
	for i, f := range r.page.frames() {
		found, err := r.refIn(ctx, f, ref, want)
		if err != nil && i == 0 {
			return Matches{}, err
		}
		if found.Count > 0 {
			return found, r.require(ctx, found.in.site)
		}
	}
	return Matches{}, fault.Refuse("that ref is not on the page: its element is gone or has changed. " +
		"Take a new snapshot and use a ref from it")
}

func (r *Reader) refIn(ctx context.Context, f *tabstate.Frame, ref locator.Step, want Wanted) (Matches, error) {
	if r.page.parentOf(f) != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, frameLimit)
		defer cancel()
	}
	d, err := r.visibleDocument(ctx, f)
	if err != nil {
		return Matches{}, err
	}
	return d.Locate(ctx, []locator.Step{ref}, want)
}

// find returns the one element that a target names now, and gives a ref its code.
func (r *Reader) find(ctx context.Context, target *locator.Target) (Element, error) {
	want := Wanted{Handles: 1}
	if target.Code == "" {
		want.CodeWith = r.page.options.TestIDAttribute
	}
	found, err := r.Locate(ctx, target.Steps, want)
	if err != nil {
		return Element{}, err
	}
	e, err := found.only()
	if err == nil && target.Code == "" {
		target.Code, err = r.throughFrames(ctx, e.in.frame, found.Code)
	}
	if err == nil {
		r.tellWitness(ctx, Subject{Summary: found.Summary, Target: target, Element: &e})
	}
	return e, err
}

// WithElement runs attempt on a target's element until it succeeds, or fails for good, or time runs out.
// An obstacle comes back as "cannot VERB TARGET: …".
func (r *Reader) WithElement(ctx context.Context, verb string, target *locator.Target, attempt func(Element) error) error {
	err := r.Retry(ctx, r.timeout, func() error {
		e, err := r.find(ctx, target)
		if err != nil {
			return err
		}
		return attempt(e)
	})
	if obstacle, is := errors.AsType[*fault.Obstacle](err); is {
		return fmt.Errorf("cannot %s %s: %w", verb, target.Text, fault.Sealed(obstacle))
	}
	return err
}

// CodeFor returns the most readable Playwright locator for an element.
func (r *Reader) CodeFor(ctx context.Context, e Element) (code string, err error) {
	if err := e.Read(ctx, "locatorFor", &code, r.page.options.TestIDAttribute); err != nil {
		return "", err
	}
	return r.throughFrames(ctx, e.in.frame, code)
}

// throughFrames turns a locator within a frame into one from the page.
func (r *Reader) throughFrames(ctx context.Context, f *tabstate.Frame, code string) (string, error) {
	err := r.outwards(ctx, f, func(owner Element) error {
		var outer string
		err := owner.Read(ctx, "locatorFor", &outer, r.page.options.TestIDAttribute)
		code = outer + ".contentFrame()." + code
		return err
	})
	return code, err
}

// State is what can be said of an element at a glance.
type State struct {
	Box       Box      `json:"box"` // in the tab's viewport
	Visible   bool     `json:"visible"`
	Enabled   bool     `json:"enabled"`
	Editable  bool     `json:"editable"`
	Open      bool     `json:"open"` // it shows its options
	Frame     bool     `json:"frame"`
	FileInput bool     `json:"fileInput"`
	Secret    bool     `json:"secret"`
	Labels    []string `json:"labels"` // of the selected options
}

// StateOf returns an element's state.
func (r *Reader) StateOf(ctx context.Context, e Element) (state State, err error) {
	if err := e.Read(ctx, "inspect", &state); err != nil {
		return state, err
	}
	b := state.Box
	right, bottom := b.X+b.Width, b.Y+b.Height
	corners, err := r.toViewport(ctx, e.in.frame, []Point{{X: b.X, Y: b.Y}, {X: right, Y: b.Y}, {X: b.X, Y: bottom}, {X: right, Y: bottom}})
	if err != nil {
		return state, err
	}
	byX, byY := func(a, b Point) int { return cmp.Compare(a.X, b.X) }, func(a, b Point) int { return cmp.Compare(a.Y, b.Y) }
	left, top := slices.MinFunc(corners, byX).X, slices.MinFunc(corners, byY).Y
	state.Box = Box{X: left, Y: top, Width: slices.MaxFunc(corners, byX).X - left, Height: slices.MaxFunc(corners, byY).Y - top}
	return state, nil
}

// CodeIn turns a locator within a document into one from the page.
func (r *Reader) CodeIn(ctx context.Context, d *Document, code string) (string, error) {
	return r.throughFrames(ctx, d.frame, code)
}
