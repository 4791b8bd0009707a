package tools

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/pattern"
	"github.com/mcpextension/mcp-extension/internal/safely"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
)

var logTools = []*Tool{
	{
		Name:        "browser_console_messages",
		Description: "List console messages and uncaught errors since the page began to load.",
		ReadOnly:    true,
		handler:     handle(consoleMessages),
	},
	{
		Name:        "browser_network_requests",
		Description: "List requests since the page began to load, each with an index. A .har filename exports.",
		ReadOnly:    true,
		handler:     handle(networkRequests),
	},
	{
		Name:        "browser_network_request",
		Description: "Show one request's details, or one part of it.",
		ReadOnly:    true,
		handler:     handle(networkRequest),
	},
}

// ConsoleLevels go from the most severe; each includes those before it.
var ConsoleLevels = []string{"error", "warning", "info", "debug"}

// list joins the newest lines that fit, under a notice of what is missing.
func (c *call) list(lines []string, to toFile, empty, dropped string) string {
	start, size := len(lines), 0
	for start > 0 && (to.Filename != "" || size+len(lines[start-1]) < c.options.MaxReplyBytes*8/10) {
		start--
		size += len(lines[start]) + 1
	}
	var notices []string
	if dropped != "" {
		notices = append(notices, dropped)
	}
	if start > 0 {
		notices = append(notices, fmt.Sprintf("(%d older lines do not fit; pass filename for all of them.)", start))
	}
	if len(lines) == 0 {
		notices = append(notices, empty)
	}
	return strings.Join(append(notices, lines[start:]...), "\n")
}

func (c *call) consoleList(ctx context.Context, all bool, to toFile, newest int, keep func(tabstate.Message) bool) error {
	log, err := do(ctx, c, action.Console, all)
	if err != nil {
		return err
	}
	var lines []string
	for _, m := range log.Messages {
		if keep(m) {
			lines = append(lines, m.Line())
		}
	}
	notice := ""
	if log.Dropped {
		notice = "(Older messages were dropped: only the newest 1000 are kept.)"
	}
	return c.deliver("Console", to, c.list(lines[max(0, len(lines)-newest):], to, "No console messages.", notice))
}

func consoleMessages(ctx context.Context, c *call, args struct {
	Level string `json:"level,omitzero" enum:"error warning info debug" doc:"This level and worse; info by default"`
	All   bool   `json:"all,omitzero" doc:"Earlier pages too"`
	toFile
}) error {
	least := slices.Index(ConsoleLevels, cmp.Or(args.Level, c.options.ConsoleLevel))
	return c.consoleList(ctx, args.All, args.toFile, unlimited, func(m tabstate.Message) bool {
		return slices.Index(ConsoleLevels, m.Level()) <= least
	})
}

const unlimited = 1 << 30

func (c *call) requestList(ctx context.Context, all bool, to toFile, newest int, keep func(tabstate.Request) bool) error {
	log, err := do(ctx, c, action.Requests, all)
	if err != nil {
		return err
	}
	var lines []string
	for _, r := range log.Requests {
		if keep(r) {
			lines = append(lines, r.Line())
		}
	}
	notice := ""
	if log.Dropped > 0 {
		notice = fmt.Sprintf("(%d older requests were dropped.)", log.Dropped)
	}
	return c.deliver("Requests", to, c.list(lines[max(0, len(lines)-newest):], to, "No matching requests.", notice))
}

func networkRequests(ctx context.Context, c *call, args struct {
	Static bool   `json:"static,omitzero" doc:"Also pages, scripts and images that loaded well"`
	Filter string `json:"filter,omitzero" doc:"Regular expression for the URL"`
	All    bool   `json:"all,omitzero" doc:"Earlier pages too"`
	toFile
}) (err error) {
	filter, err := pattern.Compile(args.Filter)
	if err != nil {
		return err
	}
	defer func() { err = cmp.Or(err, filter.Err()) }()
	if strings.HasSuffix(strings.ToLower(args.Filename), ".har") {
		return c.exportHAR(ctx, args.All, args.Filename, func(r tabstate.Request) bool { return filter.MatchString(c.Redact(r.URL)) })
	}
	return c.requestList(ctx, args.All, args.toFile, unlimited, func(r tabstate.Request) bool {
		dynamic := r.Type == "XHR" || r.Type == "Fetch" || tabstate.CarriesMessages(r) || r.Method != "GET"
		return (args.Static || dynamic || r.Failed()) && filter.MatchString(c.Redact(r.URL))
	})
}

type requestArguments struct {
	Index int    `json:"index" doc:"From browser_network_requests"`
	Part  string `json:"part,omitzero" enum:"request-headers request-body response-headers response-body"`
	toFile
}

func networkRequest(ctx context.Context, c *call, args requestArguments) error {
	r, err := do(ctx, c, action.Request, args.Index)
	if err != nil {
		return err
	}
	if r.Withheld {
		if args.Part != "" {
			return fmt.Errorf("the headers and bodies of requests to %s are withheld, because the user has not approved that site", r.Site)
		}
		return c.deliver("Request", args.toFile, r.Line()+"\nHeaders and bodies are withheld: "+r.Site.String()+" is not approved.")
	}
	streams := tabstate.CarriesMessages(r.Request)
	if streams && strings.HasSuffix(args.Part, "-body") {
		sent := args.Part == "request-body"
		return c.deliver("Messages", args.toFile, c.messageList(r, args.toFile, func(m tabstate.StreamMessage) bool { return m.Sent || !sent }))
	}
	switch args.Part {
	case "request-headers":
		return c.deliver("Request headers", args.toFile, c.headerLines(r.RequestHeaders))
	case "response-headers":
		return c.deliver("Response headers", args.toFile, c.headerLines(r.ResponseHeaders))
	case "request-body":
		body, err := do(ctx, c, action.RequestBody, r.Index)
		if err != nil {
			return err
		}
		return c.deliverBody(args.toFile, bytes.NewReader(body))
	case "response-body":
		return safely.Pipe(func(to io.Writer) error {
			return run(ctx, c, action.CopyResponseBody, action.BodyCopy{Index: r.Index, To: to})
		},
			func(body io.Reader) error { return c.deliverBody(args.toFile, body) })
	default:
		const layout = "%s\nType: %s\n\nRequest headers:\n%s\n\nResponse headers:\n%s\n\n%s"
		rest := "Pass part for a body."
		if streams {
			rest = "Messages:\n" + c.messageList(r, args.toFile, func(tabstate.StreamMessage) bool { return true })
		}
		return c.deliver("Request", args.toFile, fmt.Sprintf(layout,
			r.Line(), strings.ToLower(r.Type), c.headerLines(r.RequestHeaders), c.headerLines(r.ResponseHeaders), rest))
	}
}

func (c *call) headerLines(headers map[string]string) string {
	var lines []string
	for name, value := range c.shownHeaders(headers) {
		lines = append(lines, name+": "+value)
	}
	return cmp.Or(strings.Join(lines, "\n"), "(none)")
}

// shownHeaders hides credentials unless the cookie tools are on.
func (c *call) shownHeaders(headers map[string]string) iter.Seq2[string, string] {
	storage := slices.Contains(c.options.Capabilities, "storage")
	return func(yield func(name, value string) bool) {
		for _, name := range slices.Sorted(maps.Keys(headers)) {
			for value := range strings.SplitSeq(headers[name], "\n") {
				credential := name == "cookie" || name == "set-cookie" || strings.HasSuffix(name, "authorization")
				if credential && !storage || name == "proxy-authorization" {
					value = "(hidden)"
				}
				if !yield(name, value) {
					return
				}
			}
		}
	}
}
