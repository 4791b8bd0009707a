package recording

import (
	"strings"
	"time"

	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

// step is what the recorder's steps.js reports.
type step struct {
	On       string `json:"on"`
	Method   string `json:"method"`
	Args     []any  `json:"args"`
	To       string `json:"to"`
	Password bool   `json:"password"`
}

// call gives the step as the page sees it. frames is the locator of its frame, with a dot after it.
func (s step) call(frames string) locator.Call {
	call := locator.Call{On: s.On, Method: s.Method, Args: s.Args}
	if strings.HasSuffix(s.On, ")") {
		call.On = frames + s.On
	}
	if s.To != "" {
		call.Args = append([]any{locator.Code(frames + s.To)}, s.Args...)
	}
	if s.Password {
		call.Args = []any{locator.Env("PASSWORD")}
	}
	return call
}

// lesson is the user's steps, with each run of events made into the one step that it was.
type lesson journal.Steps

// last returns the call of the latest step, if that was in a tab.
func (l lesson) last(tab string) (call locator.Call) {
	if n := len(l); n > 0 && l[n-1].Tab == tab {
		call = l[n-1].Replay.Calls[0]
	}
	return call
}

func (l lesson) with(entry journal.Entry, call locator.Call) lesson {
	drop := func() { l = l[:len(l)-1] }
	last := l.last(entry.Tab)
	switch call.Method {
	case "fill", "selectOption":
		// Filling gives the focus, so the click or the Tab that gave it is not needed.
		tabbed := last.Method == "press" && (last.Args[0] == "Tab" || last.Args[0] == "Shift+Tab")
		if tabbed || last.On == call.On && (last.Method == call.Method || last.Method == "click") {
			drop()
		}
	case "dblclick":
		for clicks := 0; clicks < 2 && l.last(entry.Tab).Method == "click"; clicks++ {
			drop()
		}
	case "type":
		if before, is := firstText(last); is && last.Method == "type" {
			more, _ := firstText(call)
			call.Args = []any{before + more}
			drop()
		}
	}
	entry.Action, entry.Outcome, entry.Start, entry.End = call.Method, journal.OK, time.Now(), time.Now()
	entry.Replay.Calls, entry.Replay.Taught = []locator.Call{call}, true
	return append(l, entry)
}

func firstText(call locator.Call) (text string, is bool) {
	if len(call.Args) > 0 {
		text, is = call.Args[0].(string)
	}
	return text, is
}
