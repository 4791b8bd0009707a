package tools

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/relay/page"
)

var pageTools = []*Tool{
	{
		Name:         "browser_handle_dialog",
		Description:  "Answer an alert, confirm, prompt or leave-page dialog.",
		access:       acts,
		duringDialog: true,
		handler: handle(func(ctx context.Context, c *call, args struct {
			Accept     bool    `json:"accept"`
			PromptText *string `json:"promptText,omitzero"`
		}) error {
			return c.view.HandleDialog(ctx, args.Accept, args.PromptText)
		}),
	},
	{
		Name:        "browser_resize",
		Description: "Set the size of the viewport. The user's window stays as it is.",
		access:      acts,
		handler: handle(func(ctx context.Context, c *call, args struct {
			Width  int `json:"width"`
			Height int `json:"height"`
		}) error {
			return c.resize(ctx, page.Size{Width: args.Width, Height: args.Height})
		}),
	},
	{
		Name:        "browser_emulate_media",
		Description: "Emulate CSS media features; null ends one.",
		access:      acts,
		handler:     handle(emulateMedia),
	},
}

func (c *call) resize(ctx context.Context, size page.Size) error {
	got, err := c.view.Resize(ctx, size)
	if err == nil {
		c.reply.result("The viewport is now %dx%d.", got.Width, got.Height)
		c.reply.code("await page.setViewportSize({ width: %d, height: %d });", size.Width, size.Height)
	}
	return err
}

func emulateMedia(ctx context.Context, c *call, args struct {
	ColorScheme   string `json:"colorScheme,omitzero" enum:"light dark null"`
	ReducedMotion string `json:"reducedMotion,omitzero" enum:"reduce no-preference null"`
	ForcedColors  string `json:"forcedColors,omitzero" enum:"active none null"`
	Contrast      string `json:"contrast,omitzero" enum:"more no-preference null"`
	Media         string `json:"media,omitzero" enum:"screen print null"`
}) error {
	options := map[string]*string{}
	for name, value := range map[string]string{
		"colorScheme": args.ColorScheme, "reducedMotion": args.ReducedMotion, "forcedColors": args.ForcedColors, "contrast": args.Contrast, "media": args.Media,
	} {
		if value == "null" {
			options[name] = nil
		} else if value != "" {
			options[name] = &value
		}
	}
	if len(options) == 0 {
		return errors.New("at least one feature is needed, such as colorScheme")
	}
	c.reply.code("await page.emulateMedia(%s);", js(options))
	return c.view.EmulateMedia(ctx, options)
}
