package command

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Spec describes a verb.
type Spec struct {
	Verb      string
	Arguments string
	Meaning   string
	Example   string
	// Stops marks a verb after which the page may be another, so that the rest of a batch must not run.
	Stops bool

	read func(*arguments)
}

// Usage is the verb with its arguments.
func (s *Spec) Usage() string { return strings.TrimSpace(s.Verb + " " + s.Arguments) }

const (
	defaultWait  = 10 * time.Second
	defaultLines = 50
	maxLines     = 500
)

// Table lists every command. Help and the reference are made from it.
var Table = []*Spec{
	{Verb: "--help", Meaning: "List the commands.", Example: "--help"},
	{Verb: "open", Arguments: "[--foreground|-f]", Meaning: "Make sure that the session has a tab, in the background by default.",
		Example: "open",
		read:    func(a *arguments) { a.flag("foreground", "-f") }},
	{Verb: "navigate", Arguments: "URL", Meaning: "Go to a URL. A bare host gets https, or http on loopback.",
		Example: "navigate example.com", Stops: true,
		read: func(a *arguments) { a.rest("a URL", codeText) }},
	{Verb: "back", Meaning: "Go back.", Example: "back", Stops: true},
	{Verb: "forward", Meaning: "Go forward.", Example: "forward", Stops: true},
	{Verb: "reload", Meaning: "Load the page again.", Example: "reload"},
	{Verb: "snapshot", Arguments: "[viewport|dialog] [--controls] [REF] [OFFSET]",
		Meaning: "Read the page or a part, with refs; a long one goes on from OFFSET.", Example: "snapshot", read: readSnapshot},
	{Verb: "find", Arguments: "WORDS", Meaning: "The best 20 elements with all the words in their role, name or value.",
		Example: "find log in button",
		read:    func(a *arguments) { a.rest("words to look for", bareWords) }},
	{Verb: "read", Arguments: "[markdown|csv|json] [REF] [--all] [--links] [--scroll] [--next REF] [--max-rows N] [--offset N] [--filename F]",
		Meaning: "The main content as Markdown, or the rows of a table or list.", Example: "read --links", read: readRead},
	{Verb: "click", Arguments: "REF [none|navigation|network-idle] [MS]",
		Meaning: "Click, and optionally insist on what follows.", Example: "click @e3 navigation", Stops: true,
		read: func(a *arguments) { a.target(); a.mode("none", "navigation", "network-idle"); a.timeout(defaultWait) }},
	{Verb: "double-click", Arguments: "REF", Meaning: "Click twice.", Example: "double-click @e3", Stops: true, read: (*arguments).target},
	{Verb: "right-click", Arguments: "REF", Meaning: "Open the page's own menu for an element.", Example: "right-click @e3", Stops: true,
		read: (*arguments).target},
	{Verb: "hover", Arguments: "REF", Meaning: "Move the pointer over an element.", Example: "hover @e3", read: (*arguments).target},
	{Verb: "click-at", Arguments: "X Y", Meaning: "Click at CSS pixels, as in screenshots.", Example: "click-at 350 200",
		read: func(a *arguments) { a.numbers("X Y") }},
	{Verb: "drag", Arguments: "X1 Y1 X2 Y2", Meaning: "Press, move in steps, and release.", Example: "drag 100 200 300 400",
		read: func(a *arguments) { a.numbers("X1 Y1 X2 Y2") }},
	{Verb: "drag-to", Arguments: "REF REF [[X1 Y1] X2 Y2]", Meaning: "Drag one element onto another; points count from their top left.",
		Example: "drag-to @e2 @e7 10 5", read: readDragTo},
	{Verb: "drag-by", Arguments: "REF DX DY", Meaning: "Drag an element by a distance.", Example: "drag-by @e2 -40 0",
		read: func(a *arguments) { a.target(); a.numbers("DX DY") }},
	{Verb: "fill", Arguments: "REF TEXT", Meaning: `Replace a field's value; "" clears it.`, Example: "fill @e1 ada@example.com",
		read: func(a *arguments) { a.target(); a.rest("a text", plainText) }},
	{Verb: "type", Arguments: "TEXT", Meaning: "Press keys into whatever has the focus.", Example: "type Hello world",
		read: func(a *arguments) { a.rest("a text", plainText) }},
	{Verb: "select", Arguments: "REF VALUE [--assert-text T] [--assert-value V] [--timeout MS]",
		Meaning: "Pick from a native or drawn list, and check the effect.",
		Example: "select @e4 CNAME --assert-text Target", read: readSelect},
	{Verb: "select-text", Arguments: "[--in REF] [--nth N] WORDS", Meaning: "Select words in the focused field, or else in the page.",
		Example: "select-text quick brown", read: readWords},
	{Verb: "caret", Arguments: "before|after [--in REF] [--nth N] WORDS", Meaning: "Put the caret beside words, for type or key.",
		Example: "caret after Dear Ada,", read: func(a *arguments) { a.requireMode("before", "after"); readWords(a) }},
	{Verb: "upload", Arguments: "REF PATH...", Meaning: "Give workspace files to a file input or upload button.",
		Example: "upload @e5 report.pdf",
		read:    func(a *arguments) { a.target(); a.Words = []string{a.next("a path")}; a.restAsWords() }},
	{Verb: "set-clipboard", Arguments: "TEXT", Meaning: `Set the clipboard; \t, \n, \r and \\ are decoded.`, Example: `set-clipboard a\tb`,
		read: func(a *arguments) { a.rest("a text", clipboardText) }},
	{Verb: "get-clipboard", Meaning: "Read the clipboard.", Example: "get-clipboard"},
	{Verb: "paste", Arguments: "TEXT", Meaning: "Set the clipboard and press the paste key.", Example: `paste Name\tAge\nAda\t36`,
		read: func(a *arguments) { a.rest("a text", clipboardText) }},
	{Verb: "key", Arguments: "KEY [MODIFIERS] [TIMES]", Meaning: "Press a key. Off macOS, meta with a, c, v, x, y or z means control.",
		Example: "key a meta", read: readKey},
	{Verb: "scroll", Arguments: "up|down|left|right [PX] [REF]",
		Meaning: "Scroll 500 px by default: the page, or the area at REF or the pointer.",
		Example: "scroll down 800",
		read:    readScroll},
	{Verb: "evaluate", Arguments: "EXPRESSION", Meaning: "Run JavaScript in the page.", Example: "evaluate document.title",
		read: func(a *arguments) { a.rest("an expression", codeText) }},
	{Verb: "save-text", Arguments: "PATH EXPRESSION", Meaning: "Write the text that JavaScript gives to a workspace file.",
		Example: "save-text page.txt document.body.innerText",
		read:    func(a *arguments) { a.Words = []string{a.next("a path")}; a.rest("an expression", codeText) }},
	{Verb: "screenshot", Arguments: "[--annotated|-a] [--png]", Meaning: "Capture the viewport; annotated draws refs on the controls.",
		Example: "screenshot --annotated",
		read:    func(a *arguments) { a.flag("annotated", "-a"); a.flag("png") }},
	{Verb: "screenshot-region", Arguments: "(X Y W H | --ref R | --selector S) [--padding N] [--png]", Meaning: "Capture part of the page.",
		Example: "screenshot-region --ref @e9 --padding 8", read: readRegion},
	{Verb: "console", Arguments: "[N] [log|info|warn|error] [--all]", Meaning: "The newest console messages: 50 by default, 500 at most.",
		Example: "console 20 error",
		read:    func(a *arguments) { readList(a, "log", "info", "warn", "error") }},
	{Verb: "network", Arguments: "[N] [failed|2xx|3xx|4xx|5xx] [--all]", Meaning: "The newest requests; failed is anything outside 200–399.",
		Example: "network 50 failed",
		read:    func(a *arguments) { readList(a, "failed", "2xx", "3xx", "4xx", "5xx") }},
	{Verb: "request", Arguments: "INDEX [request-headers|request-body|response-headers|response-body]",
		Meaning: "One request, with its WebSocket frames or server-sent events.", Example: "request 3",
		read: func(a *arguments) {
			a.numbers("INDEX")
			a.mode("request-headers", "request-body", "response-headers", "response-body")
		}},
	{Verb: "har", Arguments: "[FILE] [--all]", Meaning: "Save the page's requests as a HAR; --all adds earlier pages.",
		Example: "har login.har",
		read:    func(a *arguments) { a.flag("all"); a.optionalFile() }},
	{Verb: "save-flow", Arguments: "FILE [STEPS] [NAME VALUE]...", Meaning: "Save the steps so far as a script; each VALUE becomes args.NAME.",
		Example: "save-flow order.js item milk", read: readSaveFlow},
	{Verb: "video", Arguments: "start [FILE] [--size WxH] [--fps N] [--cursor] | stop | chapter TITLE [--description T] [--ms N] | " +
		"show-actions [--ms N] [--position P] [--cursor none] [--point CSS] [--highlight CSS] [--title CSS] | hide-actions",
		Meaning: "Film the work as WebM.", Example: "video start demo.webm", read: readVideo},
	{Verb: "trace", Arguments: "start|stop", Meaning: "Record a zip for Playwright's trace viewer.", Example: "trace start",
		read: func(a *arguments) { a.requireMode("start", "stop") }},
	{Verb: "annotate", Meaning: "Have the user mark a picture of the page and add notes.", Example: "annotate"},
	{Verb: "wait", Arguments: "(selector S | text T | url PART | network-idle) [MS]",
		Meaning: "Wait, 10000 ms by default; running out is an error.",
		Example: "wait text Saved 5000", read: readWait},
	{Verb: "dialog", Arguments: "accept|dismiss [TEXT]", Meaning: "Answer an open dialog.", Example: "dialog accept",
		read: readDialog},
	{Verb: "downloads", Arguments: "[N] | wait [MS]", Meaning: "List downloads with their savePath, or wait for the next.",
		Example: "downloads wait 15000",
		read:    readDownloads},
	{Verb: "save", Arguments: "REF|URL [FILE]", Meaning: "Save a link or an address with the user's cookies, and stay on the page.",
		Example: "save @e7 invoice.pdf",
		read:    func(a *arguments) { a.target(); a.optionalFile() }},
	{Verb: "window-resize", Arguments: "W H", Meaning: "Set the size of the viewport, and report what it got.",
		Example: "window-resize 1280 720",
		read:    func(a *arguments) { a.numbers("W H") }},
	{Verb: "windows", Meaning: "The session's tabs, with owner and visibility.", Example: "windows"},
	{Verb: "focus", Arguments: "[ID]", Meaning: "Bring a tab to the front and make it current.", Example: "focus t2", read: readFocus},
	{Verb: "release", Arguments: "[all]", Meaning: "Hand the tab back, with its page open.", Example: "release",
		read: func(a *arguments) { a.mode("all") }},
	{Verb: "hide", Meaning: "Put the tab out of sight, and keep it.", Example: "hide"},
	{Verb: "close", Meaning: "Close a tab that the session opened; release one that the user lent.", Example: "close"},
}

