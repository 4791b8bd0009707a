package page

import (
	"context"
	"errors"
	"maps"

	"github.com/chromedp/cdproto/cdp"
	cdppage "github.com/chromedp/cdproto/page"
)

// withheldFrames returns the outermost frames that may not be seen.
func (v *View) withheldFrames(ctx context.Context) (map[*frame]bool, error) {
	if locked(v.Page, func() bool { return v.restored }) {
		if err := v.relistFrames(ctx, ""); err != nil {
			return nil, err
		}
		v.update(func() { v.restored = false })
	}
	withheld := map[*frame]bool{}
	for _, f := range v.allFrames()[1:] {
		switch parent := locked(v.Page, func() *frame { return f.parent }); {
		case v.shown(f):
		case parent == nil:
			return nil, notYet("a frame with no grant has not found its place in the page")
		case v.shown(parent):
			withheld[f] = true
		}
	}
	return withheld, nil
}

// relistFrames asks for the frames that no event has told of, as happens in a page that Back restores.
func (p *Page) relistFrames(ctx context.Context, session string) error {
	tree, err := send(p, session, cdppage.GetFrameTree, cdp.Empty{}).wait(ctx)
	if err == nil {
		p.update(func() { p.addFrames(session, tree.FrameTree) })
	}
	return gone(err)
}

// topForInput is top, with the agent told which elements lead to withheld frames.
// By itself it cannot see one in an object, an embed or a closed shadow root.
func (v *View) topForInput(ctx context.Context) (*document, error) {
	top, err := v.top(ctx)
	if err != nil {
		return nil, err
	}
	withheld, err := v.withheldFrames(ctx)
	for f := range withheld {
		for ; f.parent != nil && err == nil; f = f.parent {
			if _, err = v.owner(ctx, f); errors.Is(err, errNavigated) {
				err = nil // A frame that is gone takes no input.
			}
		}
	}
	return top, err
}

// masked runs a capture with the frames that may not be seen blanked out. It is thrown away
// if the page lifted a mask meanwhile, or if anything with no grant came into the tab.
func (v *View) masked(ctx context.Context, capture func() error) error {
	top, err := v.top(ctx)
	if err != nil {
		return err
	}
	withheld, err := v.withheldFrames(ctx)
	holders := map[*document]bool{}
	for f := range withheld {
		var owner Element
		if owner, err = v.owner(ctx, f); err != nil {
			break
		}
		holders[owner.document] = true
		if err = owner.do(ctx, "mask", nil); err != nil {
			break
		}
	}
	for d := range holders {
		if err == nil {
			err = errors.Join(d.call(ctx, "nextFrame", nil), d.call(ctx, "nextFrame", nil))
		}
	}
	if err == nil {
		err = capture()
	}
	now, unsure := v.withheldFrames(ctx)
	intact := locked(v.Page, top.interruption) == nil && unsure == nil && maps.Equal(withheld, now)
	for d := range holders {
		var held bool
		intact = d.call(context.WithoutCancel(ctx), "unmask", &held) == nil && held && intact
	}
	if err == nil && !intact {
		return notYet("the page kept changing its frames, so those with no grant could not be masked")
	}
	return err
}
