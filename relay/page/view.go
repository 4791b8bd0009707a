package page

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
)

// View is a Page as one call may use it.
type View struct {
	*Page
	gate    Gate
	timeout time.Duration
}

// Timeout is how long the view waits for an element.
func (v *View) Timeout() time.Duration { return v.timeout }

// Within returns the same view with another limit on waiting for elements.
func (v *View) Within(timeout time.Duration) *View { return &View{v.Page, v.gate, timeout} }

func (v *View) actor() *engine.Actor {
	return engine.NewActor(v.live(), engineGate{Gate: v.gate}).Within(v.timeout)
}

func run[A, R any](ctx context.Context, v *View, a *action.Action[A, R], args A) (R, error) {
	return a.Within(v.timeout).Run(ctx, v.live(), engineGate{Gate: v.gate}, args)
}

func do[A, R any](ctx context.Context, v *View, a *action.Action[A, R], args A) error {
	_, err := run(ctx, v, a, args)
	return err
}

// Traverse goes back (-1) or forward (1) in the tab's history. approve is asked about the site there first.
func (v *View) Traverse(ctx context.Context, delta int, approve func(site string) error) error {
	return engine.NewActor(v.live(), engineGate{v.gate, approve}).Traverse(ctx, delta)
}

// HoldKey presses a key and leaves it down, or releases it.
func (v *View) HoldKey(ctx context.Context, chord Chord, down bool) error {
	if down {
		return do(ctx, v, action.KeyDown, action.Keys{Chord: chord})
	}
	return do(ctx, v, action.KeyUp, action.Keys{Chord: chord})
}

// Count says how many elements a target matches now, and whether any of the first few is visible.
func (v *View) Count(ctx context.Context, target *Target) (count int, visible bool, err error) {
	counted, err := run(ctx, v, action.Count, target)
	return counted.Count, counted.Visible, err
}

// Enter checks that the call may use the site that the tab is on, asking the user if need be.
func (v *View) Enter(ctx context.Context) error { return v.actor().Enter(ctx) }

// Target returns the parsed form of what an agent wrote.
func (v *View) Target(text string) (*Target, error) { return v.actor().Target(text) }

// Navigate loads a URL whose site the caller has cleared with the gate.
func (v *View) Navigate(ctx context.Context, url string) error { return v.actor().Navigate(ctx, url) }

// Reload loads the page again.
func (v *View) Reload(ctx context.Context) error { return do(ctx, v, action.Reload, action.None{}) }

// Click clicks an element once a person could.
func (v *View) Click(ctx context.Context, target *Target, options ClickOptions) error {
	return do(ctx, v, action.Click, action.Pointing{Target: target, ClickOptions: options})
}

// Hover moves the pointer over an element.
func (v *View) Hover(ctx context.Context, target *Target) error {
	return do(ctx, v, action.Hover, action.Pointing{Target: target})
}

// SetChecked clicks a checkbox, radio button or switch if it is not as wanted.
func (v *View) SetChecked(ctx context.Context, target *Target, checked bool) error {
	return do(ctx, v, action.Check, action.CheckArgs{Pointing: action.Pointing{Target: target}, Checked: checked})
}

// Drag drags one element onto another.
func (v *View) Drag(ctx context.Context, from, to *Target) error {
	return do(ctx, v, action.Drag, action.DragArgs{From: action.Pointing{Target: from}, To: action.Pointing{Target: to}})
}

// DragBetween presses at one point, moves in steps, and releases at another.
func (v *View) DragBetween(ctx context.Context, from, to Point) error {
	return do(ctx, v, action.DragBetween, action.Stroke{From: from, To: to})
}

// ClickAt clicks at a point of the viewport.
func (v *View) ClickAt(ctx context.Context, at Point, options ClickOptions) error {
	return do(ctx, v, action.ClickAt, action.ClickAtArgs{At: at, ClickOptions: options})
}

// MoveMouse moves the pointer, in steps if steps is more than 1.
func (v *View) MoveMouse(ctx context.Context, to Point, steps int) error {
	return do(ctx, v, action.MoveMouse, action.MoveArgs{To: to, Steps: steps})
}

// MouseDown presses a button where the pointer is.
func (v *View) MouseDown(ctx context.Context, button string) error {
	return do(ctx, v, action.MouseDown, action.ButtonArgs{Button: button})
}

// MouseUp releases a button where the pointer is.
func (v *View) MouseUp(ctx context.Context, button string) error {
	return do(ctx, v, action.MouseUp, action.ButtonArgs{Button: button})
}

