package page

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/runtime"

	"github.com/mcpextension/mcp-extension/relay/browser"
)

// The browser keeps a page's newest messages by itself, and replays them when the Runtime domain is enabled.
// So that domain is switched on only for a moment, to collect them: a page that floods its console then
// costs nothing, where forwarding each message would starve every other command.
const (
	browserKeeps    = 1000
	maxMessages     = 1000
	maxMessageBytes = 2000
)

// Message is a console message or an uncaught error.
type Message struct {
	Type     string // log, info, debug, warning, error, …
	Text     string
	Location string
	Uncaught bool
	Number   int // counts from 1 in each tab

	site string
	time runtime.Timestamp
}

type consoleLog struct {
	messages  []Message
	total     int
	pageStart int // total when the present page began
	overflow  int // total when the browser was last seen to have dropped some, plus one
	replayed  []replayedMessage
	contexts  map[contextKey]cdp.FrameID
}

type contextKey struct {
	session string
	id      runtime.ExecutionContextID
}

type replayedMessage struct {
	Message
	context contextKey
	args    []*runtime.RemoteObject
}

func (c *consoleLog) add(m Message) {
	c.total++
	m.Number, m.Text, m.Location = c.total, clip(m.Text, maxMessageBytes), clip(m.Location, maxURLBytes)
	c.messages = append(c.messages[max(0, len(c.messages)+1-maxMessages):], m)
}

