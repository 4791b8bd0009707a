package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Element is an element that a target was found to name.
type Element struct {
	*document
	handle int
}

func (e Element) do(ctx context.Context, method string, result any, args ...any) error {
	return e.call(ctx, method, result, append([]any{e.handle}, args...)...)
}

// Target returns the parsed form of what an agent wrote.
func (v *View) Target(text string) (*Target, error) {
	return ParseTarget(text, v.options.TestIDAttribute)
}

type located struct {
	Count    int      `json:"count"`
	Handles  []int    `json:"handles"`
	Sketches []string `json:"sketches"`
	Code     string   `json:"code"` // the locator of an only match within its document, if it was asked for
	in       *document
}

func (l located) only() (Element, error) {
	switch l.Count {
	case 0:
		return Element{}, notYet("no element matches; take a snapshot to see what is there")
	case 1:
		return Element{l.in, l.Handles[0]}, nil
	default:
		return Element{}, &obstacle{reason: fmt.Sprintf("it matches %d elements (%s); use a ref, or narrow it down, as with .first()",
			l.Count, strings.Join(l.Sketches, ", "))}
	}
}

// wanted says what to report of a locator's matches.
type wanted struct {
	Handles int `json:"handles"` // at most this many
	// CodeWith names the test id attribute, to have the locator of an only match written.
	CodeWith string `json:"codeWith,omitzero"`
}

var oneHandle = wanted{Handles: 1}

// locate follows a locator through its frames.
func (v *View) locate(ctx context.Context, steps []Step, want wanted) (located, error) {
	d, err := v.top(ctx)
	if err == nil && len(steps) > 0 && steps[0].Kind == "ref" {
		var found located
		if found, err = v.locateRef(ctx, steps[0], want); len(steps) == 1 {
			return found, err
		}
		d = found.in
	}
	for err == nil {
		cut := slices.IndexFunc(steps, func(s Step) bool { return s.Kind == "frame" })
		if cut < 0 {
			return d.locate(ctx, steps, want)
		}
		var found located
		if found, err = d.locate(ctx, steps[:cut], oneHandle); err != nil || found.Count == 0 {
			return found, err
		}
		d, err = v.useFrameOf(ctx, found)
		steps = steps[cut+1:]
	}
	return located{}, err
}

func (v *View) useFrameOf(ctx context.Context, found located) (*document, error) {
	owner, err := found.only()
	if err != nil {
		return nil, err
	}
	return v.useChild(ctx, owner)
}

func (v *View) useChild(ctx context.Context, owner Element) (*document, error) {
	f, err := owner.child(ctx, owner.handle)
	if err != nil {
		return nil, err
	}
	return v.use(ctx, f)
}

func (d *document) locate(ctx context.Context, steps []Step, want wanted) (located, error) {
	found := located{in: d}
	if len(steps) == 0 {
		steps = []Step{{Kind: "css", Value: ":root"}}
	}
	if !d.seen && steps[0].Kind != "ref" {
		if err := d.findClosedRoots(ctx, true); err != nil {
			return found, err
		}
	}
	err := d.call(ctx, "locate", &found, steps, want)
	return found, err
}

// locateRef looks for a ref in every frame that may be seen.
func (v *View) locateRef(ctx context.Context, ref Step, want wanted) (located, error) {
	for i, f := range v.allFrames() {
		found, err := v.refIn(ctx, f, ref, want)
		if err != nil && i == 0 {
			return located{}, err
		}
		if found.Count > 0 {
			return found, v.gate.Require(ctx, found.in.site)
		}
	}
	return located{}, &obstacle{reason: "that ref is not on the page: its element is gone or has changed. Take a new snapshot and use a ref from it"}
}

func (v *View) refIn(ctx context.Context, f *frame, ref Step, want wanted) (located, error) {
	if f.parent != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, frameLimit)
		defer cancel()
	}
	d, err := v.look(ctx, f)
	if err != nil {
		return located{}, err
	}
	return d.locate(ctx, []Step{ref}, want)
}

// find returns the one element that a target names now.
func (v *View) find(ctx context.Context, target *Target) (Element, error) {
	if target.element != nil {
		return *target.element, nil
	}
	want := oneHandle
	if target.Code == "" {
		want.CodeWith = v.options.TestIDAttribute
	}
	found, err := v.locate(ctx, target.Steps, want)
	if err != nil {
		return Element{}, err
	}
	e, err := found.only()
	if err == nil && target.Code == "" {
		target.Code, err = v.throughFrames(ctx, e.frame, found.Code)
	}
	return e, err
}

// withElement runs attempt on a target's element until it succeeds, or fails for good, or time runs out.
func (v *View) withElement(ctx context.Context, verb string, target *Target, attempt func(Element) error) error {
	err := v.retry(ctx, v.timeout, func() error {
		e, err := v.find(ctx, target)
		if err != nil {
			return err
		}
		return attempt(e)
	})
	if o := (*obstacle)(nil); errors.As(err, &o) {
		return fmt.Errorf("cannot %s %s: %s", verb, target.Text, o.reason)
	}
	return err
}

