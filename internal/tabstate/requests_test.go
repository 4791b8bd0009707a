package tabstate

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var requestEvent = rapid.Custom(func(t *rapid.T) Event {
	id := rapid.SampledFrom([]RequestID{"1", "2", "3"}).Draw(t, "id")
	host := rapid.SampledFrom([]string{"a.test", "b.test"}).Draw(t, "host")
	sent := RequestSent{Frame: "main", ID: id, URL: "https://" + host + "/", Type: "Fetch"}
	hop := sent
	hop.Redirect = &Response{Status: 302}
	return rapid.SampledFrom([]Event{
		sent, hop, RequestEnded{ID: id}, Responded{id, Response{Status: 200}},
		HeadersSent{id, map[string]string{"Host": host, "Cookie": "of=" + host}, map[string][]string{"of": {host}}},
		FrameCommitted{FrameInfo: FrameInfo{ID: "main", URL: "https://a.test/"}, Loader: id},
	}).Draw(t, "event")
})

func TestNoOrderOfEventsMixesUpRequests(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tab := attached()
		tab.BeginAction()
		apply(tab, rapid.SliceOf(requestEvent).Draw(t, "events")...)
		all, _ := tab.Requests.List(true)
		for i, r := range all {
			if cookie := r.RequestHeaders["cookie"]; r.Index != i+1 || cookie != "" && "https://"+cookie[len("of="):] != r.Site.String() {
				t.Fatalf("request %d: %+v", i+1, r)
			}
		}
		if apply(tab, RequestEnded{ID: "1"}, RequestEnded{ID: "2"}, RequestEnded{ID: "3"}); !tab.QuietSince(time.Time{}) {
			t.Fatalf("every request has ended, but the action still waits for %v", tab.Requests.awaited)
		}
	})
}

func TestOnlyTheLatestRequestsAreKept(t *testing.T) {
	tab := attached()
	tab.BeginAction()
	for i := range maxRequests + 5 {
		apply(tab, RequestSent{ID: RequestID(fmt.Sprint(i)), URL: fmt.Sprint("https://a.test/", i), Type: "Fetch"})
	}
	kept, dropped := tab.Requests.List(true)
	if rs := tab.Requests; len(kept) != maxRequests || dropped != 5 || len(rs.byID) > maxRequests || len(rs.awaited) > maxRequests {
		t.Errorf("%d kept, %d dropped, %d known, %d awaited", len(kept), dropped, len(rs.byID), len(rs.awaited))
	}
}

func TestAnActionDoesNotWaitForPolling(t *testing.T) {
	fetch := func(id RequestID, path string) Event {
		return RequestSent{ID: id, URL: "https://a.test" + path, Type: "Fetch"}
	}
	tab := apply(attached(), fetch("1", "/poll"), fetch("2", "/poll"))
	tab.BeginAction()
	if !apply(tab, fetch("3", "/poll")).QuietSince(time.Time{}) {
		t.Error("it waits for a poll")
	}
	if apply(tab, fetch("4", "/save")).QuietSince(time.Time{}) {
		t.Error("it does not wait for its own request")
	}
}
