package bidi

import (
	"context"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// history is a tab's list of pages, which BiDi does not give. It is pieced together from what each page can tell.
type history struct {
	entries []historyEntry
	current int
}

type historyEntry struct {
	Key string `json:"key"` // names its place in the list for good; a page of no site has none
	URL string `json:"url"`
}

// stretch is what a page knows: its own entry, and the neighbours of the same origin.
type stretch struct {
	Entries []historyEntry `json:"entries"`
	Current int            `json:"current"`
	Arrival string         `json:"arrival"` // of the document: push, replace, reload or traverse
	Length  int            `json:"length"`  // of the whole history
}

func (h *history) take(s stretch) {
	here := s.Entries[s.Current]
	known := h.indexOf(here)
	start := h.current + 1 - s.Current
	if s.Arrival == "replace" {
		start--
	}
	for i, entry := range s.Entries {
		if at := h.indexOf(entry); at >= 0 {
			start = at - i
			break
		}
	}
	start = min(max(start, 0), len(h.entries))
	var later []historyEntry
	if known >= 0 { // A new entry ends the way forward.
		later = h.entries[min(start+len(s.Entries), len(h.entries)):]
	}
	h.entries, h.current = slices.Concat(h.entries[:start], s.Entries, later), start+s.Current
	// The tab's first blank page is replaced by the next, and the oldest entries fall out.
	if extra := min(len(h.entries)-max(s.Length, 1), h.current); extra > 0 {
		h.entries, h.current = h.entries[extra:], h.current-extra
	}
}

// indexOf finds an entry by its key, or one that has none by its address, in the place that the tab was thought to be.
func (h *history) indexOf(entry historyEntry) int {
	if entry.Key != "" {
		return slices.IndexFunc(h.entries, func(known historyEntry) bool { return known.Key == entry.Key })
	}
	if h.current < len(h.entries) && h.entries[h.current] == entry {
		return h.current
	}
	return -1
}

// probe asks the page that the tab has just moved to where it stands, without waiting for the answer.
func (t *Tab) probe() {
	take := t.askWhere()
	go safely.Do(func() {
		ctx, cancel := t.patient()
		defer cancel()
		take(ctx)
	})
}

// askWhere returns a function that takes in the page's answer. Without one, the history stays as it was last known.
func (t *Tab) askWhere() (take func(context.Context)) {
	answer := t.look(t.top, "whereInHistory")
	var number int
	t.locked(func() { t.probes++; number = t.probes })
	return func(ctx context.Context) {
		var s stretch
		if answer(ctx, &s) != nil || s.Current < 0 || s.Current >= len(s.Entries) {
			return
		}
		t.locked(func() {
			if number > t.probed {
				t.history.take(s)
				t.probed = number
			}
		})
	}
}

// History implements driver.History. Of the time before the tab was attached, it has only the present site's entries.
func (t *Tab) History(ctx context.Context) (entries []driver.Entry, current int, err error) {
	asking, cancel := context.WithTimeout(ctx, glanceLimit)
	defer cancel()
	t.askWhere()(asking)
	t.locked(func() {
		for i, entry := range t.history.entries {
			entries = append(entries, driver.Entry{ID: int64(i), URL: entry.URL})
		}
		current = t.history.current
	})
	if len(entries) == 0 {
		return nil, 0, driver.ErrUnresponsive
	}
	return entries, current, nil
}

// GoTo implements driver.History.
func (t *Tab) GoTo(_ context.Context, entry driver.Entry) error {
	var delta int
	t.locked(func() { delta, t.history.current = int(entry.ID)-t.history.current, int(entry.ID) })
	t.report(tabstate.Navigated{Stage: tabstate.Requested})
	t.send("browsingContext.traverseHistory", object{"delta": delta}) // It answers late, and with an error if the site is slow.
	return nil
}
