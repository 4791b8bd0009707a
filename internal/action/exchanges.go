package action

import (
	"context"
	"fmt"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const (
	maxExportedBody   = 2 << 20
	maxExportedBodies = 32 << 20
)

// Exchange is a request with all that may be told of it.
type Exchange struct {
	RequestDetails
	Sent, Received Body
}

// Body is what went one way, or else why it is missing.
type Body struct {
	Data    []byte
	Missing string
}

// Exchanges gives the requests with some indexes, each under the rules of Request, RequestBody and ResponseBody.
var Exchanges = acting(Spec{Name: "export requests"}, ExchangesOf)

// ExchangesOf is the work of Exchanges, for a view that is given an Actor.
func ExchangesOf(ctx context.Context, a *engine.Actor, indexes []int) ([]Exchange, error) {
	room := maxExportedBodies
	body := func(read func(context.Context, tabstate.Request) ([]byte, error), r tabstate.Request) Body {
		data, err := read(ctx, r)
		if err != nil {
			return Body{Missing: err.Error()}
		}
		if len(data) > min(room, maxExportedBody) {
			return Body{Missing: fmt.Sprintf("an export holds %d MB of a body and %d MB of all", maxExportedBody>>20, maxExportedBodies>>20)}
		}
		room -= len(data)
		return Body{Data: data}
	}
	var exchanges []Exchange
	requests, _ := a.Requests(true)
	for _, r := range slices.Backward(requests) { // The newest have the first claim on the room.
		if !slices.Contains(indexes, r.Index) {
			continue
		}
		e := Exchange{RequestDetails: detailsOf(a, r)}
		if !e.Withheld && !tabstate.CarriesMessages(r) {
			if e.Sent, e.Received.Missing = body(a.RequestBody, r), "the response has not ended"; r.Ended {
				e.Received = body(a.ResponseBody, r)
			}
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		exchanges = append(exchanges, e)
	}
	slices.Reverse(exchanges)
	return exchanges, nil
}

// Dropped says how many of the request's messages are no longer kept, if any.
func (r RequestDetails) Dropped() string {
	if dropped := r.Messages - len(r.Kept); dropped > 0 {
		return fmt.Sprintf("(%d older messages were dropped.)", dropped)
	}
	return ""
}
