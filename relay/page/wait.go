package page

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// networkIdleFor is how long no request may be under way for the network to count as idle.
const networkIdleFor = 500 * time.Millisecond

// WaitFor polls a condition. If time runs out, the error says what was awaited.
func (v *View) WaitFor(ctx context.Context, what string, limit time.Duration, holds func() (bool, error)) error {
	missed := notYet("timed out waiting for %s", what)
	return v.retry(ctx, limit, func() error {
		reached, err := holds()
		if err == nil && !reached {
			return missed
		}
		return err
	})
}

// ShowsText reports whether text is on show in any frame that may be seen.
func (v *View) ShowsText(ctx context.Context, text string) (shown bool, err error) {
	err = v.inFrames(ctx, func(d *document) (bool, error) {
		err := d.call(ctx, "showsText", &shown, text)
		return shown, err
	})
	return shown, err
}

// ShowsElement reports whether a locator matches a visible element in any frame that may be seen.
func (v *View) ShowsElement(ctx context.Context, steps []Step) (shown bool, err error) {
	err = v.inFrames(ctx, func(d *document) (bool, error) {
		found, err := d.locate(ctx, append(steps[:len(steps):len(steps)], Step{Kind: "visible"}), wanted{})
		shown = found.Count > 0
		return shown, err
	})
	return shown, err
}

// inFrames visits the main document and then the visible frames, until visit is done.
func (v *View) inFrames(ctx context.Context, visit func(*document) (done bool, err error)) error {
	top, err := v.top(ctx)
	if err != nil {
		return err
	}
	if done, err := visit(top); done || err != nil {
		return err
	}
	for _, f := range v.allFrames()[1:] {
		var state State
		if f.parent == nil {
			continue
		}
		if owner, err := v.owner(ctx, f); err != nil || owner.do(ctx, "inspect", &state) != nil || !state.Visible {
			continue
		}
		if d, err := v.look(ctx, f); err == nil {
			if done, _ := visit(d); done {
				break
			}
		}
	}
	return nil
}

// WaitForNetworkIdle waits until no request has been under way for half a second. Event streams do not count.
func (v *View) WaitForNetworkIdle(ctx context.Context, limit time.Duration) error {
	return v.WaitFor(ctx, "the network to be idle", limit, func() (bool, error) {
		return locked(v.Page, func() bool { return v.network.idleFor(networkIdleFor) }), nil
	})
}

// WaitForLoad waits for the load event of the present document.
func (v *View) WaitForLoad(ctx context.Context, limit time.Duration) error {
	return v.WaitFor(ctx, "the page to load", limit, func() (bool, error) { return locked(v.Page, v.main.navigation.idle), nil })
}

// Moves counts the main frame's navigations, for WaitForNavigation to start from.
func (p *Page) Moves() int { return locked(p, func() int { return p.main.navigation.moves }) }

// WaitForNavigation waits until the main frame has moved on from a count of Moves and can be read.
func (v *View) WaitForNavigation(ctx context.Context, since int, limit time.Duration) error {
	err := v.until(ctx, limit, func() bool { return v.main.navigation.moves > since && v.main.navigation.readable() })
	if errors.Is(err, errTimeout) {
		return fmt.Errorf("no navigation followed within %d ms", limit.Milliseconds())
	}
	return err
}

// Frame is a child frame as scripts know it.
type Frame struct {
	Source string `json:"source"` // a locator that ends inside it
	Name   string `json:"name"`
	URL    string `json:"url"`
}

// Frames returns the child frames that may be seen.
func (v *View) Frames(ctx context.Context) (frames []Frame) {
	for _, f := range v.allFrames()[1:] {
		d, err := v.look(ctx, f)
		if err != nil || f.parent == nil {
			continue
		}
		var about About
		owner, err := v.owner(ctx, f)
		if err != nil || d.call(ctx, "about", &about) != nil {
			continue
		}
		if code, err := v.codeFor(ctx, owner); err == nil {
			frames = append(frames, Frame{"page." + code + ".contentFrame()", locked(v.Page, func() string { return f.name }), about.URL})
		}
	}
	slices.SortFunc(frames, func(a, b Frame) int { return strings.Compare(a.Source, b.Source) })
	return frames
}
