package compat

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mcpextension/mcp-extension/relay/discovery"
	"github.com/mcpextension/mcp-extension/store"
)

const profileName = "Work"

// state is all that a state folder holds.
type state struct {
	Workspace string
	Grants    []store.Grant
	Place     store.Place
	Profile   string
	Activity  []store.Activity
	Pairing   *discovery.Pairing
}

func readState(home, workspace string) state {
	s := store.In(home)
	return state{
		workspace, must(s.Grants()), must(s.Place(clientName, workspace)), must(s.ProfileNamed(profileName)), must(s.Activity(100)),
		must(discovery.Paired(home)),
	}
}

// recordState uses the program as a person would, and keeps the files that last.
func recordState(t *testing.T, r release) state {
	u := newUser(t)
	browser, client := u.startBrowser(), u.relay("--profile-dir-name="+profileName)
	opened := make(chan bool)
	go func() {
		_, failed := call(t.Context(), client, "navigate", `{"url": "`+r.serve(t)+`"}`)
		opened <- !failed
	}()
	if browser.press("Always allow"); !<-opened {
		t.Fatal("the page did not open")
	}
	call(t.Context(), client, "snapshot", "{}")
	call(t.Context(), client, "click", `{"target": "e9999"}`)
	check(client.Close())
	u.run("grants", "add", "--client", "Büro", "--read-only", "https://*.example.com")
	u.run("grants", "add", "--client", "Büro", "*", "clipboard")
	u.run("pair")
	check(os.MkdirAll(r.path("state"), 0o755))
	for _, name := range []string{"state.db", "pairing.json"} {
		check(os.WriteFile(r.path("state/"+name), must(os.ReadFile(filepath.Join(u.home, name))), 0o644))
	}
	return readState(u.home, u.workspace)
}

func hasRow(table string, cells ...string) bool {
	return slices.ContainsFunc(strings.Split(table, "\n"), func(row string) bool { return missing(cells, strings.Fields(row)) == nil })
}

func TestStateFolder(t *testing.T) {
	eachRelease(t, func(t *testing.T, r release) {
		released, u := pinned(r, "state.json", func() state { return recordState(t, r) }), newUser(t)
		check(os.CopyFS(u.home, os.DirFS(r.path("state"))))
		checkWhole := func(when string) {
			grants, log := u.run("grants", "list"), u.run("log")
			for _, g := range released.Grants {
				if !hasRow(grants, g.ID, g.Client, g.Site, string(g.Level)) {
					t.Errorf("%s, the list lacks %+v:\n%s", when, g, grants)
				}
			}
			for _, a := range released.Activity {
				if !hasRow(log, a.Time.UTC().Format("15:04:05"), a.Client, a.Tool, a.Outcome) {
					t.Errorf("%s, the log lacks %+v:\n%s", when, a, log)
				}
			}
			keeps(t, when+", the state", released, readState(u.home, released.Workspace))
		}
		checkWhole("at first")
		u.run("grants", "revoke", strings.Fields(u.run("grants", "add", "--client", "another", "example.org"))[2])
		checkWhole("after a write")
	})
}
