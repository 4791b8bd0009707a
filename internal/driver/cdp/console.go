package cdp

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/internal/bundle"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

// The browser keeps this many of a page's newest messages by itself, and replays them when the Runtime domain is enabled.
// So that domain is switched on only for a moment, to collect them: a page that floods its console then
// costs nothing, where forwarding each message would starve every other command.
const browserKeeps = 1000

//go:embed preview.js
var scripts embed.FS

var previewScript = sync.OnceValue(func() string { return bundle.MustLink(scripts, "preview.js") + ".previewObjects" })

// replay is the collection that is under way.
type replay struct {
	frames   map[contextKey]tabstate.FrameID // of the page's own worlds
	messages []replayed
}

type contextKey struct {
	process process
	id      runtime.ExecutionContextID
}

type replayed struct {
	tabstate.Logged
	context contextKey
	args    []*runtime.RemoteObject
}

// CollectConsole implements driver.ConsoleCollector.
func (t *Tab) CollectConsole(in process) (finish func(context.Context)) {
	// What came in as the last collection ended is still with the browser, and comes again.
	t.locked(func() { t.replay = replay{frames: map[contextKey]tabstate.FrameID{}} })
	enabled := send(t, in, runtime.Enable, cdp.Empty{})
	return func(ctx context.Context) {
		err := enabled.done(ctx)
		messages := t.takeReplayed()
		if err != nil || len(messages) == 0 {
			send(t, in, runtime.Disable, cdp.Empty{})
			return
		}
		previews := t.previews(ctx, messages)
		send(t, in, runtime.DiscardConsoleEntries, cdp.Empty{})
		_ = send(t, in, runtime.Disable, cdp.Empty{}).done(ctx)
		if messages = append(messages, t.takeReplayed()...); len(messages) >= browserKeeps {
			t.follower.Report(tabstate.MessagesLost{})
		}
		for _, m := range messages {
			m.Text += formatArguments(m.args, previews)
			t.follower.Report(m.Logged)
		}
	}
}

func (t *Tab) takeReplayed() (messages []replayed) {
	t.locked(func() { messages, t.replay.messages = t.replay.messages, nil })
	return messages
}

func (t *Tab) contextCreated(in process, e *runtime.EventExecutionContextCreated) {
	var about struct {
		Frame     tabstate.FrameID `json:"frameId"`
		IsDefault bool             `json:"isDefault"`
	}
	// Other worlds belong to other extensions, whose messages are none of the agent's business.
	if wire.Decode(e.Context.AuxData, &about) != nil || !about.IsDefault {
		return
	}
	t.locked(func() {
		if t.replay.frames != nil {
			t.replay.frames[contextKey{in, e.Context.ID}] = about.Frame
		}
	})
}

func (t *Tab) keep(m replayed) {
	var frame tabstate.FrameID
	if t.locked(func() { frame = t.replay.frames[m.context] }); frame == "" {
		return
	}
	m.Site = t.follower.SiteOf(frame)
	t.locked(func() {
		if len(t.replay.messages) < 2*browserKeeps {
			t.replay.messages = append(t.replay.messages, m)
		}
	})
}

func (t *Tab) consoleCalled(in process, e *runtime.EventConsoleAPICalled) {
	m := replayed{context: contextKey{in, e.ExecutionContextID}, args: e.Args}
	m.Type, m.Time = string(e.Type), float64(e.Timestamp)
	if e.StackTrace != nil && len(e.StackTrace.CallFrames) > 0 {
		m.Location = location(e.StackTrace.CallFrames[0].URL, e.StackTrace.CallFrames[0].LineNumber)
	}
	t.keep(m)
}

func (t *Tab) exceptionThrown(in process, e *runtime.EventExceptionThrown) {
	d := e.ExceptionDetails
	m := tabstate.Message{Type: "error", Text: thrown(d).Error(), Location: location(d.URL, d.LineNumber), Uncaught: true}
	t.keep(replayed{Logged: tabstate.Logged{Message: m, Time: float64(e.Timestamp)}, context: contextKey{in, d.ExecutionContextID}})
}

func entryAdded(in process, e *log.EventEntryAdded) tabstate.Event {
	entry := e.Entry
	m := tabstate.Message{Type: string(entry.Level), Text: entry.Text, Location: location(entry.URL, entry.LineNumber)}
	if m.Type == "verbose" {
		m.Type = "debug"
	}
	return tabstate.BrowserLogged{
		Message: m, Time: float64(entry.Timestamp), Process: in, Request: tabstate.RequestID(entry.NetworkRequestID), URL: entry.URL,
	}
}

func location(url string, line int64) string {
	if url == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", url, line)
}

// previews describes the plain objects among the arguments, in one call for each frame.
func (t *Tab) previews(ctx context.Context, messages []replayed) map[runtime.RemoteObjectID]string {
	objects := map[contextKey][]any{}
	for _, m := range messages {
		for _, arg := range m.args {
			if arg.Type == "object" && (arg.Subtype == "" || arg.Subtype == "array") {
				objects[m.context] = append(objects[m.context], arg.ObjectID)
			}
		}
	}
	previews := map[runtime.RemoteObjectID]string{}
	for in, ids := range objects {
		answer, err := answerOf(send(t, in.process, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			ObjectID: ids[0].(runtime.RemoteObjectID), FunctionDeclaration: previewScript(), Arguments: arguments(ids...),
			ReturnByValue: new(true), Silent: new(true),
		}))(ctx)
		var texts []string
		if err == nil && wire.Decode(answer, &texts) == nil && len(texts) == len(ids) {
			for i, id := range ids {
				previews[id.(runtime.RemoteObjectID)] = texts[i]
			}
		}
	}
	return previews
}

var formatSpecifier = regexp.MustCompile(`%[sdifoOc]`)

func formatArguments(args []*runtime.RemoteObject, previews map[runtime.RemoteObjectID]string) string {
	var texts []string
	for _, arg := range args {
		texts = append(texts, cmp.Or(previews[arg.ObjectID], describeValue(arg)))
	}
	if len(args) < 2 || args[0].Type != "string" {
		return strings.Join(texts, " ")
	}
	rest := texts[1:]
	first := formatSpecifier.ReplaceAllStringFunc(texts[0], func(specifier string) (text string) {
		if len(rest) == 0 {
			return specifier
		}
		if text, rest = rest[0], rest[1:]; specifier == "%c" {
			return ""
		}
		return text
	})
	return strings.Join(append([]string{first}, rest...), " ")
}

func describeValue(object *runtime.RemoteObject) (text string) {
	if object.Type == "string" && wire.Decode(object.Value, &text) == nil {
		return text
	}
	return cmp.Or(object.Description, string(object.Value), string(object.Type))
}
