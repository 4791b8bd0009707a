package session

import (
	"context"
	"encoding/base64"
	"errors"

	"github.com/mcpextension/mcp-extension/internal/review"
	"github.com/mcpextension/mcp-extension/protocol"
)

// marking is the latest question of AskForMarks.
type marking struct {
	sheet  review.Sheet
	answer string
}

// AskForMarks has the user mark a picture of the call's tab. If the question is open already, they keep the picture that they have.
func (c *Call) AskForMarks(ctx context.Context, sheet review.Sheet) (jpeg []byte, text string, err error) {
	s := c.s
	err = c.ask(ctx, helpTopic+"marking "+c.tab.Name, func(ctx context.Context) error {
		answer, err := s.put(ctx, protocol.Question{Kind: protocol.KindMarks, Picture: base64.StdEncoding.EncodeToString(sheet.JPEG)})
		if err == nil && answer.Decision == protocol.Deny {
			return errors.New("the user closed the window without marking anything")
		}
		s.update(func() { s.marking = marking{sheet, answer.Marks} })
		return err
	})
	if err != nil {
		return nil, "", err
	}
	done := locked(s, func() marking { return s.marking })
	return done.sheet.Marked(done.answer)
}
