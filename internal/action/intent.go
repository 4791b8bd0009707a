package action

import (
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
)

// Intent is what an action is about to do, for a user who wants to be asked first.
type Intent struct {
	Details  []string    // its arguments, a line each; a secret goes by its name
	Elements []string    // the role and name of each element that it is for
	Sites    []site.Site // that those are on
	Box      *engine.Box // of the first element, or around the point, in the viewport
	Identity string      // differs between two looks if a target has come to name another element
}

// pointMark is the side of the box that stands for a point.
const pointMark = 24

// IntentOf reads any action's arguments, and finds their elements without scrolling, focusing or marking anything.
// With no reader, it has only the details.
func IntentOf(ctx context.Context, r *engine.Reader, args any) (intent Intent, err error) {
	var found arguments
	found.add("", reflect.ValueOf(args))
	if intent.Details = found.lines; r == nil {
		return intent, nil
	}
	if at := found.point; at != nil {
		intent.Box = &engine.Box{X: at.X - pointMark/2, Y: at.Y - pointMark/2, Width: pointMark, Height: pointMark}
	}
	if found.keyed && len(found.targets) == 0 {
		focus, err := r.Focused(ctx)
		if err != nil {
			return intent, err
		}
		intent.Elements, intent.Sites = []string{focus.Summary}, []site.Site{focus.Document().Site()}
	}
	for _, target := range slices.Backward(found.targets) { // So that the first one's box is the one that stays.
		if err := r.WithElement(ctx, "find", target, func(e engine.Element) error { return intent.prepend(ctx, r, e) }); err != nil {
			return intent, err
		}
	}
	return intent, nil
}

func (i *Intent) prepend(ctx context.Context, r *engine.Reader, e engine.Element) error {
	var summary string
	if err := e.Read(ctx, "summary", &summary); err != nil {
		return err
	}
	state, err := r.StateOf(ctx, e)
	if err != nil {
		return err
	}
	if i.Box = nil; state.Visible {
		i.Box = &state.Box
	}
	i.Elements, i.Sites = slices.Insert(i.Elements, 0, summary), append(i.Sites, e.Document().Site())
	i.Identity += fmt.Sprint(e.Target("").Steps)
	return nil
}

// arguments is an action's arguments, taken apart.
type arguments struct {
	targets []*locator.Target
	point   *engine.Point
	keyed   bool // they are for whatever has the focus
	lines   []string
}

func (a *arguments) line(name string, value any) {
	a.lines = append(a.lines, strings.TrimPrefix(fmt.Sprintf("%s: %v", name, value), ": "))
}

func (a *arguments) add(name string, value reflect.Value) {
	if !value.IsValid() || !value.CanInterface() || value.Kind() == reflect.Func {
		return
	}
	switch v := value.Interface().(type) {
	case *locator.Target:
		if v != nil {
			a.targets = append(a.targets, v)
		}
	case Text:
		if a.keyed = true; v.Secret != "" {
			a.line("Secret", v.Secret)
		} else {
			a.line("Text", v.Value)
		}
	case Keys:
		a.keyed = true
		a.line("Key", v.Name)
		a.add("Times", reflect.ValueOf(v.Times))
	case DialogAnswer:
		a.line("Accept", v.Accept)
		a.add("Text", reflect.ValueOf(v.Text))
	case engine.Script:
		if v.All && v.Target != nil { // It may have any number of elements.
			a.line("On all of", v.Target.Text)
			v.Target = nil
		}
		a.add("", reflect.ValueOf(v.Target))
		a.line("", v.Source)
		a.add("Argument", reflect.ValueOf(v.Arg))
	case engine.Point:
		if a.line(name, fmt.Sprintf("%.0f, %.0f", v.X, v.Y)); a.point == nil && name != "" {
			a.point = &v
		}
	case json.RawMessage:
		a.add(name, reflect.ValueOf(string(v)))
	default:
		a.addParts(name, value)
	}
}

func (a *arguments) addParts(name string, value reflect.Value) {
	switch kind := value.Kind(); {
	case kind == reflect.Struct:
		for field, part := range value.Fields() {
			a.add(field.Name, part)
		}
	case kind == reflect.Pointer, kind == reflect.Interface:
		a.add(name, value.Elem())
	case kind == reflect.Slice && value.Type().Elem().Kind() == reflect.Uint8:
		a.line(name, fmt.Sprint(value.Len(), " bytes"))
	case kind == reflect.Slice:
		for _, item := range value.Seq2() {
			a.add(name, item)
		}
	case !value.IsZero():
		a.line(name, value)
	}
}

// Picture returns a JPEG of a box with some of the page around it, and where the box is in it, as parts of its width and height.
// There is none of a box that is off the screen, since the page would have to be scrolled for it.
func Picture(ctx context.Context, r *engine.Reader, box engine.Box) (jpeg []byte, outline [4]float64, err error) {
	const margin, width, height = 24, 500, 200
	view, err := r.About(ctx)
	if err != nil {
		return nil, outline, err
	}
	around := func(start, length, least, limit float64) (from, size float64) {
		size = min(max(length+2*margin, least), limit)
		return min(max(start+length/2-size/2, 0), limit-size), size
	}
	if box.X+box.Width <= 0 || box.Y+box.Height <= 0 || box.X >= float64(view.Width) || box.Y >= float64(view.Height) {
		return nil, outline, nil
	}
	var region engine.Box
	region.X, region.Width = around(box.X, box.Width, width, float64(view.Width))
	region.Y, region.Height = around(box.Y, box.Height, height, float64(view.Height))
	jpeg, err = r.Screenshot(ctx, engine.ScreenshotOptions{Format: "jpeg", Region: &region})
	return jpeg, [4]float64{
		(box.X - region.X) / region.Width, (box.Y - region.Y) / region.Height, box.Width / region.Width, box.Height / region.Height,
	}, err
}
