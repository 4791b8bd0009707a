package native

import (
	"encoding/json"
	"slices"
	"time"

	"github.com/mcpextension/mcp-extension/internal/album"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/store"
)

// activityPage is as much of the log as fits in one message, newest first.
type activityPage struct {
	Entries    []store.Activity `json:"entries"`
	More       bool             `json:"more"`
	PicturesOn bool             `json:"picturesOn"`
	Pictures   int              `json:"pictures"`
}

// activity gives the entries from before a time, or else the newest.
func (h *host) activity(params json.RawMessage) (page activityPage, err error) {
	var wanted struct{ Before time.Time }
	if err := json.Unmarshal(params, &wanted); err != nil {
		return page, err
	}
	entries, err := h.store.Activity(store.MaxActivity)
	slices.SortStableFunc(entries, func(a, b store.Activity) int { return a.Time.Compare(b.Time) })
	pictures := album.In(h.home)
	kept := pictures.Prune()
	page = activityPage{Entries: []store.Activity{}, PicturesOn: pictures.On(), Pictures: len(kept)}
	room := protocol.MaxNativeBytes / 2
	for _, entry := range slices.Backward(entries) {
		if !wanted.Before.IsZero() && !entry.Time.Before(wanted.Before) {
			continue
		}
		if _, there := slices.BinarySearch(kept, entry.Picture); !there {
			entry.Picture = ""
		}
		entry.Client = string([]rune(entry.Client)[:min(len([]rune(entry.Client)), maxClientName)])
		encoded, _ := json.Marshal(entry) // It was read from JSON.
		if room -= len(encoded); room < 0 {
			page.More = true
			break
		}
		page.Entries = append(page.Entries, entry)
	}
	return page, err
}

const maxClientName = 200

// pictures reads one picture, turns the keeping of them on or off, or deletes them all.
func (h *host) pictures(params json.RawMessage) (any, error) {
	var request struct {
		Read  string
		Keep  *bool
		Clear bool
	}
	err := json.Unmarshal(params, &request)
	switch pictures := album.In(h.home); {
	case err != nil:
		return nil, err
	case request.Keep != nil:
		return *request.Keep, pictures.Turn(*request.Keep)
	case request.Clear:
		return pictures.Clear()
	default:
		return pictures.Read(request.Read)
	}
}
