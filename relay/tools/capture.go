package tools

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/picture"
	"github.com/mcpextension/mcp-extension/relay/files"
)

var captureTools = []*Tool{
	{
		Name:        "browser_take_screenshot",
		Description: "Capture the viewport, an element or the whole page. To act, use refs from a snapshot.",
		ReadOnly:    true,
		handler:     handle(takeScreenshot),
	},
	{
		Name: "browser_pdf_save", Description: "Print the page to a PDF file.", Capability: "pdf", ReadOnly: true,
		handler: handle(func(ctx context.Context, c *call, args struct {
			Filename string `json:"filename,omitzero"`
		}) error {
			pdf, err := do(ctx, c, action.PDF, action.None{})
			if err != nil {
				return err
			}
			path, err := c.save("Page as PDF", args.Filename, files.Stamped("page", "pdf"), pdf)
			c.standsFor("", "pdf", locator.Options{"path", c.shownPath(path)})
			return err
		}),
	},
}

func takeScreenshot(ctx context.Context, c *call, args struct {
	optionalElement
	Type     string `json:"type,omitzero" enum:"png jpeg webp"`
	Filename string `json:"filename,omitzero" doc:"Workspace file to save it in"`
	FullPage bool   `json:"fullPage,omitzero"`
	Scale    string `json:"scale,omitzero" enum:"css device"`
}) error {
	target, err := c.optionalTarget(args.Target)
	if err != nil {
		return err
	}
	if target != nil && args.FullPage {
		return errors.New("fullPage and target cannot be used together; leave one out")
	}
	byName := map[string]string{".jpg": "jpeg", ".jpeg": "jpeg", ".webp": "webp"}[strings.ToLower(filepath.Ext(args.Filename))]
	format := cmp.Or(args.Type, byName, "png")
	options := engine.ScreenshotOptions{Format: format, Target: target, FullPage: args.FullPage, DevicePixels: args.Scale == "device"}
	data, err := do(ctx, c, action.Screenshot, options)
	if err != nil {
		return err
	}
	path, err := c.show(data, format, args.Filename)
	c.standsFor(codeOf(target), "screenshot",
		locator.Given("fullPage", args.FullPage, "path", c.shownPath(path), "scale", cmp.Or(args.Scale, "css"), "type", format))
	return err
}

// maxImageBytes keeps a reply, with its images in base64, under the 1 MB that some clients take.
const maxImageBytes = 650_000

// show saves a screenshot at full size, and puts it in the reply at a size that models accept.
func (c *call) show(data []byte, format, filename string) (path string, err error) {
	path, err = c.save("Screenshot", filename, files.Stamped("page", format), data)
	if err != nil || c.options.Images == "omit" {
		return path, err
	}
	room := maxImageBytes
	for _, earlier := range c.reply.images {
		room -= len(earlier.Data)
	}
	data, format, scale, err := picture.Shrink(data, room)
	if err != nil {
		return path, err
	} else if data == nil {
		c.reply.result("The reply has no room for one more image; take it in a call of its own to see it.")
		return path, nil
	}
	if c.reply.images = append(c.reply.images, Image{MIMEType: "image/" + format, Data: data, Path: path}); scale < 1 {
		c.reply.result("The image here is scaled to %.3f of the saved one; divide its coordinates by that.", scale)
	}
	return path, nil
}
