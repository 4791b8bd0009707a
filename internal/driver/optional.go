package driver

import (
	"context"
	"encoding/json"
	"io"
	"time"

	"github.com/mcpextension/mcp-extension/internal/persona"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

// What a Browser may have.
type (
	// Clipboard is the system's clipboard.
	Clipboard interface {
		ReadClipboard(ctx context.Context) (string, error)
		WriteClipboard(ctx context.Context, text string) error
	}
	// DownloadCopier hands over a finished download, for a browser whose files are out of reach.
	DownloadCopier interface {
		CopyDownload(ctx context.Context, w io.Writer, id string) error
	}
)

// What a Tab may have. Where one is missing, what needs it fails by name.
type (
	// History is a tab's list of pages, by which a step back is approved before it is taken.
	History interface {
		History(ctx context.Context) (entries []Entry, current int, err error)
		// GoTo returns once the browser has taken the order.
		GoTo(ctx context.Context, entry Entry) error
	}
	// Printer prints the page.
	Printer interface {
		PDF(ctx context.Context) ([]byte, error)
	}
	// CookieJar holds the cookies of every site.
	CookieJar interface {
		Cookies(ctx context.Context) ([]Cookie, error)
		SetCookies(ctx context.Context, cookies []Cookie) error
		DeleteCookie(ctx context.Context, cookie Cookie) error
	}
	// Emulator takes up a change in Follower.Emulation.
	Emulator interface {
		ApplyEmulation(ctx context.Context) error
	}
	// Impersonator takes up a change in Rules.Persona, at no cost if there is none. It also honours Emulation.Screen.
	Impersonator interface {
		ApplyPersona(ctx context.Context) error
	}
	// Interceptor takes up a change in Follower.Rules.
	Interceptor interface {
		ApplyRules(ctx context.Context) error
	}
	// Bodies keeps what requests sent and received.
	Bodies interface {
		RequestBody(ctx context.Context, r tabstate.Request) ([]byte, error)
		ResponseBody(ctx context.Context, r tabstate.Request) ([]byte, error)
	}
	// BodySplitter gives a response's body a piece at a time, from position 0 until next is 0 again.
	BodySplitter interface {
		ResponsePiece(ctx context.Context, r tabstate.Request, at int) (piece []byte, next int, err error)
	}
	// ToolRunner runs a page's WebMCP tools.
	ToolRunner interface {
		RunTool(ctx context.Context, frame Frame, tool tabstate.Tool, input json.RawMessage) (json.RawMessage, error)
	}
)

// What a Tab may have for its browser's own sake. The engine uses each where it is there, and does without where it is not.
type (
	// Poller is a tab whose browser has no events. The engine calls Poll while it waits, and the driver reports what changed.
	Poller interface {
		Poll(ctx context.Context)
	}
	// OutOfStep is a tab whose news of a request's start or end may come before or after the page's own answers.
	OutOfStep interface {
		ReportsOutOfStep()
	}
	// ConsoleCollector is a tab that reports console messages only when it is asked to.
	ConsoleCollector interface {
		// CollectConsole starts a collection, which shares its round trip with whatever is sent before finish is called.
		CollectConsole(process tabstate.ProcessID) (finish func(ctx context.Context))
	}
	// ChooserCatcher reports file choosers, while it is on, instead of showing them.
	ChooserCatcher interface {
		CatchChoosers(process tabstate.ProcessID, on bool)
	}
	// Preloader runs a script at the start of each new document, among the page's own, until stop is called.
	Preloader interface {
		Preload(source string) (stop func())
	}
	// PDFViewer shows PDFs in frames of its own, which the driver reports as tabstate.FrameInfo.Viewer.
	PDFViewer interface {
		PDFDrawn(ctx context.Context, viewer tabstate.ProcessID) (bool, error)
	}
	// Drawer is a tab that stops drawing when it is hidden, unless it is kept going.
	Drawer interface {
		// KeepDrawing lasts for a while; Rest ends it early.
		KeepDrawing()
		Rest()
	}
	// Filmer streams JPEGs of a tab as it changes, at about the pace asked for, until stop is called or the tab is attached again.
	Filmer interface {
		Film(within Size, every time.Duration, take func(jpeg []byte)) (stop func())
	}
	// Interrupter stops a script that hogs a process.
	Interrupter interface {
		Interrupt(ctx context.Context, process tabstate.ProcessID) error
	}
)

// RootFinder is a Realm that can see closed shadow roots.
type RootFinder interface {
	// ClosedRoots returns the roots of the elements that the helper's hosts(everywhere) lists.
	ClosedRoots(ctx context.Context, everywhere bool) ([]tabstate.Node, error)
}

// ListenerFinder is a Realm that can see the page's event listeners.
type ListenerFinder interface {
	// CallWithListeners is Call with the nodes that listen for clicks, and that it has not been given before, after the values.
	// It makes no call if there are none.
	CallWithListeners(ctx context.Context, args ...any) error
}

// Rejoiner is a Realm that outlives the loss of its tab.
type Rejoiner interface {
	// Rejoin finds the document again after another Attach, or fails with ErrGone. A call that the loss cut off
	// can then be waited for again, and has run just once.
	Rejoin(ctx context.Context, frame Frame) error
}

// Entry is a page in a tab's history.
type Entry struct {
	ID  int64
	URL string
}

// Cookie is a cookie in the form of Playwright's storage state.
type Cookie struct {
	Name     string  `json:"name"`
	Value    string  `json:"value"`
	Domain   string  `json:"domain"`
	Path     string  `json:"path"`
	Expires  float64 `json:"expires"` // -1 for a session cookie
	HTTPOnly bool    `json:"httpOnly"`
	Secure   bool    `json:"secure"`
	SameSite string  `json:"sameSite"`
	// Partition tells a partitioned cookie from its namesakes, in a form of the driver's own.
	Partition string `json:"-"`
}

// Expired reports whether a cookie's time has passed.
func (c Cookie) Expired() bool { return c.Expires > 0 && c.Expires < float64(time.Now().Unix()) }

// Emulation is what a tab pretends. The zero value pretends nothing.
type Emulation struct {
	Viewport Size
	Screen   persona.Screen
	Media    map[string]string // CSS media features by name, and the media type under "media"
}

// Rules are the changes to one process's network, and to what its pages are told. The zero value changes nothing.
type Rules struct {
	Persona persona.Persona
	Offline bool
	// Intercept, if set, decides about each request, which a frame of the site from makes. It may block.
	Intercept func(request Paused, from site.Site) Verdict
	// SignIn, if set, gives the login for a site that asks for one over HTTP. It may block.
	SignIn func(site.Site) (Login, bool)
}

// Login answers an HTTP sign-in.
type Login struct{ User, Password string }

// Paused is a request that waits for a Verdict.
type Paused struct {
	URL     string            `json:"url"`
	Method  string            `json:"method"`
	Type    string            `json:"type"`
	Headers map[string]string `json:"headers"`
	Body    string            `json:"body"`
	Site    string            `json:"-"`
	From    string            `json:"-"` // the site of the frame that makes it
	Frame   tabstate.FrameID  `json:"-"`
	// The engine fills in the rest.
	Tab           int             `json:"-"` // as Window.ID gives it
	PasswordNames map[string]bool `json:"-"` // of the password fields that it has seen there
}

// Verdict is what becomes of a request. The zero value lets it go on unchanged.
type Verdict struct {
	Abort   bool
	Status  int               // if set, the request is answered here
	Headers map[string]string // of the answer, or else in place of the request's
	Body    []byte            // likewise
	Method  string
	URL     string // where it goes instead; the page is not told
	Reason  string // for aborting, as Playwright names it
}
