package tools

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
)

var pageTools = []*Tool{
	{
		Name:        "browser_handle_dialog",
		Description: "Answer an alert, confirm, prompt or leave-page dialog.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			Accept     bool    `json:"accept"`
			PromptText *string `json:"promptText,omitzero"`
		}) error {
			return run(ctx, c, action.AnswerDialog, action.DialogAnswer{Accept: args.Accept, Text: args.PromptText})
		}),
	},
	{
		Name:        "browser_resize",
		Description: "Set the size of the viewport. The user's window stays as it is.",
		handler: handle(func(ctx context.Context, c *call, args struct {
			Width  int `json:"width"`
			Height int `json:"height"`
		}) error {
			return c.resize(ctx, engine.Size{Width: args.Width, Height: args.Height})
		}),
	},
	{
		Name:        "browser_emulate_media",
		Description: "Emulate CSS media features; null ends one.",
		handler:     handle(emulateMedia),
	},
}

func (c *call) resize(ctx context.Context, size engine.Size) error {
	got, err := do(ctx, c, action.Resize, size)
	if err == nil {
		c.reply.result("The viewport is now %dx%d.", got.Width, got.Height)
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
		"colorScheme": args.ColorScheme, "reducedMotion": args.ReducedMotion, "forcedColors": args.ForcedColors,
		"contrast": args.Contrast, "media": args.Media,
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
	return run(ctx, c, action.EmulateMedia, options)
}
