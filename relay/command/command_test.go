package command

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var argumentsOnly = cmp.Options{cmpopts.IgnoreFields(Command{}, "Spec", "Source"), cmpopts.EquateEmpty()}

type options = map[string]string

func TestArguments(t *testing.T) {
	const ms = time.Millisecond
	for line, want := range map[string]Command{
		`open -f`:                        {Options: options{"foreground": "true"}},
		`NAVIGATE example.com/a?b=1#c`:   {Text: "example.com/a?b=1#c"},
		`navigate "https://a.test/x;y"`:  {Text: "https://a.test/x;y"},
		`snapshot 4000`:                  {Count: 4000},
		`find log in button`:             {Text: "log in button"},
		`click @e3`:                      {Target: "@e3", Timeout: 10_000 * ms},
		`click e3 Network-Idle 250`:      {Target: "e3", Mode: "network-idle", Timeout: 250 * ms},
		`click-at 10.5 -2`:               {Numbers: []float64{10.5, -2}},
		`drag 1 2 3 4`:                   {Numbers: []float64{1, 2, 3, 4}},
		`fill @e1 two  spaces`:           {Target: "@e1", Text: "two  spaces"},
		`fill @e1 ""`:                    {Target: "@e1"},
		`fill @e1 "a; b"`:                {Target: "@e1", Text: "a; b"},
		`fill @e1 'say "hi"'`:            {Target: "@e1", Text: `say "hi"`},
		`fill @e1 x = "a\"b"`:            {Target: "@e1", Text: `x = "a\"b"`},
		`fill @e1 a\;b \"c\"`:            {Target: "@e1", Text: `a;b "c"`},
		`fill [name="a b"] x`:            {Target: `[name="a b"]`, Text: "x"},
		`fill @e1 say "hi" twice`:        {Target: "@e1", Text: `say "hi" twice`},
		`fill @e1 "a" or 'b; c'`:         {Target: "@e1", Text: `"a" or 'b; c'`},
		`fill @e1 $'if a:\n\tb\'s; \\n'`: {Target: "@e1", Text: "if a:\n\tb's; \\n"},
		`fill @e1 $'a'+'b'`:              {Target: "@e1", Text: `$'a'+'b'`},
		`paste x = "a"\n`:                {Text: "x = \"a\"\n"},
		`find button "Log in"`:           {Text: "button Log in"},
		`fill getByRole('textbox', { name: 'A )' }).first() f(x) "y"`: {
			Target: "getByRole('textbox', { name: 'A )' }).first()", Text: `f(x) "y"`,
		},
		`type it's 5" tall`:                  {Text: `it's 5" tall`},
		`type C:\temp\new`:                   {Text: `C:\temp\new`},
		`type 日本語 😀`:                         {Text: "日本語 😀"},
		`paste a\tb\nc\r\\n\d`:               {Text: "a\tb\nc\r\\n\\d"},
		`set-clipboard "a\tb; c"`:            {Text: "a\tb; c"},
		`upload @e5 a.pdf "my file.txt"`:     {Target: "@e5", Words: []string{"a.pdf", "my file.txt"}},
		`select @e4 New York`:                {Target: "@e4", Text: "New York", Timeout: 2000 * ms},
		`select @e4 "--none--"`:              {Target: "@e4", Text: "--none--", Timeout: 2000 * ms},
		`key Enter`:                          {Words: []string{"Enter"}},
		`key Tab ctrl+SHIFT alt`:             {Words: []string{"Control", "Shift", "Alt", "Tab"}},
		`key Control+Shift+k`:                {Words: []string{"Control", "Shift", "k"}},
		`key ctrl++`:                         {Words: []string{"Control", "+"}},
		`key +`:                              {Words: []string{"+"}},
		`key v cmd`:                          {Words: []string{"ControlOrMeta", "v"}},
		`key k meta`:                         {Words: []string{"Meta", "k"}},
		`scroll down`:                        {Mode: "down", Count: 500},
		`scroll LEFT 80`:                     {Mode: "left", Count: 80},
		`evaluate $('h1').id + "a; b"`:       {Text: `$('h1').id + "a; b"`},
		`evaluate "let a = 1; a"`:            {Text: `let a = 1; a`},
		`evaluate a = "\""\; a`:              {Text: `a = "\""; a`},
		`screenshot --png -a`:                {Options: options{"annotated": "true", "png": "true"}},
		`screenshot-region 0 1 20 30`:        {Numbers: []float64{0, 1, 20, 30}},
		`console`:                            {Count: 50},
		`console 9999 warn`:                  {Count: 500, Mode: "warn"},
		`network failed 5`:                   {Count: 5, Mode: "failed"},
		`network 4xx`:                        {Count: 50, Mode: "4xx"},
		`wait selector [aria-label="A B"] 9`: {Mode: "selector", Text: `[aria-label="A B"]`, Timeout: 9 * ms},
		`wait text Saved to disk`:            {Mode: "text", Text: "Saved to disk", Timeout: 10_000 * ms},
		`wait text 404`:                      {Mode: "text", Text: "404", Timeout: 10_000 * ms},
		`wait text Order "42"`:               {Mode: "text", Text: "Order 42", Timeout: 10_000 * ms},
		`wait text Loading ...`:              {Mode: "text", Text: "Loading ...", Timeout: 10_000 * ms},
		`wait text Version 1.2.3`:            {Mode: "text", Text: "Version 1.2.3", Timeout: 10_000 * ms},
		`wait text Due 2030-01-02`:           {Mode: "text", Text: "Due 2030-01-02", Timeout: 10_000 * ms},
		`wait network-idle 0`:                {Mode: "network-idle"},
		`dialog accept ""`:                   {Mode: "accept", Options: options{"text": "true"}},
		`downloads 3`:                        {Count: 3},
		`downloads wait 15000`:               {Mode: "wait", Timeout: 15_000 * ms},
		`focus t2`:                           {Text: "t2"},
		`release all`:                        {Mode: "all"},

		`select @e4 A --assert-text B c --timeout 5`: {
			Target: "@e4", Text: "A", Timeout: 5 * ms, Options: options{"assert-text": "B c", "timeout": "5"},
		},
		`screenshot-region --selector ul > li --padding 8`: {
			Target: "ul > li", Count: 8, Options: options{"selector": "ul > li", "padding": "8"},
		},
	} {
		got, err := Parse(line)
		if err != nil || len(got) != 1 {
			t.Errorf("%s: %d commands, %v", line, len(got), err)
		} else if diff := cmp.Diff(want, got[0], argumentsOnly); diff != "" {
			t.Errorf("%s (-want +got):\n%s", line, diff)
		}
	}
}

