package cdp

import (
	"cmp"
	"context"
	"embed"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/internal/bundle"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
)

// The browser keeps this many of a page's newest messages by itself, and replays them when the Runtime domain is enabled.
// It forgets them with the page, and takes no command while one is being left. So the domain stays on after a collection,
// and what it sends is held in case the page goes before the next. A page that floods its console has it switched off,
// because forwarding each message would starve every other command.
const browserKeeps = 1000

// maxWorlds bounds what is known of a page that keeps making frames.
const maxWorlds = 5000

// maxArgumentBytes is more than is shown of a message.
const maxArgumentBytes = 4000

//go:embed preview.js
var scripts embed.FS

var previewScript = sync.OnceValue(func() string { return bundle.MustLink(scripts, "preview.js") + ".previewObjects" })

// replay is the messages that have come and are yet to be reported.
type replay struct {
	worlds   map[contextKey]world // the page's own
	messages []replayed
	// allowance is how many more messages a process may send unasked.
	allowance map[process]int
}

type contextKey struct {
	process process
	id      runtime.ExecutionContextID
}

type world struct {
	unique string // ids repeat from one page to the next
	frame  tabstate.FrameID
	origin site.Site
}

type replayed struct {
	tabstate.Logged
	context contextKey
	world   world
	args    []*runtime.RemoteObject
}

// CollectConsole implements driver.ConsoleCollector.
func (t *Tab) CollectConsole(in process) (finish func(context.Context)) {
	var silent bool // Messages are being sent as they come, and none has.
	t.locked(func() {
		if silent = t.replay.allowance[in] == browserKeeps; !silent {
			delete(t.replay.allowance, in)
		}
	})
	if silent {
		return func(context.Context) {}
	}
	send(t, in, runtime.Disable, cdp.Empty{})
	enabled := send(t, in, runtime.Enable, cdp.Empty{})
	ofProcess := func(m replayed) bool { return m.context.process == in }
	return func(ctx context.Context) {
		if enabled.done(ctx) != nil {
			send(t, in, runtime.Disable, cdp.Empty{})
			return
		}
		messages := t.takeReplayed(ofProcess)
		flooding := len(messages) >= browserKeeps
		previews := t.previews(ctx, messages)
		if len(messages) > 0 {
			last := send(t, in, runtime.DiscardConsoleEntries, cdp.Empty{})
			if flooding {
				last = send(t, in, runtime.Disable, cdp.Empty{})
				t.follower.Report(tabstate.MessagesLost{})
			}
			_ = last.done(ctx)
			messages = append(messages, t.takeReplayed(ofProcess)...)
		}
		t.reportMessages(messages, previews)
		t.locked(func() {
			if t.replay.allowance == nil {
				t.replay.allowance = map[process]int{}
			}
			if !flooding {
				t.replay.allowance[in] = browserKeeps - min(1, len(t.replay.messages)) // One may have come just now.
			}
		})
	}
}

// rescueConsole reports the messages that go with a frame's document, or with the whole page. Their objects are gone already.
func (t *Tab) rescueConsole(frame tabstate.FrameID, wholePage bool) {
	messages := t.takeReplayed(func(m replayed) bool { return wholePage || m.world.frame == frame })
	previews := map[runtime.RemoteObjectID]string{}
	for _, m := range messages {
		for _, arg := range m.args {
			if isPlain(arg) && arg.Preview != nil {
				previews[arg.ObjectID] = outline(arg)
			}
		}
	}
	if len(messages) >= browserKeeps {
		t.follower.Report(tabstate.MessagesLost{})
	}
	t.reportMessages(messages, previews)
}

// outline writes the top level of an object, which is all that comes with a message.
func outline(object *runtime.RemoteObject) string {
	var parts []string
	for _, property := range object.Preview.Properties {
		part := property.Value
		if property.Type == "string" {
			part = strconv.Quote(part)
		}
		if object.Subtype != "array" {
			part = property.Name + ": " + part
		}
		parts = append(parts, part)
	}
	if object.Preview.Overflow {
		parts = append(parts, "…")
	}
	if object.Subtype == "array" {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{" + strings.Join(parts, ", ") + "}"
}

func isPlain(arg *runtime.RemoteObject) bool {
	return arg.Type == "object" && (arg.Subtype == "" || arg.Subtype == "array")
}

func (t *Tab) reportMessages(messages []replayed, previews map[runtime.RemoteObjectID]string) {
	for _, m := range messages {
		m.Text += formatArguments(m.args, previews)
		t.follower.Report(m.Logged)
	}
}

func (t *Tab) takeReplayed(wanted func(replayed) bool) (taken []replayed) {
	t.locked(func() {
		t.replay.messages = slices.DeleteFunc(t.replay.messages, func(m replayed) bool {
			take := wanted(m)
			if take {
				taken = append(taken, m)
			}
			return take
		})
	})
	return taken
}

func (t *Tab) contextCreated(in process, e *runtime.EventExecutionContextCreated) {
	var about struct {
		Frame     tabstate.FrameID `json:"frameId"`
		IsDefault bool             `json:"isDefault"`
	}
	// Other worlds belong to other extensions, whose messages are none of the agent's business.
	own := wire.Decode(e.Context.AuxData, &about) == nil && about.IsDefault
	key, made := contextKey{in, e.Context.ID}, world{e.Context.UniqueID, about.Frame, site.Of(e.Context.Origin)}
	// A world that is announced again is about to have its messages replayed.
	t.takeReplayed(func(m replayed) bool { return m.world.unique == made.unique })
	t.locked(func() {
		if t.replay.worlds == nil || len(t.replay.worlds) > maxWorlds {
			t.replay.worlds = map[contextKey]world{}
		}
		if delete(t.replay.worlds, key); own {
			t.replay.worlds[key] = made
		}
	})
}

func (t *Tab) keep(m replayed) {
	var flooding bool
	t.locked(func() {
		m.world = t.replay.worlds[m.context]
		if left, unasked := t.replay.allowance[m.context.process]; unasked {
			t.replay.allowance[m.context.process], flooding = left-1, left == 0
		}
	})
	if flooding {
		send(t, m.context.process, runtime.Disable, cdp.Empty{})
	}
	if m.world.frame == "" {
		return
	}
	// A page that Back restores may speak before the frame is known to hold it.
	m.Site = cmp.Or(m.world.origin, t.follower.SiteOf(m.world.frame))
	for _, arg := range m.args {
		if len(arg.Value)+len(arg.Description) > maxArgumentBytes {
			*arg = runtime.RemoteObject{Type: arg.Type, Description: tabstate.Clip(describeValue(arg), maxArgumentBytes)}
		}
	}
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
			if isPlain(arg) {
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
