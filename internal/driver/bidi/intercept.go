package bidi

import (
	"cmp"
	"context"
	"net/http"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

func (t *Tab) rules() (rules driver.Rules) {
	if t == nil {
		return rules
	}
	if follower := t.followed(); follower != nil {
		rules = follower.Rules(tabstate.MainProcess)
	}
	return rules
}

// ApplyRules implements driver.Interceptor. A sign-in is always intercepted, since Firefox tells of no dialog for it.
func (t *Tab) ApplyRules(ctx context.Context) error {
	rules, phases := t.rules(), []string{"authRequired"}
	if rules.Intercept != nil {
		phases = append(phases, "beforeRequestSent")
	}
	var added struct {
		ID string `json:"intercept"`
	}
	if err := t.firefox.send("network.addIntercept", object{"phases": phases, "contexts": []any{t.top}}).into(ctx, &added); err != nil {
		return err
	}
	t.replaceIntercept(added.ID) // The old one goes last, so that no request slips through in between.
	return t.cutOff(rules.Offline)(ctx)
}

func (t *Tab) replaceIntercept(id string) {
	if t.locked(func() { id, t.intercept = t.intercept, id }); id != "" {
		t.firefox.send("network.removeIntercept", object{"intercept": id})
	}
}

func (t *Tab) cutOff(offline bool) driver.Pending {
	var was bool
	if t.locked(func() { was, t.offline = t.offline, offline }); was == offline {
		return func(context.Context) error { return nil }
	}
	var conditions any
	if offline {
		conditions = object{"type": "offline"}
	}
	return t.firefox.send("emulation.setNetworkConditions", object{"networkConditions": conditions, "contexts": []any{t.top}}).done
}

// maxRoutedBytes keeps an upload out of memory: Firefox hands a body over only whole.
const maxRoutedBytes = 4 << 20

// decide gives a paused request its verdict. One whose tab has just been let go, and so is nil, goes on unchanged.
func (f *Firefox) decide(t *Tab, e *networkEvent) {
	r := e.Request
	go safely.Do(func() {
		ctx, cancel := context.WithTimeout(context.Background(), commandLimit)
		defer cancel()
		var verdict driver.Verdict
		defer func() { f.sendVerdict(r.ID, verdict) }()
		intercept := t.rules().Intercept
		if intercept == nil {
			return
		}
		verdict.Abort = true // If intercept panics, the request neither waits for ever nor gets past the rules.
		to, from := site.Of(r.URL), t.followed().SiteOf(e.Frame)
		if e.kind() == "Document" {
			from = to
		}
		paused := driver.Paused{
			Frame: e.Frame,
			URL:   r.URL, Method: r.Method, Type: strings.ToLower(e.kind()), Headers: headerMap(r.Headers), Site: to.String(), From: from.String(),
		}
		if r.BodySize > 0 && r.BodySize <= maxRoutedBytes {
			body, _ := f.body(ctx, "request", r.ID) // One that is gone is left out.
			paused.Body = string(body)
		}
		verdict = intercept(paused, from)
	})
}

func (f *Firefox) sendVerdict(id tabstate.RequestID, verdict driver.Verdict) {
	method, params := "network.continueRequest", object{"request": id}
	if verdict.Headers != nil {
		headers := []header{}
		for name, values := range verdict.Headers {
			for value := range strings.SplitSeq(values, "\n") {
				headers = append(headers, header{name, textValue(value)})
			}
		}
		params["headers"] = headers
	}
	if verdict.Body != nil || verdict.Status != 0 {
		params["body"] = binaryValue(verdict.Body)
	}
	if verdict.Status == 0 && verdict.URL != "" {
		params["url"] = verdict.URL
	}
	if verdict.Status != 0 {
		method = "network.provideResponse"
		params["statusCode"], params["reasonPhrase"] = verdict.Status, cmp.Or(http.StatusText(verdict.Status), "Unknown")
	} else if verdict.Method != "" {
		params["method"] = verdict.Method
	}
	// A verdict that the browser turns down would leave the request hanging.
	if verdict.Abort || f.ask(context.Background(), method, params, nil) != nil {
		f.send("network.failRequest", object{"request": id})
	}
}

// authRequired offers a request a login once. If that is turned down, or there is none, the page gets the site's refusal.
func (f *Firefox) authRequired(e *networkEvent) {
	if !e.Blocked {
		return
	}
	t, id := f.ownerOf(e.Frame), e.Request.ID
	go safely.Do(func() {
		answer := object{"request": id, "action": "cancel"}
		defer func() { f.send("network.continueWithAuth", answer) }()
		signIn := t.rules().SignIn
		if signIn == nil || e.Response.Status != http.StatusUnauthorized {
			return
		}
		var repeated bool
		t.locked(func() {
			if repeated = t.signedIn[id]; len(t.signedIn) >= maxSignIns || t.signedIn == nil {
				t.signedIn = map[tabstate.RequestID]bool{}
			}
			t.signedIn[id] = true
		})
		if repeated {
			return
		}
		if login, known := signIn(site.Of(e.Request.URL)); known {
			answer["action"] = "provideCredentials"
			answer["credentials"] = object{"type": "password", "username": login.User, "password": login.Password}
		}
	})
}

const maxSignIns = 1000
