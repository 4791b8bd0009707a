package scripting

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/relay/session"
)

// hearing says which of the news that cost a trip to the browser a script listens for.
type hearing struct{ Console, Bodies bool }

// page is a tab that a script uses, and how far it has been told of it.
type page struct {
	tab *session.Tab

	told        string // the last news
	lastRequest int
	open        map[int]stage // the requests of which there is more to tell
	lastMessage int           // or -1 while nobody listens
	downloads   map[string]bool
	frames      []engine.FrameState

	documents   map[int]bool // in which it has left something
	preloads    map[int]string
	exposed     map[int]string
	sites       []site.Site // for which those are meant
	stopPreload func()
}

type stage struct{ answered, ended, bodyTold bool }

// news is a tab's state, and what has happened there since the last.
type news struct {
	Tab       string
	Quiet     bool // it happened before the script
	Frames    []engine.FrameState
	Dialog    *tabstate.Dialog
	Choosers  int
	Requests  []loggedRequest
	Console   []tabstate.Message
	Downloads []startedDownload
	Calls     []action.Called
}

type startedDownload struct{ ID, Name, URL string }

// loggedRequest is a request as a script may know it.
type loggedRequest struct {
	tabstate.Request
	Frame          tabstate.FrameID
	RedirectedFrom int
	HasBody        bool
	Body           []byte
	Transport      tabstate.Transport
	Began, Took    float64 // in milliseconds
}

// follow returns the step's page. What was there before the script, or before it listened, is passed over first.
func (r *Runner) follow(ctx context.Context, s *step) (*page, error) {
	if r.known == nil {
		r.tellTabs(ctx)
	}
	if _, err := s.call.TabNamed(s.Tab); err != nil {
		return nil, fault.ErrClosed
	}
	tab, err := s.call.Tab(ctx)
	if err != nil {
		return nil, err
	}
	p := r.pages[s.Tab]
	if p == nil {
		p = &page{
			tab: tab, open: map[int]stage{}, lastMessage: -1, downloads: map[string]bool{},
			documents: map[int]bool{}, preloads: map[int]string{}, exposed: map[int]string{}, stopPreload: func() {},
		}
		if r.pages[s.Tab] = p; !r.known[s.Tab] {
			p.lastMessage = 0
		}
	}
	if p.told == "" && r.known[s.Tab] || p.lastMessage < 0 && s.Hears.Console {
		p.tellNews(ctx, s)
	}
	return p, nil
}

// tellTabs tells of the session's tabs, if they have changed.
func (r *Runner) tellTabs(ctx context.Context) {
	type listed struct{ Name, Opener, URL string }
	siblings, before := r.call.Siblings(), r.known
	isNew := func(tab session.Sibling) bool { _, told := before[tab.Name]; return !told }
	if len(siblings) == len(before) && !slices.ContainsFunc(siblings, isNew) {
		return
	}
	r.known = map[string]bool{}
	list := make([]listed, len(siblings))
	for i, tab := range siblings {
		list[i], r.known[tab.Name] = listed{Name: tab.Name, Opener: tab.Opener}, before == nil || before[tab.Name]
		if before == nil && tab.Tab != r.Tab {
			list[i].URL = r.call.Describe(ctx, tab.Tab).URL
		}
	}
	r.child.tell("tabs", list)
}

func (p *page) tellNews(ctx context.Context, s *step) {
	if _, err := s.call.TabNamed(s.Tab); err != nil {
		return
	}
	seen, err := session.Do(ctx, s.call, action.Observe, s.Hears.Console)
	if err != nil {
		return
	}
	n := news{Tab: s.Tab, Quiet: p.told == "" && s.runner.known[s.Tab], Frames: seen.Frames, Dialog: seen.Modals.Dialog}
	n.Choosers, p.frames = seen.Modals.Choosers, seen.Frames
	n.Requests, n.Console = p.newRequests(ctx, s, seen, n.Quiet), p.newMessages(seen.Console, s.Hears.Console)
	for _, d := range seen.Downloads {
		if !p.downloads[d.ID] {
			n.Downloads, p.downloads[d.ID] = append(n.Downloads, startedDownload{d.ID, d.Name, d.URL}), true
		}
	}
	if seen.Answers {
		n.Calls = p.takeCalls(ctx, s)
	}
	if encoded, _ := json.Marshal(n); string(encoded) != p.told {
		p.told = string(encoded)
		s.runner.child.send(message{Type: "news", Value: encoded})
	}
}

func (p *page) newMessages(all []tabstate.Message, heard bool) (fresh []tabstate.Message) {
	since := p.lastMessage
	if p.lastMessage = max(since, 0); !heard {
		p.lastMessage = -1
	}
	for _, m := range all {
		if p.lastMessage = max(p.lastMessage, m.Number); since >= 0 && m.Number > since {
			fresh = append(fresh, m)
		}
	}
	return fresh
}

func (p *page) newRequests(ctx context.Context, s *step, seen action.Observation, quiet bool) (changed []loggedRequest) {
	for i, request := range seen.Requests {
		before, open := p.open[request.Index]
		if !open && request.Index <= p.lastRequest {
			continue
		}
		p.lastRequest = max(p.lastRequest, request.Index)
		logged, now := logRequest(seen.Requests, i), stage{request.Status != 0, request.Ended, before.bodyTold}
		if request.HasBody && s.Hears.Bodies && (seen.Answers || request.Form != "") && !now.bodyTold && !quiet {
			logged.Body, _ = session.Do(ctx, s.call, action.RequestBody.AtAGlance(), request.Index) // It may be withheld.
			now.bodyTold = true
		}
		if p.open[request.Index] = now; request.Ended {
			delete(p.open, request.Index)
		}
		if (!open || now != before) && (!quiet || !request.Ended) {
			changed = append(changed, logged)
		}
	}
	return changed
}

func logRequest(all []tabstate.Request, i int) loggedRequest {
	request := all[i]
	request.RequestHeaders = tabstate.WithoutCredentials(request.RequestHeaders)
	request.ResponseHeaders = tabstate.WithoutCredentials(request.ResponseHeaders)
	logged := loggedRequest{
		Request: request, Frame: request.Frame, HasBody: request.HasBody,
		Began: float64(request.Began.UnixMicro()) / 1000, Took: request.Took.Seconds() * 1000,
	}
	if request.ResponseHeaders != nil {
		logged.Transport = request.Transport
	}
	for i--; request.Redirected && i >= 0 && logged.RedirectedFrom == 0; i-- {
		if all[i].ID == request.ID {
			logged.RedirectedFrom = all[i].Index
		}
	}
	return logged
}

func listRequests(ctx context.Context, s *step) (any, error) {
	const most = 100
	listed, err := do(ctx, s, action.Requests, false)
	seen, unseen := do(ctx, s, action.Observe, false)
	logged := []loggedRequest{}
	for i := max(0, len(seen.Requests)-min(most, len(listed.Requests))); i < len(seen.Requests); i++ {
		logged = append(logged, logRequest(seen.Requests, i))
	}
	return logged, cmp.Or(err, unseen)
}

func listMessages(ctx context.Context, s *step) (any, error) {
	log, err := do(ctx, s, action.Console, s.Flag)
	if errors.Is(err, fault.ErrDialog) {
		err = nil
	}
	return append([]tabstate.Message{}, log.Messages...), err
}
