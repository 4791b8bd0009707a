package bidi

import (
	"cmp"
	"context"
	"encoding/base64"
	"fmt"
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

const aborted = "NS_BINDING_ABORTED"

// bytesValue is text, or bytes in base64.
type bytesValue struct {
	Type  string `json:"type"`
	Value string `json:"value"`
}

func textValue(text string) bytesValue { return bytesValue{"string", text} }

func binaryValue(data []byte) bytesValue {
	return bytesValue{"base64", base64.StdEncoding.EncodeToString(data)}
}

func (b bytesValue) bytes() []byte {
	if b.Type != "base64" {
		return []byte(b.Value)
	}
	data, _ := base64.StdEncoding.DecodeString(b.Value) // The browser wrote it.
	return data
}

type header struct {
	Name  string     `json:"name"`
	Value bytesValue `json:"value"`
}

// headerMap puts names in lower case, and the values of one name on lines of their own.
func headerMap(headers []header) map[string]string {
	joined := make(map[string]string, len(headers))
	for _, h := range headers {
		name := strings.ToLower(h.Name)
		if earlier, repeated := joined[name]; repeated {
			joined[name] = earlier + "\n"
		}
		joined[name] += string(h.Value.bytes())
	}
	return joined
}

type networkEvent struct {
	Frame      tabstate.FrameID `json:"context"`
	Navigation string           `json:"navigation"`
	Blocked    bool             `json:"isBlocked"`
	Hop        int              `json:"redirectCount"`
	ErrorText  string           `json:"errorText"`
	Request    struct {
		ID          tabstate.RequestID `json:"request"`
		URL         string             `json:"url"`
		Method      string             `json:"method"`
		Headers     []header           `json:"headers"`
		Cookies     []cookie           `json:"cookies"`
		BodySize    int64              `json:"bodySize"`
		Destination string             `json:"destination"`
		Initiator   string             `json:"initiatorType"`
	} `json:"request"`
	Response struct {
		Status     int      `json:"status"`
		StatusText string   `json:"statusText"`
		Headers    []header `json:"headers"`
	} `json:"response"`
}

func (e networkEvent) frame() tabstate.FrameID { return e.Frame }

// kind names what is asked for, as tabstate.Request.Type does.
func (e networkEvent) kind() string {
	if e.Navigation != "" {
		return "Document"
	}
	switch cmp.Or(e.Request.Destination, e.Request.Initiator) {
	case "document", "iframe", "frame":
		return "Document"
	case "script":
		return "Script"
	case "style":
		return "Stylesheet"
	case "image":
		return "Image"
	case "font":
		return "Font"
	case "audio", "video":
		return "Media"
	case "fetch":
		return "Fetch"
	case "xmlhttprequest":
		return "XHR"
	case "beacon", "ping":
		return "Ping"
	default:
		return "Other"
	}
}

func (e networkEvent) response() tabstate.Response {
	return tabstate.Response{Status: e.Response.Status, StatusText: e.Response.StatusText, Headers: headerMap(e.Response.Headers)}
}

func (f *Firefox) requestSent(e *networkEvent) {
	t := f.ownerOf(e.Frame)
	if t != nil {
		t.reportRequest(e)
	}
	if e.Blocked {
		f.decide(t, e)
	}
}

func (t *Tab) reportRequest(e *networkEvent) {
	r := e.Request
	if scheme, _, _ := strings.Cut(r.URL, ":"); scheme != "http" && scheme != "https" && scheme != "file" {
		return
	}
	sent := tabstate.RequestSent{
		Frame: e.Frame, ID: r.ID, Method: r.Method, URL: r.URL, Type: e.kind(), Headers: headerMap(r.Headers), HasBody: r.BodySize > 0,
	}
	t.locked(func() {
		if redirect, came := t.redirects[r.ID]; came {
			sent.Redirect = &redirect
			delete(t.redirects, r.ID)
		}
		if f := t.frames[e.Frame]; f != nil && e.Navigation != "" {
			f.loader = r.ID
		}
	})
	domains := map[string][]string{}
	for _, c := range r.Cookies {
		domains[c.Name] = append(domains[c.Name], c.Domain)
	}
	t.report(sent, tabstate.HeadersSent{ID: r.ID, Headers: sent.Headers, CookieDomains: domains})
}

func (t *Tab) responded(e *networkEvent) {
	t.report(tabstate.Responded{ID: e.Request.ID, Response: e.response()})
}

// requestEnded holds back the end of a redirect: the request goes on, and an action must wait for its last hop.
func (t *Tab) requestEnded(e *networkEvent) {
	response := e.response()
	if response.Status/100 != 3 || response.Headers["location"] == "" {
		t.report(tabstate.Responded{ID: e.Request.ID, Response: response}, tabstate.RequestEnded{ID: e.Request.ID})
		return
	}
	t.holdRedirect(e.Request.ID, response)
}

// holdRedirect ends the request after all if no hop follows, as when a script asks to see redirects for itself.
func (t *Tab) holdRedirect(id tabstate.RequestID, response tabstate.Response) {
	const nextHopWithin = 250 * time.Millisecond
	t.locked(func() { t.redirects[id] = response })
	time.AfterFunc(nextHopWithin, func() {
		var unfollowed bool
		t.locked(func() {
			_, unfollowed = t.redirects[id]
			delete(t.redirects, id)
		})
		if unfollowed {
			t.report(tabstate.RequestEnded{ID: id})
		}
	})
}

func (t *Tab) requestFailed(e *networkEvent) {
	t.report(tabstate.RequestEnded{ID: e.Request.ID, Failure: e.ErrorText, Aborted: e.ErrorText == aborted})
}

// RequestBody implements driver.Bodies.
func (t *Tab) RequestBody(ctx context.Context, r tabstate.Request) ([]byte, error) {
	return t.firefox.body(ctx, "request", r.ID)
}

// ResponseBody implements driver.Bodies.
func (t *Tab) ResponseBody(ctx context.Context, r tabstate.Request) ([]byte, error) {
	return t.firefox.body(ctx, "response", r.ID)
}

func (f *Firefox) body(ctx context.Context, kind string, id tabstate.RequestID) ([]byte, error) {
	var body struct {
		Bytes bytesValue `json:"bytes"`
	}
	if err := f.send("network.getData", object{"dataType": kind, "request": id}).into(ctx, &body); err != nil {
		return nil, fmt.Errorf("the body is not available (%w); the browser keeps the latest bodies of up to %d MB", err, maxBodyBytes>>20)
	}
	return body.Bytes.bytes(), nil
}

// ReportsOutOfStep implements driver.OutOfStep. Requests are reported by the browser's main process, and not by the page's.
func (*Tab) ReportsOutOfStep() {}