func TestBatches(t *testing.T) {
	for line, want := range map[string][]string{
		"fill @e1 a;fill @e2 'b;c' ;\n click @e3": {"fill @e1 a", "fill @e2 'b;c'", "click @e3"},
		";; back ;;":              {"back"},
		"type don't; type won't":  {"type don't", "type won't"},
		`paste a\\; reload`:       {`paste a\\`, "reload"},
		"evaluate f(`a;b`); back": {"evaluate f(`a;b`)", "back"},
	} {
		commands, err := Parse(line)
		var got []string
		for _, c := range commands {
			got = append(got, c.Source)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s: %v (-want +got):\n%s", line, err, diff)
		}
	}
}

func TestErrorsNameTheCauseAndShowAnExample(t *testing.T) {
	for want, lines := range map[string][]string{
		"^Missing command": {"", " \n", ";;"},
		`^Unknown browser_tool command "clik". Did you mean click?`: {"clik @e1", "snapshot; CLIK"},
		"requires": {
			"navigate", "click", "fill @e1", "type", "select @e1", "select @e1 a --wat", "select @e1 a --timeout", "upload @e1", "paste", "key",
			"key a hyper", "scroll", "scroll sideways", "evaluate", "find", "click-at 1", "drag 1 2 3", "window-resize", "wait", "wait text",
			"wait forever", "wait text a 999999", "console 0", "console loud", "back 2", "screenshot --jpg", "screenshot-region",
			"screenshot-region 0 0 0 5", "screenshot-region --ref e1 --selector a", "dialog", `type "open`, "reload; fill",
		},
		"must be numbers": {
			"click-at a b", "click-at NaN 1", "click-at Inf 1", "drag 1 2 3 x", "window-resize 800 wide", "scroll down far",
			"screenshot-region a b c d", "downloads wait soon",
		},
	} {
		for _, line := range lines {
			commands, err := Parse(line)
			if err == nil || commands != nil || !strings.Contains("^"+err.Error(), want) || !strings.Contains(err.Error(), "Example: ") {
				t.Errorf("%q: got %d commands and %v, want %q with an example", line, len(commands), err, want)
			}
		}
	}
}

func TestLimits(t *testing.T) {
	if _, err := Parse(strings.Repeat("back;", maxCommands)); err != nil {
		t.Error(err)
	}
	for _, line := range []string{strings.Repeat("back;", maxCommands+1), "type " + strings.Repeat("a", maxLineBytes)} {
		if _, err := Parse(line); err == nil || !strings.Contains(err.Error(), "at most") {
			t.Errorf("%.20s…: %v", line, err)
		}
	}
}

func TestWordsAreNotParsed(t *testing.T) {
	for _, verb := range []string{"type", "paste", "evaluate"} {
		const text = `"a"; b\t\; 'c`
		if got, err := FromWords([]string{verb, text}); err != nil || got.Text != text {
			t.Errorf("%s: %q, %v", verb, got.Text, err)
		}
	}
	if _, err := FromWords(nil); err == nil || !strings.HasPrefix(err.Error(), "Missing command") {
		t.Errorf("no words: %v", err)
	}
}

func TestTable(t *testing.T) {
	var stopping []string
	for _, spec := range Table {
		if got, err := Parse(spec.Example); err != nil || len(got) != 1 || got[0].Spec != spec {
			t.Errorf("the example of %s does not parse as that command: %v", spec.Verb, err)
		}
		if !strings.Contains(Help(), spec.Usage()+"\n") {
			t.Errorf("help lacks %s", spec.Verb)
		}
		if spec.Stops {
			stopping = append(stopping, spec.Verb)
		}
	}
	if diff := cmp.Diff([]string{"navigate", "back", "forward", "click", "double-click", "right-click"}, stopping); diff != "" {
		t.Errorf("verbs that stop a batch (-want +got):\n%s", diff)
	}
}
