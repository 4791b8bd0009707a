package action

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/turns"
)

const (
	fetchSilence = 30 * time.Second
	fetchLimit   = 10 * time.Minute
)

// ErrNotFetched means that a request got no response, which may be the doing of the page that it was made from.
var ErrNotFetched = errors.New("the browser could not fetch it; check the address and the connection")

// FileHead is what a server says of a file before it sends it.
type FileHead struct {
	URL         string `json:"url"`
	Type        string `json:"type"`
	Disposition string `json:"disposition"`
	Size        int64  `json:"size"` // 0 if it does not say

	Status     int               `json:"status"`
	StatusText string            `json:"statusText"`
	Headers    map[string]string `json:"headers"`
}

// Outgoing is what a request sends, where it is no plain GET.
type Outgoing struct {
	Method  string            `json:"method"`
	Headers map[string]string `json:"headers,omitempty"`
	Body    []byte            `json:"body,omitempty"`
}

// follow changes the request as a browser does on a redirect.
func (o *Outgoing) follow(status int, sameSite bool) {
	if status == http.StatusSeeOther && o.Method != http.MethodHead || status < http.StatusSeeOther && o.Method == http.MethodPost {
		o.Method, o.Body = http.MethodGet, nil
		delete(o.Headers, "content-type")
	}
	if !sameSite {
		delete(o.Headers, "authorization")
	}
}

// Receiver takes a file as it arrives. Reading fails past MaxBytes, and if the transfer breaks off.
type Receiver struct {
	MaxBytes int64
	Failures bool // it takes an answer with any status
	Patient  bool // it waits however long the site is silent
	Receive  func(head FileHead, content io.Reader) error
}

// FetchArgs is an address of the page's own site, or one that needs no site.
type FetchArgs struct {
	URL     string
	Request *Outgoing // a redirect changes it for the next hop
	Receiver
}

// Fetch gets a file with the user's cookies. If the site redirects, nothing is received and the result is where to.
var Fetch = acting(Spec{Name: "fetch file"}, func(ctx context.Context, a *engine.Actor, args FetchArgs) (string, error) {
	d, err := a.Top(ctx)
	if err != nil {
		return "", err
	}
	if to := site.Of(args.URL); to.Known() && !a.MayAct(to) {
		return "", &fault.WithheldError{Site: to.String()}
	}
	var id int
	if err := a.Tell(ctx, d, "openFile", &id, args.URL, args.Request); err != nil {
		return "", err
	}
	if redirected, err := args.take(ctx, d, id, args.URL); !redirected {
		return "", err
	}
	to, status, err := a.RedirectOf(ctx, args.URL)
	if args.Request != nil {
		args.Request.follow(status, site.Of(to) == site.Of(args.URL))
	}
	return to, err
})

// OwnFile says what kind of file the tab shows.
var OwnFile = reading(Spec{Name: "file type", Aside: true}, func(ctx context.Context, r *engine.Reader, _ None) (head FileHead, err error) {
	err = r.Retry(ctx, r.Timeout(), func() error {
		d, err := r.Top(ctx)
		if err != nil {
			return err
		}
		return d.Read(ctx, "ownFile", &head)
	})
	return head, err
})

// FetchOwn gets the file that the tab shows, and no other.
var FetchOwn = reading(Spec{Name: "read file"}, done(func(ctx context.Context, r *engine.Reader, to Receiver) error {
	var id int
	d, err := r.Top(ctx)
	if err == nil {
		err = d.Read(ctx, "openOwnFile", &id)
	}
	if err != nil {
		return err
	}
	redirected, err := to.take(ctx, d, id, "")
	if redirected {
		return errors.New("the site now redirects from this address, so the login may have ended; reload the page")
	}
	return err
}))

// AddressOf gives the address of a link, an image or an embedded file.
var AddressOf = reading(Spec{Name: "read address", Aside: true},
	func(ctx context.Context, r *engine.Reader, target *locator.Target) (address string, err error) {
		err = r.WithElement(ctx, "save", target, func(e engine.Element) error { return e.Read(ctx, "addressOf", &address) })
		return address, err
	})

func (to Receiver) take(ctx context.Context, d *engine.Document, id int, address string) (redirected bool, err error) {
	defer func() { _ = d.Read(context.WithoutCancel(ctx), "closeFile", nil, id) }() // A document that is gone has ended the request.
	ctx, cancel := context.WithTimeoutCause(ctx, fetchLimit, fmt.Errorf("the file did not arrive within %v", fetchLimit))
	defer cancel()
	content := &transfer{limit: to.MaxBytes, next: func() (fileStep, error) { return to.nextStep(ctx, d, id) }}
	head, err := content.next()
	switch {
	case err != nil, head.Redirected:
		return head.Redirected, err
	case head.Failed:
		return false, ErrNotFetched
	case head.Status/100 != 2 && !to.Failures:
		return false, fmt.Errorf("the site answered %d %s; check the address, and that the user is logged in",
			head.Status, http.StatusText(head.Status))
	case head.Size > to.MaxBytes:
		return false, content.tooLarge()
	}
	head.URL = address
	return false, to.Receive(head.FileHead, content)
}

// fileStep is an answer of the helper's files.js.
type fileStep struct {
	FileHead
	Redirected bool   `json:"redirected"`
	Data       []byte `json:"data"`
	Waiting    bool   `json:"waiting"`
	Failed     bool   `json:"failed"`
	Done       bool   `json:"done"`
}

func (to Receiver) nextStep(ctx context.Context, d *engine.Document, id int) (fileStep, error) {
	for began := time.Now(); to.Patient || time.Since(began) < fetchSilence; turns.Rest(ctx, func() {}) {
		var step fileStep
		if err := d.Read(ctx, "nextOfFile", &step, id); err != nil || !step.Waiting {
			return step, err
		}
	}
	return fileStep{}, fmt.Errorf("the site sent nothing for %v; try again later", fetchSilence)
}

// transfer holds one piece of a file at a time.
type transfer struct {
	next         func() (fileStep, error)
	piece        []byte
	total, limit int64
}

func (t *transfer) Read(into []byte) (int, error) {
	for len(t.piece) == 0 {
		step, err := t.next()
		switch t.total += int64(len(step.Data)); {
		case err != nil:
			return 0, err
		case step.Failed:
			return 0, fmt.Errorf("the transfer broke off after %d bytes; try again", t.total)
		case step.Done:
			return 0, io.EOF
		case t.total > t.limit:
			return 0, t.tooLarge()
		}
		t.piece = step.Data
	}
	n := copy(into, t.piece)
	t.piece = t.piece[n:]
	return n, nil
}

func (t *transfer) tooLarge() error {
	return fmt.Errorf("the file is over the limit of %d MB; ask the user to download it", t.limit>>20)
}
