package keys

import (
	"fmt"
	"strings"
	"testing"
)

func TestParseChord(t *testing.T) {
	for text, want := range map[string]string{
		"a":               "a/KeyA/65",
		"A":               "A/KeyA/65",
		"Digit1":          "1/Digit1/49",
		"?":               "?/Slash/191",
		"é":               "é//0",
		"Space":           " /Space/32",
		"ESC":             "Escape/Escape/27",
		"F12":             "F12/F12/123",
		"+":               "+/Equal/187",
		"ctrl++":          "Control/ControlLeft/17 +/Equal/187",
		"Alt+Shift+Enter": "Alt/AltLeft/18 Shift/ShiftLeft/16 Enter/Enter/13",
	} {
		chord, err := ParseChord(text)
		var got []string
		for _, k := range chord {
			got = append(got, fmt.Sprintf("%s/%s/%d", k.Name, k.Code, k.KeyCode))
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
	reasons := map[string]string{"": "unknown key", "hello": "unknown key", "Control+": "unknown key", "Tab+Enter": "only modifiers"}
	for text, want := range reasons {
		if _, err := ParseChord(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestEveryPasteKeyCountsAsReadingTheClipboard(t *testing.T) {
	for _, c := range []struct {
		held  Modifiers
		text  string
		reads bool
	}{
		{0, "Control+v", true}, {0, "Meta+Shift+V", true}, {0, "ControlOrMeta+KeyV", true}, {0, "Shift+Insert", true}, {Control, "v", true},
		{0, "v", false}, {0, "Shift+v", false}, {0, "Control+c", false},
	} {
		chord, err := ParseChord(c.text)
		if reads, _ := ClipboardUse(chord, c.held); err != nil || reads != c.reads {
			t.Errorf("%+v: got %v, %v", c, reads, err)
		}
	}
}
