package tests

import (
	"slices"
	"strings"
	"sync"
	"testing"
)

var parallelTests sync.Map // of *testing.T

// runBesideOthers makes a test parallel, however many browsers it starts: it shares nothing, and mostly waits.
func runBesideOthers(t *testing.T) {
	if _, already := parallelTests.LoadOrStore(t, true); !already && !measuring {
		t.Parallel()
	}
}

// pageRunner runs an expression that gives true in a site's open pages, and fails the test if there are none.
type pageRunner interface {
	runInPages(s *site, expression string)
}

// browserOf holds the pageRunner of the browser that each test started last.
var browserOf sync.Map

// runInPages reaches the top frame of the current tab.
func (a agent) runInPages(s *site, expression string) {
	s.t.Helper()
	agent{s.t, a.relay}.eval("() => " + expression).has("\ntrue\n")
}

// runInPages reaches every tab and cross-site frame, whether the agent may or not.
func (d *desktop) runInPages(s *site, expression string) {
	s.t.Helper()
	eventually(s.t, "a page of the site answering", func() bool {
		open := slices.DeleteFunc(d.targets(), func(t target) bool {
			return t.Type != "page" && t.Type != "iframe" || !strings.HasPrefix(t.URL, s.url+"/") && !strings.HasPrefix(t.URL, s.other+"/")
		})
		answered := false
		for _, page := range open {
			if session, err := d.attach(page.ID); err == nil {
				answered = d.evalIn(session, expression) == "true" || answered
				d.detach(session)
			}
		}
		return answered
	})
}
