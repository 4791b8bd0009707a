package tabstate

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/site"
)

const (
	maxRequests = 1000
	maxURLBytes = 2000
)

// RequestID is a driver's name for a request. The hops of a redirect share one.
type RequestID string

// Request is a request that the tab made, and what came of it. Its maps are replaced and never changed, so copies are safe to keep.
type Request struct {
	Index           int // counts from 1 in each tab
	Method          string
	URL             string
	Type            string // Document, Fetch, XHR, Script, …
	Status          int
	StatusText      string
	Failure         string
	Ended           bool
	RequestHeaders  map[string]string
	ResponseHeaders map[string]string

	Site          site.Site           `json:"-"` // where it went
	From          site.Site           `json:"-"` // of the frame that made it
	Redirected    bool                `json:"-"` // it is a later hop
	HasBody       bool                `json:"-"`
	Form          string              `json:"-"` // its body, if the driver has kept that
	CookieDomains map[string][]string `json:"-"` // of the cookies that it sent, by name
	ID            RequestID           `json:"-"`
	Process       ProcessID           `json:"-"`
	Frame         FrameID             `json:"-"`
	Transport     Transport           `json:"-"`
	Began         time.Time           `json:"-"`
	Took          time.Duration       `json:"-"`
	Messages      int                 `json:"-"` // that it has carried, kept or not

	unheard bool // its end may never be told
}

func (r *Request) streams() bool {
	kind := r.ResponseHeaders["content-type"]
	return CarriesMessages(*r) || r.Type == "Media" || strings.Contains(kind, "event-stream") || strings.Contains(kind, "ndjson")
}

// Requests is a tab's latest requests, and which of them the running action waits for.
type Requests struct {
	attribution

	list      []*Request
	byID      map[RequestID]*Request    // the last hop of each
	early     map[RequestID]HeadersSent // that came before their request
	total     int
	pageStart int
	lastEvent time.Time
}

// List returns the requests of the present page, or of all, and how many older ones were dropped.
func (rs *Requests) List(all bool) (requests []Request, dropped int) {
	first := rs.pageStart
	if all {
		first = 0
	}
	oldest := rs.total - len(rs.list)
	for _, r := range rs.list[max(0, first-oldest):] {
		requests = append(requests, *r)
	}
	return requests, max(0, oldest-first)
}

// LastHop returns the newest request with an id, or nil.
func (rs *Requests) LastHop(id RequestID) *Request { return rs.byID[id] }

// arrivingIn returns the site of the document that is on its way to a frame, if one is.
func (rs *Requests) arrivingIn(frame FrameID) site.Site {
	for _, r := range slices.Backward(rs.list) {
		if r.Frame == frame && r.Type == "Document" && !r.Ended {
			return r.Site
		}
	}
	return site.Site{}
}

// IdleSince reports whether no request has been under way since a time. Streams do not count.
func (rs *Requests) IdleSince(since time.Time) bool {
	underWay := func(r *Request) bool { return !r.Ended && !r.unheard && !r.streams() }
	return !rs.lastEvent.After(since) && !slices.ContainsFunc(rs.list, underWay)
}

// endAll is for requests of whose end the browser will not tell.
func (rs *Requests) endAll(matches func(*Request) bool) {
	for _, r := range rs.list {
		if matches(r) {
			r.Ended = true
			delete(rs.awaited, r.ID)
		}
	}
}

func (rs *Requests) newPage(loader RequestID) {
	rs.pageStart, rs.background = rs.total, nil
	if first := slices.IndexFunc(rs.list, func(r *Request) bool { return r.ID == loader }); first >= 0 {
		rs.pageStart = rs.list[first].Index - 1
	}
	rs.endAll(func(r *Request) bool { return r.Index <= rs.pageStart })
}

func (rs *Requests) abandon(process ProcessID) {
	rs.endAll(func(r *Request) bool { return process == MainProcess || r.Process == process })
}

// Response is the head of a response.
type Response struct {
	Status     int
	StatusText string
	Headers    map[string]string
	Transport  Transport
}

// Transport is how a response came, as far as the driver can tell.
type Transport struct {
	Protocol, Address string
	Port              int
	ServiceWorker     bool
	Certificate       *Certificate
}

// Certificate is the one that a server showed, and the version of TLS that it spoke.
type Certificate struct {
	Issuer      string  `json:"issuer"`
	Protocol    string  `json:"protocol"`
	SubjectName string  `json:"subjectName"`
	ValidFrom   float64 `json:"validFrom"`
	ValidTo     float64 `json:"validTo"`
}

// RequestSent is a new request, or the next hop of one.
type RequestSent struct {
	Process           ProcessID
	Frame             FrameID
	ID                RequestID
	Method, URL, Type string
	Headers           map[string]string
	HasBody           bool
	Form              string
	Initiator         string    // anything that tells one line of script from another
	Redirect          *Response // that led here
}

