package page

import (
	"hash/maphash"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/cdp/jsonv2"
	"github.com/chromedp/cdproto/network"

	"github.com/mcpextension/mcp-extension/relay/browser"
)

const (
	maxRequests = 1000
	maxURLBytes = 2000
	// An address counts as polled once it has been fetched this often with no action to explain it,
	// or one more time than this within one action.
	pollThreshold = 2
	pollMemory    = 10 * time.Second
)

var fingerprintSeed = maphash.MakeSeed()

// Request is a request that the tab made, and what came of it.
type Request struct {
	Index           int // counts from 1 in each tab
	Method          string
	URL             string
	Type            string
	Status          int
	StatusText      string
	Failure         string
	Ended           bool
	RequestHeaders  map[string]string
	ResponseHeaders map[string]string
	// Site is where it went. Its headers and bodies are shown only if that site may be seen.
	Site string

	id            network.RequestID
	session       string
	from          string // the site of the frame that made it
	fingerprint   uint64 // of its whole URL and the line of script that made it
	redirected    bool
	hasBody       bool
	cookieDomains map[string][]string // of the cookies that it sent, by name
}

// networkLog is the tab's requests, and which of them the running action is waiting for.
type networkLog struct {
	requests  []*Request
	byID      map[network.RequestID]*Request
	early     map[network.RequestID]*networkEvent // headers that came before their request
	total     int
	pageStart int
	lastEvent time.Time

	acting         bool
	awaited        map[network.RequestID]bool
	actionRequests int                 // counts the requests that actions have waited for
	repeats        map[string]int      // within the running action
	background     map[string][]uint64 // the latest fingerprints for each address, outside actions and since backgroundFrom
	backgroundFrom time.Time
	downloadsBegun int
	downloadHint   bool // a navigation ended as downloads do
}

func (n *networkLog) beginAction() {
	n.acting, n.awaited, n.repeats, n.downloadHint = true, map[network.RequestID]bool{}, map[string]int{}, false
}

func (n *networkLog) endAction() { n.acting, n.awaited = false, nil }

func (n *networkLog) takeDownloadHint() (hint bool) {
	hint, n.downloadHint = n.downloadHint, false
	return hint
}

func (n *networkLog) newPage(loader cdp.LoaderID) {
	n.pageStart, n.background = n.total, nil
	for _, r := range n.requests {
		if r.id == network.RequestID(loader) {
			n.pageStart = min(n.pageStart, r.Index-1)
		} else if r.Index <= n.pageStart {
			r.Ended = true // The browser does not report the end of what the old page left open.
			delete(n.awaited, r.id)
		}
	}
}

// abandon ends the requests that were made through a CDP session that is gone; "" stands for the whole tab.
func (n *networkLog) abandon(session string) {
	for _, r := range n.requests {
		if session == "" || r.session == session {
			r.Ended = true
			delete(n.awaited, r.id)
		}
	}
}

// handOver ends the request for a worker's script.
func (n *networkLog) handOver(id network.RequestID, url string) {
	for _, r := range n.requests {
		if r.id == id || r.URL == url && r.Type == "Script" {
			r.Ended = true
			delete(n.awaited, r.id)
		}
	}
}

func (n *networkLog) idleFor(d time.Duration) bool {
	for _, r := range n.requests {
		if !r.Ended && !r.streams() {
			return false
		}
	}
	return time.Since(n.lastEvent) >= d
}

func (r *Request) streams() bool {
	kind := r.ResponseHeaders["content-type"]
	return r.Type == "EventSource" || r.Type == "Media" || strings.Contains(kind, "event-stream") || strings.Contains(kind, "ndjson")
}

func (n *networkLog) add(r *Request) {
	if n.byID == nil {
		n.byID = map[network.RequestID]*Request{}
	}
	if len(n.requests) == maxRequests {
		if oldest := n.requests[0]; n.byID[oldest.id] == oldest {
			delete(n.byID, oldest.id)
			delete(n.awaited, oldest.id)
		}
		n.requests = n.requests[1:]
	}
	n.total++
	r.Index, n.byID[r.id], n.requests, n.lastEvent = n.total, r, append(n.requests, r), time.Now()
	if e := n.early[r.id]; e != nil {
		r.sent(e)
		delete(n.early, r.id)
	}
	if !r.redirected && (r.Type == "XHR" || r.Type == "Fetch" || r.Type == "Script" || r.Type == "Stylesheet") {
		n.attribute(r)
	}
}

// attribute decides whether the running action waits for a request, or whether the page was polling anyway.
func (n *networkLog) attribute(r *Request) {
	path, _, _ := strings.Cut(r.URL, "?")
	key := r.Method + path
	if n.background == nil || time.Since(n.backgroundFrom) > pollMemory || len(n.background) > maxRequests {
		n.background, n.backgroundFrom = map[string][]uint64{}, time.Now()
	}
	if !n.acting {
		latest := n.background[key]
		n.background[key] = append(latest[max(0, len(latest)+1-pollThreshold):], r.fingerprint)
		return
	}
	// Requests that go out side by side are one step of the action; only one after another are they polling.
	if len(n.awaited) == 0 || n.repeats[key] == 0 || n.repeats[r.URL+"\n"] > 0 {
		n.repeats[key]++
	}
	n.repeats[r.URL+"\n"]++
	if !isPoll(r, n.background[key]) && n.repeats[key] <= pollThreshold {
		n.awaited[r.id] = true
		n.actionRequests++
	}
}

