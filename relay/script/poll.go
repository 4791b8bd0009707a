package script

import (
	"context"
	"errors"
	"maps"
	"strings"

	"github.com/mcpextension/mcp-extension/relay/page"
	"github.com/mcpextension/mcp-extension/store"
)

// poll returns what the script's events are made from. It asks the user nothing, and shows only what may be seen.
func (s step) poll(ctx context.Context) any {
	var state struct {
		About    *page.About    `json:"about"`
		Frames   []page.Frame   `json:"frames"`
		Moves    int            `json:"moves"`
		Dialog   *page.Dialog   `json:"dialog"`
		Choosing bool           `json:"choosing"`
		Requests []page.Request `json:"requests"`
		Console  []page.Message `json:"console"`
	}
	view := s.call.Glance(ctx)
	if view == nil {
		return state
	}
	state.Dialog, state.Choosing = view.Modal()
	if state.Moves = view.Moves(); state.Dialog == nil {
		about, err := view.About(ctx)
		if withheld := (*page.WithheldError)(nil); errors.As(err, &withheld) {
			about.URL = withheld.Site
		}
		state.About, state.Frames = &about, view.Frames(ctx)
	}
	requests, _ := view.Requests(true)
	for _, r := range requests {
		if r.Index >= s.Number {
			if !s.call.Allows(r.Site, store.Act) {
				r.RequestHeaders, r.ResponseHeaders = nil, nil
			}
			r.RequestHeaders, r.ResponseHeaders = withoutCredentials(r.RequestHeaders), withoutCredentials(r.ResponseHeaders)
			state.Requests = append(state.Requests, r)
		}
	}
	if s.Flag {
		state.Console, _ = view.Console(ctx, true)
	}
	return state
}

func withoutCredentials(headers map[string]string) map[string]string {
	kept := maps.Clone(headers)
	maps.DeleteFunc(kept, func(name, _ string) bool { return isCredential(name) })
	return kept
}

func isCredential(header string) bool {
	return strings.HasSuffix(header, "cookie") || strings.HasSuffix(header, "authorization")
}
