package session

import (
	"errors"
	"fmt"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/driver/fake"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/store"
)

func TestEachStepIsOneEntry(t *testing.T) {
	w := newWorld(t, &fake.Browser{}, store.Read)
	w.call(func(c *Call) {
		ctx := t.Context()
		_, _ = Do(ctx, c, action.ScrollTo, button())
		_, _ = Do(ctx, c, action.About, action.None{})
		_, _ = Do(ctx, c, action.Focus, button())
		var got []string
		for _, step := range c.Steps() {
			got = append(got, fmt.Sprint(step.Seq, " ", step.Action, " ", step.Tab, " ", step.Site, " ", step.Outcome))
		}
		if diff := cmp.Diff([]string{"1 scroll to t1 https://a.test ok", "2 focus t1 https://a.test read-only"}, got); diff != "" {
			t.Errorf("steps (-want +got):\n%s", diff)
		}
		if diff := cmp.Diff([]string{"await page.locator('button').scrollIntoViewIfNeeded();"}, c.Steps().JavaScript()); diff != "" {
			t.Errorf("code (-want +got):\n%s", diff)
		}
	})
}

func TestAPasswordIsNotInTheJournal(t *testing.T) {
	w := newWorld(t, &fake.Browser{}, store.Act)
	w.tab.Answer("beginTyping", map[string]any{"send": "insert", "secret": true})
	w.call(func(c *Call) {
		_, err := Do(t.Context(), c, action.Fill, action.FillArgs{Target: button(), Text: action.Text{Value: secret}})
		if code := c.Steps().JavaScript(); err != nil || code[0] != "await page.locator('button').fill(process.env['PASSWORD']);" {
			t.Errorf("got %q, %v", code, err)
		}
	})
}

func TestABrowserWithNoEventsIsPolled(t *testing.T) {
	w := newWorld(t, &fake.Browser{Minimal: true}, store.Act)
	if _, err := do(w, action.Navigate, home+"/sent"); err != nil {
		t.Fatal(err)
	}
	if about, err := do(w, action.About, action.None{}); about.URL != home+"/sent" {
		t.Errorf("got %+v, %v", about, err)
	}
	w.tab.Happen(tabstate.DialogOpened{URL: homePage})
	if _, err := do(w, action.Click, action.Pointing{Target: button()}); !errors.Is(err, fault.ErrDialog) {
		t.Errorf("a click under a dialog: %v", err)
	}
}

func TestWhatABrowserLacksFailsByName(t *testing.T) {
	_, err := do(newWorld(t, &fake.Browser{Minimal: true}, store.Act), action.PDF, action.None{})
	if lack, is := errors.AsType[*driver.Unsupported](err); !is || lack.What != "print to PDF" {
		t.Errorf("got %v", err)
	}
}

func TestFocus(t *testing.T) {
	w := newWorld(t, &fake.Browser{}, store.Act)
	_, err := do(w, action.Focus, button())
	if seen := w.browser.TakeSeen(); err != nil || !slices.Contains(seen, "act focus") {
		t.Errorf("the driver saw %q; error: %v", seen, err)
	}
}
