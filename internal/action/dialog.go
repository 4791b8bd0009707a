package action

import (
	"context"

	"github.com/mcpextension/mcp-extension/internal/engine"
)

// DialogAnswer is the arguments of AnswerDialog. A nil Text keeps a prompt's default.
type DialogAnswer struct {
	Accept bool
	Text   *string
}

// AnswerDialog answers the open dialog.
var AnswerDialog = acting(Spec{Name: "answer dialog", Changes: true, DuringDialog: true},
	done(func(ctx context.Context, a *engine.Actor, answer DialogAnswer) error {
		return a.AnswerDialog(ctx, answer.Accept, answer.Text)
	}))