func readSnapshot(a *arguments) {
	a.flag("controls")
	if a.mode("viewport", "dialog"); len(a.words) > 0 && !a.nextIsNumber() {
		a.target()
	}
	a.count(0, 1e9)
}

// readRead leaves the most rows, and then the offset, in Numbers.
func readRead(a *arguments) {
	a.flag("all")
	a.flag("links")
	a.flag("scroll")
	a.option("next", codeText)
	a.option("filename", plainText)
	a.Numbers = make([]float64, 2)
	for i, name := range []string{"max-rows", "offset"} {
		if value, given := a.option(name, plainText); given {
			a.Numbers[i] = a.number(value, "counts")
		}
	}
	if a.mode("markdown", "csv", "json"); len(a.words) > 0 && !a.words[0].isOption() {
		a.target()
	}
}

func readSelect(a *arguments) {
	a.option("assert-text", plainText)
	a.option("assert-value", plainText)
	a.Timeout = 2 * time.Second
	if ms, given := a.option("timeout", plainText); given {
		a.duration(ms)
	}
	a.target()
	if index := slices.IndexFunc(a.words, word.isOption); index >= 0 {
		a.fail("requires a known option, not %.40q", a.words[index].text)
	}
	a.rest("a value", plainText)
}

// readKey leaves the modifiers, and then the key, in Words.
func readKey(a *arguments) {
	var modifiers []string
	key := a.next("a key")
	if cut := strings.LastIndex(key[:max(0, len(key)-1)], "+"); cut > 0 {
		modifiers, key = strings.Split(key[:cut], "+"), key[cut+1:]
	}
	for len(a.words) > 0 && !a.nextIsNumber() {
		modifiers = append(modifiers, strings.FieldsFunc(a.next(""), func(r rune) bool { return r == '+' })...)
	}
	a.count(0, 1e9)
	names := map[string]string{
		"shift": "Shift", "control": "Control", "ctrl": "Control", "alt": "Alt", "meta": "Meta", "cmd": "Meta", "controlormeta": "ControlOrMeta",
	}
	for _, modifier := range modifiers {
		name := names[strings.ToLower(modifier)]
		if name == "" {
			a.fail("requires modifiers out of shift, control, alt and meta, not %.40q", modifier)
		}
		if name == "Meta" && len(key) == 1 && strings.ContainsAny(strings.ToLower(key), "acvxyz") {
			name = "ControlOrMeta"
		}
		a.Words = append(a.Words, name)
	}
	a.Words = append(a.Words, key)
}

