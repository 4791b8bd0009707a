package tabstate

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpextension/mcp-extension/internal/site"
)

func TestAnAnswerClosesOnlyItsOwnDialog(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tab := attached()
		var opened []*Dialog
		var open *Dialog
		t.Repeat(map[string]func(*rapid.T){
			"open": func(*rapid.T) {
				open = apply(tab, DialogOpened{Frame: "main", Type: "confirm"}).Modals.Dialog
				opened = append(opened, open)
			},
			"close":    func(*rapid.T) { apply(tab, DialogClosed{}); open = nil },
			"reattach": func(*rapid.T) { apply(tab, Detached{}, DialogOpened{}, Attached{}); open = nil },
			"answer": func(t *rapid.T) {
				if len(opened) == 0 {
					t.Skip()
				}
				answered := rapid.SampledFrom(opened).Draw(t, "dialog")
				if apply(tab, DialogAnswered{Dialog: answered}); answered == open {
					open = nil
				}
			},
			"": func(t *rapid.T) {
				if tab.Modals.Dialog != open || open != nil && (open.Number != len(opened) || open.Site == site.Blank) {
					t.Fatalf("%+v is open, want %+v", tab.Modals.Dialog, open)
				}
			},
		})
	})
}

func TestStayingEndsTheNavigationThatAsked(t *testing.T) {
	for _, leave := range []bool{true, false} {
		tab := apply(attached(), Navigated{Stage: Started}, DialogOpened{Frame: "main", Type: "beforeunload"})
		if apply(tab, DialogAnswered{tab.Modals.Dialog, leave}); tab.Frames.Main.Navigation.Pending() != leave {
			t.Errorf("leave %t: %+v", leave, tab.Frames.Main.Navigation)
		}
	}
}
