package action

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// These are the actions by which a script runs code in a page, and keeps hold of what it finds there.

// maxMatches bounds the elements that one step takes at once.
const maxMatches = 5000

// PageCall is code to run in the document of a target, in one with a number, or else in the present one of a frame.
type PageCall struct {
	engine.Script // as the agent wrote it
	Frame         tabstate.FrameID
	Document      int
	Gesture       bool
	// Wrapped gives what is really run: a function of the target's elements.
	Wrapped func() string
	// Plain reports whether a flow can write the call down as it is.
	Plain func() bool
}

// Called is where code ran, and what it gave. The place is set even if it failed there.
type Called struct {
	Place engine.Place    `json:"place"`
	Value json.RawMessage `json:"value,omitzero"`
}

var (
	// RunInPage runs a script's own code.
	RunInPage = acting(Spec{Name: "evaluate", Changes: true}, callInPage)
	// UseHandles runs only the product's code, which takes hold of values or gives those that a script's code has made.
	UseHandles = acting(Spec{Name: "use handles", Aside: true}, callInPage)
)

func callInPage(ctx context.Context, a *engine.Actor, call PageCall) (called Called, err error) {
	err = call.within(ctx, a, func(d *engine.Document, elements ...engine.Element) (err error) {
		called.Place = a.PlaceOf(d, elements...)
		called.Value, err = a.EvaluateIn(ctx, d, call.Wrapped(), called.Place.Elements, call.Gesture)
		return err
	})
	return called, err
}

// within runs code where the call belongs, with its elements. A target that ends in a frame stands for the document there.
func (call PageCall) within(ctx context.Context, a *engine.Actor, run func(*engine.Document, ...engine.Element) error) error {
	target := call.Target
	inFrame := target != nil && !call.All && len(target.Steps) > 0 && target.Steps[len(target.Steps)-1].Kind == "frame"
	if target != nil && !call.All && !inFrame {
		return a.WithElement(ctx, "evaluate on", target, func(e engine.Element) error { return run(e.Document(), e) })
	}
	return a.Retry(ctx, a.Timeout(), func() error {
		switch d, elements, err := call.scope(ctx, a); {
		case err != nil:
			return err
		case inFrame && len(elements) == 0:
			return fault.NotYet("the frame is not there")
		case inFrame:
			return run(d)
		default:
			return run(d, elements...)
		}
	})
}

func (call PageCall) scope(ctx context.Context, a *engine.Actor) (d *engine.Document, elements []engine.Element, err error) {
	switch {
	case call.Target != nil:
		return allOf(ctx, a, call.Target)
	case call.Document != 0:
		d, err = a.DocumentNumbered(ctx, call.Document)
	default:
		d, err = a.DocumentIn(ctx, call.Frame)
	}
	return d, nil, err
}

func allOf(ctx context.Context, a *engine.Actor, target *locator.Target) (*engine.Document, []engine.Element, error) {
	found, err := a.Locate(ctx, target.Steps, engine.Wanted{Handles: maxMatches})
	if err == nil && found.Count > maxMatches {
		err = fmt.Errorf("%d matches are over the limit of %d; use querySelectorAll in the page", found.Count, maxMatches)
	}
	return found.Document(), found.Elements(), err
}

// Offer is an element that a page's own scripts hold. Code makes it send an event, and says whether it is in the document.
type Offer struct {
	Document int
	Code     func(event string) string
}

// Adopted is whether an element is in its document, and its handle if the helper could see it there.
type Adopted struct {
	Attached bool `json:"attached"`
	Element  int  `json:"element"`
}

// Adopt hands an element over from the page's world to the helper's, so that it can be a target.
var Adopt = acting(Spec{Name: "adopt element", Aside: true}, adopt)

