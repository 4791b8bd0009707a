package cdp

import (
	"context"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/protocol"
)

var (
	anyScheme     = regexp.MustCompile(`(?i)^[a-z][a-z\d+.-]*:`)
	browserScheme = regexp.MustCompile(`(?i)^(https?|file|filesystem|data|blob|about|javascript|view-source|chrome(-\w+)?):`)
	// askingScheme matches the challenges that the browser puts to the user; it leaves Bearer and the like to the page.
	askingScheme = regexp.MustCompile(`(?im)(^|,)\s*(basic|digest|ntlm|negotiate)\b`)
)

func opensApp(url string) bool { return anyScheme.MatchString(url) && !browserScheme.MatchString(url) }

// headersReceived also tells of the responses that make the browser ask the user, for which it has no event.
func (t *Tab) headersReceived(_ process, e *networkEvent) {
	t.follower.Report(tabstate.HeadersReceived{ID: e.ID, Headers: e.Headers})
	for name, value := range e.Headers {
		switch {
		case e.Status == http.StatusUnauthorized && strings.EqualFold(name, "www-authenticate") && askingScheme.MatchString(value):
			t.follower.Report(tabstate.Challenged{ID: e.ID})
		case e.Status/100 == 3 && strings.EqualFold(name, "location") && opensApp(value):
			t.follower.Report(tabstate.AppRequested{})
		}
	}
}

// authRequired offers a request credentials once. If they are turned down, or there are none, the browser asks the user.
func (t *Tab) authRequired(in process, e *fetch.EventAuthRequired) {
	var repeated bool
	t.locked(func() {
		if repeated = t.signedIn[e.RequestID]; len(t.signedIn) >= maxSignIns || t.signedIn == nil {
			t.signedIn = map[fetch.RequestID]bool{}
		}
		t.signedIn[e.RequestID] = true
	})
	go safely.Do(func() {
		answer := &fetch.AuthChallengeResponse{Response: "Default"}
		defer func() {
			send(t, in, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: e.RequestID, AuthChallengeResponse: answer})
		}()
		signIn := t.follower.Rules(in).SignIn
		if signIn == nil || repeated || e.AuthChallenge.Source == "Proxy" {
			return
		}
		if login, known := signIn(site.Of(e.AuthChallenge.Origin)); known {
			answer = &fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: login.User, Password: login.Password}
		}
	})
}

const maxSignIns = 1000

var _ driver.Preloader = (*Tab)(nil)

// Preload implements driver.Preloader.
func (t *Tab) Preload(source string) (stop func()) {
	var stuck bool
	if t.locked(func() { stuck = t.preloadStuck }); stuck {
		return func() {}
	}
	added := send(t, root, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
	return func() {
		go safely.Do(func() {
			// A page that is busy answers late, and the script must go even then.
			script, err := added.wait(context.Background())
			if err != nil {
				return
			}
			removal := page.RemoveScriptToEvaluateOnNewDocumentParams(script)
			if errors.Is(send(t, root, page.RemoveScriptToEvaluateOnNewDocument, removal).done(context.Background()), protocol.CodeForbidden) {
				t.locked(func() { t.preloadStuck = true }) // An older extension. Its scripts must not pile up.
			}
		})
	}
}