func readScroll(a *arguments) {
	a.requireMode("up", "down", "left", "right")
	// A bare word is more likely a distance such as "far" than a selector.
	if len(a.words) > 0 && !a.nextIsNumber() && !a.words[0].quoted && plainWord.MatchString(a.words[0].text) {
		a.fail("distances must be numbers")
	}
	if a.count(500, 1e9); len(a.words) > 0 {
		a.target()
	}
}

var plainWord = regexp.MustCompile(`^\d*[a-zA-Z]+$`)

// readDragTo leaves the first target in Words, and the second in Target.
func readDragTo(a *arguments) {
	a.target()
	a.Words = []string{a.Target}
	if a.target(); len(a.words) > 2 {
		a.numbers("X1 Y1 X2 Y2")
	} else if len(a.words) > 0 {
		a.numbers("X2 Y2")
	}
}

func readWords(a *arguments) {
	for len(a.words) > 0 && a.words[0].isOption() {
		switch option := a.next(""); {
		case option == "--in":
			a.target()
		case option == "--nth" && a.nextIsNumber():
			a.count(0, 1e9)
		default:
			a.fail("requires --in REF or --nth N, not %.40q", option)
		}
	}
	if a.rest("words", plainText); strings.TrimSpace(a.Text) == "" {
		a.fail("requires words")
	}
}

