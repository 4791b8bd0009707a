package native

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/never"
	"github.com/mcpextension/mcp-extension/store"
)

func (h *host) setLevel(params json.RawMessage) (changed bool, err error) {
	var change struct {
		ID    string      `json:"id"`
		Level store.Level `json:"level"`
	}
	if err := json.Unmarshal(params, &change); err != nil {
		return false, err
	}
	if !slices.Contains([]store.Level{store.Read, store.Ask, store.Act}, change.Level) {
		return false, fmt.Errorf("%q is not a level", change.Level)
	}
	grants, err := h.store.Grants()
	index := slices.IndexFunc(grants, func(g store.Grant) bool { return g.ID == change.ID })
	if index < 0 {
		return false, cmp.Or(err, errors.New("that grant has expired or was revoked"))
	}
	grants[index].Level = change.Level
	_, err = h.store.AddGrant(grants[index])
	return err == nil, err
}

func (h *host) setNever(params json.RawMessage) (changed bool, err error) {
	var change struct {
		Site   string `json:"site"`
		Listed bool   `json:"listed"`
	}
	if err := json.Unmarshal(params, &change); err != nil {
		return false, err
	}
	entry, err := never.Parse(change.Site)
	if err != nil {
		return false, err
	}
	return never.In(h.home).Set(entry, change.Listed)
}

// neverList gives a problem in place of the entries, so that the grants can still be shown.
func (h *host) neverList() map[string]any {
	list, err := never.In(h.home).Read()
	if err != nil {
		return map[string]any{"problem": err.Error()}
	}
	return map[string]any{"sites": list}
}
