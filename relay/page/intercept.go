package page

import (
	"context"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// Rules are a session's changes to the network.
type Rules struct {
	// Offline, if set, says whether the frames of a site are cut off.
	Offline func(site string) bool
	// Intercept, if set, decides about each request. It runs on a goroutine of its own.
	Intercept func(Paused) Verdict
}

// Paused is a request that waits for a Verdict.
type Paused struct {
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Type    string            `json:"type"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
	Site    string            `json:"-"`
	From    string            `json:"-"` // the site of the frame that makes it
}

// Verdict is what becomes of a request. The zero value lets it go on unchanged.
type Verdict struct {
	Abort   bool
	Reason  string            // for aborting, as Playwright names it
	Status  int               // if set, the request is answered here
	Headers map[string]string // of the answer, or else in place of the request's
	Body    []byte            // likewise
	Method  string
}

// ApplyRules takes up a change in the session's rules. A tab that is not attached gets them when it is.
func (p *Page) ApplyRules(ctx context.Context) error {
	if locked(p, p.lost) != nil {
		return nil //nolint:nilerr // See above.
	}
	rules := p.host.Rules()
	for _, session := range p.sessions() {
		if _, err := p.sendRules(session, rules).waitForBrowser(ctx); err != nil && session == "" {
			return err
		}
	}
	return nil
}

func (p *Page) sendRules(session string, rules Rules) reply[cdp.Empty] {
	conditions := []*network.Conditions{}
	offline := rules.Offline != nil && rules.Offline(locked(p, func() string { return p.siteOfTarget(session) }))
	if offline {
		conditions = append(conditions, &network.Conditions{Offline: true, DownloadThroughput: -1, UploadThroughput: -1})
	}
	send(p, session, network.EmulateNetworkConditionsByRule, network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: conditions})
	send(p, session, network.OverrideNetworkState, network.OverrideNetworkStateParams{Offline: offline, DownloadThroughput: -1, UploadThroughput: -1})
	if rules.Intercept == nil {
		return send(p, session, fetch.Disable, cdp.Empty{})
	}
	return send(p, session, fetch.Enable, fetch.EnableParams{})
}

func (p *Page) requestPaused(session string, e *fetch.EventRequestPaused) {
	paused := Paused{
		URL: e.Request.URL, Method: e.Request.Method, Type: strings.ToLower(string(e.ResourceType)), Headers: map[string]string{},
		Site: browser.SiteOf(e.Request.URL), From: p.siteOf(e.FrameID),
	}
	if e.ResourceType == network.ResourceTypeDocument {
		paused.From = paused.Site
	}
	for name, value := range e.Request.Headers {
		paused.Headers[strings.ToLower(name)], _ = value.(string)
	}
	for _, entry := range e.Request.PostDataEntries {
		paused.Body += string(entry.Bytes)
	}
	go safely.Do(func() {
		var verdict Verdict
		defer func() { p.sendVerdict(session, e.RequestID, verdict) }()
		if intercept := p.host.Rules().Intercept; intercept != nil {
			verdict.Abort = true // If intercept panics, the request neither waits for ever nor gets past the rules.
			verdict = intercept(paused)
		}
	})
}

var errorReasons = []network.ErrorReason{
	"Failed", "Aborted", "TimedOut", "AccessDenied", "ConnectionClosed", "ConnectionReset", "ConnectionRefused", "ConnectionAborted",
	"ConnectionFailed", "NameNotResolved", "InternetDisconnected", "AddressUnreachable", "BlockedByResponse",
}

func (p *Page) sendVerdict(session string, id fetch.RequestID, verdict Verdict) {
	var headers []*fetch.HeaderEntry
	for name, value := range verdict.Headers {
		headers = append(headers, &fetch.HeaderEntry{Name: name, Value: value})
	}
	abort := fetch.FailRequestParams{RequestID: id, ErrorReason: network.ErrorReasonBlockedByClient}
	for _, reason := range errorReasons {
		if strings.EqualFold(string(reason), verdict.Reason) {
			abort.ErrorReason = reason
		}
	}
	var sent reply[cdp.Empty]
	switch {
	case verdict.Abort:
		sent = send(p, session, fetch.FailRequest, abort)
	case verdict.Status != 0:
		phrase := http.StatusText(verdict.Status)
		if phrase == "" {
			phrase = "Unknown"
		}
		sent = send(p, session, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: id, ResponseCode: int64(verdict.Status), ResponsePhrase: phrase, ResponseHeaders: headers, Body: verdict.Body,
		})
	default:
		sent = send(p, session, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id, Headers: headers, Method: verdict.Method, PostData: verdict.Body})
	}
	// A verdict that the browser turns down would leave the request hanging.
	if _, err := sent.waitForBrowser(context.Background()); err != nil {
		send(p, session, fetch.FailRequest, abort)
	}
}