// Wheel turns the mouse wheel where the pointer is.
func (v *View) Wheel(ctx context.Context, by Point) error { return do(ctx, v, action.Wheel, by) }

// Scroll scrolls the page, or the area in it that a wheel would.
func (v *View) Scroll(ctx context.Context, by Point) (Scrolled, error) {
	return run(ctx, v, action.Scroll, action.ScrollArgs{By: by})
}

// ScrollTo brings an element into view.
func (v *View) ScrollTo(ctx context.Context, target *Target) error {
	return do(ctx, v, action.ScrollTo, target)
}

// Focus gives an element the keyboard focus.
func (v *View) Focus(ctx context.Context, target *Target) error {
	return do(ctx, v, action.Focus, target)
}

// Focused describes the element that has the focus.
func (v *View) Focused(ctx context.Context) (Focused, error) { return v.actor().Focused(ctx) }

// Press presses and releases a chord.
func (v *View) Press(ctx context.Context, chord Chord) error {
	return do(ctx, v, action.Press, action.Keys{Chord: chord})
}

// Copying runs press, and returns the text that it made the focused document copy or cut.
func (v *View) Copying(ctx context.Context, press func() error) (string, error) {
	return v.actor().Copying(ctx, press)
}

// InsertText puts text in at the caret, as an input method would.
func (v *View) InsertText(ctx context.Context, text string) error {
	return do(ctx, v, action.Insert, action.Text{Value: text})
}

// TypeKeys presses a key for each character.
func (v *View) TypeKeys(ctx context.Context, text string, delay time.Duration) error {
	return do(ctx, v, action.Type, action.TypeArgs{Text: action.Text{Value: text}, Delay: delay})
}

// Fill puts text into a field with real input, and reads it back.
func (v *View) Fill(ctx context.Context, target *Target, text string, options FillOptions) (Filled, error) {
	return run(ctx, v, action.Fill, action.FillArgs{Target: target, Text: action.Text{Value: text}, FillOptions: options})
}

// Select picks options of a list by value or label (strings) or by index (numbers).
func (v *View) Select(ctx context.Context, target *Target, options []any) (Selected, error) {
	return run(ctx, v, action.Select, action.SelectArgs{Target: target, Options: options})
}

// Upload gives files to a file input, or to the chooser that a control opens.
func (v *View) Upload(ctx context.Context, target *Target, paths []string) error {
	return do(ctx, v, action.Upload, action.UploadArgs{Target: target, Paths: paths})
}

// AnswerChooser gives the waiting file chooser its files; none cancels it.
func (v *View) AnswerChooser(ctx context.Context, paths []string) error {
	return do(ctx, v, action.AnswerChooser, paths)
}

// Drop drops files and data, by MIME type, on an element.
func (v *View) Drop(ctx context.Context, target *Target, paths []string, data map[string]string) error {
	return do(ctx, v, action.Drop, action.DropArgs{UploadArgs: action.UploadArgs{Target: target, Paths: paths}, Data: data})
}

// HandleDialog answers the open dialog. A nil text keeps a prompt's default.
func (v *View) HandleDialog(ctx context.Context, accept bool, text *string) error {
	return do(ctx, v, action.AnswerDialog, action.DialogAnswer{Accept: accept, Text: text})
}

// Resize sets the size of the viewport, and returns the size that the page got.
func (v *View) Resize(ctx context.Context, size Size) (Size, error) {
	return run(ctx, v, action.Resize, size)
}

// EmulateMedia overrides CSS media features. A nil value ends an override.
func (v *View) EmulateMedia(ctx context.Context, options map[string]*string) error {
	return do(ctx, v, action.EmulateMedia, options)
}

// Evaluate runs a script and returns its result as JSON, or nil for undefined.
func (v *View) Evaluate(ctx context.Context, script Script) (json.RawMessage, error) {
	return run(ctx, v, action.Evaluate, script)
}

// Highlight outlines an element for the user, with optional extra CSS.
func (v *View) Highlight(ctx context.Context, target *Target, style string) error {
	return do(ctx, v, action.Highlight, action.HighlightArgs{Target: target, Style: style})
}

// Unhighlight removes an element's outline, or every outline if target is nil.
func (v *View) Unhighlight(ctx context.Context, target *Target) error {
	return do(ctx, v, action.Unhighlight, target)
}

// About returns the outline of the main document.
func (v *View) About(ctx context.Context) (About, error) { return v.actor().About(ctx) }

