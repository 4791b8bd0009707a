package tools

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/scripting"
)

var resumeTool = &Tool{
	Name: "browser_resume", Description: "Go on with a script that page.pause() has stopped.", Capability: "devtools",
	handler: handle(resume),
}

// pausedScript is a script that waits for browser_resume, and where its result is to go.
type pausedScript struct {
	*scripting.Runner
	args codeArguments
}

func resume(ctx context.Context, c *call, args struct {
	Step     bool   `json:"step,omitzero" doc:"Pause again before the next step"`
	Location string `json:"location,omitzero" doc:"Pause at this line, as in script.js:12"`
}) (err error) {
	until := scripting.Until{Step: args.Step}
	if args.Location != "" {
		if until.Line, err = strconv.Atoi(args.Location[strings.LastIndex(args.Location, ":")+1:]); err != nil || until.Line < 1 {
			return fmt.Errorf("the location %.100q does not end in a line number; write one such as script.js:12", args.Location)
		}
	}
	paused := c.paused.Swap(nil)
	if paused == nil {
		return errors.New("no script is paused; one stops where it calls page.pause()")
	}
	c.reply.changed, c.reply.partlyDone, c.reply.noCode = true, true, true
	_, _ = c.Tab(ctx) // It is for the reply, and the script's next step says what is wrong.
	outcome, err := paused.Resume(ctx, c.Call, until)
	return c.reportScript(ctx, paused.args, outcome, err)
}

// keepPaused makes a script the session's one paused script.
func (c *call) keepPaused(outcome scripting.Outcome, args codeArguments) {
	if earlier := c.paused.Swap(&pausedScript{outcome.Paused, args}); earlier != nil {
		earlier.Abandon()
		c.reply.event("The script that was paused before has been stopped.")
	}
	lines := strings.Split(args.Code, "\n")
	line := strings.TrimSpace(lines[min(max(outcome.Line, 1), len(lines))-1])
	c.reply.result("The script is paused at line %d: %.200s\nOther tools work meanwhile; browser_resume goes on.", outcome.Line, line)
}