func (e RequestSent) apply(t *Tab, now time.Time) {
	rs, from := &t.Requests, t.Frames.SiteOf(e.Frame)
	r := &Request{
		Method: e.Method, URL: Clip(e.URL, maxURLBytes), Type: e.Type, RequestHeaders: lowerKeys(e.Headers),
		Site: cmp.Or(site.Of(e.URL), from), From: from, HasBody: e.HasBody, Form: e.Form, ID: e.ID, Process: e.Process, Frame: e.Frame,
	}
	if previous := rs.byID[e.ID]; previous != nil && e.Redirect != nil {
		previous.answer(*e.Redirect)
		previous.Ended, previous.Took, r.Redirected = true, now.Sub(previous.Began), true
		r.Site = cmp.Or(site.Of(e.URL), site.Opaque)
	}
	if r.Type == "Document" {
		r.From = r.Site
	}
	rs.add(r, now)
	if !r.Redirected && (r.Type == "XHR" || r.Type == "Fetch" || r.Type == "Script" || r.Type == "Stylesheet") {
		rs.attribute(r, e.URL+e.Initiator, now)
	}
}

func (rs *Requests) add(r *Request, now time.Time) {
	if rs.byID == nil {
		rs.byID = map[RequestID]*Request{}
	}
	if len(rs.list) == maxRequests && rs.byID[rs.list[0].ID] == rs.list[0] {
		delete(rs.byID, rs.list[0].ID)
		delete(rs.awaited, rs.list[0].ID)
	}
	rs.total++
	r.Began = now
	r.Index, rs.byID[r.ID], rs.list, rs.lastEvent = rs.total, r, appendBounded(rs.list, r, maxRequests), now
	if headers, came := rs.early[r.ID]; came {
		r.sent(headers)
		delete(rs.early, r.ID)
	}
}

// HeadersSent is a request's headers as they went out, with the domains of its cookies by name.
type HeadersSent struct {
	ID            RequestID
	Headers       map[string]string
	CookieDomains map[string][]string
}

func (e HeadersSent) apply(t *Tab, _ time.Time) {
	rs := &t.Requests
	// On a redirect these may belong to the next hop, which is another site's; the first hop has had its own.
	if r := rs.byID[e.ID]; r != nil && !r.Ended && r.CookieDomains == nil {
		r.sent(e)
		return
	}
	if rs.early == nil || len(rs.early) > maxRequests {
		rs.early = map[RequestID]HeadersSent{}
	}
	rs.early[e.ID] = e
}

// sent takes headers only if they name the request's own host.
func (r *Request) sent(e HeadersSent) {
	if headers := lowerKeys(e.Headers); strings.HasSuffix(r.Site.String(), "://"+headers["host"]+headers[":authority"]) {
		r.RequestHeaders, r.CookieDomains = merged(r.RequestHeaders, headers), merged(e.CookieDomains, nil)
	}
}

// Responded is the head of a request's response.
type Responded struct {
	ID RequestID
	Response
}

func (e Responded) apply(t *Tab, _ time.Time) {
	if r := t.Requests.byID[e.ID]; r != nil {
		if r.answer(e.Response); r.streams() {
			delete(t.Requests.awaited, e.ID)
		}
	}
}

func (r *Request) answer(response Response) {
	r.Transport = response.Transport
	r.Status, r.StatusText, r.ResponseHeaders = response.Status, response.StatusText, merged(lowerKeys(response.Headers), r.ResponseHeaders)
}

// HeadersReceived is a response's headers as they came in.
type HeadersReceived struct {
	ID      RequestID
	Headers map[string]string
}

func (e HeadersReceived) apply(t *Tab, _ time.Time) {
	// Which hop of a redirect these belong to cannot be told, and they may hold another site's cookies.
	r := t.Requests.byID[e.ID]
	if r != nil && !r.Redirected && r.ResponseHeaders["set-cookie"] == "" && r.ResponseHeaders["location"] == "" {
		r.ResponseHeaders = merged(r.ResponseHeaders, lowerKeys(e.Headers))
	}
}

// RequestEnded is a request that has finished or failed.
type RequestEnded struct {
	Process ProcessID
	ID      RequestID
	Failure string
	Aborted bool
}

func (e RequestEnded) apply(t *Tab, now time.Time) {
	delete(t.Requests.awaited, e.ID)
	t.Modals.requestEnded(e.ID)
	r := t.Requests.byID[e.ID]
	if r == nil {
		return
	}
	r.Ended, r.Failure, r.Process, t.Requests.lastEvent = true, e.Failure, e.Process, now
	r.Took = now.Sub(r.Began)
	if r.Type == "Document" && e.Aborted {
		t.Downloads.hint = t.Downloads.hint || r.Status == 200
		for _, f := range t.Frames.byID {
			f.Navigation.fail(e.ID)
		}
	}
}

// WorkerStarted ends the request for a worker's script, of whose end only the worker is told.
type WorkerStarted struct {
	Request RequestID
	URL     string
}

func (e WorkerStarted) apply(t *Tab, _ time.Time) {
	t.Requests.endAll(func(r *Request) bool { return r.ID == e.Request || r.URL == e.URL && r.Type == "Script" })
}

// EndUnheard stops the wait for a request whose end the browser may never tell. The request stays open, since it may yet fail.
type EndUnheard struct{ ID RequestID }

func (e EndUnheard) apply(t *Tab, _ time.Time) {
	delete(t.Requests.awaited, e.ID)
	if r := t.Requests.byID[e.ID]; r != nil {
		r.unheard = true
	}
}

func lowerKeys(headers map[string]string) map[string]string {
	lower := make(map[string]string, len(headers))
	for name, value := range headers {
		lower[strings.ToLower(name)] = Clip(value, 4*maxURLBytes)
	}
	return lower
}

func merged[V any](a, b map[string]V) map[string]V {
	both := map[string]V{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}