// clip bounds text, and lets go of the memory behind the rest.
func clip(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

func (p *Page) contextCreated(session string, e *runtime.EventExecutionContextCreated) {
	var about struct {
		FrameID   cdp.FrameID `json:"frameId"`
		IsDefault bool        `json:"isDefault"`
	}
	// Other worlds belong to other extensions, whose messages are none of the agent's business.
	if browser.Decode(e.Context.AuxData, &about) == nil && about.IsDefault && p.console.contexts != nil {
		p.console.contexts[contextKey{session, e.Context.ID}] = about.FrameID
	}
}

func (p *Page) replay(m replayedMessage) {
	if id, known := p.console.contexts[m.context]; known && len(p.console.replayed) < 2*browserKeeps {
		m.site = p.siteOf(id)
		p.console.replayed = append(p.console.replayed, m)
	}
}

func (p *Page) consoleCalled(session string, e *runtime.EventConsoleAPICalled) {
	m := replayedMessage{Message{Type: string(e.Type), time: e.Timestamp}, contextKey{session, e.ExecutionContextID}, e.Args}
	if e.StackTrace != nil && len(e.StackTrace.CallFrames) > 0 {
		m.Location = location(e.StackTrace.CallFrames[0].URL, e.StackTrace.CallFrames[0].LineNumber)
	}
	p.replay(m)
}

func (p *Page) exceptionThrown(session string, e *runtime.EventExceptionThrown) {
	d := e.ExceptionDetails
	m := Message{Type: "error", Text: thrown(d).Error(), Location: location(d.URL, d.LineNumber), Uncaught: true, time: e.Timestamp}
	p.replay(replayedMessage{Message: m, context: contextKey{session, d.ExecutionContextID}})
}

// entryAdded takes the browser's own messages. They name no frame, so one counts only if the request
// that it is about is known, or if every frame that could have caused it is of one site.
func (p *Page) entryAdded(session string, e *log.EventEntryAdded) {
	m := Message{Type: string(e.Entry.Level), Text: e.Entry.Text, Location: location(e.Entry.URL, e.Entry.LineNumber), time: e.Entry.Timestamp}
	if m.Type == "verbose" {
		m.Type = "debug"
	}
	var sites []string
	if r := p.network.byID[e.Entry.NetworkRequestID]; r != nil && !r.redirected {
		sites = append(sites, r.from)
	} else {
		for _, f := range p.frames {
			if f.session == session && !slices.Contains(sites, f.site) {
				sites = append(sites, f.site)
			}
		}
	}
	// An error may quote where another site redirected to, which the page itself never learns.
	telling := slices.ContainsFunc(p.network.requests, func(r *Request) bool {
		return r.redirected && r.Site != r.from && (strings.HasPrefix(e.Entry.URL, r.Site) || strings.Contains(m.Text, r.Site))
	})
	if m.site = opaqueSite; len(sites) == 1 && !telling {
		m.site = sites[0]
	}
	p.console.add(m)
}

func location(url string, line int64) string {
	if url == "" {
		return ""
	}
	return fmt.Sprintf("%s:%d", url, line)
}

// askForConsole has the browser replay what it holds for a CDP session. Other commands can share
// the round trip; collect must be called, and moves the messages into the log.
func (p *Page) askForConsole(ctx context.Context, session string) (collect func()) {
	// What came in as the last collection ended is still with the browser, and comes again.
	p.update(func() { p.console.contexts, p.console.replayed = map[contextKey]cdp.FrameID{}, nil })
	enabled := send(p, session, runtime.Enable, cdp.Empty{})
	return func() {
		// A page that cannot answer fails the call's next step, with the reason.
		if _, err := enabled.wait(ctx); err != nil || locked(p, func() bool { return len(p.console.replayed) == 0 }) {
			send(p, session, runtime.Disable, cdp.Empty{})
			return
		}
		p.logReplayed(ctx, session)
	}
}

func (p *Page) logReplayed(ctx context.Context, session string) {
	take := func() (messages []replayedMessage) {
		p.update(func() { messages, p.console.replayed = p.console.replayed, nil })
		return messages
	}
	messages := take()
	previews := p.previews(ctx, messages)
	send(p, session, runtime.DiscardConsoleEntries, cdp.Empty{})
	_, _ = send(p, session, runtime.Disable, cdp.Empty{}).wait(ctx)
	messages = append(messages, take()...)
	p.update(func() {
		if len(messages) >= browserKeeps {
			p.console.overflow = p.console.total + 1
		}
		for _, m := range messages {
			m.Text += formatArguments(m.args, previews)
			p.console.add(m.Message)
		}
	})
}

// previews describes the plain objects among the arguments, in one call for each frame.
func (p *Page) previews(ctx context.Context, messages []replayedMessage) map[runtime.RemoteObjectID]string {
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
		answer, err := send(p, in.session, runtime.CallFunctionOn, runtime.CallFunctionOnParams{
			ObjectID: ids[0].(runtime.RemoteObjectID), FunctionDeclaration: previewScript(), Arguments: arguments(ids...),
			ReturnByValue: new(true), Silent: new(true),
		}).wait(ctx)
		var texts []string
		if err == nil && browser.Decode(answer.Result.Value, &texts) == nil && len(texts) == len(ids) {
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
	if object.Type == "string" && browser.Decode(object.Value, &text) == nil {
		return text
	}
	return cmp.Or(object.Description, string(object.Value), string(object.Type))
}

// Console returns the messages of the present page, or of all, from sites that may be seen,
// and whether older ones were dropped.
func (v *View) Console(ctx context.Context, all bool) (messages []Message, dropped bool) {
	if locked(v.Page, v.blocked) == nil {
		for _, session := range v.sessions() {
			limited, cancel := context.WithTimeout(ctx, max(frameLimit, v.answerLimit()))
			v.askForConsole(limited, session)()
			cancel()
		}
	}
	v.update(func() {
		c := &v.console
		first := c.pageStart
		if all {
			first = 0
		}
		oldest := c.total - len(c.messages)
		messages, dropped = slices.Clone(c.messages[max(0, first-oldest):]), oldest > first || c.overflow > first
	})
	slices.SortStableFunc(messages, func(a, b Message) int { return cmp.Compare(a.time, b.time) })
	return slices.DeleteFunc(messages, func(m Message) bool { return !v.gate.Shows(m.site) }), dropped
}