func readRegion(a *arguments) {
	a.flag("png")
	if padding, given := a.option("padding", plainText); given {
		a.Count = int(a.number(padding, "paddings"))
	}
	ref, byRef := a.option("ref", plainText)
	selector, bySelector := a.option("selector", codeText)
	switch a.Target = ref + selector; {
	case byRef && bySelector:
		a.fail("requires --ref or --selector, not both")
	case !byRef && !bySelector:
		if a.numbers("X Y W H"); a.Numbers[2] <= 0 || a.Numbers[3] <= 0 {
			a.fail("requires a width and a height above 0")
		}
	}
}

func readList(a *arguments, filters ...string) {
	a.flag("all")
	filtered := a.mode(filters...)
	if a.count(defaultLines, maxLines); !filtered {
		a.mode(filters...)
	}
}

func readWait(a *arguments) {
	if a.requireMode("selector", "text", "url", "network-idle"); a.Mode == "network-idle" {
		a.timeout(defaultWait)
		return
	}
	a.Timeout = defaultWait
	if n := len(a.words); n > 1 && (&arguments{words: a.words[n-1:]}).nextIsNumber() {
		a.duration(a.words[n-1].text)
		a.words = a.words[:n-1]
	}
	if n := len(a.words); n > 1 && a.Mode != "selector" && a.words[n-1].quoted && decimal.MatchString(a.words[n-1].text) {
		a.words[n-1].raw = a.words[n-1].text // These quotes only say that the number is no timeout.
	}
	if a.Mode == "selector" {
		a.rest("a selector", codeText)
	} else {
		a.rest("something to wait for", plainText)
	}
}

func readSaveFlow(a *arguments) {
	a.Text = a.next("a file")
	for a.count(0, math.MaxInt32); len(a.words) > 0; {
		a.Words = append(a.Words, a.next(""), a.next("a value after each name"))
	}
}

func readDialog(a *arguments) {
	if a.requireMode("accept", "dismiss"); len(a.words) > 0 {
		a.Options["text"] = "true"
		a.rest("", plainText)
	}
}

func readDownloads(a *arguments) {
	if a.mode("wait") {
		a.timeout(defaultWait)
	} else {
		a.count(defaultLines, maxLines)
	}
}

func (a *arguments) optionalFile() {
	if len(a.words) > 0 {
		a.Text = a.next("")
	}
}

func readFocus(a *arguments) {
	if len(a.words) > 0 {
		a.Text = a.next("")
	}
}

// Help lists every command with an example.
func Help() string {
	var help strings.Builder
	help.WriteString("Separate commands with ; and group words with quotes. " +
		"A batch stops after navigate, a click on a REF, back or forward, unless that command has --continue.\n" +
		`Quotes inside a text stay. For line breaks and tabs, write the text as $'one\ntwo'.` + "\n")
	for _, spec := range Table {
		fmt.Fprintf(&help, "\n%s\n    %s Example: %s", spec.Usage(), spec.Meaning, spec.Example)
	}
	return help.String()
}
