package review

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/mcpextension/mcp-extension/internal/journal"
	"github.com/mcpextension/mcp-extension/internal/locator"
)

func TestALineNamesOnlyKeysThatTypeNothing(t *testing.T) {
	for key, want := range map[string]string{
		"Enter": `press Enter in textbox "Pin"`, "Shift+Tab": `press Shift+Tab in textbox "Pin"`,
		"7": `press textbox "Pin"`, "Shift+KeyA": `press textbox "Pin"`, "+": `press textbox "Pin"`,
	} {
		step := journal.Entry{Action: "press", Subject: `textbox "Pin"`, Code: []locator.Call{{Method: "press", Args: []any{key}}}}
		if got := Line(step); got != want {
			t.Errorf("%s: got %s, want %s", key, got, want)
		}
	}
}

func TestNamesLoseWhatWasTyped(t *testing.T) {
	var typed Typed
	for _, text := range []string{"milk", "button", "ada@example.com", "Please send the report to the board by Friday", "牛乳", `say "hi"`} {
		typed.Add(text)
	}
	for summary, want := range map[string]string{
		`checkbox "Toggle Milk"`:                `checkbox "Toggle …"`,
		`button "Milkshake"`:                    `button "Milkshake"`,
		`button "Send"`:                         `button "Send"`,
		`button`:                                `button`,
		`option "Ada <ada@example.com>"`:        `option "Ada <…>"`,
		`link "Re: please send the report to…"`: `link "Re: ……"`,
		`button "牛乳を削除"`:                        `button "…を削除"`,
		`cell "I say \"hi\""`:                   `cell "I …""`,
	} {
		if got := typed.Hide(summary); got != want {
			t.Errorf("%s became %s, want %s", summary, got, want)
		}
	}
}

func TestNoTypedWordOutlastsItsQuotation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[a-fé]{1,6}([ ,.@-]{1,2}[a-fé]{1,6}){0,8}`).Draw(t, "text")
		var typed Typed
		typed.Add(text)
		if got := typed.Hide(`row "xy ` + strings.ToUpper(text) + ` z"`); got != `row "xy … z"` {
			t.Fatal(got)
		}
	})
}
