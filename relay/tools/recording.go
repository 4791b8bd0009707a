package tools

import (
	"context"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/flow"
)

var recordingTools = inFamily("devtools", []*Tool{
	{
		Name: "browser_start_recording", Description: "Show the tab to the user, and record their own steps until browser_stop_recording.",
		handler: handle(func(ctx context.Context, c *call, _ none) error {
			err := c.onSession(ctx, "start recording", action.Acting, c.StartRecording)
			if err == nil {
				c.reply.result("Recording. Ask the user to do the chore and to say when it is done; then call browser_stop_recording.")
			}
			return err
		}),
	},
	{
		Name: "browser_stop_recording", Description: "End the recording, and return the user's steps as a script.", exclusive: true,
		handler: handle(func(ctx context.Context, c *call, _ none) error {
			return c.onSession(ctx, "stop recording", action.NoPage, func(context.Context) error { return c.stopRecording() })
		}),
	},
	resumeTool,
})

func (c *call) stopRecording() error {
	steps, notes, err := c.StopRecording()
	if err != nil {
		return err
	}
	for _, note := range notes {
		c.reply.event("%s", note)
	}
	taught, err := c.writeFlow(steps, flow.Options{})
	if errors.Is(err, flow.ErrEmpty) {
		c.reply.result("The recording has ended. No step of the user's was seen.")
		return nil
	} else if err != nil {
		return err
	}
	c.reply.result("The recording has ended. browser_save_flow with steps: %d saves it, if no other step comes first.", taught.Steps)
	c.showFlow(taught)
	return nil
}
