package cdp

import (
	"context"
	"encoding/base64"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// The extension adds pieceAt and next to the browser's command. Without it, the first piece is the whole.
type (
	pieceParams struct {
		Request tabstate.RequestID `json:"requestId"`
		At      int                `json:"pieceAt"`
	}
	pieceResult struct {
		Body   string `json:"body"`
		Base64 bool   `json:"base64Encoded"`
		Next   int    `json:"next"`
	}
)

var getPiece = cdp.Command[pieceParams, pieceResult]{Method: network.GetResponseBody.Method}

var _ driver.BodySplitter = (*Tab)(nil)

// ResponsePiece implements driver.BodySplitter.
func (t *Tab) ResponsePiece(ctx context.Context, r tabstate.Request, at int) (piece []byte, next int, err error) {
	result, err := send(t, r.Process, getPiece, pieceParams{r.ID, at}).wait(ctx)
	if err != nil || !result.Base64 {
		return []byte(result.Body), result.Next, bodyError(err)
	}
	piece, err = base64.StdEncoding.DecodeString(result.Body)
	return piece, result.Next, err
}
