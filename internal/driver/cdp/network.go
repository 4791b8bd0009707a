package cdp

import (
	"context"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/network"

	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

const (
	maxBodyBytes = 64 << 20
	aborted      = "net::ERR_ABORTED"
)

type response struct {
	Status        int                   `json:"status"`
	StatusText    string                `json:"statusText"`
	Headers       map[string]string     `json:"headers"`
	Protocol      string                `json:"protocol"`
	Address       string                `json:"remoteIPAddress"`
	Port          int                   `json:"remotePort"`
	ServiceWorker bool                  `json:"fromServiceWorker"`
	Certificate   *tabstate.Certificate `json:"securityDetails"`
}

func (r *response) neutral() *tabstate.Response {
	if r == nil {
		return nil
	}
	return &tabstate.Response{Status: r.Status, StatusText: r.StatusText, Headers: r.Headers, Transport: tabstate.Transport{
		Protocol: r.Protocol, Address: r.Address, Port: r.Port, ServiceWorker: r.ServiceWorker, Certificate: r.Certificate,
	}}
}

// networkEvent has the few fields that are used; decoding cdproto's whole events would cost several times as much.
type networkEvent struct {
	ID      tabstate.RequestID `json:"requestId"`
	Frame   tabstate.FrameID   `json:"frameId"`
	Type    string             `json:"type"`
	For     string             `json:"documentURL"`
	Request struct {
		URL         string            `json:"url"`
		Method      string            `json:"method"`
		Headers     map[string]string `json:"headers"`
		HasPostData bool              `json:"hasPostData"`
		PostData    string            `json:"postData"`
	} `json:"request"`
	Initiator wire.Raw          `json:"initiator"`
	Redirect  *response         `json:"redirectResponse"`
	Response  response          `json:"response"`
	Headers   map[string]string `json:"headers"`
	Status    int               `json:"statusCode"`
	ErrorText string            `json:"errorText"`
	Cookies   []struct {
		Blocked []string `json:"blockedReasons"`
		Cookie  struct {
			Name   string `json:"name"`
			Domain string `json:"domain"`
		} `json:"cookie"`
	} `json:"associatedCookies"`
}

// maxFormBytes is how much of a form is kept as it is sent. The browser forgets it at a redirect or a download.
const maxFormBytes = 16 << 10

func requestSent(in process, e *networkEvent) tabstate.Event {
	r := e.Request
	if strings.HasPrefix(r.URL, "data:") || strings.HasPrefix(r.URL, "chrome-extension:") || strings.HasPrefix(r.URL, "chrome:") {
		return nil
	}
	if e.Type != "Document" {
		r.PostData = ""
	}
	return tabstate.RequestSent{
		Process: in, Frame: e.Frame, ID: e.ID, Method: r.Method, URL: r.URL, Type: e.Type, Headers: r.Headers, HasBody: r.HasPostData,
		Form: r.PostData, Initiator: string(e.Initiator), Redirect: e.Redirect.neutral(),
	}
}

func headersSent(_ process, e *networkEvent) tabstate.Event {
	domains := map[string][]string{}
	for _, associated := range e.Cookies {
		if c := associated.Cookie; len(associated.Blocked) == 0 {
			domains[c.Name] = append(domains[c.Name], c.Domain)
		}
	}
	return tabstate.HeadersSent{ID: e.ID, Headers: e.Headers, CookieDomains: domains}
}

func responded(_ process, e *networkEvent) tabstate.Event {
	return tabstate.Responded{ID: e.ID, Response: *e.Response.neutral()}
}

func requestEnded(in process, e *networkEvent) tabstate.Event {
	return tabstate.RequestEnded{Process: in, ID: e.ID, Failure: e.ErrorText, Aborted: e.ErrorText == aborted}
}

// RequestBody implements driver.Bodies.
func (t *Tab) RequestBody(ctx context.Context, r tabstate.Request) ([]byte, error) {
	params := network.GetRequestPostDataParams{RequestID: network.RequestID(r.ID)}
	result, err := send(t, r.Process, network.GetRequestPostData, params).wait(ctx)
	return result.PostData, bodyError(err)
}

// ResponseBody implements driver.Bodies.
func (t *Tab) ResponseBody(ctx context.Context, r tabstate.Request) ([]byte, error) {
	result, err := send(t, r.Process, network.GetResponseBody, network.GetResponseBodyParams{RequestID: network.RequestID(r.ID)}).wait(ctx)
	return result.Body, bodyError(err)
}

func bodyError(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("the body is not available (%w); the browser keeps bodies up to %d MB, until the page navigates, "+
		"and none of a redirect or a download", err, maxBodyBytes>>20)
}
