package tabstate

import (
	"maps"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/mcpextension/mcp-extension/internal/site"
)

// ancestry is the frames that the cases may have, each with its parent.
var ancestry = map[FrameID]FrameID{"main": "", "left": "main", "right": "main", "inner": "left"}

func attached() *Tab {
	tab := New()
	tab.Apply(Attached{}, time.Time{})
	tab.Apply(FrameListed{FrameInfo{ID: "main", URL: "https://a.test/"}}, time.Time{})
	return tab
}

func apply(tab *Tab, events ...Event) *Tab {
	for _, event := range events {
		tab.Apply(event, time.Time{})
	}
	return tab
}

// frameEvent is any event about a frame, in any order: processes tell of their frames independently.
var frameEvent = rapid.Custom(func(t *rapid.T) Event {
	id := rapid.SampledFrom(slices.Sorted(maps.Keys(ancestry))).Draw(t, "frame")
	urls := []string{"https://a.test/", "https://b.test/", "about:blank", "about:srcdoc", "data:,x", "blob:null/1", "chrome-error://x"}
	if id == "main" {
		urls = urls[:2]
	}
	info := FrameInfo{ID: id, Parent: ancestry[id], URL: rapid.SampledFrom(urls).Draw(t, "url")}
	events := []Event{}
	if id != "main" {
		own := FrameInfo{Process: ProcessID(id), ID: id, Parent: info.Parent, URL: info.URL}
		info.Process = rapid.SampledFrom([]ProcessID{MainProcess, own.Process}).Draw(t, "process")
		events = append(events, FrameAdded{info.Process, id, info.Parent}, FrameRemoved{info.Process, id, rapid.Bool().Draw(t, "moving")},
			ProcessStarted{FrameInfo: own}, ProcessEnded{own.Process})
	}
	events = append(events, FrameListed{info}, FrameCommitted{FrameInfo: info, Restored: rapid.Bool().Draw(t, "restored")})
	return rapid.SampledFrom(events).Draw(t, "event")
})

func TestNoOrderOfEventsLetsAFramePassForAnother(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tab := attached()
		for _, event := range rapid.SliceOf(frameEvent).Draw(t, "events") {
			generations := map[*Frame]int{}
			for _, f := range tab.Frames.All() {
				generations[f] = f.Generation
			}
			apply(tab, event)
			for _, f := range tab.Frames.All() {
				if f.Parent != nil && f.Parent.ID != ancestry[f.ID] {
					t.Fatalf("%s is inside %s", f.ID, f.Parent.ID)
				}
				if f != tab.Frames.Main && f.Site == site.Blank {
					t.Fatalf("%s counts as blank, which needs no grant", f.ID)
				}
			}
			for f, before := range generations {
				if tab.Frames.Get(f.ID) != f && f.Generation == before {
					t.Fatalf("%s is gone, but its document still counts as current", f.ID)
				}
			}
			if commit, is := event.(FrameCommitted); is {
				f := tab.Frames.Get(commit.ID)
				if served := site.Of(commit.URL); f.Generation == generations[f] || served.Known() && f.Site != served {
					t.Fatalf("after %+v: %+v", commit, f)
				}
			}
		}
	})
}

func TestWhoseFrameItIs(t *testing.T) {
	child := func(url string) FrameInfo { return FrameInfo{ID: "left", Parent: "main", URL: url} }
	commit := func(url string) Event { return FrameCommitted{FrameInfo: child(url)} }
	for name, c := range map[string]struct {
		events []Event
		want   string
	}{
		"a new frame is its parent's":             {[]Event{FrameAdded{ID: "left", Parent: "main"}}, "https://a.test"},
		"one that blanks itself keeps its site":   {[]Event{commit("https://b.test"), commit("about:blank")}, "https://b.test"},
		"srcdoc is the parent's doing":            {[]Event{commit("https://b.test"), commit("about:srcdoc")}, "https://a.test"},
		"a listing does not outrank an event":     {[]Event{commit("https://b.test"), FrameListed{child("https://a.test")}}, "https://b.test"},
		"a frame goes with its parent's document": {[]Event{commit("https://b.test"), FrameCommitted{FrameInfo: FrameInfo{ID: "main"}}}, ""},
	} {
		if got := apply(attached(), c.events...).Frames.SiteOf("left"); got != site.Of(c.want) && (c.want != "" || got != site.Opaque) {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}