func adopt(ctx context.Context, a *engine.Actor, offer Offer) (got Adopted, err error) {
	err = a.Retry(ctx, a.Timeout(), func() error {
		d, _, err := PageCall{Document: offer.Document}.scope(ctx, a)
		if err != nil {
			return err
		}
		event := rand.Text()
		if err := a.Tell(ctx, d, "expectElement", nil, event); err != nil {
			return err
		}
		attached, err := a.EvaluateIn(ctx, d, offer.Code(event), nil, false)
		if got.Attached = string(attached) == "true"; err != nil {
			return err
		}
		return a.Tell(ctx, d, "takeElement", &got.Element)
	})
	return got, err
}

// PropertyArgs name one of the helper's properties.js, of a target's only element or of all that it has now.
type PropertyArgs struct {
	Elements func() *locator.Target // for all of them
	Target   *locator.Target
	Name     string
	Of       string // the attribute or the CSS property
}

// Property reads what the page's own scripts cannot falsify.
var Property = acting(Spec{Name: "read property"}, func(ctx context.Context, a *engine.Actor, args PropertyArgs) (values []any, err error) {
	read := func(d *engine.Document, elements ...engine.Element) error {
		return a.Tell(ctx, d, "propertiesOf", &values, a.PlaceOf(d, elements...).Elements, args.Name, args.Of)
	}
	if args.Target != nil {
		err = a.WithElement(ctx, "read", args.Target, func(e engine.Element) error { return read(e.Document(), e) })
		return values, err
	}
	err = a.Retry(ctx, a.Timeout(), func() error {
		d, elements, err := allOf(ctx, a, args.Elements())
		if err != nil {
			return err
		}
		return read(d, elements...)
	})
	return values, err
})

// FrameIn gives the frame that an element holds, or nil if it is no frame.
var FrameIn = reading(Spec{Name: "find frame", Aside: true},
	func(ctx context.Context, r *engine.Reader, target *locator.Target) (place *engine.Place, err error) {
		err = r.WithElement(ctx, "find", target, func(e engine.Element) error {
			if state, err := r.StateOf(ctx, e); err != nil || !state.Frame {
				return err
			}
			d, err := r.Content(ctx, e)
			if err == nil {
				place = new(r.PlaceOf(d))
			}
			return err
		})
		return place, err
	})

// OwnerOf gives the element that holds a frame, or nil for the main one.
var OwnerOf = reading(Spec{Name: "find frame element", Aside: true},
	func(ctx context.Context, r *engine.Reader, frame tabstate.FrameID) (*engine.Place, error) {
		if frame == "" {
			return nil, nil
		}
		owner, err := r.OwnerOf(ctx, frame)
		if err != nil {
			return nil, err
		}
		return new(r.PlaceOf(owner.Document(), owner)), nil
	})

// PreloadArgs is code for the new documents of some sites, which cannot be known to the page beforehand.
type PreloadArgs struct {
	Source string
	Sites  func() []site.Site
	// Stop is given what ends it.
	Stop func(func())
}

// Preload runs code before the page's own, on those of the sites that may be acted on.
var Preload = acting(Spec{Name: "add init script", Need: AnyTab, DuringDialog: true}, done(preload))

func preload(ctx context.Context, a *engine.Actor, args PreloadArgs) error {
	if err := a.Enter(ctx); err != nil {
		return err
	}
	allowed := []string{"location.href === 'about:blank' && top === self && !opener"}
	for _, where := range args.Sites() {
		if name := locator.Literal(where.String()); where.OnWeb() && a.MayAct(where) {
			allowed = append(allowed, "self.origin === "+name, "location.origin === "+name)
		}
	}
	// As a string, the code cannot close the test that is around it.
	stop, err := a.Preload("if (" + strings.Join(allowed, " || ") + ") (0, eval)(" + locator.Literal(args.Source) + ")")
	if err == nil {
		args.Stop(stop)
	}
	return err
}

// ApproveURL asks the user about an address that the tab is about to open.
var ApproveURL = acting(Spec{Name: "approve address", Need: AnyTab, Aside: true},
	done(func(ctx context.Context, a *engine.Actor, url string) error { return a.ApproveURL(ctx, url) }))