func (v *View) codeFor(ctx context.Context, e Element) (code string, err error) {
	if err := e.do(ctx, "locatorFor", &code, v.options.TestIDAttribute); err != nil {
		return "", err
	}
	return v.throughFrames(ctx, e.frame, code)
}

// throughFrames turns a locator within a frame into one from the page.
func (v *View) throughFrames(ctx context.Context, f *frame, code string) (string, error) {
	if f.parent == nil {
		return code, nil
	}
	owner, err := v.owner(ctx, f)
	if err != nil {
		return "", err
	}
	outer, err := v.codeFor(ctx, owner)
	return outer + ".contentFrame()." + code, err
}

// Locator returns the most readable Playwright locator for a target's element.
func (v *View) Locator(ctx context.Context, target *Target) (code string, err error) {
	err = v.withElement(ctx, "find", target, func(e Element) error {
		code, err = v.codeFor(ctx, e)
		return err
	})
	return code, err
}

// Box is a rectangle in CSS pixels.
type Box struct {
	X      float64 `json:"x"`
	Y      float64 `json:"y"`
	Width  float64 `json:"width"`
	Height float64 `json:"height"`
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

func (v *View) stateOf(ctx context.Context, e Element) (state State, err error) {
	if err := e.do(ctx, "inspect", &state); err != nil {
		return state, err
	}
	b := state.Box
	corners, err := v.carryOut(ctx, e.frame, []Point{{b.X, b.Y}, {b.X + b.Width, b.Y}, {b.X, b.Y + b.Height}, {b.X + b.Width, b.Y + b.Height}})
	if err != nil {
		return state, err
	}
	low, high := corners[0], corners[0]
	for _, c := range corners {
		low, high = Point{min(low.X, c.X), min(low.Y, c.Y)}, Point{max(high.X, c.X), max(high.Y, c.Y)}
	}
	state.Box = Box{low.X, low.Y, high.X - low.X, high.Y - low.Y}
	return state, nil
}

// carryOut maps points from a frame's viewport to the tab's.
func (v *View) carryOut(ctx context.Context, f *frame, points []Point) ([]Point, error) {
	for ; f.parent != nil; f = f.parent {
		owner, err := v.owner(ctx, f)
		if err == nil {
			err = owner.do(ctx, "carryOut", &points, points)
		}
		if err != nil {
			return nil, err
		}
	}
	return points, nil
}

// enterFrameOf asks about the site inside an element that is a frame.
func (v *View) enterFrameOf(ctx context.Context, e Element) error {
	var state State
	if err := e.do(ctx, "inspect", &state); err != nil || !state.Frame {
		return err
	}
	_, err := v.useChild(ctx, e)
	return err
}

// Inspect waits for a target's element and returns its state.
func (v *View) Inspect(ctx context.Context, target *Target) (state State, err error) {
	err = v.withElement(ctx, "find", target, func(e Element) error {
		state, err = v.stateOf(ctx, e)
		return err
	})
	return state, err
}

// Count says how many elements a target matches now, and whether any of the first few is visible.
func (v *View) Count(ctx context.Context, target *Target) (count int, visible bool, err error) {
	const inspected = 20
	err = v.retry(ctx, v.answerLimit(), func() error {
		found, err := v.locate(ctx, target.Steps, wanted{Handles: inspected})
		count = found.Count
		for _, handle := range found.Handles {
			var state State
			if err = (Element{found.in, handle}).do(ctx, "inspect", &state); err != nil || state.Visible {
				visible = state.Visible
				break
			}
		}
		return err
	})
	return count, visible, err
}

// Value returns what a field holds.
func (v *View) Value(ctx context.Context, target *Target) (value string, err error) {
	err = v.withElement(ctx, "read", target, func(e Element) error { return e.do(ctx, "valueIn", &value) })
	return value, err
}

// Checked reports whether a checkbox, radio button or switch is on.
func (v *View) Checked(ctx context.Context, target *Target) (checked bool, err error) {
	err = v.withElement(ctx, "read", target, func(e Element) error { return e.do(ctx, "isChecked", &checked) })
	return checked, err
}

// Focus gives an element the keyboard focus.
func (v *View) Focus(ctx context.Context, target *Target) error {
	return v.withElement(ctx, "focus", target, func(e Element) error { return e.do(ctx, "focus", nil) })
}

// ScrollTo brings an element into view.
func (v *View) ScrollTo(ctx context.Context, target *Target) error {
	return v.withElement(ctx, "scroll to", target, func(e Element) error { return e.do(ctx, "scrollTo", nil) })
}

// Highlight outlines an element for the user, with optional extra CSS.
func (v *View) Highlight(ctx context.Context, target *Target, style string) error {
	return v.withElement(ctx, "highlight", target, func(e Element) error { return e.do(ctx, "highlight", nil, style) })
}

// Unhighlight removes an element's outline, or every outline if target is nil.
func (v *View) Unhighlight(ctx context.Context, target *Target) error {
	if target != nil {
		return v.withElement(ctx, "find", target, func(e Element) error { return e.do(ctx, "unhighlight", nil) })
	}
	for _, d := range v.documents() {
		if err := d.call(ctx, "unhighlight", nil, 0); err != nil {
			return err
		}
	}
	return nil
}