// Snapshot reads the page and the frames in it that may be seen.
func (v *View) Snapshot(ctx context.Context, options SnapshotOptions) (Snapshot, error) {
	return run(ctx, v, action.Snapshot, options)
}

// Screenshot returns an image of the page or of a part.
func (v *View) Screenshot(ctx context.Context, options ScreenshotOptions) ([]byte, error) {
	return run(ctx, v, action.Screenshot, options)
}

// PDF prints the page.
func (v *View) PDF(ctx context.Context) ([]byte, error) {
	return run(ctx, v, action.PDF, action.None{})
}

// Frames returns the child frames that may be seen.
func (v *View) Frames(ctx context.Context) (frames []Frame) {
	a := v.actor()
	for _, state := range a.FrameStates(ctx)[1:] {
		if owner, err := a.OwnerOf(ctx, state.ID); err == nil {
			if code, err := a.CodeFor(ctx, owner); err == nil {
				frames = append(frames, Frame{"page." + code + ".contentFrame()", state.Name, state.URL})
			}
		}
	}
	slices.SortFunc(frames, func(a, b Frame) int { return strings.Compare(a.Source, b.Source) })
	return frames
}

// Frame is a child frame as scripts know it.
type Frame struct {
	Source string `json:"source"` // a locator that ends inside it
	Name   string `json:"name"`
	URL    string `json:"url"`
}

// Inspect waits for a target's element and returns its state.
func (v *View) Inspect(ctx context.Context, target *Target) (State, error) {
	return run(ctx, v, action.Inspect, target)
}

// Value returns what a field holds.
func (v *View) Value(ctx context.Context, target *Target) (string, error) {
	return run(ctx, v, action.Value, target)
}

// Checked reports whether a checkbox, radio button or switch is on.
func (v *View) Checked(ctx context.Context, target *Target) (bool, error) {
	return run(ctx, v, action.IsChecked, target)
}

// Locator returns the most readable Playwright locator for a target's element.
func (v *View) Locator(ctx context.Context, target *Target) (string, error) {
	return run(ctx, v, action.WriteLocator, target)
}

// ShowsText reports whether text is on show in any frame that may be seen.
func (v *View) ShowsText(ctx context.Context, text string) (bool, error) {
	return run(ctx, v, action.ShowsText, text)
}

// ShowsElement reports whether a locator matches a visible element in any frame that may be seen.
func (v *View) ShowsElement(ctx context.Context, steps []Step) (bool, error) {
	return run(ctx, v, action.ShowsElement, steps)
}

// Console returns the messages of the present page, or of all, and whether older ones were dropped.
func (v *View) Console(ctx context.Context, all bool) (messages []Message, dropped bool) {
	return v.actor().Console(ctx, all)
}

// Cookies returns the cookies that the gate allows.
func (v *View) Cookies(ctx context.Context) ([]Cookie, error) {
	return run(ctx, v, action.Cookies, action.None{})
}

// CheckCookie says why a cookie may not be set, if it may not.
func (v *View) CheckCookie(c Cookie) error { return v.actor().CheckCookie(c) }

// SetCookies stores cookies, and checks that the browser kept them.
func (v *View) SetCookies(ctx context.Context, cookies []Cookie) error {
	return do(ctx, v, action.SetCookies, cookies)
}

// DeleteCookies removes the allowed cookies that match, and counts them.
func (v *View) DeleteCookies(ctx context.Context, matches func(Cookie) bool) (int, error) {
	return run(ctx, v, action.DeleteCookies, matches)
}

// WaitFor polls a condition. If time runs out, the error says what was awaited.
func (v *View) WaitFor(ctx context.Context, what string, limit time.Duration, holds func() (bool, error)) error {
	return v.Within(limit).actor().WaitFor(ctx, what, holds)
}

// WaitForLoad waits for the load event of the present document.
func (v *View) WaitForLoad(ctx context.Context, limit time.Duration) error {
	return do(ctx, v.Within(limit), action.WaitForLoad, action.None{})
}

// WaitForNetworkIdle waits until no request has been under way for half a second.
func (v *View) WaitForNetworkIdle(ctx context.Context, limit time.Duration) error {
	return do(ctx, v.Within(limit), action.WaitForNetworkIdle, action.None{})
}

// WaitForNavigation waits until the main frame has moved on from a count of Moves and can be read.
func (v *View) WaitForNavigation(ctx context.Context, since int, limit time.Duration) error {
	return do(ctx, v.Within(limit), action.WaitForNavigation, since)
}
