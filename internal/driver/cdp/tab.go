package cdp

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/webmcp"

	"github.com/mcpextension/mcp-extension/internal/driver"
	"github.com/mcpextension/mcp-extension/internal/persona"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
	"github.com/mcpextension/mcp-extension/protocol"
	"github.com/mcpextension/mcp-extension/relay/browser"
)

// process is a CDP session: the tab's own, or that of an out-of-process frame.
type process = tabstate.ProcessID

const root = tabstate.MainProcess

// Tab implements driver.Tab, and all that it may have but Poller.
type Tab struct {
	driver.Window
	transport browser.Tab

	// These are set by the first Attach, before any event is listened for.
	first    sync.Once
	follower driver.Follower
	setup    driver.Setup

	attachments atomic.Int64
	dressing    sync.Mutex // keeps changes of persona in order; it is taken before mu

	mu           sync.Mutex // guards the fields below, and is never held over a call to the follower
	private      bool       // the logs that the browser holds date from when the user had the tab
	drag         *input.DragData
	dragShown    bool        // the page has been told that the drag has entered it
	drawing      *time.Timer // ends the screencast of KeepDrawing
	film         *film
	replay       replay
	worn         map[process]persona.Persona
	signedIn     map[fetch.RequestID]bool        // the requests that have been challenged
	preloadStuck bool                            // a preloaded script cannot be taken away
	responses    chan *webmcp.EventToolResponded // while a page's tool runs
}

var _ interface {
	driver.Tab
	driver.History
	driver.Printer
	driver.CookieJar
	driver.Emulator
	driver.Impersonator
	driver.Interceptor
	driver.Bodies
	driver.ToolRunner
	driver.ConsoleCollector
	driver.ChooserCatcher
	driver.Drawer
	driver.Filmer
	driver.Interrupter
} = (*Tab)(nil)

// NewTab drives a tab of a transport.
func NewTab(transport browser.Tab) *Tab {
	return &Tab{Window: transport, transport: transport, worn: map[process]persona.Persona{}}
}

func (t *Tab) locked(use func()) {
	t.mu.Lock()
	defer t.mu.Unlock()
	use()
}

// reply is a command under way.
type reply[R any] struct{ call *browser.Call }

// send starts a command without waiting for it, so that several can share one round trip.
func send[P, R any](t *Tab, in process, command cdp.Command[P, R], params P) reply[R] {
	return reply[R]{t.transport.Send(string(in), command.Method, wire.Encode(params))}
}

func (r reply[R]) wait(ctx context.Context) (result R, err error) {
	err = r.call.Wait(ctx, &result)
	return result, typed(err)
}

func (r reply[R]) done(ctx context.Context) error { return typed(r.call.Wait(ctx, nil)) }

// signsOfGone are the browser's ways of saying that a document no longer exists. It gives no code for that.
var signsOfGone = []string{
	"context", "navigated or closed", "No frame", "Session with given id", "not find object", "Not attached to an active page",
}

func typed(err error) error {
	if !errors.Is(err, protocol.CodeBrowser) {
		return err
	}
	for _, sign := range signsOfGone {
		if strings.Contains(err.Error(), sign) {
			return driver.ErrGone
		}
	}
	return err
}

// patient is for the waits that no call of the engine is behind.
func (t *Tab) patient() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), t.setup.Patience)
}

// Ping implements driver.Tab.
func (t *Tab) Ping(ctx context.Context, in process) error {
	return send(t, in, runtime.Evaluate, runtime.EvaluateParams{Expression: "0"}).done(ctx)
}

// Interrupt implements driver.Interrupter. Browsers do not let an extension do it.
func (t *Tab) Interrupt(ctx context.Context, in process) error {
	return send(t, in, runtime.TerminateExecution, cdp.Empty{}).done(ctx)
}

func answerOf(sent reply[runtime.CallFunctionOnResult]) driver.Answer {
	return func(ctx context.Context) (json.RawMessage, error) {
		answer, err := sent.wait(ctx)
		if err != nil || answer.ExceptionDetails != nil || answer.Result == nil {
			return nil, cmp.Or(err, thrown(answer.ExceptionDetails))
		}
		return json.RawMessage(answer.Result.Value), nil
	}
}

func thrown(details *runtime.ExceptionDetails) error {
	if details == nil {
		return nil
	}
	// What an async function throws comes as a rejection, so anything else means that it did not compile.
	failure := &driver.Thrown{Message: details.Text, Unstarted: !strings.Contains(details.Text, "in promise")}
	if details.Exception != nil {
		failure.Message = describeValue(details.Exception)
	}
	return failure
}
