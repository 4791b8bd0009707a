package session

import (
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/driver/fake"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/never"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/consent"
	"github.com/mcpextension/mcp-extension/store"
)

// The fake browser has no user, so each question fails with errNoUser.
func TestNoActionActsBeforeTheUserHasAnswered(t *testing.T) {
	harmless := regexp.MustCompile(`^(read [a-z]+([A-Z]\w+)?|layout|screenshot)$`)
	eachAction(t, store.Ask, func(world) {}, func(t *testing.T, spec action.Spec, seen []string, err error) {
		switch {
		case spec.Need == action.Reading, spec.Need == action.Glancing, slices.Contains(onlyLook, spec.Name), spec.Name == "write clipboard":
			if err != nil && (errors.Is(err, errNoUser) || errors.Is(err, ErrReadOnly)) {
				t.Errorf("it needed an answer: %v", err)
			}
		case slices.Contains(standing, spec.Name):
			if len(seen) > 0 || err == nil {
				t.Errorf("the driver saw %q; error: %v", seen, err)
			}
		case slices.ContainsFunc(seen, func(s string) bool { return !harmless.MatchString(s) }) || !errors.Is(err, errNoUser):
			t.Errorf("the driver saw %q; error: %v", seen, err)
		}
	})
}

func TestAGoAheadCoversOneSite(t *testing.T) {
	asks := func(site string) store.Grant { return store.Grant{Site: site, Level: store.Ask} }
	step := &intent{confirmed: []string{home}}
	for _, grants := range []consent.Grants{
		{Stored: []store.Grant{asks("*")}}, {Once: []store.Grant{asks("*")}, Stored: []store.Grant{asks(home)}},
		{Once: []store.Grant{asks(home)}}, {Shared: []store.Grant{asks(home)}},
	} {
		raised := step.raise(grants)
		if !raised.Allows(home, store.Act) || !raised.AllowsCookie("a.test", true) {
			t.Errorf("%+v: the step may not act", grants)
		}
		if grants.Allows(home, store.Act) || raised.Allows("https://b.test", store.Act) || raised.AllowsCookie("b.test", true) {
			t.Errorf("%+v: the go-ahead reaches too far", grants)
		}
	}
	if step.raise(consent.Grants{Stored: []store.Grant{{Site: home, Level: store.Read}}}).Allows(home, store.Act) {
		t.Error("a go-ahead outlived a change to Read only")
	}
}

func TestNoActionReachesASiteOnTheNeverList(t *testing.T) {
	for content, want := range map[string]string{"a.test": "is on the user's never-list", "no site": "never.txt, line 1"} {
		t.Run(content, func(t *testing.T) {
			folder := t.TempDir()
			if err := os.WriteFile(filepath.Join(folder, "never.txt"), []byte(content), 0o600); err != nil {
				t.Fatal(err)
			}
			ruleOut := func(w world) {
				w.once, w.options.Never = []store.Grant{{Site: consent.AllSites, Level: store.Act}}, never.In(folder)
				w.never.expire()
			}
			eachAction(t, store.Act, ruleOut, func(t *testing.T, spec action.Spec, seen []string, err error) {
				if spec.Name == "read clipboard" || spec.Name == "write clipboard" { // It is no site's.
					return
				}
				if len(seen) > 0 || spec.Need != action.Glancing && (err == nil || !strings.Contains(err.Error(), want)) {
					t.Errorf("the driver saw %q; error: %v", seen, err)
				}
			})
		})
	}
}

func TestWhatKeepsTheDebuggerOnAQuietTab(t *testing.T) {
	for name, begin := range map[string]func(*Call) (end func()){
		"a holder": func(c *Call) func() { return c.tab.page.KeepAttached() },
		"a route":  func(c *Call) func() { c.s.routes = []*Route{{}}; return func() { c.s.routes = nil } },
		"offline":  func(c *Call) func() { c.s.offline = true; return func() { c.s.offline = false } },
		"a log":    func(c *Call) func() { _, _ = Do(t.Context(), c, action.Requests, false); return nil },
	} {
		w := newWorld(t, &fake.Browser{}, store.Act)
		w.call(func(c *Call) {
			before := c.tab.page.NeedsAttachment()
			end := begin(c)
			if before || !c.tab.page.NeedsAttachment() {
				t.Errorf("%s makes no difference", name)
			}
			if end != nil {
				if end(); c.tab.page.NeedsAttachment() {
					t.Errorf("%s holds on after its end", name)
				}
			}
		})
	}
}

func TestAnHourDoesNotEraseALastingLimit(t *testing.T) {
	w := newWorld(t, &fake.Browser{}, store.Ask)
	if err := w.grant(w.conn, protocol.Answer{Decision: protocol.Hour}, home); err != nil {
		t.Fatal(err)
	}
	if stored := w.storedGrants(); len(stored) != 1 || stored[0].Level != store.Ask || !stored[0].Expires.IsZero() {
		t.Errorf("got %+v", stored)
	}
}

func TestABlankPageIsNoWayAroundAsking(t *testing.T) {
	w := newWorld(t, &fake.Browser{}, store.Ask)
	if _, err := do(w, action.Navigate, "data:text/html,<script>1</script>"); !errors.Is(err, errNoUser) {
		t.Errorf("got %v", err)
	}
	w.call(func(c *Call) {
		defer c.intend(action.Evaluate.Spec, "1")()
		if err := (gate{c}).Require(t.Context(), site.Blank, engine.Act); !errors.Is(err, errNoUser) {
			t.Errorf("got %v", err)
		}
	})
}
