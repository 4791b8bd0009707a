package cdp

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// ApplyRules implements driver.Interceptor.
func (t *Tab) ApplyRules(ctx context.Context) error {
	for _, in := range t.follower.Processes() {
		if err := t.sendRules(in, t.follower.Rules(in))(ctx); err != nil && in == root {
			return err
		}
	}
	return nil
}

// emulateConditions is the only way to go offline before Chrome 149. Newer ones have deprecated it.
var emulateConditions = cdp.Command[network.OverrideNetworkStateParams, cdp.Empty]{Method: "Network.emulateNetworkConditions"}

func (t *Tab) sendRules(in process, rules driver.Rules) driver.Pending {
	conditions := []*network.Conditions{}
	if rules.Offline {
		conditions = append(conditions, &network.Conditions{Offline: true, DownloadThroughput: -1, UploadThroughput: -1})
	}
	state := network.OverrideNetworkStateParams{Offline: rules.Offline, DownloadThroughput: -1, UploadThroughput: -1}
	older := send(t, in, emulateConditions, state)
	newer := send(t, in, network.EmulateNetworkConditionsByRule,
		network.EmulateNetworkConditionsByRuleParams{MatchedNetworkConditions: conditions})
	send(t, in, network.OverrideNetworkState, state)
	var intercepting reply[cdp.Empty]
	if rules.Intercept == nil && rules.SignIn == nil {
		intercepting = send(t, in, fetch.Disable, cdp.Empty{})
	} else {
		intercepting = send(t, in, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(rules.SignIn != nil)})
	}
	return func(ctx context.Context) error {
		if err := intercepting.done(ctx); err != nil || !rules.Offline {
			return err
		}
		if err := newer.done(ctx); err != nil && older.done(ctx) != nil {
			return fmt.Errorf("the browser refused to go offline, and the page is still online: %w", err)
		}
		return nil
	}
}

func (t *Tab) requestPaused(in process, e *fetch.EventRequestPaused) {
	to, from := site.Of(e.Request.URL), t.follower.SiteOf(tabstate.FrameID(e.FrameID))
	if e.ResourceType == network.ResourceTypeDocument {
		from = to
	}
	paused := driver.Paused{
		URL: e.Request.URL, Method: e.Request.Method, Type: strings.ToLower(string(e.ResourceType)), Headers: map[string]string{},
		Site: to.String(), From: from.String(), Frame: tabstate.FrameID(e.FrameID),
	}
	for name, value := range e.Request.Headers {
		paused.Headers[strings.ToLower(name)], _ = value.(string)
	}
	for _, entry := range e.Request.PostDataEntries {
		paused.Body += string(entry.Bytes)
	}
	go safely.Do(func() {
		var verdict driver.Verdict
		defer func() { t.sendVerdict(in, e.RequestID, verdict) }()
		if intercept := t.follower.Rules(in).Intercept; intercept != nil {
			verdict.Abort = true // If intercept panics, the request neither waits for ever nor gets past the rules.
			verdict = intercept(paused, from)
		}
	})
}

var errorReasons = []network.ErrorReason{
	"Failed", "Aborted", "TimedOut", "AccessDenied", "ConnectionClosed", "ConnectionReset", "ConnectionRefused", "ConnectionAborted",
	"ConnectionFailed", "NameNotResolved", "InternetDisconnected", "AddressUnreachable", "BlockedByResponse",
}

func (t *Tab) sendVerdict(in process, id fetch.RequestID, verdict driver.Verdict) {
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
		sent = send(t, in, fetch.FailRequest, abort)
	case verdict.Status != 0:
		sent = send(t, in, fetch.FulfillRequest, fetch.FulfillRequestParams{
			RequestID: id, ResponseCode: int64(verdict.Status), ResponsePhrase: cmp.Or(http.StatusText(verdict.Status), "Unknown"),
			ResponseHeaders: headers, Body: verdict.Body,
		})
	default:
		params := fetch.ContinueRequestParams{RequestID: id, URL: verdict.URL, Headers: headers, Method: verdict.Method, PostData: verdict.Body}
		sent = send(t, in, fetch.ContinueRequest, params)
	}
	ctx, cancel := t.patient()
	defer cancel()
	if sent.done(ctx) != nil { // A verdict that the browser turns down would leave the request hanging.
		send(t, in, fetch.FailRequest, abort)
	}
}