// isPoll allows for applications that send everything to one address: where the polls are all alike, another request is none.
func isPoll(r *Request, latest []uint64) bool {
	return len(latest) == pollThreshold && (slices.Min(latest) != slices.Max(latest) || r.fingerprint == latest[0])
}

type wireResponse struct {
	Status     int               `json:"status"`
	StatusText string            `json:"statusText"`
	Headers    map[string]string `json:"headers"`
}

// networkEvent has the few fields that are used; decoding cdproto's whole events would cost several times as much.
type networkEvent struct {
	ID      network.RequestID `json:"requestId"`
	FrameID cdp.FrameID       `json:"frameId"`
	Type    string            `json:"type"`
	Request struct {
		URL         string            `json:"url"`
		Method      string            `json:"method"`
		Headers     map[string]string `json:"headers"`
		HasPostData bool              `json:"hasPostData"`
	} `json:"request"`
	Initiator jsonv2.Value      `json:"initiator"`
	Redirect  *wireResponse     `json:"redirectResponse"`
	Response  wireResponse      `json:"response"`
	Headers   map[string]string `json:"headers"`
	ErrorText string            `json:"errorText"`
	Cookies   []struct {
		Blocked []string `json:"blockedReasons"`
		Cookie  struct {
			Name   string `json:"name"`
			Domain string `json:"domain"`
		} `json:"cookie"`
	} `json:"associatedCookies"`
}

func lowerKeys(headers map[string]string) map[string]string {
	lower := make(map[string]string, len(headers))
	for name, value := range headers {
		lower[strings.ToLower(name)] = clip(value, 4*maxURLBytes)
	}
	return lower
}

func (r *Request) answer(response wireResponse) {
	r.Status, r.StatusText = response.Status, response.StatusText
	headers := lowerKeys(response.Headers)
	maps.Copy(headers, r.ResponseHeaders)
	r.ResponseHeaders = headers
}

func (p *Page) requestStarted(session string, e *networkEvent) {
	if strings.HasPrefix(e.Request.URL, "data:") || strings.HasPrefix(e.Request.URL, "chrome-extension:") {
		return
	}
	r := &Request{
		Method: e.Request.Method, URL: clip(e.Request.URL, maxURLBytes), Type: e.Type, RequestHeaders: lowerKeys(e.Request.Headers),
		Site: browser.SiteOf(e.Request.URL), id: e.ID, session: session, from: p.siteOf(e.FrameID), hasBody: e.Request.HasPostData,
		fingerprint: maphash.String(fingerprintSeed, e.Request.URL+string(e.Initiator)),
	}
	if previous := p.network.byID[e.ID]; previous != nil && e.Redirect != nil {
		previous.answer(*e.Redirect)
		previous.Ended, r.redirected = true, true
	}
	if r.Type == "Document" {
		r.from = r.Site
	}
	p.network.add(r)
}

func (p *Page) requestHeadersSent(_ string, e *networkEvent) {
	n := &p.network
	// On a redirect these may belong to the next hop, which is another site's; the first hop has had its own.
	if r := n.byID[e.ID]; r != nil && !r.Ended && r.cookieDomains == nil {
		r.sent(e)
		return
	}
	if n.early == nil || len(n.early) > maxRequests {
		n.early = map[network.RequestID]*networkEvent{}
	}
	n.early[e.ID] = e
}

// sent takes the headers as they went out. They count only if they name the request's own host.
func (r *Request) sent(e *networkEvent) {
	headers := lowerKeys(e.Headers)
	if !strings.HasSuffix(r.Site, "://"+headers["host"]+headers[":authority"]) {
		return
	}
	r.RequestHeaders, r.cookieDomains = merged(r.RequestHeaders, headers), map[string][]string{}
	for _, associated := range e.Cookies {
		if c := associated.Cookie; len(associated.Blocked) == 0 {
			r.cookieDomains[c.Name] = append(r.cookieDomains[c.Name], c.Domain)
		}
	}
}

func (p *Page) responseHeadersReceived(_ string, e *networkEvent) {
	// Which hop of a redirect these belong to cannot be told, and they may hold another site's cookies.
	if r := p.network.byID[e.ID]; r != nil && !r.redirected && r.ResponseHeaders["set-cookie"] == "" && r.ResponseHeaders["location"] == "" {
		r.ResponseHeaders = merged(r.ResponseHeaders, lowerKeys(e.Headers))
	}
}

// merged makes a new map, because callers hold copies of requests outside the lock.
func merged(a, b map[string]string) map[string]string {
	both := map[string]string{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return both
}

func (p *Page) responseReceived(_ string, e *networkEvent) {
	if r := p.network.byID[e.ID]; r != nil {
		if r.answer(e.Response); r.streams() {
			delete(p.network.awaited, e.ID)
		}
	}
}

func (p *Page) requestEnded(session string, e *networkEvent) {
	n := &p.network
	delete(n.awaited, e.ID)
	r := n.byID[e.ID]
	if r == nil {
		return
	}
	r.Ended, r.Failure, r.session, n.lastEvent = true, e.ErrorText, session, time.Now()
	if r.Type != "Document" || e.ErrorText != "net::ERR_ABORTED" {
		return
	}
	n.downloadHint = n.downloadHint || r.Status == 200
	for _, f := range p.frames {
		f.navigation.fail(cdp.LoaderID(e.ID))
	}
}
