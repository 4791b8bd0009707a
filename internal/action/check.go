package action

import (
	"context"
	"fmt"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// CheckArgs are the arguments of Check.
type CheckArgs struct {
	Pointing
	Checked bool
}

// Check clicks a checkbox, radio button or switch if it is not as wanted, and checks the result.
var Check = acting(Spec{Name: "check", Changes: true}, done(check)).
	shownAs(func(args CheckArgs, _ None) []locator.Call { return args.Target.Call("setChecked", args.Checked) })

func check(ctx context.Context, a *engine.Actor, args CheckArgs) error {
	if now, err := isChecked(ctx, &a.Reader, args.Target); err != nil || now == args.Checked {
		return err
	}
	if err := click(ctx, a, args.Pointing); err != nil || args.Trial {
		return err
	}
	// The click may have removed the element, which is no failure.
	if now, err := isChecked(ctx, a.Reader.Within(0), args.Target); err == nil && now != args.Checked {
		return fmt.Errorf("%s was clicked, but its state did not change; a radio button is cleared by choosing another", args.Target.Text)
	}
	return nil
}
