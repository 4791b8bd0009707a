package action

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/markdown"
)

// Content is what a person can read of an element.
type Content struct {
	Nodes []markdown.Node `json:"nodes"`
	// Waiting counts the characters that were left out because only scrolling or pointing may bring them into view.
	Waiting int `json:"waiting"`
}

// ReadContent reads an element, or without one the page, together with the frames in it that may be seen.
var ReadContent = reading(Spec{Name: "read"}, func(ctx context.Context, r *engine.Reader, t *locator.Target) (content Content, err error) {
	err = withContent(ctx, r, t, func(e engine.Element) (err error) {
		content, err = contentOf(ctx, r, e)
		return err
	})
	return content, err
})

var wholePage = &locator.Target{Text: "the page", Code: "locator(':root')"}

// withContent is WithElement for reading: no target is the page, and a frame stands for its document.
func withContent(ctx context.Context, r *engine.Reader, target *locator.Target, read func(engine.Element) error) error {
	return r.WithElement(ctx, "read", cmp.Or(target, wholePage), func(e engine.Element) error {
		e, err := r.ContentOf(ctx, e)
		if err != nil {
			return err
		}
		return read(e)
	})
}

func contentOf(ctx context.Context, r *engine.Reader, e engine.Element) (Content, error) {
	var encoded string
	var own Content
	if err := e.ReadContent(ctx, true, "readContent", &encoded); err != nil {
		return Content{}, err
	}
	if err := json.Unmarshal([]byte(encoded), &own); err != nil {
		return Content{}, err
	}
	whole := Content{Waiting: own.Waiting}
	for _, node := range own.Nodes {
		if whole.Nodes = append(whole.Nodes, node); node.Frame == 0 {
			continue
		}
		inner := frameContent(ctx, r, e.Document().Element(node.Frame))
		whole.Waiting += inner.Waiting
		for _, child := range inner.Nodes {
			if child.Depth += node.Depth + 1; child.Tag == "main" { // It is the main part of the frame only.
				child.Tag = "div"
			}
			whole.Nodes = append(whole.Nodes, child)
		}
	}
	return whole, ctx.Err()
}

// frameContent puts the reason in the place of a frame that cannot be read.
func frameContent(ctx context.Context, r *engine.Reader, owner engine.Element) (content Content) {
	err := r.WithinFrame(ctx, owner, func(ctx context.Context, d *engine.Document) error {
		root, err := d.Root(ctx)
		if err == nil {
			content, err = contentOf(ctx, r, root)
		}
		return err
	})
	if err == nil {
		return content
	}
	reason := "(A frame is not loaded, or not responding.)"
	if withheld, is := errors.AsType[*fault.WithheldError](err); is {
		reason = "(A frame of " + withheld.Site + " is not approved; target it to ask the user.)"
	}
	return Content{Nodes: []markdown.Node{{Text: reason}}}
}
