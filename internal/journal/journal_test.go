package journal

import (
	"testing"

	"github.com/mcpextension/mcp-extension/internal/site"
)

func TestTheOldestEntriesGiveWay(t *testing.T) {
	var j Journal
	for i := range Kept + 1 {
		j.Add(Entry{Call: i / 2})
	}
	if first, second := j.Of(0), j.Of(1); len(first) != 1 || first[0].Seq != 2 || len(second) != 2 {
		t.Errorf("got %+v and %+v", first, second)
	}
}

func TestACallIsLoggedWithItsFirstSiteAndGrant(t *testing.T) {
	a, b := site.Of("https://a.test"), site.Of("https://b.test")
	if where, grant := (Steps{{Site: site.Blank}, {Site: a}, {Site: b, Grant: "2"}, {Grant: "3"}}).Place(); where != a || grant != "2" {
		t.Errorf("got %q and %q", where, grant)
	}
}
