package scripting

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mcpextension/mcp-extension/internal/action"
	"github.com/mcpextension/mcp-extension/internal/bundle"
	"github.com/mcpextension/mcp-extension/internal/engine"
	"github.com/mcpextension/mcp-extension/internal/fault"
	"github.com/mcpextension/mcp-extension/internal/locator"
	"github.com/mcpextension/mcp-extension/internal/site"
	"github.com/mcpextension/mcp-extension/internal/tabstate"
	"github.com/mcpextension/mcp-extension/internal/wire"
	"github.com/mcpextension/mcp-extension/relay/session"
)

var pageRuntime = sync.OnceValue(func() string { return bundle.MustLink(library, "playwright/inpage.js") + ".runtime" })

// pageCode is a call of a method of inpage.js.
type pageCode struct {
	Frame    tabstate.FrameID
	Document int
	All      bool
	Source   string          // an expression
	Arg      json.RawMessage // packed by values.js
	Method   string
	Options  json.RawMessage
}

// invoking returns a function, of any elements, that calls a method of the runtime. All but code go in as data.
func (r *Runner) invoking(method, code string, data ...json.RawMessage) func() string {
	return func() string {
		args := []string{"[...arguments]", code}
		for _, value := range data {
			args = append(args, "JSON.parse("+locator.Literal(cmp.Or(string(value), "null"))+")")
		}
		return "function () { return " + r.runtime() + "." + method + "(" + strings.Join(args, ", ") + ") }"
	}
}

func (r *Runner) runtime() string { return pageRuntime() + "(" + locator.Literal(r.name) + ")" }

func (s *step) pageCall(wrapped func() string) action.PageCall {
	code := s.Code
	return action.PageCall{
		Script: engine.Script{Source: code.Source, Target: s.target, All: code.All, Arg: code.Arg},
		Frame:  code.Frame, Document: code.Document, Wrapped: wrapped,
		Plain: func() bool {
			return code.Frame == "" && code.Document == 0 && !bytes.Contains(code.Arg, []byte(`"$mcp"`))
		},
	}
}

func evaluate(ctx context.Context, s *step) (any, error) {
	call := s.pageCall(s.runner.invoking("run", "() => ("+s.Code.Source+"\n)", s.Code.Options, s.Code.Arg))
	call.Gesture = s.Flag
	return s.ranIn(do(ctx, s, action.RunInPage, call))
}

// useHandles calls a method that runs none of the script's code.
func useHandles(ctx context.Context, s *step) (any, error) {
	if !slices.Contains([]string{"hold", "collect", "dispose", "answer"}, s.Code.Method) {
		return nil, fmt.Errorf("the step %q is not supported", s.Code.Method)
	}
	return s.ranIn(do(ctx, s, action.UseHandles, s.pageCall(s.runner.invoking(s.Code.Method, "null", s.Code.Options, s.Code.Arg))))
}

// ranIn takes a dialog for a delay, if the script will come back for the result.
func (s *step) ranIn(called action.Called, err error) (any, error) {
	var options struct{ Keep, Handle bool }
	_ = json.Unmarshal(s.Code.Options, &options) // The page has read them too.
	if called.Place.Document == 0 {
		return nil, err
	}
	if options.Keep || options.Handle {
		s.page.documents[called.Place.Document] = true
	}
	if options.Keep && errors.Is(err, fault.ErrDialog) {
		called.Value, err = json.RawMessage(`{"pending":true}`), nil
	}
	return called, err
}

func adopt(ctx context.Context, s *step) (any, error) {
	return do(ctx, s, action.Adopt, action.Offer{Document: s.Code.Document, Code: func(event string) string {
		return s.runner.invoking("offer", "null", s.Code.Options, wire.Encode(event))()
	}})
}

// addPreload adds an init script, or with Name an exposed function. With neither, it removes the one with the step's number.
func addPreload(ctx context.Context, s *step) (any, error) {
	p := s.page
	delete(p.exposed, s.Number)
	switch delete(p.preloads, s.Number); {
	case s.Name != "":
		p.exposed[s.Number] = s.Name
		p.preloads[s.Number] = s.runner.runtime() + ".exchange([], null, " + string(wire.Encode([]string{s.Name})) + ")"
	case s.Text != "":
		p.preloads[s.Number] = s.Text
	}
	for _, frame := range p.frames {
		p.addSite(site.Of(frame.URL))
	}
	err := p.renewPreload(ctx, s, action.Preload)
	if err != nil {
		delete(p.preloads, s.Number)
		delete(p.exposed, s.Number)
	}
	return nil, err
}

func (p *page) addSite(where site.Site) (added bool) {
	if added = where.OnWeb() && !slices.Contains(p.sites, where); added {
		p.sites = append(p.sites, where)
	}
	return added
}

// preloadFor extends the init scripts to an address that the tab is about to open.
func (p *page) preloadFor(ctx context.Context, s *step, address string) error {
	url, err := site.ParseAddress(address)
	if err != nil || len(p.preloads) == 0 || !p.addSite(site.Of(url)) {
		return nil //nolint:nilerr // The navigation reports a bad address.
	}
	if _, err := do(ctx, s, action.ApproveURL, url); err != nil {
		p.sites = p.sites[:len(p.sites)-1]
		return err
	}
	return p.renewPreload(ctx, s, action.Preload.AsAside())
}

func (p *page) renewPreload(ctx context.Context, s *step, preload *action.Action[action.PreloadArgs, action.None]) error {
	p.stopPreload()
	if p.stopPreload = func() {}; len(p.preloads) == 0 {
		return nil
	}
	var source strings.Builder
	for _, number := range slices.Sorted(maps.Keys(p.preloads)) { // One that throws does not stop the others.
		source.WriteString("try { (0, eval)(" + locator.Literal(p.preloads[number]) + ") } catch (error) { reportError(error) }\n")
	}
	_, err := do(ctx, s, preload, action.PreloadArgs{
		Source: source.String(), Sites: func() []site.Site { return p.sites }, Stop: func(stop func()) { p.stopPreload = stop },
	})
	return err
}

// takeCalls gives each frame the exposed functions, and returns the calls of them that it has made.
func (p *page) takeCalls(ctx context.Context, s *step) (calls []action.Called) {
	if len(p.exposed) == 0 {
		return nil
	}
	exchange := s.runner.invoking("exchange", "null", wire.Encode(slices.Collect(maps.Values(p.exposed))), wire.Encode(true))
	for _, frame := range p.frames {
		called, err := session.Do(ctx, s.call, action.UseHandles.AtAGlance().Within(0), action.PageCall{Frame: frame.ID, Wrapped: exchange})
		if err == nil { // Or else it may only be read, or is between documents.
			p.documents[called.Place.Document] = true
		}
		if err == nil && string(called.Value) != "[]" {
			calls = append(calls, called)
		}
	}
	return calls
}

// leavePages takes the script's handles and functions out of the documents that are still there.
func (r *Runner) leavePages(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	for name, p := range r.pages {
		branch := r.call.Branch(name)
		if _, gone := branch.TabNamed(name); gone != nil || len(p.documents) == 0 {
			continue
		}
		if _, err := branch.Tab(ctx); err != nil {
			continue
		}
		for document := range p.documents {
			leave := action.PageCall{Document: document, Wrapped: r.invoking("leave", "null")}
			_, _ = session.Do(ctx, branch, action.UseHandles.AtAGlance().Within(0), leave) // What is left does no harm.
		}
	}
}
