package action

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/rows"
)

const maxPages = 1000

var errMaxPages = errors.New("a read may take 1,000 pages")

// ReadPages is ReadRows through every page that clicking Next leads to.
var ReadPages = acting(Spec{Name: "read pages", Changes: true},
	func(ctx context.Context, a *engine.Actor, args Collecting) (Collected, error) {
		p := &pager{collector: collector{r: &a.Reader, Collecting: args}, a: a, seen: map[rows.Digest]bool{}}
		return p.run(ctx, p.readPages)
	})

type pager struct {
	collector
	a    *engine.Actor
	seen map[rows.Digest]bool // how each page began
	// A ref dies with its element, so these take over once a page has replaced it.
	lastingTarget, lastingNext *locator.Target
	nextName                   string
}

func (p *pager) readPages(ctx context.Context) (err error) {
	if p.lastingTarget, err = p.lasting(ctx, p.Target); err != nil {
		return err
	}
	if p.lastingNext, err = p.lasting(ctx, p.Next); err != nil {
		return err
	}
	if _, err := p.whyNoNext(ctx); err != nil { // A bad target must fail before anything is saved.
		return err
	}
	p.seen[p.batch.Digest()] = true
	for err = p.readPage(ctx); err == nil && p.End == ""; {
		err = p.turn(ctx)
	}
	return err
}

// turn clicks Next and reads what that brings, or sets End.
func (p *pager) turn(ctx context.Context) error {
	usable, err := p.await(ctx, lateRows, func() (_ bool, err error) {
		p.End, err = p.whyNoNext(ctx)
		return p.End == "", err
	})
	if !usable {
		return err
	}
	if p.Pages == maxPages {
		return errMaxPages
	}
	resume := p.batch.Last
	if err := p.look(ctx, 0); err != nil {
		return err
	}
	before := p.batch
	p.turning = true
	if err := click(ctx, p.a, Pointing{Target: p.Next}); err != nil {
		return err
	}
	changed, err := p.await(ctx, max(lateRows, p.r.Timeout()), func() (bool, error) {
		if p.lastingTarget != nil && p.isGone(ctx, p.Target) {
			p.Target, p.lastingTarget = p.lastingTarget, nil
		}
		err := p.look(ctx, 0)
		return len(p.batch.WithoutPending().Rows) > 0 && p.batch.Digest() != before.Digest(), err
	})
	switch p.turning = err != nil; {
	case err != nil:
		return err
	case !changed:
		p.End = "clicking next brought no other rows"
	case p.batch.Extends(before): // Next was a "Load more".
		p.Pages++
		if err := p.look(ctx, resume); err != nil {
			return err
		}
		return p.readOn(ctx)
	case p.seen[p.batch.Digest()]:
		p.End = "next led back to a page that was read"
	default:
		p.seen[p.batch.Digest()] = true
		return p.readPage(ctx)
	}
	return nil
}

// whyNoNext is empty if Next can be clicked.
func (p *pager) whyNoNext(ctx context.Context) (string, error) {
	if p.lastingNext != nil && p.isGone(ctx, p.Next) {
		p.Next = p.lastingNext
	}
	if found, err := p.r.Locate(ctx, p.Next.Steps, engine.Wanted{}); err == nil && found.Count == 0 {
		if p.Pages == 1 {
			return "no page was turned, as nothing on the first matches next; if there are more, correct that target", nil
		}
		return "nothing matches next", nil
	}
	var next struct {
		Name     string `json:"name"`
		Visible  bool   `json:"visible"`
		Disabled bool   `json:"disabled"`
	}
	err := p.r.WithElement(ctx, "click", p.Next, func(e engine.Element) error { return e.Read(ctx, "inspectNext", &next) })
	switch {
	case err != nil:
		return "", err
	case !next.Visible, p.Next == p.lastingNext && next.Name != p.nextName: // Something else may have taken its place.
		return "next is gone", nil
	case next.Disabled:
		return "next is disabled", nil
	}
	p.nextName = next.Name
	return "", nil
}

// lasting returns a locator for the element of a ref, and nil for any other target.
func (p *pager) lasting(ctx context.Context, target *locator.Target) (*locator.Target, error) {
	if target == nil || len(target.Steps) != 1 || target.Steps[0].Kind != "ref" {
		return nil, nil
	}
	var code string
	err := p.r.WithElement(ctx, "find", target, func(e engine.Element) (err error) {
		code, err = p.r.CodeFor(ctx, e)
		return err
	})
	if err != nil {
		return nil, err
	}
	return p.r.Target(code)
}

func (p *pager) isGone(ctx context.Context, target *locator.Target) bool {
	found, _ := p.r.Locate(ctx, target.Steps, engine.Wanted{}) // Any other failure comes again at the next use.
	return found.Count == 0
}
