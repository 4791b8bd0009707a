package tabstate

import (
	"hash/maphash"
	"slices"
	"strings"
	"time"
)

const (
	// An address counts as polled once it has been fetched this often with no action to explain it,
	// or one more time than this within one action.
	pollThreshold = 2
	pollMemory    = 10 * time.Second
)

var fingerprintSeed = maphash.MakeSeed()

// attribution tells the requests that an action set off from those that the page was making anyway.
type attribution struct {
	// Attributed counts the requests that actions have waited for.
	Attributed int

	acting         bool
	awaited        map[RequestID]bool
	repeats        map[string]int      // within the running action
	background     map[string][]uint64 // the latest fingerprints for each address, outside actions and since backgroundFrom
	backgroundFrom time.Time
}

// BeginAction makes the requests that follow an action's own.
func (t *Tab) BeginAction() {
	a := &t.Requests.attribution
	a.acting, a.awaited, a.repeats, t.Downloads.hint = true, map[RequestID]bool{}, map[string]int{}, false
}

// Acting reports whether an action is under way.
func (t *Tab) Acting() bool { return t.Requests.acting }

// EndAction stops waiting for them.
func (t *Tab) EndAction() { t.Requests.acting, t.Requests.awaited = false, nil }

// attribute decides whether the running action waits for a request. origin is its whole URL and the line of script that made it.
func (a *attribution) attribute(r *Request, origin string, now time.Time) {
	path, _, _ := strings.Cut(r.URL, "?")
	address, exact, fingerprint := r.Method+path, r.URL+"\n", maphash.String(fingerprintSeed, origin)
	if a.background == nil || now.Sub(a.backgroundFrom) > pollMemory || len(a.background) > maxRequests {
		a.background, a.backgroundFrom = map[string][]uint64{}, now
	}
	if !a.acting {
		a.background[address] = appendBounded(a.background[address], fingerprint, pollThreshold)
		return
	}
	// Requests that go out side by side are one step of the action; only one after another are they polling.
	if len(a.awaited) == 0 || a.repeats[address] == 0 || a.repeats[exact] > 0 {
		a.repeats[address]++
	}
	a.repeats[exact]++
	if !isPoll(fingerprint, a.background[address]) && a.repeats[address] <= pollThreshold {
		a.awaited[r.ID] = true
		a.Attributed++
	}
}

// isPoll allows for applications that send everything to one address: where the polls are all alike, another request is none.
func isPoll(fingerprint uint64, latest []uint64) bool {
	return len(latest) == pollThreshold && (slices.Min(latest) != slices.Max(latest) || fingerprint == latest[0])
}
